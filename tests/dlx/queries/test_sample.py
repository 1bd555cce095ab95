"""sample and estimate, against brute force."""

from collections import Counter

import pytest
from oracle import dominoes, queens, random_case, symmetric_case
from scipy.stats import chisquare

import dlx
from dlx.engines import registry
from dlx.runtime.state import WeightedTask
from dlx.search.tree_estimate import TreeEstimate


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


@pytest.mark.parametrize("engine", ["links", "bits", "scan"])
def test_a_tree_estimate_comes_near_the_truth(engine):
    prepared, task = queens(11)._subproblem
    tree = TreeEstimate(registry.engine(engine).method(prepared), [WeightedTask(task)], seed=1)
    assert sum(tree.extend(3_000_000)) == tree.spent
    assert tree.found == pytest.approx(2680, rel=0.3)


def test_estimates(tune):
    tune(estimate_seconds=0.5)
    assert queens(6).estimate()[:3] == (4, 4, 4)
    guess = queens(18).estimate()
    assert guess.low / 1.2 < 666090624 < guess.high * 1.2 < 3 * guess.low  # OEIS A000170
    assert guess.seconds > 1
    pigeons = [[("pigeon", p), ("hole", h)] for p in range(40) for h in range(39)]
    hopeless = dlx.Problem(pigeons, secondary=[("hole", h) for h in range(39)]).estimate(engine="bits")
    assert hopeless[:3] == (None, None, None)
