"""The other commands. Each takes its command's options as keywords, and its `Result` has the keys of its JSON."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._inputs import File, Files, Position, paths, records
from .games import parse_summary, reported
from .models import Model, question
from .results import Result, Reviews

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _types as types

Range: TypeAlias = int | str | tuple[int | None, int | None] | None
_ALL = (1 << 32) - 1


def _range(given: Range) -> object:
    return "-".join("" if end is None else str(end) for end in given) if isinstance(given, tuple) else given


def _text(position: Position) -> str:
    return position if isinstance(position, str) else position.fen()


def _ask(command: str, given: _native.Position | str | list[str] | None, options: Mapping[str, object]) -> Any:  # noqa: ANN401
    [answer], read, notes = _native.ask(command, question(given, options))
    if command == "score":
        summary = reported(parse_summary(read))
        return Result(answer, notes, skipped_games=summary.skipped_games, skipped=summary.skipped)
    if command == "review":
        notes += [f"skipped {game}" for game in parse_summary(read).skipped]
    return Result(answer, notes)


def explain(position: Position, move: object, **options: Unpack[types.ExplainOptions]) -> types.ExplainResult:
    """The `point`, `ideas` and `reasons` of a move, in SAN or UCI or from python-chess, and the position's `plans`."""
    return _ask("explain", _native.Position(position), {**options, "move": str(move)})


def score(files: Files, **options: Unpack[types.ScoreOptions]) -> types.ScoreResult:
    """Measures how often the played move was predicted: `top1`, `top4`, `log_loss` and the rest."""
    return _ask("score", paths(files), options)


def similar(position: Position, **options: Unpack[types.SimilarOptions]) -> types.SimilarResult:
    """The nearest `cases` in a library, which defaults to the bundled sample, and what is `known` of the position."""
    return _ask("similar", _native.Position(position), options)


def find(
    pattern: str = "",
    *,
    pawns: Position | None = None,
    rating: Range = None,
    year: Range = None,
    top: int | None = 20,
    **options: Unpack[types.FindOptions],
) -> types.FindResult:
    """The `games` of a library with a pattern such as "Nd5 pe6" or "KRP*vKR". A range is "1960-1969" or a pair."""
    sought = {"pattern": pattern, "rating": _range(rating), "year": _range(year), "top": _ALL if top is None else top}
    return _ask("find", None, {**options, **sought, "pawns": None if pawns is None else _text(pawns)})


def recall(position: Position, model: Model | File, **options: Unpack[types.RecallOptions]) -> types.RecallResult:
    """Shows any placement of pieces to CHREST or GGHA, and counts those that are `correct`, `missed` and `wrong`."""
    return _ask("recall", _native.Position(_text(position)), {**options, "model": model})


def connectivity(position: Position, **options: Unpack[types.ConnectivityOptions]) -> types.ConnectivityResult:
    """Kopec's measures for `white` and `black`, and with `along` for every position on the way."""
    return _ask("connectivity", _native.Position(position), options)


def mate(position: Position, within: int | str | None = None, **options: Unpack[types.MateOptions]) -> types.MateResult:
    """Proves the shortest mate and all its `keys`, or that there is none `within` so many moves.

    `first` stops at any one mate. The `solution` branches for `depth` of the defender's moves; None leaves it out.
    """
    solution = options.get("depth", True) is not None and not options.get("first")
    return _ask("mate", _native.Position(position), {"solution": solution, **options, "in": within})


def beauty(games: object, within: int | None = None, **options: Unpack[types.BeautyOptions]) -> types.BeautyResult:
    """Scores the mates of problems or games, and lists them in `found`, the most beautiful first.

    `games` is a path, PGN, a position, a game or board of python-chess, a `Game`, or a list of one kind.
    """
    return _ask("beauty", records(games), {**options, "in": within})


def review(games: object, **options: Unpack[types.ReviewOptions]) -> Reviews:
    """Annotates each of `games`, which are given as for `beauty`. `think` is the milliseconds for a position."""
    answers, _, notes = _native.ask("review", question(records(games), options))
    if notes:
        warnings.warn(f"games skipped: {len(notes)}; {notes[0]}", stacklevel=2)
    return Reviews(map(Result, answers), notes)


def profile(files: Files, player: str, **options: Unpack[types.ProfileOptions]) -> types.ProfileResult:
    """The chunks that a player has `missed` or `over_trusted` in their latest `games`, and their `openings`."""
    return _ask("review", paths(files), {**options, "player": player})
