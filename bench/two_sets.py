"""Count the tilings of a box by two sets of pentominoes, in another order than `dlx count` sweeps it.

    python bench/two_sets.py ROWS COLUMNS [GIGABYTES]

It goes down one column and up the next, which gives another diagram, another cut and other tables.
"""

import sys
import time

import numpy as np

import dlx
import puzzles


def main() -> None:
    rows, columns, gigabytes = [*map(int, sys.argv[1:]), 4][:3]
    placements = puzzles.Packing(f"{rows}x{columns}", "pentominoes:2").problem.options
    cells = [(row, column) for column in range(columns) for row in range(rows)[:: -1 if column % 2 else 1]]
    pieces = dict.fromkeys((laid.piece for laid in placements), (2, 2))
    problem = dlx.Problem(
        [[laid.piece, *laid.cells] for laid in placements], [*cells, *pieces], bounds=pieces
    )
    problem.space.subproblem.prepared.orders = [np.arange(len(cells) + len(pieces))]
    count = problem.count(engine="join", memory_limit=gigabytes << 30)
    print(count, f"after {time.process_time():.0f} s of CPU time")


if __name__ == "__main__":
    main()
