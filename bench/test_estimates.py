"""Estimates against the truth, on the searches that take over a second, and what reports of progress cost."""

from collections.abc import Callable
from functools import partial
from typing import Any

import problems
import pytest
from harness import RESULTS, timed

import puzzles

SEARCHES: dict[str, tuple[Callable[[], Any], str]] = {
    "pentominoes 6×10, links": (lambda: problems.packing("6x10", "pentominoes").problem(), "links"),
    "15 queens": (lambda: problems.queens(15).problem(), "auto"),
    "Kanoodle, bits": (partial(puzzles.load, "kanoodle"), "bits"),
    "pentominoes 3×4×5": (partial(puzzles.Packing, "3x4x5", "pentominoes"), "auto"),
    "Tetris Cube": (partial(puzzles.load, "tetris-cube"), "auto"),
    "one-sided pentominoes 5×18": (partial(puzzles.Packing, "5x18", "one-sided-pentominoes"), "auto"),
    "any tetrominoes 12×12": (partial(puzzles.Packing, "12x12", "tetrominoes:any"), "auto"),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_estimate(benchmark: Any, name: str) -> None:
    make, engine = SEARCHES[name]
    make().estimate(engine=engine, threads=1)  # warms it up
    cost, guess = timed(partial(make().estimate, engine=engine, threads=1))
    seconds, count = benchmark.pedantic(partial(timed, partial(make().count, engine=engine, threads=1)))
    heading = ["Search", "Solutions", "Estimate (interval)", "Time", "Estimated", "Ratio", "Probing took"]
    interval = (
        "none met"
        if guess.solutions is None
        else f"{guess.solutions:.3g} ({guess.low:.3g} to {guess.high:.3g})"
    )
    times = f"{seconds:.3g} s", f"{guess.seconds:.3g} s", f"{guess.seconds / seconds:.2f}", f"{cost:.1f} s"
    RESULTS.notes.setdefault("Estimates", [heading]).append([name, f"{count:.3g}", interval, *times])


def test_cost_of_progress(benchmark: Any) -> None:
    count = partial(problems.queens(15).problem().count, engine="bits", threads=1)

    def pair() -> tuple[float, float]:
        (plain, first), (watched, second) = timed(count), timed(partial(count, progress=lambda _: None))
        assert first == second == 2279184
        return plain, watched

    plain, watched = map(min, zip(*benchmark.pedantic(lambda: [pair() for _ in range(5)]), strict=True))
    row = [f"{plain:.3f} s", f"{watched:.3f} s", f"{watched / plain - 1:+.1%}"]
    RESULTS.notes["Progress, on 15 queens"] = [["Without", "With", "Cost"], row]
