"""Many small problems, and very many solutions, against trying every subset."""

import random

import numpy as np
import pytest
from oracle import dominoes, queens, random_case

import dlx
import puzzles


@pytest.mark.parametrize("first_try", [500_000, 100])
def test_each_gives_what_given_does(first_try, tune):
    tune(first_try=first_try)
    for seed in range(150):
        case, chance = random_case(seed), random.Random(seed)
        dropped = case.primary[: seed % 3 == 0]
        problem, every = case.problem().without(dropped), case.solutions(dropped)
        numbers = range(len(case.options))
        first = chance.sample(numbers, seed % 5 == 0 and len(numbers) > 0)
        givens = [chance.choices(numbers, k=chance.randint(0, 2) * bool(numbers)) for _ in range(5)]
        left = [[each for each in every if {*first, *labels} <= set(each)] for labels in givens]
        problem = problem.given(first)
        assert problem.count_each(iter(givens), threads=1 + seed % 2) == list(map(len, left)), seed
        assert problem.count_each(givens, 2) == [min(len(each), 2) for each in left], seed
        solved = problem.solve_each(givens)
        assert solved == [problem.given(labels).solve() for labels in givens], seed
        assert all(found in each if each else found is None for found, each in zip(solved, left, strict=True))


def test_more_givens_than_one_chunk_and_any_engine():
    problem, givens = queens(6), [[k % 36] for k in range(9000)]
    counts = [problem.given([k]).count() for k in range(36)]
    assert problem.count_each(givens, threads=2) == counts * 250
    assert problem.count_each(givens[:36], 5, engine="cached") == counts
    assert [bool(each) for each in problem.solve_each(givens[:36], seed=3)] == list(map(bool, counts))
    with pytest.raises(dlx.InputError, match="givens, entry 1: 99 is not"):
        problem.solve_each([[0], [99]])


def test_batches_are_the_solutions():
    for seed in range(150):
        case = random_case(seed)
        rows = [row for batch in case.problem().batches() for row in batch.tolist()]
        assert len(set(map(len, rows))) <= 1
        assert sorted(rows) == sorted(
            [*each, *[-1] * (len(rows[0]) - len(each))] for each in case.solutions()
        )


def test_batches_are_no_wider_than_they_need_be():
    assert np.vstack(list(dominoes(6, 6).batches())).shape == (6728, 18)
    assert np.vstack(list(queens(8).batches())).shape == (92, 8)
    loose = puzzles.Packing("3x3", "dominoes:4", goal="fit").problem
    labels = list(loose.options)
    listed = {tuple(labels[k] for k in row if k >= 0) for batch in loose.batches() for row in batch}
    assert listed == set(loose.solutions()) and len(listed) == 18
