"""The same results as on one machine, from many. It needs `degroot[dask]`.

The input is cut into shards between games. A task reads one shard on one thread and may safely run twice, so a worker
can die. Workers must see the folder of the output, or `scratch`, under the same path as the caller. Without a `client`,
a cluster of one process a core is started on this machine.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from distributed import Client, LocalCluster

from . import _native
from ._inputs import File, Files, check_output, paths
from .games import Skipped, Summary, parse_summary, reported
from .models import Model, native, question
from .results import Result
from .tables import to_parquet

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._types import TableOptions

__all__ = ["learn", "local_client", "score", "table"]

_T = TypeVar("_T")
_SMALLEST_SHARD, _LARGEST_SHARD = 1 << 16, 16 << 20
_SHARDS_A_THREAD = 16
_MOST_LISTED = 100_000


@contextmanager
def local_client(workers: int | None = None) -> Iterator[Client]:
    """A cluster on this machine's loopback address, without a dashboard: one process a core, or so many."""
    # The scheduler serves pages even without a dashboard, and would do so on every address.
    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=options
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


class _Job(NamedTuple):
    client: Client
    folder: Path
    shards: list[Path]
    origins: list[tuple[str, int]]
    """Each shard's file, and how many of its lines come before the shard."""

    def run(self, task: Callable[..., _T], *arguments: Iterable[object]) -> list[_T]:
        futures = self.client.map(task, self.shards, *map(list, arguments), pure=False)
        try:
            return list(self.client.gather(futures))
        finally:
            self.client.cancel(futures)

    def share(self, options: Mapping[str, object]) -> dict[str, object]:
        """The options, with their model where the workers can open it."""
        if options.get("model") is None:
            return dict(options)
        native(options["model"]).save(self.folder / "model")
        return {**options, "model": self.folder / "model"}

    def outputs(self, suffix: str) -> list[Path]:
        return [self.folder / f"part-{number:06}{suffix}" for number in range(len(self.shards))]

    def summary(self, texts: Iterable[str]) -> Summary:
        parts = [parse_summary(text) for text in texts]
        skipped, warnings = (
            [
                Skipped(file, before + game.line, game.reason)
                for faults, (file, before) in zip(lists, self.origins, strict=True)
                for game in faults
            ][:_MOST_LISTED]
            for lists in ([part.skipped for part in parts], [part.warnings for part in parts])
        )
        games, plies = sum(part.games for part in parts), sum(part.plies for part in parts)
        if skipped and not games:
            raise ValueError(f"no game could be read; the first fault is at {skipped[0]}")
        return Summary(games, plies, sum(part.skipped_games for part in parts), skipped, warnings)


@contextmanager
def _job(files: list[str], client: Client | None, scratch: File | None, shard_bytes: int | None) -> Iterator[_Job]:
    size = sum(map(os.path.getsize, files))
    with ExitStack() as stack:
        place = tempfile.TemporaryDirectory(prefix=".degroot-", dir=scratch, ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(place)).resolve()
        client = client or stack.enter_context(local_client())
        even = size // (_SHARDS_A_THREAD * max(1, sum(client.nthreads().values())))
        found = _native.split(files, folder, shard_bytes or min(max(even, _SMALLEST_SHARD), _LARGEST_SHARD))
        yield _Job(client, folder, [path for path, _, _ in found], [(file, before) for _, file, before in found])


def _count(shard: Path) -> int:
    return _native.count(shard)


def _table_part(shard: Path, first: int, output: Path, *, options: dict[str, object]) -> str:
    return to_parquet(output, lambda write: _native.table(question(paths(shard), options), first, write))


def _score_part(shard: Path, *, options: dict[str, object]) -> tuple[str, str]:
    return _native.score_part(question(paths(shard), options))


def _learn_part(shard: Path, output: Path, *, options: dict[str, object]) -> str:
    return _native.learn_part(question(None, options), shard, output)


def table(
    files: Files,
    output: File,
    client: Client | None = None,
    *,
    shard_bytes: int | None = None,
    **options: Unpack[TableOptions],
) -> Summary:
    """Writes the rows of `degroot.table` as a new folder of Parquet files, which appears only once it is complete."""
    if os.path.lexists(output):
        raise FileExistsError(f"{os.fspath(output)}: the folder exists already")
    with _job(paths(files), client, Path(output).parent, shard_bytes) as job:
        starts, parts = [0, *accumulate(job.run(_count)[:-1])], job.outputs(".parquet")
        summary = job.summary(job.run(partial(_table_part, options=job.share(options)), starts, parts))
        finished = job.folder / "finished"
        finished.mkdir()
        for part in parts:
            part.rename(finished / part.name)
        finished.rename(output)
    return reported(summary)


def score(
    files: Files,
    client: Client | None = None,
    *,
    scratch: File | None = None,
    shard_bytes: int | None = None,
    **options: Unpack[TableOptions],
) -> Result:
    """Scores a model as `degroot.score` does. On a real cluster, `scratch` must be a folder that all machines share."""
    with _job(paths(files), client, scratch, shard_bytes) as job:
        parts = job.run(partial(_score_part, options=job.share(options)))
        summary = reported(job.summary(read for _, read in parts))
    merged = _native.merge_scores([part for part, _ in parts])
    return Result(merged, skipped_games=summary.skipped_games, skipped=summary.skipped)


def learn(
    files: Files,
    output: File,
    client: Client | None = None,
    *,
    method: str,
    shard_bytes: int | None = None,
    **options: float,
) -> Model:
    """Learns by `clamp` or `cases`, and writes the very file that `degroot.learn` would."""
    sources, settings = paths(files), {**options, "method": method}
    check_output(output, sources)
    if method.lower() not in ("clamp", "cases"):
        raise ValueError("only the methods clamp and cases can be learned in parts")
    with _job(sources, client, Path(output).parent, shard_bytes) as job:
        parts = job.outputs(".part")
        summary = job.summary(job.run(partial(_learn_part, options=settings), parts))
        _native.merge(question(None, settings), parts, output)
    return Model(_native.Model.open(output), reported(summary))
