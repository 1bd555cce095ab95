"""The cheapest solutions: by listing them all if that is quick, and else by attempts that cooperate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import closing
from fractions import Fraction

import numpy as np

from dlx.costs.incumbents import Incumbents
from dlx.costs.units import WholeCosts
from dlx.errors import Stopped
from dlx.model.matrix import Array, Matrix
from dlx.portfolio.first_try import first_try
from dlx.protocol import Verb
from dlx.runtime.attempt import Refusal
from dlx.runtime.run import Run
from dlx.runtime.threads import Metered
from dlx.subproblem import Subproblem

_TINY = 5_000  # entries
_PROBING_PER_ENTRY = 20


def cheapest(
    subproblem: Subproblem, costs: Sequence[float], k: int, run: Run
) -> list[tuple[float, list[int]]]:
    """Stopped early, it leaves the best so far and a bound on the exception."""
    if run.engine not in ("auto", "links"):
        raise Refusal(run.engine, "only links knows costs")
    run.check()
    if not k:
        return []
    prepared, matrix = subproblem.prepared, subproblem.matrix
    fillers = matrix.option_count - len(costs)  # they are free
    costs = [*costs, *[0] * fillers] if fillers else costs
    whole, unit = prepared.kept("costs", lambda: WholeCosts.of(costs))
    if (len(matrix.items) <= _TINY or subproblem.task.chosen) and (
        finish := first_try(subproblem, run, Verb.LIST)
    ):
        shared = Incumbents(matrix, whole, k)
        if finish.rows is not None:
            shared.offer_rows(finish.rows)
        return _priced(costs, [list(options) for _, options in shared.best])
    if (smaller := _reduced(subproblem, run)) is None:
        return []
    matrix, numbers, forced = smaller
    shared = Incumbents(matrix, whole[numbers], k)

    def best() -> list[tuple[float, list[int]]]:
        return _priced(
            costs, [np.sort(np.append(numbers[list(own)], forced)).tolist() for _, own in shared.best]
        )

    try:
        if matrix.option_count:
            from dlx.portfolio.pricing import prove

            prove(shared, run)
        else:
            shared.offer_unchecked(numbers)
    except Stopped as stop:
        stop.best, stop.found = best(), len(shared)
        if shared.least < math.inf:
            stop.bound = _plain((int(shared.least) + whole.total(forced)) * unit, costs)
        raise
    return best()


def _reduced(subproblem: Subproblem, run: Run) -> tuple[Matrix, Array, Array] | None:
    """The task as a matrix of its own, its options' old numbers, and those that every solution holds."""
    from dlx.transform.simplify import Simplified, simplify

    matrix, task = subproblem.matrix, subproblem.task
    if not (any(task) or matrix.has_misfits or (matrix.degrees <= matrix.low).any()):
        return matrix, np.arange(matrix.option_count), np.zeros(0, np.int64)

    def steps() -> Metered[None]:
        found.append((yield from simplify(matrix, task, _PROBING_PER_ENTRY * len(matrix.items))))

    found: list[Simplified | None] = []
    with closing(steps()) as simplifying:
        for _ in simplifying:
            run.check()
    (simpler,) = found
    return None if simpler is None else (simpler.matrix, simpler.numbers, simpler.forced)


def _priced(costs: Sequence[float], solutions: list[list[int]]) -> list[tuple[float, list[int]]]:
    return [(_total([costs[option] for option in solution]), solution) for solution in solutions]


def _total(costs: list[float]) -> float:
    return math.fsum(costs) if any(isinstance(cost, float) for cost in costs) else sum(costs)


def _plain(value: Fraction, costs: Sequence[float]) -> float:
    return int(value) if set(map(type, costs)) <= {int} else float(value)
