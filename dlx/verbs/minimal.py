"""Sets from which nothing can be spared: the clues to a solution, and the items of a conflict."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dlx.errors import InputError, Stopped
from dlx.runtime import Run
from dlx.subproblem import PreparedMatrix, Subproblem
from dlx.verbs.each import alone, count_up_to
from dlx.verbs.first import first_solution


def irredundant(members: Sequence[int], suffices: Callable[[list[int]], bool], run: Run) -> list[int]:
    """Each member is dropped if the rest suffice; several at once, for as long as that succeeds.

    What suffices must go on doing so when members are added. Stopped, it leaves a set that suffices.
    """
    needed, untried, stride = list[int](), list(members), 1
    try:
        while untried:
            run.fraction = 1 - len(untried) / len(members)
            run.check()
            if suffices(needed + untried[stride:]):
                untried, stride = untried[stride:], min(2 * stride, len(untried))
            elif stride > 1:
                stride //= 2
            else:
                needed.append(untried.pop(0))
    except Stopped as stop:
        stop.partial = sorted(needed + untried)
        raise
    return sorted(needed)


def clues(whole: Subproblem, solution: Sequence[int], run: Run) -> list[int]:
    def is_unique(options: list[int]) -> bool:
        return count_up_to(2, whole._replace(task=whole.task.narrowed(tuple(options))), run) == 1

    members = sorted(set(solution).difference(whole.task.chosen))
    random.Random(str(run.seed)).shuffle(members)
    if not is_unique(members):
        raise InputError("clues: no labels can single this solution out, since another holds all of them")
    return irredundant(members, is_unique, run)


def conflict(whole: Subproblem, primary: Sequence[int], run: Run) -> list[int] | None:
    """The primary items outside a conflict lose their lower bounds, and keep their upper ones."""
    matrix = whole.prepared.stated

    def clash(items: list[int]) -> bool:
        low = matrix.low.copy()
        low[list(primary)] = 0
        low[items] = matrix.low[items]
        useless = set(np.flatnonzero(~matrix.holding(low > 0)).tolist()).difference(whole.task.chosen)
        task = whole.task.narrowed(excluded=tuple(sorted(useless)))
        with alone(run) as own:
            return first_solution(Subproblem.of(PreparedMatrix(replace(matrix, low=low)), task), own) is None

    with alone(run) as own:
        if first_solution(whole, own) is not None:
            return None
    # An item with many options is the likeliest to be spared.
    needy = sorted((item for item in primary if matrix.low[item]), key=lambda item: -matrix.degrees[item])
    return irredundant(needy, clash, run)
