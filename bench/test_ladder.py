"""Every solver on boxes of 5 to 12 pentominoes, to show how the gaps grow."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import peers
import pytest
from harness import RESULTS, Answer, Timing, measure, ours
from problems import packing

import puzzles
from puzzles.naive import Backtracker

LETTERS = "LPTWYNVUZFIX"
SIZES = range(5, 13)
CAP = 10


def _pieces(size: int) -> list[str]:
    return [f"pentominoes.{letter}" for letter in LETTERS[:size]]


def _puzzle(size: int) -> puzzles.Packing:
    return puzzles.Packing(f"5x{size}", _pieces(size))


def _naive(size: int, **improvements: bool) -> Answer:
    backtracker = Backtracker(_puzzle(size), **improvements)
    return Answer(backtracker.count(time_limit=CAP), backtracker.nodes)


def _first_cell(size: int) -> Answer:
    import first_cell

    return Answer(*first_cell.count(5, size, _pieces(size)))


def _engine(engine: str, size: int) -> Answer:
    return ours(packing(f"5x{size}", *_pieces(size)).problem().count, engine=engine)


SOLVERS: dict[str, Callable[[int], Answer]] = {
    "naive (Python)": _naive,
    "naive + memo (Python)": partial(_naive, memo=True),
    "naive + symmetry (Python)": partial(_naive, skip_symmetric=True),
    "first empty cell (numba)": _first_cell,
    "xcover (numba)": lambda size: Answer(peers.xcover(packing(f"5x{size}", *_pieces(size)))),
    "miniexact (C)": lambda size: Answer(peers.miniexact(packing(f"5x{size}", *_pieces(size)))),
    "links (numba)": partial(_engine, "links"),
    "bits (numba)": partial(_engine, "bits"),
    "auto, with symmetry (numba)": lambda size: ours(_puzzle(size).count),
}


@cache
def _reference(size: int) -> int:
    return _first_cell(size).count


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("size", SIZES)
def test_ladder(benchmark: Any, size: int, solver: str) -> None:
    smaller = RESULTS.timings.get((f"ladder {size - 1}", solver))
    if smaller and not smaller.answer:
        RESULTS.timings[f"ladder {size}", solver] = Timing(CAP, None)
        pytest.skip("already past the cap on a smaller box")
    measure(benchmark, f"ladder {size}", solver, partial(SOLVERS[solver], size), _reference(size))
