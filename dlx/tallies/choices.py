"""The count for each of many choices of items to leave uncovered.

One way is a count for each. The other is a single tally, in which a filler option stands for each choice
from each group, and its weight tells which that was.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain
from operator import mul

import numpy as np

from dlx.errors import InputError, Stopped
from dlx.model.matrix import Matrix, starts_of
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.first_try import first_try
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Run, Steps
from dlx.subproblem import PreparedMatrix, Subproblem
from dlx.tallies.lineup import winner
from dlx.tallies.totals import digits_of
from dlx.tallies.weights import tallied

_MOST_CHOICES, _CHOICE_BYTES = 5_000_000, 800

Groups = Sequence[Sequence[frozenset[int]]]
Choice = tuple[int, ...]  # a place in each group


def choices_of(groups: Sequence[Sequence[frozenset[object]]], run: Run) -> list[Choice]:
    """Those whose members share nothing, the last group changing fastest. Each union comes once."""
    by_union: dict[frozenset[object], Choice] = {frozenset(): ()}
    for group in groups:
        if (size := len(by_union) * len(group)) > _MOST_CHOICES:
            raise InputError(f"the groups give {size:,} choices or more, over the limit of {_MOST_CHOICES:,}")
        run.require_room(_CHOICE_BYTES * size, f"keeping {size:,} counts")
        before, by_union = by_union, {}
        for union, choice in before.items():
            run.check()
            for place, member in enumerate(group):
                if union.isdisjoint(member):
                    by_union.setdefault(union | member, (*choice, place))
    return list(by_union.values())


def count_without_each(
    subproblem: Subproblem, groups: Groups, choices: Sequence[Choice], run: Run
) -> dict[Choice, int]:
    """The items must take one option at most. Stopped, it leaves the lower bounds that it knows."""
    radices = list(accumulate(map(len, groups), mul, initial=1))
    totals = {sum(map(mul, choice, radices)): choice for choice in choices}
    each = _CountEach(Question(Verb.COUNT, run, seed=run.seed, subproblem=subproblem), groups, totals)
    stated = subproblem.prepared.stated
    weights = [
        place * radix for group, radix in zip(groups, radices, strict=False) for place in range(len(group))
    ]
    try:
        if run.engine == "auto":
            digits = digits_of([0] * stated.option_count + weights, stated.option_count + len(weights))
            filled = Subproblem.of(PreparedMatrix(_with_fillers(stated, groups)), subproblem.task)
            counts = tallied(filled, digits, run, each)
        else:
            counts = Counter(winner(each.question, [each]).tally())
    except Stopped as stop:
        known = stop.partial or each.tally()
        stop.partial = {choice: known[total] for total, choice in totals.items() if total in known}
        raise
    return {choice: counts[total] for total, choice in totals.items()}


def _with_fillers(matrix: Matrix, groups: Groups) -> Matrix:
    """With an exact item for each group, and an option that holds it for each of its members."""
    new_items = matrix.item_count + np.arange(len(groups))
    fillers = [
        [*sorted(member), item] for group, item in zip(groups, new_items, strict=True) for member in group
    ]
    entries = np.fromiter(chain.from_iterable(fillers), np.uint32)
    return Matrix(
        np.append(matrix.starts[:-1], matrix.starts[-1] + starts_of(np.array(list(map(len, fillers))))),
        np.append(matrix.items, entries),
        np.append(matrix.colors, np.zeros_like(entries)),
        np.append(matrix.amounts, np.ones_like(entries)),
        np.append(matrix.low, np.ones_like(new_items)),
        np.append(matrix.high, np.ones_like(new_items)),
        None if matrix.order is None else np.append(matrix.order, new_items),
    )


class _CountEach(EngineAttempt):
    def __init__(self, question: Question, groups: Groups, totals: dict[int, Choice]) -> None:
        super().__init__("each", question)
        self._groups, self._totals, self._counts = groups, totals, dict[int, int]()

    @property
    def uninterruptible(self) -> bool:
        return False  # the engines answer for their own steps

    @property
    def work_left(self) -> float | None:
        done, left = len(self._counts), len(self._totals) - len(self._counts)
        if done:
            return self.work * left / done
        own = self._child.work_left if self._child else None
        return own and (self.work + own) * left

    @property
    def at_least(self) -> bool:
        return not self._counts

    def steps(self) -> Steps[None]:
        prepared, task = self.question.subproblem
        for total, choice in self._totals.items():
            items = [item for group, place in zip(self._groups, choice, strict=True) for item in group[place]]
            own = Subproblem.of(prepared, task._replace(dropped=tuple({*task.dropped, *items})))
            finish = first_try(own, self.question.run, Verb.COUNT)
            self.work += TUNING.first_try
            if finish is None:
                portfolio = portfolio_for(replace(self.question, subproblem=own))
                yield from self.delegate(portfolio)
            self._counts[total] = (finish or portfolio).found
            self.found += self._counts[total]
            yield

    def tally(self) -> dict[int, int]:
        return self._counts
