"""One solution, even where a depth-first search sinks into a region that has none.

Complete searches take turns with short restarts. The restarts try the options in a seeded random order
that favours those whose items were left uncovered in earlier ones, so that awkward pieces go in first.
The complete searches keep the whole complete, and turns are measured in work, so the result repeats.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import count

import numpy as np

from dlx.engines.cursor import RankedCursor
from dlx.matrix import Array
from dlx.search.holding import held, items_to_hold
from dlx.search.methods import Job, Method
from dlx.search.pool import SLICE, Pool
from dlx.search.run import Run
from dlx.search.space import Space

_Attempt = Iterator[
    Array | None
]  # yields after each slice of work, a solution if it has one; ends if there is none

_TURNS_BEFORE_SCAN = 4


def first_solution(space: Space, run: Run) -> list[int] | None:
    run.check()
    method = space.methods.first(run.engine)
    with ExitStack() as stack:
        attempts = {stack.enter_context(closing(_complete(method, [Job(space.task)], run))): method}
        for turn in count():
            for attempt, user in attempts.items():
                run.working = user.engine
                try:
                    row = next(attempt)
                except StopIteration:
                    return None
                if row is not None:
                    return [option for option in row.tolist() if option >= 0]
                run.check()
            if turn == 0 and method.engine != "scan":
                attempts[stack.enter_context(closing(_restarts(space, method, run)))] = method
            if turn == _TURNS_BEFORE_SCAN and run.engine == "auto" and (scan := _scan(space)):
                attempts[stack.enter_context(closing(_complete(scan, _jobs(space, scan), run)))] = scan
    raise AssertionError("unreachable")


def _scan(space: Space) -> Method | None:
    if not space.methods.may_scan:
        return None
    course, method = space.methods.scan(space.methods.orders[0])
    return None if course.refusal() else method


def _jobs(space: Space, method: Method) -> list[Job]:
    return [Job(space.task)]


def _complete(method: Method, jobs: list[Job], run: Run) -> _Attempt:
    with closing(Pool(method, jobs, listing=True)) as pool:
        finished = False
        while not finished:
            nodes = pool.tally.nodes
            finished = pool.round()
            run.nodes += pool.tally.nodes - nodes
            if pool.batches or not finished:
                yield pool.batches[0][0] if pool.batches else None


def _restarts(space: Space, method: Method, run: Run) -> _Attempt:
    matrix, chance = space.methods.matrix, np.random.default_rng(abs(run.seed))
    cursor = method.borrow()
    assert isinstance(cursor, RankedCursor)
    trouble = np.zeros(matrix.item_count)
    try:
        for restart in count(1):
            priority = np.add.reduceat(trouble[matrix.items], matrix.starts[:-1])
            cursor.ranking = np.argsort(chance.random(matrix.option_count) - priority)
            cursor.start(space.task, listing=True)
            for _ in range(restart & -restart):
                finished = cursor.advance(SLICE)
                if finished and not cursor.found:
                    return
                yield cursor.solutions()[0] if cursor.found else None
            run.nodes += cursor.nodes
            entries, _ = matrix.entries_of(cursor.taken())
            missing = np.bincount(matrix.items[entries], minlength=matrix.item_count) < matrix.low
            trouble = 0.9 * trouble + missing
    finally:
        method.give_back(cursor)
