"""Count the tilings of a square by any tetrominoes, in another way than `dlx count` does.

    python bench/record.py 14

The matrix is built here, without `puzzles`. It has no symmetries, so the sweep runs to the end and does not
meet in the middle, and its rows are swept to and fro, so its states are other ones.
"""

import argparse
import sys
import time

import dlx

Cell = tuple[int, int]


def tetrominoes() -> set[frozenset[Cell]]:
    """The 19 fixed tetrominoes, each with its first cell at (0, 0)."""
    shapes = {frozenset([(0, 0)])}
    for _ in range(3):
        shapes = {
            shape | {cell}
            for shape in shapes
            for row, column in shape
            for cell in [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
            if cell > (0, 0) and cell not in shape
        }
    return shapes


def problem(side: int) -> dlx.Problem:
    cells = [(row, column) for row in range(side) for column in range(side)[:: -1 if row % 2 else 1]]
    shapes = sorted(map(sorted, tetrominoes()))
    placed = ([(row + r, column + c) for r, c in shape] for row, column in cells for shape in shapes)
    return dlx.Problem(list(filter(set(cells).issuperset, placed)), primary=cells, order=cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("side", type=int)
    parser.add_argument("--gigabytes", type=float, default=14, help="the memory limit (default: 14)")
    arguments = parser.parse_args()
    started = time.perf_counter()
    try:
        print(problem(arguments.side).count(engine="frontier", memory_limit=int(arguments.gigabytes * 1e9)))
    except dlx.Stopped as stop:
        sys.exit(str(stop))
    print(
        f"{time.process_time():.0f} s of CPU time in {time.perf_counter() - started:.0f} s", file=sys.stderr
    )


if __name__ == "__main__":
    main()
