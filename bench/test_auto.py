"""`auto` against the best named engine, on puzzles of every kind.

A named engine is stopped once it has had as long as `auto` took, since it can then no longer be the best.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pytest
from harness import RESULTS, Answer, Timing, measure, ours, timed

import dlx
import puzzles
from dlx.engines.registry import NAMES

Y_HEXOMINO = "#####/.#...:any"


def _box(board: str, *pieces: str, **keys: str) -> Callable[[], Any]:
    return partial(puzzles.Packing, board, list(pieces), **keys)


PUZZLES = {
    "Y hexominoes 23×24": _box("23x24", Y_HEXOMINO),
    "Y pentominoes 15×25": _box("15x25", "pentominoes.Y:any"),
    "I trominoes 18×21": _box("18x21", "trominoes.I:any"),
    "any pentominoes 8×10": _box("8x10", "pentominoes:any"),
    "dominoes 40×40": _box("40x40", "dominoes:any"),
    "one-sided pentominoes 3×30": _box("3x30", "one-sided-pentominoes"),
    "pentominoes and a square in 8×8": _box("8x8", "pentominoes", "tetrominoes.O"),
    "pentominoes fitted into 4×16": _box("4x16", "pentominoes", goal="fit"),
    "two to four of each tetromino 6×10": _box("6x10", "tetrominoes:2..4"),
    "tetrominoes on a 6×6 torus": _box("6x6", "tetrominoes:any", wrap="torus"),
    "hexiamonds": partial(puzzles.load, "hexiamonds"),
    "pentominoes 3×4×5": _box("3x4x5", "pentominoes"),
    "Bedlam Cube": partial(puzzles.load, "bedlam-cube"),
    "Y pentacubes 5×5×5": _box("5x5x5", "pentominoes.Y:any"),
    "N pentacubes 5×5×5": _box("5x5x5", "pentominoes.N:any"),
    "T tetracubes 4×4×6": _box("4x4x6", "tetrominoes.T:any"),
    "dominoes 4×4×8": _box("4x4x8", "dominoes:any"),
}


@pytest.mark.parametrize("name", PUZZLES)
def test_auto(benchmark: Any, name: str) -> None:
    def count(**settings: Any) -> Answer:
        return ours(PUZZLES[name]().count, memory_limit=4 << 30, **settings)

    auto = measure(benchmark, name, "auto", partial(count, time_limit=120), None)
    assert auto.answer is not None
    named: dict[str, Timing] = {}
    for engine in sorted(NAMES[1:], key=lambda engine: engine != auto.answer.engine):
        cap = min([1.5 * auto.seconds, *(timing.seconds for timing in named.values())])
        try:
            runs = [timed(partial(count, engine=engine, time_limit=cap)) for _ in range(2)]
        except (dlx.Stopped, dlx.InputError):
            continue
        assert all(answer.count == auto.answer.count for _, answer in runs)
        named[engine] = Timing(*min(runs, key=lambda run: run[0]))
    del RESULTS.timings[name, "auto"]
    best = min(named, key=lambda engine: named[engine].seconds, default=None)
    against = (
        [best, str(named[best]), f"{auto.seconds / named[best].seconds:.2f}"] if best else ["none", "", ""]
    )
    heading = ["Puzzle", "Tilings", "auto", "Won by", "Best named", "Its time", "auto / best"]
    size = f"{auto.answer.count:,}" if auto.answer.count < 10**9 else f"{len(str(auto.answer.count))} digits"
    RESULTS.notes.setdefault("`auto` against the best engine", [heading]).append(
        [name, size, str(auto), auto.answer.engine, *against]
    )


@pytest.mark.parametrize("solver", ["solve", "count by frontier"])
def test_a_solution_that_only_a_sweep_finds(benchmark: Any, solver: str) -> None:
    def run() -> Answer:
        box = puzzles.Packing("23x24", Y_HEXOMINO)
        return Answer(bool(box.solve() if solver == "solve" else box.count(engine="frontier", threads=1)))

    measure(benchmark, "Y hexominoes 23×24", solver, run, True)
