"""Reading games, and what a reading passed over."""

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from ._inputs import Files, paths


class Skipped(NamedTuple):
    """A game that could not be read."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


class Summary(NamedTuple):
    """What a reading found. `skipped` has the first 100,000 of the skipped games."""

    games: int
    plies: int
    skipped_games: int
    skipped: list[Skipped]
    warnings: list[Skipped]


def parse_summary(text: str) -> Summary:
    found = json.loads(text)
    return Summary(**found | {key: [Skipped(**game) for game in found[key]] for key in ("skipped", "warnings")})


def reported(summary: Summary) -> Summary:
    """Warns of skipped games, as the command line does."""
    if summary.skipped:
        warnings.warn(f"games skipped: {summary.skipped_games}; the first is at {summary.skipped[0]}", stacklevel=3)
    if summary.warnings:
        warnings.warn(f"faults that cost no game: {len(summary.warnings)}; {summary.warnings[0]}", stacklevel=3)
    return summary


@dataclass(frozen=True)
class Game:
    """A game's tags, its first position as a FEN, and its main line in UCI notation. `str` gives its PGN."""

    headers: dict[str, str]
    start: str
    moves: list[str]
    pgn: str = field(repr=False)

    def __str__(self) -> str:
        return self.pgn


class Games(list[Game]):
    """Games in their files' order, with those that were `skipped`."""

    def __init__(self, games: Iterable[Game], summary: Summary) -> None:
        super().__init__(games)
        self.summary = summary
        self.skipped = summary.skipped


def read_games(files: Files) -> Games:
    """Reads PGN, EPD, FEN or TSV, plain or compressed, into memory."""
    found, summary = _native.read_games(paths(files))
    games = (Game(dict(tags), start, moves.split(), pgn) for tags, start, moves, pgn in found)
    return Games(games, reported(parse_summary(summary)))
