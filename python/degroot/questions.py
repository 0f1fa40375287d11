"""The other commands. Each `Result` has the keys of its command's JSON."""

import warnings
from typing import TypeAlias

from . import _native
from ._inputs import File, Files, Position, count, limit, paths, records, turns
from .games import parse_summary, reported
from .models import Model, library, native
from .results import Result, Reviews

Range: TypeAlias = int | str | tuple[int | None, int | None] | None


def _range(given: Range) -> str | None:
    if isinstance(given, tuple):
        return "-".join("" if end is None else str(end) for end in given)
    return None if given is None else str(given)


def _stipulation(within: int | str | None) -> str | None:
    return None if within is None else str(within)


def score(
    files: Files,
    *,
    model: Model | File | None = None,
    against: Model | File | None = None,
    elo: int | None = None,
    player: str | None = None,
    first_ply: int = 0,
    min_moves: int = 0,
) -> Result:
    """Measures how often the played move was predicted: `top1`, `top4`, `log_loss` and the rest."""
    other = None if against is None else native(against)
    answer, read = _native.score(native(model), other, paths(files), turns(first_ply, min_moves, elo), player)
    summary = reported(parse_summary(read))
    return Result(answer, skipped_games=summary.skipped_games, skipped=summary.skipped)


def similar(position: Position, *, model: Model | File | None = None, top: int = 10) -> Result:
    """The nearest `cases` in a library, which defaults to the bundled sample, and what is `known` of the position."""
    return Result(_native.similar(library(model), _native.Position(position), count("top", top)))


def find(
    pattern: str = "",
    *,
    model: Model | File | None = None,
    pawns: Position | None = None,
    player: str | None = None,
    white: str | None = None,
    black: str | None = None,
    rating: Range = None,
    year: Range = None,
    result: str | None = None,
    either_colour: bool = False,
    top: int | None = 20,
) -> Result:
    """The `games` of a library with a pattern such as "Nd5 pe6" or "KRP*vKR". A range is "1960-1969" or a pair."""
    sought = {
        "pawns": pawns if pawns is None or isinstance(pawns, str) else pawns.fen(),
        "player": player,
        "white": white,
        "black": black,
        "rating": _range(rating),
        "year": _range(year),
        "result": result,
        "either_colour": either_colour,
    }
    return Result(_native.find(library(model), pattern, sought, limit(top)))


def recall(
    position: Position, model: Model | File, *, seconds: float = 5, threshold: float = 0.5, seed: int = 0
) -> Result:
    """Shows any placement of pieces to CHREST or GGHA, and counts those that are `correct`, `missed` and `wrong`."""
    board = position if isinstance(position, str) else position.fen()
    return Result(_native.recall(native(model), board, seconds, threshold, count("seed", seed)))


def connectivity(position: Position, *, along: bool = False) -> Result:
    """Kopec's measures for `white` and `black`, and with `along` for every position on the way."""
    return Result(_native.connectivity(_native.Position(position), along))


def mate(
    position: Position,
    within: int | str | None = None,
    *,
    first: bool = False,
    seconds: float = 60,
    depth: int | None = 2,
) -> Result:
    """Proves the shortest mate and all its `keys`, or that there is none `within` so many moves.

    `first` stops at any one mate. The `solution` branches for `depth` of the defender's moves; None leaves it out.
    """
    branches = None if depth is None else count("depth", depth)
    return Result(_native.mate(_native.Position(position), _stipulation(within), first, seconds, branches))


def beauty(games: object, within: int | None = None, *, seconds: float = 2, top: int | None = None) -> Result:
    """Scores the mates of problems or games, and lists them in `found`, the most beautiful first.

    `games` is a path, PGN, a position, a game or board of python-chess, a `Game`, or a list of one kind.
    """
    return Result(_native.beauty(records(games), _stipulation(within), seconds, limit(top)))


def review(
    games: object, *, model: Model | File | None = None, elo: int | None = None, think: float | None = None
) -> Reviews:
    """Annotates each of `games`, which are given as for `beauty`. `think` is the milliseconds for a position."""
    answers, notes = _native.review(native(model), records(games), elo, think)
    if notes:
        warnings.warn(f"games skipped: {len(notes)}; {notes[0]}", stacklevel=2)
    return Reviews(map(Result, answers), notes)


def profile(files: Files, player: str, *, model: Model | File | None = None, games: int = 100) -> Result:
    """The chunks that a player has `missed` or `over_trusted` in their latest `games`, and their `openings`."""
    return Result(_native.profile(native(model), paths(files), player, count("games", games)))
