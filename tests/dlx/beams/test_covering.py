"""The beam for a first solution, on bare matrices."""

import random
from itertools import product

import numpy as np
import pytest
from alone import first_by
from stopping import stopped

import dlx
from dlx.beams.attempt import MatrixCovering
from dlx.beams.matrices import course_of
from dlx.runtime import finished
from puzzles import Packing


def shuffled(problem, seed):
    """With no hint of an order, and no name that tells a cell from a piece."""
    chance = random.Random(seed)
    items = chance.sample([*problem.primary, *problem.secondary], len(problem.primary + problem.secondary))
    number = {item: k for k, item in enumerate(items)}
    options = [[number[item] for item in option] for option in problem.options.values()]
    chance.shuffle(options)
    primary, secondary = (sorted(map(number.get, each)) for each in (problem.primary, problem.secondary))
    return dlx.Problem(
        options, primary, secondary, {number[item]: own for item, own in problem.bounds.items()}
    )


@pytest.mark.parametrize(
    "packing",
    [
        Packing("12x15", "pentominoes:3"),
        Packing("5x5x6", ["tetracubes:2..6", "#:2"]),
        Packing("12x15", "pentominoes:0..3"),
        Packing("/".join(["?" * 13, *["#" * 13] * 13]), "pentominoes:2..4"),
    ],
)
def test_it_finds_a_solution(packing):
    problem = shuffled(packing.problem, 1)
    options, _ = first_by(MatrixCovering, problem.space.subproblem)
    problem.check(options)


def test_it_keeps_what_is_given_and_repeats():
    problem = shuffled(Packing("12x15", "pentominoes:3").problem, 2)
    first, _ = first_by(MatrixCovering, problem.space.subproblem)
    given = problem.given(first[:3])
    again = [first_by(MatrixCovering, given.space.subproblem, seed)[0] for seed in (5, 5, 6)]
    given.check(again[0])
    assert again[0] == again[1] != again[2]


def test_the_cells_and_their_neighbours_are_found():
    course, _ = finished(
        course_of(shuffled(Packing("12x15", "pentominoes:3").problem, 3).space.subproblem.matrix)
    )
    degrees = np.bincount(np.count_nonzero(course.beside[1:], axis=1)).tolist()
    assert (degrees, course.high.tolist()) == ([0, 0, 4, 2 * (10 + 13), 10 * 13], [3] * 12)


def test_a_latin_square_is_no_tiling():
    options = [[(0, i, j), (1, i, k), (2, j, k)] for i, j, k in product(range(9), repeat=3)]
    assert finished(course_of(dlx.Problem(options).space.subproblem.matrix)) is None


def test_without_a_solution_it_only_has_a_part():
    """A checkerboard shows that 45 T tetrominoes tile no rectangle."""
    problem = Packing("12x15", "tetrominoes.T:any").problem
    options, question = first_by(MatrixCovering, problem.space.subproblem, work=1e8)
    cells = [cell for each in problem.space.solution(question.partial[0].tolist()) for cell in each.cells]
    assert options is None and 120 < len(cells) == len(set(cells)) < 180


def test_a_stopped_solve_has_the_best_part():
    """The area allows no tiling, which no engine can tell from the matrix."""
    problem = Packing("19x19", "pentominoes.Y:any").problem
    ((count, part),) = stopped(problem.solve, lambda count: count > 36).best
    assert 180 < 5 * count == len({cell for each in part for cell in each.cells}) < 361
