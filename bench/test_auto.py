"""`auto` against the best named engine, on puzzles of every kind, and on families that it was not tuned on.

A named engine is stopped once it has had as long as `auto` took, since it can then no longer be the best.
"""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import pytest
import unseen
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


LEAST_SECONDS, MOST_SECONDS = 0.1, 5  # a shorter or a longer time counts as this

# The verb, the family, its arguments, and the seed of the call. First solutions vary widely with that.
UNSEEN: list[tuple[str, Callable[..., Any], tuple[int, ...], int]] = [
    ("count", unseen.triple_systems, (13, 0), 0),
    ("count", unseen.matchings, (72, 4, 1), 0),
    ("count", unseen.matchings, (60, 6, 1), 0),
    ("count", unseen.all_intervals, (16,), 0),
    ("count", unseen.shikaku, (10, 6, 1), 0),
    ("count", unseen.shikaku, (12, 6, 2), 0),
    *(("solve", unseen.nonogram, (22, 38, 1), seed) for seed in range(3)),
    *(("solve", unseen.equal_triples, (50, 1500, 1), seed) for seed in range(3)),
]


def _seconds(bare: Any, verb: str, seed: int, engine: str, cap: float) -> tuple[float, Any]:
    """The better of two runs, and the count if it is one. A run that is refused or stopped takes the cap."""
    times, answer = [], None
    for _ in range(2):
        problem = bare.problem()
        call = partial(getattr(problem, verb), engine=engine, seed=seed, threads=1, time_limit=cap)
        try:
            seconds, answer = timed(partial(call, memory_limit=2 << 30))
        except (dlx.Stopped, dlx.InputError):
            return cap, None
        if verb == "solve":
            problem.check(answer)
        times.append(seconds)
    return max(min(times), LEAST_SECONDS), answer if verb == "count" else None


def _against_the_engines(verb: str, bare: Any, seed: int) -> tuple[float, float, str]:
    """The time of `auto`, and the least time with its engine."""
    auto, count = _seconds(bare, verb, seed, "auto", MOST_SECONDS)
    least, best = auto, "auto"
    for engine in NAMES[1:]:
        seconds, own_count = _seconds(bare, verb, seed, engine, least)
        assert None in (count, own_count) or count == own_count
        if seconds < least:
            least, best = seconds, engine
    return auto, least, best


def test_unseen_families(benchmark: Any) -> None:
    table, ratios = [["Problem", "Seed", "auto", "Best", "Its time", "auto / best"]], []

    def run() -> None:
        for verb, family, arguments, seed in UNSEEN:
            auto, least, best = _against_the_engines(verb, family(*arguments), seed)
            if least < MOST_SECONDS:
                ratios.append(auto / least)
                name = f"{verb} {family.__name__}{arguments}"
                table.append([name, str(seed), f"{auto:.2f} s", best, f"{least:.2f} s", f"{ratios[-1]:.2f}"])

    benchmark.pedantic(run)
    table.append(["Geometric mean", "", "", "", "", f"{geometric_mean(ratios):.2f}"])
    RESULTS.notes["`auto` on families that it was not tuned on"] = table


@pytest.mark.parametrize("solver", ["solve", "count by frontier"])
def test_a_solution_that_only_a_sweep_finds(benchmark: Any, solver: str) -> None:
    def run() -> Answer:
        box = puzzles.Packing("23x24", Y_HEXOMINO)
        return Answer(bool(box.solve() if solver == "solve" else box.count(engine="frontier", threads=1)))

    measure(benchmark, "Y hexominoes 23×24", solver, run, True)
