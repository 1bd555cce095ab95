"""Every verb keeps every limit, under every engine. Nothing is timed: the work would not end for long."""

import inspect
import random
import threading
import tracemalloc
from collections import deque
from contextlib import suppress
from functools import cache
from itertools import combinations, product

import pytest
from oracle import dominoes

import dlx
import puzzles
from dlx.engines.registry import NAMES

MB = 1 << 20


@cache
def endless(engine):
    """No engine sees that 41 items have no perfect matching. The planar one needs a plane."""
    if engine == "planar":
        return dominoes(60, 60)
    pairs = list(combinations(range(41), 2))
    return dlx.Problem(pairs, costs=[1] * len(pairs))


@cache
def lone():
    """Its first option is its only solution, for the same reason."""
    return dlx.Problem([range(41), *combinations(range(41), 2)])


def assignment(size):
    chance, jobs = random.Random(1), list(product(range(size), range(size, 2 * size)))
    return dlx.Problem(jobs, costs=[chance.randrange(1000) for _ in jobs])


def weights(problem, most=5):
    chance = random.Random(1)
    return [chance.randrange(most) for _ in problem.options]


VERBS = {
    "count": lambda problem, **settings: problem.count(**settings),
    "solve": lambda problem, **settings: problem.solve(**settings),
    "solutions": lambda problem, **settings: deque(problem.solutions(**settings), 0),
    "batches": lambda problem, **settings: deque(problem.batches(**settings), 0),
    "solve_each": lambda problem, **settings: problem.solve_each([[], [0]], **settings),
    "count_each": lambda problem, **settings: problem.count_each([[], [0]], **settings),
    "sample": lambda problem, **settings: problem.sample(3, **settings),
    "estimate": lambda problem, **settings: problem.estimate(**settings),
    "count_by": lambda problem, **settings: problem.count_by(weights(problem), **settings),
    "frequencies": lambda problem, **settings: problem.frequencies(**settings),
    "conflict": lambda problem, **settings: problem.conflict(**settings),
    "clues": lambda _, **settings: lone().clues([0], **settings),
    "cheapest": lambda _, **settings: assignment(14).cheapest(10**6, **settings),
}


def test_the_table_has_every_verb():
    methods = {name: each for name, each in inspect.getmembers(dlx.Problem, callable) if name[0] != "_"}
    assert {name for name, each in methods.items() if "settings" in inspect.signature(each).parameters} == {
        *VERBS,
        "explain",
    }  # which never raises for a limit; its own tests hold it to one


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("engine", NAMES)
@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_refuses_the_engine_or_keeps_its_limits(verb, engine, tune):
    tune(report_seconds=0.01)
    cancel = threading.Event()

    def stop(cause, **settings):
        with pytest.raises(dlx.Stopped, match=cause):
            VERBS[verb](endless(engine), engine=engine, **settings)

    if engine == "sat":
        pytest.importorskip("pysat")
    with suppress(dlx.InputError):
        stop("time limit", time_limit=0.05)  # which also loads what the others would otherwise count
        stop("cancelled", cancel=cancel, progress=lambda _: cancel.set())
        assert peak_bytes(lambda: stop("limit", time_limit=0.15, memory_limit=2 * MB)) < 20 * MB


GROWING = {
    "totals": lambda **settings: (floor := dominoes(10, 10)).count_by(weights(floor, 10**9), **settings),
    "embedding": lambda **settings: dominoes(50, 50).count(engine="planar", **settings),
    "the cheapest": lambda **settings: assignment(14).cheapest(10**6, **settings),
    "draws": lambda **settings: dominoes(4, 4).sample(10**7, **settings),
    "boards": lambda **settings: deque(
        puzzles.sequence("2xN", "dominoes:any", engine="frontier", **settings), 0
    ),
}


@pytest.mark.parametrize("what", GROWING)
def test_what_grows_outside_an_engine_counts_toward_the_memory_limit(what, tune):
    tune(negligible_bytes=0)

    def run():
        with pytest.raises(dlx.Stopped, match="memory limit of 3 MB"):
            GROWING[what](memory_limit=3 * MB, threads=1)

    run()  # which loads the modules and kernels
    assert peak_bytes(run) < 8 * MB


def test_frequencies_of_many_independent_items_take_one_pass():
    reports = []
    found = dlx.Problem([[k // 2] for k in range(16_000)]).frequencies(
        progress=reports.append, engine="cached"
    )
    assert set(found.values()) == {2**7999} and reports[-1].nodes < 30_000


def test_a_probe_that_would_be_quadratic_is_broken_off():
    from dlx.model.matrix import Task
    from dlx.transform.simplify import simplify

    problem = dlx.Problem(
        [[item, dlx.Colored("x", k)] for item in "pq" for k in range(30_000)], secondary="x"
    )
    assert sum(simplify(problem.space.subproblem.matrix, Task(), 10**7)) < 10**8
