"""Compare degroot's main lines with python-chess's, on any PGN files.

With no files, the bundled sample and random Chess960 games written by python-chess are compared.
Games that python-chess reports an error in, or that are of another variant, must be skipped by degroot.
"""

import argparse
import logging
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn
import zstandard

SAMPLE = Path(__file__).parent.parent / "assets" / "sample.pgn.zst"


def python_chess_lines(path: Path) -> list[str]:
    lines = []
    with path.open(encoding="utf-8-sig", errors="replace") as text:
        while (game := chess.pgn.read_game(text)) is not None:
            if not game.errors and game.headers.variant() is chess.Board:
                board = game.board()
                moves = []
                for move in game.mainline_moves():
                    moves.append(board.uci(move))
                    board.push(move)
                lines.append(" ".join(moves))
    return lines


def random_game(choices: random.Random) -> chess.pgn.Game:
    """A Chess960 game with comments, glyphs and variations."""
    game = chess.pgn.Game.from_board(chess.Board.from_chess960_pos(choices.randrange(960)))
    node: chess.pgn.GameNode = game
    board = game.board()
    while board.ply() < 100 and (legal := list(board.legal_moves)):
        move = choices.choice([move for move in legal if board.is_castling(move)] or legal)
        following = node.add_variation(move, comment=choices.choice(["", "", "not 1. e4 (or 1-0)"]))
        if choices.random() < 0.1:
            node.add_variation(choices.choice(legal), nags=[2])
        board.push(move)
        node = following
    return game


def own_files(folder: Path) -> list[Path]:
    with zstandard.open(SAMPLE) as sample:
        (folder / "sample.pgn").write_bytes(sample.read())
    choices = random.Random(1)
    (folder / "random.pgn").write_text("\n\n".join(str(random_game(choices)) for _ in range(200)))
    return sorted(folder.iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("degroot", help="the program")
    parser.add_argument("files", type=Path, nargs="*")
    arguments = parser.parse_args()
    logging.getLogger("chess.pgn").setLevel(logging.CRITICAL)
    different = 0
    with tempfile.TemporaryDirectory() as folder:
        files = arguments.files or own_files(Path(folder))
        for path in files:
            run = subprocess.run([arguments.degroot, "games", "--moves", path], capture_output=True, text=True)
            ours, theirs = run.stdout.splitlines(), python_chess_lines(path)
            if ours != theirs:
                different += 1
                first = next((pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]), ("", ""))
                print(f"{path}: {len(ours)} games against {len(theirs)}\n  ours:   {first[0]}\n  theirs: {first[1]}")
    print(f"{len(files) - different} of {len(files)} files have the same main lines")
    sys.exit(different > 0)


if __name__ == "__main__":
    main()
