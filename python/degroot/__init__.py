"""Chess intuition that you can inspect.

>>> import degroot
>>> degroot.suggest("1. e4 Nf6 2. e5")[0].san
'Nd5'

A position is a FEN, moves from the start, or a python-chess board, whose earlier moves count. A model is a `Model` or
the path of a knowledge file. `degroot.dask` spreads work over many machines.
"""

from ._native import VERSION
from .games import Game, Games, Skipped, Summary, read_games
from .models import Model, learn, learn_plans, load
from .questions import beauty, connectivity, explain, find, mate, profile, recall, review, score, similar
from .results import Record, Result, Reviews
from .suggestions import Move, Reason, Suggestion, suggest
from .tables import predict, table, write_table

__version__ = VERSION

__all__ = [
    "Game", "Games", "Model", "Move", "Reason", "Record", "Result", "Reviews", "Skipped", "Suggestion", "Summary",
    "beauty", "connectivity", "explain", "find", "learn", "learn_plans", "load", "mate", "predict", "profile",
    "read_games", "recall", "review", "score", "similar", "suggest", "table", "write_table",
]  # fmt: skip
