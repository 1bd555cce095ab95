"""Simplifying and splitting into parts, against brute force."""

from itertools import product

import numpy as np
import pytest
from random_matrices import all_solutions, random_matrix

import dlx
from dlx.model.matrix import Matrix, Task
from dlx.transform.parts import Parts
from dlx.transform.simplify import hopeless, simplify


def simplified(matrix, task=Task(), budget=10**9):  # noqa: B008
    steps = simplify(matrix, task, budget)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def exact(*options, secondary=""):
    names = sorted({name for option in options for name in option})
    items = [names.index(name) for option in options for name in option]
    low = [name not in secondary for name in names]
    return Matrix.build(np.cumsum([0, *map(len, options)]), items, low, [1] * len(names))


def assert_well_formed(matrix):
    assert matrix.holding(np.bincount(matrix.items, matrix.colors, matrix.item_count) == 0).all()
    assert (np.diff(matrix.owners * matrix.item_count + matrix.items) > 0).all()
    assert matrix.order is None or sorted(matrix.order) == list(range(matrix.item_count))


@pytest.mark.parametrize("budget", [0, 10**9])
def test_simplifying_keeps_the_solutions(budget):
    solvable = 0
    for seed in range(400):
        matrix, task = random_matrix(seed)
        expected, simpler = all_solutions(matrix, task), simplified(matrix, task, budget)
        marks = hopeless(matrix, task, budget)
        if simpler is None:
            assert not expected and marks is None, seed
            continue
        assert_well_formed(simpler.matrix)
        found = ([*simpler.forced, *simpler.numbers[list(s)]] for s in all_solutions(simpler.matrix))
        assert sorted(tuple(sorted(solution)) for solution in found) == expected, seed
        assert not any(marks[option] for solution in expected for option in solution), seed
        solvable += bool(expected)
    assert solvable > 150


@pytest.mark.parametrize("tiny", [0, 2])
def test_the_solutions_are_those_of_the_parts_combined(tiny):
    split = 0
    for seed in range(300):
        matrix, _ = random_matrix(seed)
        parts = list(Parts(matrix, tiny))
        own = [[part.numbers[list(s)].tolist() for s in all_solutions(part.matrix)] for part in parts]
        combined = sorted(tuple(sorted(k for some in each for k in some)) for each in product(*own))
        assert combined == all_solutions(matrix), seed
        for part in parts:
            assert_well_formed(part.matrix)
        split += len(parts) > 1 and bool(combined)
    assert split > 30


def test_an_option_that_starves_an_item_is_dropped():
    matrix = exact("ab", "ac", "bc", "b", "c")  # with "bc", nothing is left for a
    assert hopeless(matrix, Task(), 10**9).tolist() == [False, False, True, False, False]
    assert not hopeless(matrix, Task(), 0).any()


def test_implied_items_are_dropped():
    simpler = simplified(exact("abx", "abx", "ab", secondary="x"))
    assert (simpler.matrix.option_count, simpler.matrix.item_count) == (3, 1)


def test_a_long_chain_of_forced_options():
    count = 200_000  # the last item has one option, which leaves the item before it one, and so on
    items = np.repeat(np.arange(count), 2)[1:-1]
    simpler = simplified(Matrix.build(np.arange(0, 2 * count - 1, 2), items, [1] * count, [1] * count))
    assert sorted(simpler.forced.tolist()) == list(range(0, count, 2))
    assert simpler.matrix.option_count == simpler.matrix.item_count == 0


def test_trials_drop_an_option_that_probing_leaves():
    """With the first option, an odd ring of items would have to be matched."""
    ring = [[k, (k + 1) % 3] for k in range(3)]
    problem = dlx.Problem([["a"], *(["a", k] for k in range(3)), *ring])
    assert np.flatnonzero(hopeless(problem.space.subproblem.matrix, Task(), 10**6)).tolist() == [0]
