"""Limits hold in every phase. Nothing here is timed: the work would not end for a long while."""

import threading
from itertools import combinations

import pytest
from oracle import dominoes, queens
from stopping import After

import dlx
from dlx import limits
from dlx.runtime.run import Run


def partitions(n):
    blocks = [block for size in range(1, n + 1) for block in combinations(range(n), size)]
    return dlx.Problem(blocks, symmetries=[{0: 1, 1: 0}, {k: (k + 1) % n for k in range(n)}])


def test_outer_limits_hold_within_inner_ones():
    with limits.Limits(time_limit=0), pytest.raises(dlx.Stopped, match="limit of 0 s"):
        queens(30).count(time_limit=10**6)
    assert queens(4).count() == 2


def test_a_listing_does_not_bind_its_caller():
    cancel = threading.Event()
    listing = queens(8).solutions(cancel=cancel)
    next(listing)
    cancel.set()
    assert queens(6).count() == 4
    with pytest.raises(dlx.Stopped):
        next(listing)


def test_an_inner_run_leaves_its_statistics():
    with Run({}) as outer:
        queens(8).count(engine="links")
    assert outer.inner[:2] == ("links", 92)


def test_a_call_that_cannot_check_is_left_behind():
    release = threading.Event()
    with limits.Limits(cancel=After(2)), pytest.raises(dlx.Stopped):
        limits.waited_for(release.wait)
    with pytest.raises(TimeoutError):
        limits.waited_for(release.wait, timeout=0.05)
    release.set()
    with pytest.raises(ZeroDivisionError):
        limits.waited_for(lambda: 1 / 0)


@pytest.mark.parametrize("engine", ["auto", "bits", "frontier"])
def test_drawing_samples_stops(engine):
    with pytest.raises(dlx.Stopped):
        dominoes(4, 4).sample(10**7 if engine == "frontier" else 10**10, engine=engine, time_limit=0.2)


@pytest.mark.parametrize(
    "verb", [lambda p, **s: p.count("symmetry", **s), lambda p, **s: next(p.solutions(1, "symmetry", **s))]
)
def test_listing_a_large_group_stops(verb):
    problem = partitions(8)
    with pytest.raises(dlx.Stopped):
        verb(problem, cancel=After(50))
    assert "whole_group" not in vars(problem.space.subproblem.prepared)


def test_classes_under_a_large_group():
    problem = partitions(7)
    assert problem.count("symmetry") == len(list(problem.solutions(up_to="symmetry"))) == 15  # OEIS A000041


@pytest.mark.parametrize("checks", [3, 8, 20, 50])
def test_a_step_that_is_left_behind_spoils_no_checkpoint(checks, tune, tmp_path, small_steps):
    tune(long_step=0)
    problem, path = queens(8), tmp_path / "run"
    with pytest.raises(dlx.Stopped):
        problem.count(checkpoint=path, cancel=After(checks))
    assert problem.count(checkpoint=path) == problem.count() == 92


def test_checking_symmetries_stops():
    with limits.Limits(cancel=After(5)), pytest.raises(dlx.Stopped):
        dlx.Problem([[0], [1]], symmetries=[{0: 1, 1: 0}] * 20)


@pytest.mark.parametrize("size", [50_000, 150_000])
def test_items_with_one_option_each_take_one_dive(size):
    problem, everything = dlx.Problem([[k] for k in range(size)]), tuple(range(size))
    with Run({}) as run:
        assert problem.count() == 1 and run.inner.nodes == size
        assert problem.sample(2) == [everything] * 2 and run.inner.nodes == size
        assert problem.solve() == everything and run.inner.nodes == size
