"""What callers may give for a position, for files and for games."""

import os
from collections.abc import Iterable
from typing import Protocol, TypeAlias

from . import _native


class Board(Protocol):
    """A board of python-chess, which need not be installed."""

    def fen(self) -> str: ...


Position: TypeAlias = str | Board
File: TypeAlias = str | os.PathLike[str]
Files: TypeAlias = File | Iterable[File]

_SUFFIXES = (".pgn", ".epd", ".fen", ".tsv", ".txt", ".zst", ".gz", ".bz2", ".zip")


def paths(files: Files) -> list[str]:
    found = [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    if not found:
        raise ValueError("no files were given")
    return found


def records(games: object) -> _native.Position | str | list[str]:
    """A position, games as PGN, or the paths of their files."""
    if isinstance(games, str) and "\n" in games:
        return games
    if isinstance(games, str) and (games.lower().endswith(_SUFFIXES) or os.path.exists(games)):
        return [games]
    if isinstance(games, str) or hasattr(games, "move_stack"):
        return _native.Position(games)
    if isinstance(games, os.PathLike):
        return paths(games)
    if hasattr(games, "headers"):
        return f"{games}\n"
    if not isinstance(games, Iterable):
        raise TypeError("games are a path, PGN, a position, a python-chess game or board, or a list of one kind")
    parts = [part.pgn() if isinstance(part, _native.Position) else part for part in map(records, games)]
    texts = [part for part in parts if isinstance(part, str)]
    if texts and len(texts) < len(parts):
        raise ValueError("give either files or games, and not both")
    return "\n".join(texts) if texts else paths(path for part in parts for path in part)


def check_output(output: File, inputs: Iterable[str]) -> None:
    if os.path.exists(output) and any(os.path.samefile(output, path) for path in inputs):
        raise ValueError(f"{os.fspath(output)}: the output would overwrite an input")
