"""Knowledge files: learning, loading and saving them."""

from __future__ import annotations

import functools
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._inputs import File, Files, paths
from .games import Summary, parse_summary, reported

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _Question
    from ._types import LearnOptions


class Model:
    """What was learned from games, by any method. It pickles. `summary` is set where it has just been learned."""

    def __init__(self, native: _native.Model, summary: Summary | None = None) -> None:
        header = json.loads(native.header())
        self._native = native
        self.method: str = header["method"]
        self.games: int = header["games"]
        self.details: dict[str, Any] = header["details"]
        self.summary = summary

    def save(self, path: File) -> None:
        """Writes its knowledge file. If that fails, an earlier file stays whole."""
        self._native.save(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._native.to_bytes(), self.summary)

    def __repr__(self) -> str:
        return f"<degroot.Model: {self.method}, from {self.games:,} games>"


def _unpickle(file: bytes, summary: Summary | None) -> Model:
    return Model(_native.Model.from_bytes(file), summary)


def load(path: File | None = None) -> Model:
    """Opens a knowledge file, or else the built-in model."""
    return _built_in() if path is None else Model(_native.Model.open(path))


def learn(
    files: Files, method: str = "intuition", *, start: Model | File | None = None, **options: Unpack[LearnOptions]
) -> Model:
    """Learns as `degroot learn` does, by `intuition`, `clamp`, `cases`, `ggha` or `chrest`.

    Intuition goes on from `start`, or else from the built-in model. Without `output` the model is kept in memory.
    """
    if method.lower() == "plans":
        raise ValueError("plans are no model: use learn_plans")
    output = options.get("output")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "model") if output is None else os.path.abspath(output)
        summary = _native.learn(question(paths(files), {**options, "method": method, "model": start, "output": path}))
        learned = _native.Model.from_bytes(Path(path).read_bytes()) if output is None else _native.Model.open(path)
    return Model(learned, reported(parse_summary(summary)))


def learn_plans(files: Files, output: File, *, player: str | None = None) -> Summary:
    """Writes the plans of these games, or of one player's, for the option `plans` of `explain` and `suggest`."""
    options = {"method": "plans", "output": os.path.abspath(output), "player": player}
    return reported(parse_summary(_native.learn(question(paths(files), options))))


@functools.cache
def _built_in() -> Model:
    return Model(_native.Model.open(None))


def native(model: object) -> _native.Model:
    if model is not None and not isinstance(model, Model | str | os.PathLike):
        raise TypeError("a model is a degroot.Model or the path of a knowledge file")
    return (model if isinstance(model, Model) else load(model))._native


def question(given: _native.Position | str | list[str] | None, options: Mapping[str, object]) -> _Question:
    """A command's input, and its options as the command line would get them."""
    named, models = [], []
    for name, value in options.items():
        if value is not None and name in ("model", "against"):
            models.append((f"<{name}>", native(value)))
            named.append(("with" if name == "model" else name, f"<{name}>"))
        elif value is not None:
            each = value if isinstance(value, list | tuple) else [value]
            named += [(name, str(one).lower() if isinstance(one, bool) else str(one)) for one in each]
    return given, named, models
