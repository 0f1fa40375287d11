"""Time every feature through every interface, on small, usual and tenfold inputs, beside its peer.

It prints Markdown. Run it from the repository, with the package installed and nothing else running.
"""

import argparse
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import interfaces
import load
import peers
from features import FEATURES, Feature
from interfaces import Cost, Job
from peers import output

COLUMNS = ["command", "library", "python", "http", "uci", "peer"]
# A job that is quicker than this is run again, and its best time counts.
BRIEF_SECONDS = 0.5


class Inputs:
    """Files of any size, cut from the first games. White is always called Player."""

    def __init__(self, degroot: str, games: Path, problems: Path, folder: Path) -> None:
        self.degroot, self.folder = degroot, folder
        text = re.sub(r'(?m)^\[White ".*', '[White "Player"]', output(degroot, "games", "--pgn", games))
        lines = [line.split() for line in output(degroot, "games", "--moves", games).splitlines()]
        solved = output(degroot, "mate", problems, "--in", "4", "--first", "--json").splitlines()
        self.records = {
            "games": re.split(r"(?m)^(?=\[Event )", text)[1:],
            "positions": [" ".join(moves[: len(moves) // 2]) + "\n" for moves in lines if len(moves) >= 40],
            "problems": [answer["fen"] + "\n" for answer in map(json.loads, solved) if answer["status"] == "mate"],
        }

    def file(self, unit: str, count: int) -> Path:
        if count > len(self.records[unit]):
            raise SystemExit(f"{count:,} {unit} are needed, and there are {len(self.records[unit]):,}")
        path = self.folder / f"{unit}-{count}.{'pgn' if unit == 'games' else 'txt'}"
        path.write_text("".join(self.records[unit][:count]))
        return path

    def knowledge(self, method: str, games: int) -> Path:
        path, options = self.folder / f"{games}.{method}", ["--chunks", "10000"] if method == "chrest" else []
        if not path.exists():
            output(self.degroot, "learn", self.file("games", games), "--method", method, "-o", path, *options)
        return path

    def job(self, feature: Feature, count: int) -> Job:
        knowledge = Path("assets/intuition.degroot")
        if feature.asks:
            knowledge = self.knowledge(feature.asks, count if feature.name == "find" else 20_000)
        return Job(feature, self.degroot, self.file(feature.unit, count), knowledge, self.folder / "output")


def ways(job: Job, library: str) -> Iterator[tuple[str, Callable[[], Cost | None]]]:
    feature, stockfish = job.feature, shutil.which("stockfish")
    if feature.command:
        yield "command", partial(interfaces.command_line, job, feature.command, job.degroot)
    yield "library", partial(interfaces.in_process, job, library)
    if feature.python:
        yield "python", partial(interfaces.python, job)
    if feature.http:
        yield "http", partial(interfaces.http, job, feature.http)
    if feature.uci:
        yield "uci", partial(interfaces.uci, job, feature.uci, job.degroot)
    if feature.uci and feature.peer == "uci" and stockfish:
        yield "peer", partial(interfaces.uci, job, feature.uci, stockfish)
    elif feature.peer and shutil.which(feature.peer.split()[0]):
        yield "peer", partial(interfaces.command_line, job, feature.peer)


def cell(run: Callable[[], Cost | None]) -> str:
    cost = run()
    if cost and cost.seconds < BRIEF_SECONDS:
        cost = min(cost, run() or cost)
    return f"{1e3 * cost.seconds:,.0f} ms, {cost.megabytes} MB" if cost else "too large"


def built_library() -> str:
    built = output("cargo", "bench", "--locked", "--bench", "library", "--no-run", "--message-format", "json")
    artifacts = [json.loads(line) for line in built.splitlines()]
    return str(next(one["executable"] for one in artifacts if one.get("target", {}).get("name") == "library"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="20,000 games or more")
    parser.add_argument("problems", type=Path, help="200 or more mates in four")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these features and comparisons")
    parser.add_argument("--through", nargs="+", choices=COLUMNS, default=COLUMNS, help="these interfaces")
    parser.add_argument("--degroot", default="target/release/degroot", help="the program")
    parser.add_argument("--test", type=Path, help="a TSV test file, for predicting and for load")
    parser.add_argument("--maia", help="a command that takes that file, and prints top1, top4, log_loss and per_second")
    parser.add_argument("--hard-problems", type=Path, help="EPD with lengths, for mates")
    arguments = parser.parse_args()
    degroot, library = arguments.degroot, built_library() if "library" in arguments.through else ""

    def is_wanted(name: str) -> bool:
        return arguments.only is None or name in arguments.only

    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(degroot, arguments.games, arguments.problems, Path(folder))
        print("| feature | size |", " | ".join(COLUMNS), "|\n" + "|---" * (2 + len(COLUMNS)) + "|")
        for feature in (feature for feature in FEATURES if is_wanted(feature.name)):
            for count in sorted({feature.least, feature.usual, 10 * feature.usual}):
                runs = ways(inputs.job(feature, count), library)
                cells = {name: cell(run) for name, run in runs if name in arguments.through}
                row = [feature.name, f"{count:,} {feature.unit}", *(cells.get(name, "") for name in COLUMNS)]
                print("|", " | ".join(row), "|", flush=True)

        games, test, hard = partial(inputs.file, "games"), arguments.test, arguments.hard_problems
        comparisons: list[tuple[str, object, Callable[[], str]]] = [
            ("predicting", test and arguments.maia, lambda: peers.predicting(degroot, test, arguments.maia)),
            ("mining", find_spec("fim"), lambda: peers.mining(degroot, inputs.knowledge("clamp", 20_000))),
            ("mates", hard and shutil.which("stockfish"), lambda: peers.mates(degroot, hard)),
            ("sparse-coding", find_spec("sklearn"), lambda: peers.sparse_coding(degroot, games(4000), games(5000))),
            ("board", test, lambda: load.board(test)),
            ("workers", find_spec("distributed"), lambda: load.workers(games(4000))),
            ("clients", test, lambda: load.clients(degroot, test)),
        ]
        for name, can_run, run in comparisons:
            if is_wanted(name):
                print(
                    f"\n## {name}\n\n{run() if can_run else 'Left out: its peer or its file is missing.'}", flush=True
                )


if __name__ == "__main__":
    main()
