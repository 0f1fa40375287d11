"""The package, Dask and the server under steady work."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

from interfaces import server
from peers import best_time, output


def histories(test: Path) -> list[str]:
    return [line.split("\t")[0] or "startpos" for line in test.read_text().splitlines()]


def board(test: Path) -> str:
    import chess

    import degroot

    boards = []
    for history in histories(test)[:1000]:
        boards.append(chess.Board())
        for move in history.removeprefix("startpos").split():
            boards[-1].push_uci(move)
    one = best_time(lambda: [degroot.suggest(board, reasons=False, think=0)[0] for board in boards]) / len(boards)
    return f"suggest on a python-chess board: {1e6 * one:.0f} microseconds"


def workers(games: Path) -> str:
    import degroot.dask

    rows = []
    for count in [1, 2]:
        with degroot.dask.local_client(count) as client, tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            read = degroot.dask.table(games, Path(folder, "moves"), client)
            seconds, size = time.perf_counter() - start, sum(path.stat().st_size for path in Path(folder).glob("*/*"))
            score = best_time(partial(degroot.dask.score, games, client), runs=1)
        rows.append(f"{count}: {read.plies:,} moves, table {seconds:.1f} s and {size:,} bytes, score {score:.1f} s")
    return "\n".join(rows)


def clients(degroot: str, test: Path) -> str:
    positions = histories(test)

    def client(seconds: float, name: str, **options: int) -> list[float]:
        link, end, times = HTTPConnection(address), time.monotonic() + seconds, []
        for position in cycle(positions):
            start = time.monotonic()
            if start > end:
                break
            link.request("GET", f"/api/{name}?{urlencode({'position': position, **options})}")
            response = link.getresponse()
            if b'"fen"' not in response.read():
                raise SystemExit(f"{name} failed with status {response.status}")
            times.append(1e3 * (time.monotonic() - start))
        return times

    def describe(times: list[float]) -> str:
        memory = int(output("ps", "-o", "rss=", "-p", str(running.pid))) >> 10
        return f"{len(times):,} requests, median {statistics.median(times):.1f} ms, most {max(times):.0f}; {memory} MB"

    with server(degroot) as (running, address):
        rows = [f"alone: {describe(client(3, 'suggest', points=0, think=0))}"]
        for _ in range(2):
            with ThreadPoolExecutor(8) as pool:
                searching = pool.submit(client, 30, "evaluate", think=1000)
                others = [pool.submit(client, 30, "suggest", points=0, think=0) for _ in range(7)]
            searching.result()
            rows.append(f"eight clients: {describe([taken for other in others for taken in other.result()])}")
    return "\n".join(rows)
