"""One solution of a hard puzzle: the median over five shufflings of its bare matrix."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import peers
import pytest
from harness import RESULTS, Answer, Timing, in_child
from problems import Bare, packing

from puzzles import Packing

CAP = 5
_RING = "/".join(["#" * 15] * 6 + ["#####.....#####"] * 3 + ["#" * 15] * 6)
CASES = {
    "45 Y pentominoes in 15×15": ("15x15", "pentominoes.Y:any"),
    "35 hexominoes in 15×15 with a hole": (_RING, "hexominoes"),
    "25 Y pentacubes in 5×5×5": ("5x5x5", "pentominoes.Y:any"),
}
SOLVERS: dict[str, Callable[[Bare], Any]] = {
    "auto": lambda bare: bare.problem().solve(),
    "xcover": lambda bare: list(map(int, next(peers.xcover_solutions(bare)))),
    "CP-SAT": peers.cp_sat_solution,
}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", CASES)
def test_first_solution(benchmark: Any, name: str, solver: str) -> None:
    whole = packing(*CASES[name])
    SOLVERS[solver](whole if solver == "auto" else packing("2x2", "dominoes:any"))  # warms it up

    def run() -> list[float]:
        times: list[float] = []
        for bare in map(whole.shuffled, range(5)):
            # Three runs past the cap settle the median.
            seconds, solution = (
                (CAP, None) if times.count(CAP) >= 3 else in_child(partial(SOLVERS[solver], bare), CAP)
            )
            if solution is not None:
                bare.problem().check(solution)
            times.append(seconds)
        return times

    seconds = median(benchmark.pedantic(run))
    RESULTS.timings[name, solver] = Timing(seconds, Answer(1) if seconds < CAP else None)


_TRAY = ["#" * 23] * 5 + ["#" * 11 + "." + "#" * 11] + ["#" * 23] * 5
LARGE_CAP = 60
LARGE = {
    "108 heptominoes in three 11×23": ("/./".join(["/".join(_TRAY)] * 3), "heptominoes"),
    "166 hexacubes and 4 cubes in 10×10×10": ("10x10x10", ["hexacubes", "#:4"]),
    "369 octominoes and 6 squares in 51×58": ("51x58", ["octominoes", "#:6"]),
    "Y pentominoes and up to 5 squares in 30×30": ("30x30", ["pentominoes.Y:any", "#:0..5"]),
    "35 hexominoes and 2 trominoes in six 6×6": (
        "/".join([".".join(["#" * 6] * 6)] * 6),
        ["hexominoes", "trominoes"],
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_first_tiling_by_a_large_set(benchmark: Any, name: str) -> None:
    """From the puzzle's description, and over five seeds."""
    Packing("10x12", "pentominoes:2", max_entries=5000).solve()  # warms the beam search up

    def solve(seed: int) -> int:
        puzzle = Packing(*LARGE[name])
        tiling = puzzle.solve(seed=seed)
        assert tiling is not None
        return len(puzzle.given(tiling.placements).puzzle.placed)

    def run() -> list[float]:
        return [in_child(partial(solve, seed), LARGE_CAP)[0] for seed in range(5)]

    seconds = median(benchmark.pedantic(run))
    RESULTS.timings[name, "auto"] = Timing(seconds, Answer(1) if seconds < LARGE_CAP else None)
