"""Each feature, as each interface is asked for it."""

from dataclasses import dataclass
from typing import Literal

HUMAN = ("UCI_LimitStrength value true", "UCI_Elo value 1500")


@dataclass(frozen=True)
class Feature:
    """In the templates, {input} is the file, {position} one of its lines, and {knowledge} and {output} are files."""

    name: str
    unit: Literal["games", "positions", "problems"]
    usual: int
    command: str | None = None
    python: bool = True
    http: str | None = None
    uci: str | None = None
    options: tuple[str, ...] = ()
    # The method of the knowledge file that it asks, if not the built-in model.
    asks: str | None = None
    # A command line, or "uci" for Stockfish.
    peer: str | None = None
    least: int = 1


def learning(method: str, usual: int, options: str = "") -> Feature:
    return Feature(
        f"learn-{method}", "games", usual, f"learn {{input}} --method {method} -o {{output}}{options}", least=10
    )


FEATURES = [
    Feature("read", "games", 2000, "games {input}", http="games?top=1", peer="pgn-extract -s -r {input}"),
    Feature("write", "games", 2000, "games {input} --pgn", python=False, peer="pgn-extract -s {input}"),
    Feature("rank", "positions", 1000, "suggest --batch {input}", http="suggest?top=0&think=0"),
    Feature(
        "reasons",
        "positions",
        200,
        "suggest --batch {input} --reasons --points 0",
        http="suggest?points=0&think=0",
    ),
    Feature(
        "points",
        "positions",
        2,
        "suggest --batch {input} --reasons",
        http="suggest?think=0",
        uci="go nodes 1",
        options=("ShowReasons value true",),
    ),
    Feature("think", "positions", 4, "suggest --batch {input} --think auto", http="suggest?top=0"),
    Feature("score", "games", 50, "score {input}"),
    Feature("score-cases", "games", 2, "score {input} --with {knowledge}", asks="cases"),
    Feature("table", "games", 50, "table {input}"),
    Feature("learn", "games", 20, "learn {input} -o {output}", least=10),
    Feature("learn-player", "games", 40, "learn {input} --player Player -o {output}", least=10),
    learning("clamp", 2000),
    learning("cases", 2000),
    learning("ggha", 500),
    learning("chrest", 500, " --chunks 10000"),
    Feature("similar", "positions", 10, "similar {position} --with {knowledge}", http="similar?", asks="cases"),
    Feature("find", "games", 2000, "find Nd5 pe6 --with {knowledge}", http="find?pattern=Nd5+pe6", asks="cases"),
    Feature("recall", "positions", 10, "recall {position} --with {knowledge}", http="recall?", asks="chrest"),
    Feature("connectivity", "games", 100, "connectivity {input} --json", http="connectivity?along=true"),
    Feature(
        "mate",
        "problems",
        20,
        "mate {input} --in 4 --first",
        http="mate?in=4&first=true",
        uci="go mate 4 movetime 200",
        peer="uci",
    ),
    Feature("beauty", "games", 20, "beauty {input} --json", http="beauty?"),
    Feature("review", "games", 1, "review {input}", http="review?"),
    Feature("weaknesses", "games", 4, "review {input} --player Player", http="review?player=Player&top=100"),
    Feature("search", "positions", 4, python=False, uci="go nodes 50000", peer="uci"),
    Feature("play", "positions", 10, python=False, http="play?elo=1500", uci="go nodes 50000", options=HUMAN),
]
