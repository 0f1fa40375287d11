"""Answers, with the keys of the command line's JSON as attributes."""

import json
import re
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from . import _native

_COLOURS = re.compile("\x1b\\[[0-9;]*m")


class Record(SimpleNamespace):
    """An object of a command's JSON. `record.name` and `record["name"]` are the same."""

    def __getitem__(self, key: str) -> Any:  # noqa: ANN401
        return vars(self)[key]

    def to_dict(self) -> dict[str, Any]:
        """The same as plain dictionaries and lists."""
        plain: dict[str, Any] = json.loads(json.dumps(self, default=vars))
        return plain


class Result(Record):
    """A command's answer. It prints as the command does, draws itself in a notebook, and pickles as a `Record`."""

    __slots__ = ("_answer", "notes")

    def __init__(self, answer: _native.Answer, notes: Iterable[str] = (), **more: object) -> None:
        found = json.loads(answer.json(), object_hook=lambda keys: Record(**keys))
        super().__init__(**(vars(found) if isinstance(found, Record) else {"found": found}) | more)
        self._answer = answer
        self.notes = list(notes)
        """What was passed over, and why."""

    @property
    def pgn(self) -> str | None:
        """Its games, solution or puzzles, if it has any."""
        return self._answer.pgn()

    @property
    def html(self) -> str | None:
        """A review or a profile as a page that stands alone."""
        return self._answer.html()

    def svg(self) -> str:
        """Its picture."""
        return self._answer.svg()

    _repr_svg_ = svg

    def __repr__(self) -> str:
        return _COLOURS.sub("", self._answer.text())

    def __reduce__(self) -> tuple[Any, ...]:
        return Record, (), vars(self)


class Reviews(list[Result]):
    """A review of each game. `notes` names the games that were skipped."""

    def __init__(self, reviews: Iterable[Result], notes: list[str]) -> None:
        super().__init__(reviews)
        self.notes = notes

    def _repr_svg_(self) -> str | None:
        return self[0].svg() if self else None
