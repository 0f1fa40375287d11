"""plans.py PROGRAM GAMES [OPTION...]: do plans happen as often as they say? Needs python-chess and zstdcat."""

import io
import json
import random
import subprocess
import sys
from collections import defaultdict
from statistics import mean

import chess.pgn

GAMES = 3000
HORIZON = 10


def happens(plan: list[str], moves: list[str]) -> bool:
    rest = iter(moves)
    return all(move in rest for move in plan)


def main(program: str, path: str, *options: str) -> None:
    text, draw = io.StringIO(subprocess.check_output(["zstdcat", "-f", path], text=True)), random.Random(1)
    cases: list[tuple[list[str], int]] = []
    while len(cases) < GAMES and (game := chess.pgn.read_game(text)):
        moves, ply = [move.uci() for move in game.mainline_moves()], draw.randrange(10, 41)
        if "FEN" not in game.headers and ply < len(moves):
            cases.append((moves, ply))
    lines = "".join(" ".join(moves[:ply]) + "\n" for moves, ply in cases)
    command = [program, "suggest", "--batch", "-", "--reasons", "--points", "0", *options]
    answers = map(json.loads, subprocess.check_output(command, input=lines, text=True).splitlines())
    tenths: defaultdict[int, list[tuple[float, bool]]] = defaultdict(list)
    first = []
    for (moves, ply), answer in zip(cases, answers, strict=True):
        for side, plans in enumerate([answer["plans"]["white"], answer["plans"]["black"]]):
            own = moves[ply + (ply + side) % 2 :: 2][:HORIZON]
            first += [happens(plan["moves"], own) for plan in plans[:1]]
            for plan in plans:
                tenths[min(9, int(10 * plan["share"]))].append((plan["share"], happens(plan["moves"], own)))
    gaps = []
    for _, found in sorted(tenths.items()):
        stated, seen = (100 * mean(column) for column in zip(*found, strict=True))
        gaps += [abs(stated - seen)] * len(found)
        print(f"{len(found):6} plans: stated {stated:.1f}%, happened {seen:.1f}%")
    print(f"mean gap {mean(gaps):.1f} points; the first plan happened {100 * mean(first):.1f}% of the time")
    print(f"{100 * len(first) / (2 * len(cases)):.0f}% of sides had a plan")


if __name__ == "__main__":
    main(*sys.argv[1:])
