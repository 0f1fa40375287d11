"""Time degroot beside a peer, in one run. Each time is the best of several runs."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

RUNS = 5


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout


def best_time(work: Callable[[], object], runs: int = RUNS) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def timed_json(*command: str | Path) -> tuple[Any, float]:
    return json.loads(output(*command, "--json")), best_time(lambda: output(*command, "--json"))


def reading(arguments: argparse.Namespace) -> str:
    read, ours = timed_json(arguments.degroot, "games", arguments.pgn)
    theirs = best_time(lambda: output(arguments.peer, "-s", "-r", arguments.pgn), runs=2)
    return f"{read['games']:,} games: degroot {ours:.2f} s, pgn-extract {theirs:.2f} s, {theirs / ours:.1f} times"


def mining(arguments: argparse.Namespace) -> str:
    import fim

    info, ours = timed_json(arguments.degroot, "info", arguments.clamp, "--size", str(arguments.size))
    chunks, theirs = 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        output(arguments.degroot, "export", arguments.clamp, "--collections", folder)
        for path in Path(folder).iterdir():
            lines = path.read_text().split()
            boards = [
                [128 * square + ord(piece) for square, piece in enumerate(line) if piece != "."] for line in lines
            ]
            support = max(1, -(-len(boards) * info["details"]["support"] // 100))
            start = time.perf_counter()
            # Without the empty board, eclat drops the pieces that are on every board.
            spectrum = fim.eclat([*boards, []], supp=-support, zmin=arguments.size, zmax=arguments.size, report="#")
            theirs += time.perf_counter() - start
            chunks += round(sum(dict(spectrum).values()))
    if chunks != info["chunks"]:
        raise SystemExit(f"degroot counts {info['chunks']:,} chunks, and pyfim {chunks:,}")
    return f"{chunks:,} chunks from both: degroot {ours:.3f} s, pyfim {theirs:.2f} s, {theirs / ours:.0f} times"


def predicting(arguments: argparse.Namespace) -> str:
    theirs = json.loads(output(*arguments.peer, arguments.test))
    ours, seconds = timed_json(arguments.degroot, "score", "--threads", "1", arguments.test)
    ours["per_second"] = ours["positions"] / seconds
    row = "{name}: top-1 {top1:.2f}, top-4 {top4:.2f}, log loss {log_loss:.3f}, {per_second:,.0f} positions a second\n"
    times = ours["per_second"] / theirs["per_second"]
    return row.format(name="degroot", **ours) + row.format(name="peer", **theirs) + f"{times:.1f} times"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--degroot", default="target/release/degroot", help="the program")
    jobs = parser.add_subparsers(required=True)

    job = jobs.add_parser("reading", help="against pgn-extract, whole process")
    job.add_argument("pgn", type=Path, help="plain PGN")
    job.add_argument("--peer", default="pgn-extract")
    job.set_defaults(run=reading)

    job = jobs.add_parser("mining", help="the whole process, against pyfim's eclat calls alone")
    job.add_argument("clamp", type=Path, help="a knowledge file")
    job.add_argument("--size", type=int, default=4)
    job.set_defaults(run=mining)

    job = jobs.add_parser("predicting", help="the whole process on one thread, against another predictor")
    job.add_argument("test", type=Path, help="a TSV test file")
    job.add_argument(
        "peer", nargs="+", help="a command that takes the file and prints JSON with top1, top4, log_loss, per_second"
    )
    job.set_defaults(run=predicting)

    arguments = parser.parse_args()
    print(arguments.run(arguments))


if __name__ == "__main__":
    main()
