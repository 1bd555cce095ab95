"""Estimates, against published counts."""

import pytest
from oracle import queens

import dlx
from dlx.engines import registry
from dlx.runtime.state import WeightedTask
from dlx.search.tree_estimate import TreeEstimate


@pytest.mark.parametrize("engine", ["links", "bits", "scan"])
def test_a_tree_estimate_comes_near_the_truth(engine):
    prepared, task = queens(11).space.subproblem
    tree = TreeEstimate(registry.engine(engine).method(prepared), [WeightedTask(task)], seed=1)
    assert sum(tree.extend(3_000_000)) == tree.spent
    assert tree.found == pytest.approx(2680, rel=0.3)


def test_a_tree_far_smaller_than_the_budget_is_estimated_exactly():
    prepared, task = queens(4).space.subproblem
    tree = TreeEstimate(registry.engine("links").method(prepared), [WeightedTask(task)], seed=1)
    sum(tree.extend(100_000_000))
    assert tree.found == pytest.approx(2)


def test_estimates(tune):
    for seconds in (0.25 * 2**k for k in range(8)):  # a slow machine needs longer for as many probes
        tune(estimate_seconds=seconds)
        guess = queens(18).estimate()
        if guess.high and guess.high < 2 * guess.low and guess.seconds > 1:
            break
    assert guess.low / 1.2 < 666090624 < guess.high * 1.2 < 3 * guess.low  # OEIS A000170
    assert guess.seconds > 1
    assert queens(6).estimate()[:3] == (4, 4, 4)
    pigeons = [[("pigeon", p), ("hole", h)] for p in range(40) for h in range(39)]
    hopeless = dlx.Problem(pigeons, secondary=[("hole", h) for h in range(39)]).estimate(engine="bits")
    assert hopeless[:3] == (None, None, None)
