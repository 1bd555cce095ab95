"""`count_each` and `solve_each`, against trying every subset."""

import random

import pytest
from oracle import queens, random_case

import dlx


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
