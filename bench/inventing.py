"""The levels that `design` reaches on cubes with one hole, beside the published ones.

    python bench/inventing.py [--scale 0.1] [--threads 1]

The published levels are the best in the public files of Chen, Wang, Song and Bickel (SIGGRAPH 2022).
At full scale this takes 48 minutes.
"""

import argparse
from statistics import median

import puzzles

SEEDS = 1, 2, 3
# The board, the pieces, the published level, and the seconds for each seed
ROWS = [("4x4x4", 4, 7, 120), ("4x4x4", 5, 8, 120), ("5x5x5", 4, 16, 120), ("6x6x6", 5, 27, 600)]


def level_reached(board: str, pieces: int, seed: int, seconds: float, threads: int | None) -> int:
    packing = puzzles.design(board, pieces, 1, True, seed=seed, time_limit=seconds, threads=threads)
    assert packing.count("symmetry") == 1
    return packing.solve().disassembly().level[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1.0, help="multiply every time limit by this")
    parser.add_argument("--threads", type=int, help="by default, all cores")
    arguments = parser.parse_args()
    print("| Cube | Pieces | Published | Seconds | Levels | Median |\n" + "| --- " * 6 + "|")
    for board, pieces, published, full_seconds in ROWS:
        seconds = full_seconds * arguments.scale
        levels = [level_reached(board, pieces, seed, seconds, arguments.threads) for seed in SEEDS]
        print(f"| {board} | {pieces} | {published} | {seconds:g} | {levels} | {median(levels)} |", flush=True)


if __name__ == "__main__":
    main()
