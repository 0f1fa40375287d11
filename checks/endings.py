"""endings.py PROGRAM SYZYGY [COUNT]: are the engine's results in four-piece endings those of these Syzygy tables?"""

import itertools
import random
import sys
import time
from collections.abc import Iterator

import chess
import chess.engine
import chess.syzygy


def positions(pieces: str, draw: random.Random) -> Iterator[chess.Board]:
    while True:
        board = chess.Board.empty()
        board.set_piece_map(dict(zip(draw.sample(chess.SQUARES, 4), map(chess.Piece.from_symbol, pieces), strict=True)))
        board.turn = draw.random() < 0.5
        if board.is_valid() and not board.is_game_over():
            yield board.mirror() if draw.random() < 0.5 else board


def main(program: str, folder: str, count: str = "100") -> None:
    draw, tables, wrong, slowest = random.Random(1), chess.syzygy.open_tablebase(folder), 0, (0.0, "")
    pairs = list(itertools.combinations_with_replacement("QRBNP", 2))
    for pieces in [f"K{one}{other}k" for one, other in pairs] + [f"K{one}k{other.lower()}" for one, other in pairs]:
        # A new process for each ending, so that the first answer has to wait for every table.
        with chess.engine.SimpleEngine.popen_uci([program, "uci"]) as engine:
            for board in itertools.islice(positions(pieces, draw), int(count)):
                expected, start = tables.probe_wdl(board) // 2, time.perf_counter()
                found = engine.analyse(board, chess.engine.Limit(depth=1))
                slowest = max(slowest, (time.perf_counter() - start, pieces))
                moves = found["score"].relative.mate() or 0
                if (moves > 0) - (moves < 0) != expected or not expected and found["score"].relative.score():
                    wrong += 1
                    print(board.fen(), found["score"].relative, "should be", expected)
    print(f"{wrong} of {30 * int(count)} wrong; the longest wait was {slowest[0]:.2f} s, for {slowest[1]}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(*sys.argv[1:])
