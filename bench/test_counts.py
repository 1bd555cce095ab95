"""Counting: bare matrices against the peers, and whole puzzles with each engine that can finish them."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial
from typing import Any, NamedTuple

import peers
import problems
import pytest
from harness import Answer, measure, ours
from problems import Bare, packing

import puzzles

CAP = 60


class Case(NamedTuple):
    """Counts are from Polyform Puzzler, OEIS, SageMath and Scott Kurowski; else the solvers must agree."""

    make: Callable[[], Any]  # a Bare matrix is made before the clock starts, a puzzle after
    expected: int | None
    solvers: str
    up_to: str | None = None


def _box(board: str, pieces: str) -> Callable[[], puzzles.Packing]:
    return partial(puzzles.Packing, board, pieces)


@cache
def _shuffled(board: str, pieces: str) -> Bare:
    return packing(board, pieces).shuffled(1)


ALL = "xcover miniexact links bits auto"
MATRICES = {
    "pentominoes 6×10": Case(partial(packing, "6x10", "pentominoes"), 9356, f"{ALL} scan"),
    "pentominoes 6×10, shuffled": Case(partial(_shuffled, "6x10", "pentominoes"), 9356, "bits scan auto"),
    "pentominoes 2×5×6": Case(partial(packing, "2x5x6", "pentominoes"), 2112, "xcover miniexact bits auto"),
    "13 queens": Case(partial(problems.queens, 13), 73712, f"{ALL} scan"),
    "Langford 12": Case(partial(problems.langford, 12), 216288, f"{ALL} scan frontier"),
    "word squares (colors)": Case(partial(problems.word_squares, 4, 700), None, ALL),
    "edge matching (colors)": Case(partial(problems.edge_matching, 4, 7), None, ALL),
    "two of each tetromino 5×8 (bounds)": Case(
        partial(packing, "5x8", "tetrominoes:2"), 3106, "miniexact links bits scan auto"
    ),
    "two in a line 7×7 (bounds)": Case(partial(problems.two_in_a_line, 7), None, "miniexact links bits auto"),
    "dominoes 12×12, shuffled": Case(
        partial(_shuffled, "12x12", "dominoes:any"), 53060477521960000, "frontier auto"
    ),
}
PUZZLES = {
    "puzzle 6×10": Case(_box("6x10", "pentominoes"), 9356, "bits scan auto"),
    "puzzle 10×6": Case(_box("10x6", "pentominoes"), 9356, "auto"),
    "puzzle 5×12": Case(_box("5x12", "pentominoes"), 4040, "bits scan auto"),
    "puzzle 12×5": Case(_box("12x5", "pentominoes"), 4040, "auto"),
    "Kanoodle": Case(partial(puzzles.load, "kanoodle"), 371020, "bits scan frontier auto"),
    "3×4×5 up to symmetry": Case(_box("3x4x5", "pentominoes"), 3940, "bits auto", "symmetry"),
    "Tetris Cube up to rotation": Case(partial(puzzles.load, "tetris-cube"), 9839, "bits auto", "rotation"),
    "any tetrominoes 8×8": Case(_box("8x8", "tetrominoes:any"), 19077209438, "scan frontier auto"),
    "any tetrominoes 10×10": Case(_box("10x10", "tetrominoes:any"), 72713560548906621, "frontier auto"),
    "Y pentominoes 15×15": Case(_box("15x15", "pentominoes.Y:any"), 1696, "frontier auto"),
    "dominoes 6×200": Case(_box("6x200", "dominoes:any"), None, "scan frontier auto"),
    "dominoes 6×2000": Case(_box("6x2000", "dominoes:any"), None, "frontier auto"),
}
LONG = {
    "any tetrominoes 12×12": Case(
        _box("12x12", "tetrominoes:any"), 13664822582333502156627512, "two-threads"
    ),
    "one-sided pentominoes 5×18 up to symmetry": Case(
        _box("5x18", "one-sided-pentominoes"), 686628, "auto", "symmetry"
    ),
}


def _rows(cases: dict[str, Case]) -> list[tuple[str, str]]:
    return [(name, solver) for name, case in cases.items() for solver in case.solvers.split()]


@pytest.mark.parametrize(("name", "solver"), _rows(MATRICES))
def test_matrix(benchmark: Any, name: str, solver: str) -> None:
    bare = MATRICES[name].make()
    if solver == "xcover":
        peers.xcover(problems.queens(4))  # which compiles it, if a first run is to be the measurement

    def run() -> Answer:
        if solver in ("xcover", "miniexact"):
            return Answer(getattr(peers, solver)(bare))
        return ours(bare.problem().count, engine=solver, time_limit=CAP)

    measure(benchmark, name, solver, run, MATRICES[name].expected)


@pytest.mark.parametrize(("name", "solver"), _rows(PUZZLES))
def test_puzzle(benchmark: Any, name: str, solver: str) -> None:
    case = PUZZLES[name]
    settings = {"engine": solver, "up_to": case.up_to, "time_limit": CAP}
    measure(benchmark, name, solver, lambda: ours(case.make().count, **settings), case.expected)


@pytest.mark.parametrize(("name", "solver"), _rows(LONG))
def test_long(benchmark: Any, name: str, solver: str) -> None:
    case = LONG[name]
    settings = {"threads": 2, "memory_limit": 1700 << 20} if solver == "two-threads" else {}
    measure(
        benchmark, name, solver, lambda: ours(case.make().count, up_to=case.up_to, **settings), case.expected
    )


@pytest.mark.parametrize("solver", ["xcover", "auto", "count_each"])
def test_sudokus(benchmark: Any, solver: str) -> None:
    """xcover gets each puzzle already reduced to the options that its clues leave."""
    clues = problems.hard_sudokus(1000)
    reduced = [problems.sudoku_left_by(each) for each in clues]

    def run() -> Answer:
        if solver == "xcover":
            return Answer(sum(peers.xcover(bare) == 1 for bare in reduced))
        grid = problems.sudoku().problem()
        if solver == "count_each":
            return Answer(grid.count_each(clues, threads=1).count(1))
        return Answer(sum(grid.given(each).count(threads=1) == 1 for each in clues))

    measure(benchmark, "1000 sudokus", solver, run, 1000)


def test_calendar(benchmark: Any) -> None:
    def run() -> Answer:
        calendar, total = puzzles.load("a-puzzle-a-day"), 0
        assert isinstance(calendar, puzzles.Packing)
        for day in (date(2024, 1, 1) + timedelta(days) for days in range(366)):
            row, column = divmod(day.day - 1, 7)
            total += calendar.without([divmod(day.month - 1, 6), (2 + row, column)]).count(threads=1)
        return Answer(total)

    measure(benchmark, "366 dates of A-Puzzle-A-Day", "auto", run, 24405)  # anowell/today-puzzle
