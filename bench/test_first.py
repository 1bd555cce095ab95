"""One solution of a hard puzzle: the median over five shufflings of its bare matrix."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import peers
import pytest
from harness import RESULTS, Answer, Timing, in_child
from problems import Bare, packing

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
