"""Which move a person would play, and why."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._inputs import Position
from .models import question
from .questions import explain

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._types import ExplainResult, Idea, SuggestOptions


class Reason(NamedTuple):
    """A chunk: its squares, its words, and what it adds to a move's score."""

    squares: list[str]
    text: str
    weight: float


class _Ranked(NamedTuple):
    uci: str
    san: str
    probability: float
    score: float
    reasons: list[Reason]


class Move(_Ranked):
    """A legal move, with at most five reasons. Its point and ideas take a search, which is made when they are read."""

    _position: _native.Position | str

    @cached_property
    def _explained(self) -> ExplainResult:
        position = self._position if isinstance(self._position, str) else self._position.text()
        return explain(position, self.uci, think=0)

    @property
    def point(self) -> str:
        """What it does, allows or misses, in one or two sentences."""
        return self._explained.point

    @property
    def ideas(self) -> list[Idea]:
        """At most three, most important first."""
        return self._explained.ideas

    def __getstate__(self) -> dict[str, str]:
        return {"_position": self._position if isinstance(self._position, str) else self._position.text()}


class Suggestion(list[Move]):
    """Every legal move, best first. It draws itself in a notebook, and pickles as a plain list.

    `think` names the search that was made. `chances` has the mover's `win`, `draw` and `loss`, and `thinking_time` the
    seconds that the move will take, where the model can say.
    """

    def __init__(self, moves: Iterable[Move], forecast: dict[str, Any], draw: Callable[[str | None], str]) -> None:
        super().__init__(moves)
        self.think: str = forecast["think"]
        self.chances: dict[str, float] | None = forecast.get("chances")
        self.thinking_time: float | None = forecast.get("thinking_time")
        self._draw = draw

    def svg(self, move: str | None = None) -> str:
        """The board with a move and its point and reasons: this one, in SAN or UCI, or else the first."""
        return self._draw(move or (self[0].uci if self else None))

    _repr_svg_ = svg

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def suggest(
    position: Position, elo: int | None = None, reasons: bool = True, **options: Unpack[SuggestOptions]
) -> Suggestion:
    """Ranks the legal moves by how likely a player of this rating is to choose them.

    A short search checks them. With `think=0` there is none, and without `reasons` too it is fastest.
    """
    given, asked = _native.Position(position), {"top": None if reasons else 0, **options, "elo": elo, "points": 0}
    ranked, forecast = _native.suggest(question(given, asked))
    moves = [
        Move(uci, san, probability, score, why and [Reason(*reason) for reason in why])
        for uci, san, probability, score, why in ranked
    ]
    for move in moves:
        move._position = given

    def draw(move: str | None) -> str:
        return _native.ask("suggest", question(given, {**asked, "move": move}))[0][0].svg()

    return Suggestion(moves, json.loads(forecast), draw)
