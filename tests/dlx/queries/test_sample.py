"""Samples, against brute force."""

from collections import Counter

import pytest
from oracle import dominoes, queens, random_case, symmetric_case
from scipy.stats import chisquare


@pytest.mark.parametrize("engine", ["auto", "links", "scan", "frontier"])
def test_samples_are_uniform(engine, tune):
    tune(first_try=0, few_to_list=12)
    tested = 0
    for case in [*map(random_case, range(40)), *map(symmetric_case, range(40))]:
        expected = case.solutions()
        if len(expected) <= 60 and not (engine == "scan" and case.colored):
            draws = Counter(case.problem().sample(40 * len(expected) + 1, seed=1, engine=engine))
            assert sorted(draws) == expected, case
            if len(expected) > 1:
                tested += 1
                assert chisquare(list(draws.values())).pvalue > 1e-4, case
    assert tested > 15


def test_a_seed_repeats_its_draws_with_any_number_of_threads():
    for problem in queens(11), dominoes(12, 12):
        draws = problem.sample(5, seed=7, threads=1)
        assert draws == problem.sample(5, seed=7, threads=2) != problem.sample(5, seed=8)
        for draw in draws:
            problem.check(draw)
