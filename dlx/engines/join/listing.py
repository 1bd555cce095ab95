"""Every solution, from the matches of the join."""

from collections.abc import Callable

import numpy as np

from dlx.engines.join.arrays import MATCH, SET_BITS, Reading
from dlx.engines.join.effort import Effort
from dlx.engines.join.halves import Halves
from dlx.engines.join.joining import Joiner
from dlx.engines.join.pace import Pace
from dlx.engines.join.sizes import SIZES
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.runtime import TUNING, Steps, prices

_read = Kernel("dlx.engines.join.kernels.reading", "read")


# It is given rows of the matrix's options, padded with -1, and how many solutions each row stands for.
Taker = Callable[[Array, Array], None]


def list_all(halves: Halves, effort: Effort, take: Taker) -> Steps[None]:
    joiner, pace = Joiner(halves, SIZES.modulus, effort), Pace()
    yield from joiner.make_tables(effort)
    while left := range(pace.shares, halves.shares):
        jobs = pace.jobs(left, effort.threads)[: 2 * effort.threads]
        results = yield from effort.each([joiner.matched(halves.pairs_in(job)) for job in jobs])
        work = sum(outcome.work for _, outcome in results)
        effort.spend(work, len(jobs))
        effort.attempt.nodes += sum(outcome.visits for _, outcome in results)
        before = effort.attempt.work
        for matches, _ in results:
            yield from _read_off(joiner, matches, effort, take)
        pace.note(sum(map(len, jobs)), work + (effort.attempt.work - before) * effort.threads)
        effort.forecast(pace, halves.shares - pace.shares)


def _read_off(joiner: Joiner, matches: Array, effort: Effort, take: Taker) -> Steps[None]:
    halves, board = joiner.halves, joiner.halves.board
    links, options, taken = np.zeros((3, board.cells + 1), np.int64)
    at, width = Reading(np.zeros(2, np.int64), links, options, taken, board.numbers), max(board.depth, 1)
    numbers, weights = np.append(board.numbers, -1), np.append(board.gains >> SET_BITS, 1)
    arguments = joiner.graph, board.fields, halves.starts, halves.ends, matches, at, width
    while at.place.tolist() != [len(matches) // MATCH, 0]:
        rows = np.full((1 + SIZES.batch // width, width), -1, np.int32)
        count, tried = _read(*arguments, rows.ravel(), 1 + TUNING.slice // prices.NUMBER)
        effort.spend(prices.NUMBER * (tried + count * width))
        if count:
            take(numbers[rows[:count]], weights[rows[:count]].max(axis=1))
        yield
