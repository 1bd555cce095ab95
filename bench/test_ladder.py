"""Every solver on boxes of 5 to 12 pentominoes, to show how the gaps grow."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import peers
import pytest
from harness import RESULTS, Answer, Timing, measure
from problems import packing

import puzzles

LETTERS = "LPTWYNVUZFIX"
SIZES = range(5, 13)
CAP = 10


def _pieces(size: int) -> list[str]:
    return [f"pentominoes.{letter}" for letter in LETTERS[:size]]


def _puzzle(size: int) -> puzzles.Packing:
    return puzzles.Packing(f"5x{size}", _pieces(size))


def _first_cell(size: int) -> Answer:
    import first_cell

    return Answer(*first_cell.count(5, size, _pieces(size)))


# Each is a method of `puzzles.compare`, or else another program to time.
SOLVERS: dict[str, str | Callable[[int], Answer]] = {
    "naive (Python)": "naive",
    "naive + memo (Python)": "naive+memo",
    "naive + symmetry (Python)": "naive+symmetry",
    "first empty cell (numba)": _first_cell,
    "xcover (numba)": lambda size: Answer(peers.xcover(packing(f"5x{size}", *_pieces(size)))),
    "miniexact (C)": lambda size: Answer(peers.miniexact(packing(f"5x{size}", *_pieces(size)))),
    "links (numba)": "links",
    "bits (numba)": "bits",
    "auto, with symmetry (numba)": "auto",
}


def _compared(size: int, method: str) -> Timing:
    (row,) = puzzles.compare(_puzzle(size), method, time_limit=CAP)
    assert row.count in (None, _reference(size))
    return Timing(row.seconds, Answer(row.found, row.nodes)) if row.complete else Timing(CAP, None)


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
    if isinstance(way := SOLVERS[solver], str):
        RESULTS.timings[f"ladder {size}", solver] = benchmark.pedantic(_compared, (size, way))
    else:
        way(SIZES[0])  # a peer's compiling is left out, as ours is
        measure(benchmark, f"ladder {size}", solver, partial(way, size), _reference(size))
