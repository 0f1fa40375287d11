"""Play degroot against itself through python-chess, which lichess-bot uses and which checks every move and line."""

import argparse
import logging
import random
import time

import chess
import chess.engine


class Refuse(logging.Handler):
    """python-chess only logs a line that it cannot read."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.complaints: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.complaints.append(record.getMessage())


def play(engines: list[chess.engine.SimpleEngine], board: chess.Board, seconds: float, ponder: bool) -> None:
    clocks, game = [seconds, seconds], object()
    while not board.is_game_over(claim_draw=True) and board.ply() < 120:
        side = int(board.turn == chess.BLACK)
        limit = chess.engine.Limit(white_clock=clocks[0], black_clock=clocks[1])
        start = time.perf_counter()
        result = engines[side].play(board, limit, game=game, ponder=ponder, info=chess.engine.INFO_ALL)
        clocks[side] -= time.perf_counter() - start
        if result.move is None or result.move not in board.legal_moves or "wdl" not in result.info:
            raise SystemExit(f"{result} in {board.fen()}")
        board.push(result.move)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("degroot", help="the program")
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=1.0)
    arguments = parser.parse_args()
    refuse, shuffle = Refuse(), random.Random(0)
    logging.getLogger("chess.engine").addHandler(refuse)
    start = chess.engine.SimpleEngine.popen_uci
    with start(arguments.degroot) as strong, start(arguments.degroot) as human:
        strong.configure({"Threads": 2, "Hash": 32, "Move Overhead": 10, "UCI_ShowWDL": True})
        human.configure({"UCI_LimitStrength": True, "UCI_Elo": 1800, "UCI_ShowWDL": True, "ShowReasons": True})
        for game in range(arguments.games):
            board = chess.Board.from_chess960_pos(shuffle.randrange(960)) if game % 4 > 1 else chess.Board()
            play([human, strong] if game % 2 else [strong, human], board, arguments.seconds, ponder=game % 3 == 0)
    if refuse.complaints:
        raise SystemExit("\n".join(refuse.complaints))
    print(f"{arguments.games} games were played without a fault")


if __name__ == "__main__":
    main()
