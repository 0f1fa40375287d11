"""Many positions at once, as Arrow tables."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._inputs import File, Files, Position, check_output, paths
from .games import Summary, parse_summary, reported
from .models import Model, native, question

# Arrow takes longer to import than most commands take to run, so it waits until it is needed.
if TYPE_CHECKING:
    import pyarrow as pa
    from typing_extensions import Unpack

    from ._native import _Columns
    from ._types import TableOptions


def _arrow(columns: _Columns) -> pa.Table:
    import pyarrow as pa

    arrays = {
        name: pa.Array.from_buffers(
            pa.type_for_alias(kind), length, [None if data is None else pa.py_buffer(data) for data in buffers]
        )
        for name, (kind, length, buffers) in columns
    }
    return pa.table(arrays)


def predict(
    positions: Iterable[Position],
    elo: int | Iterable[int | None] | None = None,
    *,
    model: Model | File | None = None,
    top: int | None = None,
    scale: str = "fide",
) -> pa.Table:
    """Ranks the moves of many positions on all cores and without a search, at one rating or at one for each.

    A row has `position` (its place in the input), `rank`, `uci` and `probability`. `top` keeps so many for each.
    """
    if isinstance(positions, str):
        raise TypeError("predict takes a list of positions; suggest takes one")
    given = list(positions)
    each = elo if isinstance(elo, Iterable) else [elo] * len(given)
    ratings = [None if rating is None else index(rating) for rating in each]
    if len(ratings) != len(given):
        raise ValueError(f"there are {len(given)} positions and {len(ratings)} ratings")
    if top is not None and top < 0:
        raise ValueError("top is 0 or more")
    return _arrow(_native.predict(native(model), given, ratings, top, scale))


def table(files: Files, **options: Unpack[TableOptions]) -> pa.Table:
    """A row for every move, as `degroot table` gives. Its metadata's `summary` lists the skipped games, as JSON."""
    import pyarrow as pa

    parts: list[pa.Table] = []
    summary = _native.table(question(paths(files), options), None, lambda part: parts.append(_arrow(part)))
    reported(parse_summary(summary))
    return pa.concat_tables(parts).replace_schema_metadata({"summary": summary})


def write_table(files: Files, output: File, **options: Unpack[TableOptions]) -> Summary:
    """Streams the same rows to a Parquet file, which appears only once it is complete."""
    sources, model = paths(files), options.get("model")
    check_output(output, [*sources, os.fspath(model)] if isinstance(model, str | os.PathLike) else sources)
    summary = to_parquet(Path(output), lambda write: _native.table(question(sources, options), None, write))
    return reported(parse_summary(summary))


def to_parquet(output: Path, produce: Callable[[Callable[[_Columns], None]], str]) -> str:
    """Writes whatever columns `produce` hands over, and returns what it returns."""
    import pyarrow.parquet as pq

    output = output.resolve()
    with tempfile.TemporaryDirectory(prefix=".degroot-", dir=output.parent) as folder:
        unfinished, writer = Path(folder, "unfinished"), None
        with ExitStack() as stack:

            def write(columns: _Columns) -> None:
                nonlocal writer
                rows = _arrow(columns)
                writer = writer or stack.enter_context(pq.ParquetWriter(unfinished, rows.schema, compression="zstd"))
                writer.write_table(rows)

            outcome = produce(write)
        unfinished.replace(output)
    return outcome
