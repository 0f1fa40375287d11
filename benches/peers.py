"""Comparisons that check the answers too. Each time is the best of several runs."""

import json
import shlex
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


def mining(degroot: str, clamp: Path, size: int = 4) -> str:
    import fim

    info, ours = timed_json(degroot, "info", clamp, "--size", str(size))
    chunks, theirs = 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        output(degroot, "export", clamp, "--collections", folder)
        for path in Path(folder).iterdir():
            lines = path.read_text().split()
            boards = [
                [128 * square + ord(piece) for square, piece in enumerate(line) if piece != "."] for line in lines
            ]
            support = max(1, -(-len(boards) * info["details"]["support"] // 100))
            start = time.perf_counter()
            # Without the empty board, eclat drops the pieces that are on every board.
            spectrum = fim.eclat([*boards, []], supp=-support, zmin=size, zmax=size, report="#")
            theirs += time.perf_counter() - start
            chunks += round(sum(dict(spectrum).values()))
    if chunks != info["chunks"]:
        raise SystemExit(f"degroot counts {info['chunks']:,} chunks, and pyfim {chunks:,}")
    return f"{chunks:,} chunks from both: degroot {ours:.3f} s, pyfim {theirs:.2f} s, {theirs / ours:.0f} times"


def predicting(degroot: str, test: Path, peer: str) -> str:
    theirs = json.loads(output(*shlex.split(peer), test))
    ours, seconds = timed_json(degroot, "score", "--threads", "1", test)
    ours["per_second"] = ours["positions"] / seconds
    row = "{name}: top-1 {top1:.2f}, top-4 {top4:.2f}, log loss {log_loss:.3f}, {per_second:,.0f} positions a second\n"
    times = ours["per_second"] / theirs["per_second"]
    return row.format(name="degroot", **ours) + row.format(name="peer", **theirs) + f"{times:.1f} times"


def mates(degroot: str, epd: Path, peer: str = "stockfish", seconds: float = 2.0) -> str:
    import chess
    import chess.engine

    start = time.perf_counter()
    options = ["--first", "--threads", "1", "--seconds", str(seconds), "--json"]
    answers = [json.loads(line) for line in output(degroot, "mate", epd, *options).splitlines()]
    ours, solved, theirs = time.perf_counter() - start, 0, 0.0
    with chess.engine.SimpleEngine.popen_uci(peer) as engine:
        engine.configure({"Threads": 1, "Hash": 128})
        for answer in answers:
            board, limit = chess.Board(answer["fen"]), chess.engine.Limit(mate=answer["within"], time=seconds)
            found = engine.analyse(board, limit, game=object())
            length = found["score"].relative.mate() if "score" in found else None
            is_solved = length is not None and 0 < length <= answer["within"]
            solved += is_solved
            theirs += found["time"] if is_solved else seconds
    count = sum(answer["status"] == "mate" for answer in answers)
    return (
        f"{len(answers)} problems: degroot {count} in {ours:.1f} s, peer {solved} in {theirs:.1f} s, "
        f"{theirs / ours:.1f} times"
    )


def sparse_coding(degroot: str, train: Path, more: Path) -> str:
    """`more` has the games of `train`, and after them those to measure on."""
    import chess
    import numpy as np
    from numpy.typing import NDArray
    from sklearn.decomposition import MiniBatchDictionaryLearning

    def winners_boards(games: Path) -> list[str]:
        results = [game["result"] for game in json.loads(output(*find, "--with", library(games)))["games"]]
        boards: dict[str, None] = {}
        for result, line in zip(results, output(degroot, "games", "--moves", games).splitlines(), strict=True):
            board = chess.Board()
            for move in line.split():
                if result == ("1-0" if board.turn else "0-1"):
                    boards[board.board_fen()] = None
                board.push(chess.Move.from_uci(move))
        return list(boards)

    def library(games: Path) -> Path:
        output(degroot, "learn", games, "--method", "cases", "-o", folder / "cases")
        return folder / "cases"

    def vectors(boards: list[str]) -> NDArray[np.float32]:
        ones = np.zeros((len(boards), 12, 64), np.float32)
        for row, board in enumerate(boards):
            for square, piece in chess.BaseBoard(board).piece_map().items():
                ones[row, piece.piece_type - 1 + 6 * piece.color, square] = 1
        return ones.reshape(len(boards), -1)

    def f1(recalled: NDArray[Any]) -> float:
        return float(200 * (recalled * unseen).sum() / (recalled.sum() + unseen.sum()))

    with tempfile.TemporaryDirectory() as name:
        folder, find = Path(name), [degroot, "find", "--rating", "0-", "--top", "1000000000", "--json"]
        seen = vectors(winners_boards(train))
        boards = winners_boards(more)[len(seen) :: 10][:1000]
        unseen, model = vectors(boards), folder / "ggha"
        _, ours = timed_json(degroot, "learn", train, "--method", "ggha", "-o", model)
        recalled = [output(degroot, "recall", board, "--with", model, "--json") for board in boards]
    rows = [
        f"{len(seen):,} positions",
        f"degroot: F1 {f1(vectors([json.loads(one)['fen'] for one in recalled])):.1f}, {ours:.2f} s",
    ]
    for batch, steps in [(64, 30), (64, 100), (256, 30), (256, 100), (256, 300), (1024, 100)]:
        learner = MiniBatchDictionaryLearning(100, batch_size=batch, transform_n_nonzero_coefs=4, random_state=0)
        order = np.random.default_rng(0).permutation(len(seen))
        start = time.perf_counter()
        for step in range(steps):
            learner.partial_fit(seen[order.take(range(step * batch, (step + 1) * batch), mode="wrap")])
        seconds, rebuilt = time.perf_counter() - start, learner.transform(unseen) @ learner.components_
        rows.append(f"scikit-learn, {steps} batches of {batch}: F1 {f1(rebuilt > 0.5):.1f}, {seconds:.2f} s")
    return "\n".join(rows)
