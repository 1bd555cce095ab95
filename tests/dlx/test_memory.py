"""The memory limit covers all that a call adds to the process."""

import threading
import tracemalloc
from contextlib import closing, suppress

import numpy as np
import pytest

import dlx
import puzzles
from dlx import limits, memory
from dlx.engines import registry
from dlx.memory import OutOfMemory
from dlx.model.matrix import Matrix, Task
from dlx.runtime import WeightedTask
from dlx.search.pool import Pool
from dlx.subproblem import PreparedMatrix

MB = 1 << 20


@pytest.fixture
def traced(monkeypatch):
    """Measure by tracemalloc: the size of the test process depends on what earlier tests have freed."""
    monkeypatch.setattr(memory, "process_bytes", lambda: tracemalloc.get_traced_memory()[0])
    monkeypatch.setattr(memory, "LEAST_LIMIT", 0)
    yield
    tracemalloc.stop()


def peak_of(call):
    tracemalloc.start()
    call()
    return tracemalloc.get_traced_memory()[1]


def test_the_process_is_seen_to_grow():
    before = memory.process_bytes()
    block = np.ones(100 * MB, np.uint8)
    assert memory.process_bytes() - before == pytest.approx(block.nbytes, rel=0.2)


@pytest.mark.usefixtures("traced")
@pytest.mark.parametrize("goal", ["tile", "most", "cover"])
@pytest.mark.parametrize("verb", ["count", "solve", "estimate", "frequencies", "cheapest"])
def test_a_matrix_that_does_not_fit_is_not_built(verb, goal):
    packing = puzzles.Packing("60x60", "pentominoes:any", goal=goal)

    def stopped():
        with pytest.raises(dlx.Stopped, match=r"matrix of [\d,]+ entries needs about \d+ MB.* of 50 MB"):
            getattr(packing, verb)(memory_limit=50 * MB)

    assert peak_of(stopped) < 10 * MB


@pytest.mark.usefixtures("traced")
def test_an_engine_whose_tables_do_not_fit_drops_out():
    def floor():
        return puzzles.Packing("2x1200", "dominoes:any").problem

    with pytest.raises(dlx.Stopped, match="the bits engine needs about"):
        floor().solve(engine="bits", memory_limit=4 * MB)
    problem, solutions = floor(), []
    problem.solve(engine="links")  # which loads the code
    assert peak_of(lambda: solutions.append(problem.solve(memory_limit=4 * MB))) < 4 * MB
    assert len(solutions[0]) == 1200


@pytest.mark.usefixtures("traced")
@pytest.mark.parametrize("engine", ["auto", "bits", "scan", "frontier", "cached"])
def test_the_matrix_and_the_tables_stay_within_the_limit(engine):
    def count(**settings):
        cancel = threading.Event()
        watch = {"cancel": cancel, "progress": lambda _: cancel.set()}
        with suppress(dlx.Stopped):
            puzzles.Packing("16x15", "pentominoes:any").count(engine=engine, threads=3, **watch, **settings)

    count()  # which loads the code
    assert peak_of(lambda: count(memory_limit=10 * MB)) < 11 * MB


@pytest.mark.usefixtures("traced")
def test_growth_that_nobody_foresaw_stops_the_call(monkeypatch):
    monkeypatch.setattr(memory, "_SECONDS_BETWEEN_READINGS", 0)
    tracemalloc.start()
    blocks = []
    with pytest.raises(dlx.Stopped, match="memory limit of 10 MB"), limits.Limits(memory_limit=10 * MB):
        for _ in range(20):
            blocks.append(bytes(MB))
            limits.check()
    assert len(blocks) == 10


@pytest.mark.usefixtures("traced")
@pytest.mark.parametrize("as_matrix", [False, True])
def test_what_the_caller_of_a_listing_keeps_is_not_counted(as_matrix):
    packing = puzzles.Packing("6x6", "dominoes:any")
    subject = packing.problem if as_matrix else packing
    list(subject.solutions())  # which loads the code
    tracemalloc.start()
    kept = [(solution, bytes(10_000)) for solution in subject.solutions(memory_limit=20 * MB)]
    assert len(kept) == 6728  # OEIS A004003


@pytest.mark.usefixtures("traced")
def test_calls_side_by_side_share_the_sum_of_their_limits():
    taken, done = threading.Event(), threading.Event()

    def other_call():
        with limits.Limits(memory_limit=30 * MB):
            block = bytes(25 * MB)
            taken.set()
            done.wait()
            del block

    tracemalloc.start()
    with limits.Limits(memory_limit=10 * MB):
        other = threading.Thread(target=other_call)
        other.start()
        taken.wait()
        try:
            limits.require_memory(8 * MB, "this")
        finally:
            done.set()
            other.join()
        with pytest.raises(OutOfMemory, match="this needs about 12 MB"):
            limits.require_memory(12 * MB, "this")


@pytest.mark.usefixtures("traced")
def test_garbage_is_collected_before_a_call_is_stopped():
    tracemalloc.start()
    with limits.Limits(memory_limit=10 * MB):
        circle = [bytes(20 * MB)]
        circle.append(circle)
        del circle
        limits.check()
        assert limits.memory_left() > 8 * MB


@pytest.mark.usefixtures("traced")
def test_a_search_uses_as_many_threads_as_have_room():
    ones = np.ones(1000)
    path = Matrix.build(np.arange(0, 2000, 2), np.arange(1, 1999) // 2, ones, ones)
    method = registry.engine("bits").method(PreparedMatrix(path))
    with method.lent() as cursor:
        size = cursor.nbytes
    tracemalloc.start()
    with limits.Limits(memory_limit=6 * size), closing(Pool(method, [WeightedTask(Task())])) as pool:
        pool.round(threads=16, seconds=0)
        assert 1 < pool.workers < 6
