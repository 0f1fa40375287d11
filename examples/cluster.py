"""Write a table of every move on a Dask cluster, and sum it up."""

import argparse

import pyarrow.compute as pc
import pyarrow.dataset
from distributed import Client

import degroot.dask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="PGN, plain or compressed")
    parser.add_argument("output", help="a new folder, in a place that all workers see")
    parser.add_argument("--scheduler", help="its address; by default a cluster is started on this machine")
    arguments = parser.parse_args()

    client = Client(arguments.scheduler) if arguments.scheduler else None
    summary = degroot.dask.table(arguments.games, arguments.output, client)
    predicted = pyarrow.dataset.dataset(arguments.output).count_rows(pc.field("rank") == 1)
    print(f"{summary.games:,} games; {predicted:,} of {summary.plies:,} moves were the model's first choice")


# Workers import this file, and must not run it.
if __name__ == "__main__":
    main()
