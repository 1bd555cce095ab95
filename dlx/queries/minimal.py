"""Minimal sets: the clues to a solution, and the items of a conflict. No member of either can be spared."""

import random
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace

import numpy as np

from dlx.driver import Driver, Result
from dlx.errors import InputError, Stopped
from dlx.queries.each import count_up_to
from dlx.queries.first import first_solution
from dlx.queries.rotation import needed_items
from dlx.runtime import Run
from dlx.spaces import MatrixSpace, StatedSpace
from dlx.subproblem import PreparedMatrix, Subproblem

# Given the members that are kept and those that are left out: None if the kept ones suffice, and else any
# members that are now known to be needed.
Trial = Callable[[list[int], list[int]], Collection[int] | None]


def irredundant(members: Sequence[int], trial: Trial, run: Run) -> Result[list[int]]:
    """Each member is dropped if the rest suffice; several at once, for as long as that succeeds.

    What suffices must go on doing so when members are added. Stopped, it has a set that suffices.
    """
    needed: list[int] = []
    untried, stride = list(members), 1
    try:
        while untried:
            run.fraction = 1 - len(untried) / len(members)
            run.check()
            left_out, rest = untried[:stride], untried[stride:]
            if (proved := trial(needed + rest, left_out)) is None:
                untried, stride = rest, 2 * stride
                continue
            if len(left_out) == 1:
                proved = {*proved, *left_out}
            needed += [member for member in untried if member in proved]
            untried = [member for member in untried if member not in proved]
            stride = max(len(left_out) // 2, 1)
    except Stopped as stop:
        return Result(sorted(needed + untried), stop)
    return Result(sorted(needed))


def clues(whole: Subproblem, solution: Sequence[int], run: Driver) -> Result[list[int]]:
    def trial(options: list[int], _: list[int]) -> Collection[int] | None:
        return None if count_up_to(2, MatrixSpace(whole).holding(options), run) == 1 else ()

    members = sorted(set(solution).difference(whole.task.chosen))
    random.Random(str(run.seed)).shuffle(members)
    if trial(members, []) is not None:
        raise InputError("clues: no labels can single this solution out, since another holds all of them")
    return irredundant(members, trial, run)


def conflicting_items(space: StatedSpace, run: Driver) -> tuple[Hashable, ...] | None:
    entries = space.statement.entries
    if (found := conflict(space.subproblem, entries.numbers_of(space.primary, ""), run)) is None:
        return None
    return found.map(lambda numbers: tuple(entries.items[number] for number in numbers)).answer()


def conflict(whole: Subproblem, primary: Sequence[int], run: Driver) -> Result[list[int]] | None:
    """None if there is a solution. Items outside a conflict lose their lower bounds, and keep the upper."""
    matrix = whole.prepared.stated

    def solution(subproblem: Subproblem) -> Sequence[int] | None:
        with run.aside(threads=1) as own:
            options: Sequence[int] | None = first_solution(MatrixSpace(subproblem), own)
        return options

    def trial(items: list[int], left_out: list[int]) -> Collection[int] | None:
        low = matrix.low.copy()
        low[list(primary)] = 0
        low[items] = matrix.low[items]
        useless = set(np.flatnonzero(~matrix.holding(low > 0)).tolist()).difference(whole.task.chosen)
        task = whole.task.narrowed(excluded=tuple(sorted(useless)))
        if (options := solution(Subproblem.of(PreparedMatrix(replace(matrix, low=low)), task))) is None:
            return None
        conflicting = low.copy()
        conflicting[left_out] = matrix.low[left_out]
        return needed_items(replace(matrix, low=conflicting), whole.task, options)

    if solution(whole) is not None:
        return None
    # An item with many options is the likeliest to be spared.
    needy = sorted((item for item in primary if matrix.low[item]), key=lambda item: -matrix.degrees[item])
    return irredundant(needy, trial, run)
