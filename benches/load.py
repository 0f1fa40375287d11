"""Time the Python package, Dask and the web board. It needs the wheel, and python-chess."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import chess
from peers import best_time, output

import degroot
import degroot.dask


def histories(test: Path) -> list[str]:
    return [line.split("\t")[0] or "startpos" for line in test.read_text().splitlines()]


def python(arguments: argparse.Namespace) -> str:
    positions, boards = histories(arguments.test), []
    for history in positions[:1000]:
        boards.append(chess.Board())
        for move in history.removeprefix("startpos").split():
            boards[-1].push_uci(move)
    one = best_time(lambda: [degroot.suggest(board, reasons=False)[0] for board in boards]) / len(boards)
    with tempfile.NamedTemporaryFile("w") as file:
        print(*positions, sep="\n", file=file, flush=True)
        command = [arguments.degroot, "suggest", "--batch", file.name]
        theirs = best_time(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    ours = best_time(lambda: degroot.predict(positions))
    scored = best_time(lambda: degroot.score(arguments.test))
    scored_there = best_time(lambda: output(arguments.degroot, "score", arguments.test))
    return (
        f"suggest on a board: {1e6 * one:.0f} microseconds\n"
        f"predict: {ours:.3f} s, the command {theirs:.3f} s\n"
        f"score: {scored:.3f} s, the command {scored_there:.3f} s"
    )


def workers(arguments: argparse.Namespace) -> str:
    rows = []
    for count in [1, 2]:
        with degroot.dask.local_client(count) as client, tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            read = degroot.dask.table(arguments.games, Path(folder, "moves"), client)
            seconds, size = time.perf_counter() - start, sum(path.stat().st_size for path in Path(folder).glob("*/*"))
            score = best_time(partial(degroot.dask.score, arguments.games, client), runs=1)
        rows.append(f"{count}: {read.plies:,} moves, table {seconds:.1f} s and {size:,} bytes, score {score:.1f} s")
    return "\n".join(rows)


def web(arguments: argparse.Namespace) -> str:
    positions = histories(arguments.test)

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
        memory = int(output("ps", "-o", "rss=", "-p", str(server.pid))) >> 10
        return f"{len(times):,} requests, median {statistics.median(times):.1f} ms, most {max(times):.0f}; {memory} MB"

    with subprocess.Popen([arguments.degroot, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            address = urlsplit(json.loads(server.stdout.readline())["url"]).netloc
            rows = [f"alone: {describe(client(3, 'suggest'))}"]
            for _ in range(2):
                with ThreadPoolExecutor(8) as pool:
                    searching = pool.submit(client, 30, "evaluate", think=1000)
                    others = [pool.submit(client, 30, "suggest") for _ in range(7)]
                searching.result()
                rows.append(f"eight clients: {describe([taken for other in others for taken in other.result()])}")
        finally:
            server.kill()
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--degroot", default="target/release/degroot", help="the program")
    jobs = parser.add_subparsers(required=True)
    for run, argument, meaning in [
        (python, "test", "a TSV test file"),
        (workers, "games", "PGN"),
        (web, "test", "a TSV test file"),
    ]:
        job = jobs.add_parser(run.__name__)
        job.add_argument(argument, type=Path, help=meaning)
        job.set_defaults(run=run)
    arguments = parser.parse_args()
    print(arguments.run(arguments))


if __name__ == "__main__":
    main()
