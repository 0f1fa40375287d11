"""One feature through the Python package: FEATURE INPUT KNOWLEDGE OUTPUT. It prints the seconds, for run.py."""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import degroot


def job(feature: str, path: Path, knowledge: Path, output: Path) -> Callable[[], object]:
    lines = [] if path.suffix == ".pgn" else path.read_text().splitlines()
    if feature == "connectivity":
        lines = [" ".join(game.moves) for game in degroot.read_games(path)]

    def each(ask: Callable[[str, degroot.Model], object]) -> Callable[[], object]:
        def work() -> object:
            model = degroot.load(knowledge)
            return [ask(line, model) for line in lines]

        return work

    jobs: dict[str, Callable[[], object]] = {
        "read": lambda: degroot.read_games(path),
        "rank": lambda: degroot.predict(lines),
        "reasons": each(lambda line, model: degroot.suggest(line, model=model, think=0)[0].reasons),
        "points": each(lambda line, model: [move.point for move in degroot.suggest(line, model=model, think=0)]),
        "think": each(lambda line, model: degroot.suggest(line, reasons=False, model=model)),
        "score": lambda: degroot.score(path),
        "score-cases": lambda: degroot.score(path, model=knowledge),
        "table": lambda: degroot.table(path),
        "learn": lambda: degroot.learn(path, output=output),
        "learn-player": lambda: degroot.learn(path, player="Player", output=output),
        "learn-clamp": lambda: degroot.learn(path, "clamp", output=output),
        "learn-cases": lambda: degroot.learn(path, "cases", output=output),
        "learn-ggha": lambda: degroot.learn(path, "ggha", output=output),
        "learn-chrest": lambda: degroot.learn(path, "chrest", output=output, chunks=10_000),
        "similar": each(lambda line, model: degroot.similar(line, model=model)),
        "find": lambda: degroot.find("Nd5 pe6", model=knowledge, top=20),
        "recall": each(lambda line, model: degroot.recall(line, model=model)),
        "connectivity": each(lambda line, _: degroot.connectivity(line, along=True)),
        "mate": each(lambda line, _: degroot.mate(line, 4, first=True)),
        "beauty": lambda: degroot.beauty(path),
        "review": lambda: degroot.review(path),
        "weaknesses": lambda: degroot.profile(path, "Player"),
    }
    return jobs[feature]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    work = job(sys.argv[1], *map(Path, sys.argv[2:]))
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
