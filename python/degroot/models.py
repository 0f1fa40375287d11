"""Knowledge files: learning, loading and saving them."""

import functools
import json
import os
from typing import Any

from . import _native
from ._inputs import File, Files, paths
from .games import Summary, parse_summary, reported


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
    files: Files,
    method: str = "intuition",
    *,
    player: str | None = None,
    start: Model | File | None = None,
    output: File | None = None,
    **options: float,
) -> Model:
    """Learns as `degroot learn` does, by `intuition`, `clamp`, `cases`, `ggha` or `chrest`.

    Options have the command's names, such as `epochs=2` or `min_frequency=11`. Intuition goes on from `start`, or else
    from the built-in model. Without `output` the model is kept in memory.
    """
    first = None if start is None else native(start)
    learned, summary = _native.learn(paths(files), method, json.dumps(options, allow_nan=False), first, player, output)
    return Model(learned, reported(parse_summary(summary)))


@functools.cache
def _built_in() -> Model:
    return Model(_native.Model.open(None))


@functools.cache
def _sample_library() -> _native.Model:
    return _native.Model.sample()


def native(model: Model | File | None) -> _native.Model:
    if model is not None and not isinstance(model, Model | str | os.PathLike):
        raise TypeError("a model is a degroot.Model or the path of a knowledge file")
    return (model if isinstance(model, Model) else load(model))._native


def library(model: Model | File | None) -> _native.Model:
    return _sample_library() if model is None else native(model)
