"""Choosing, for one engine, the order of the items and the item to hold.

Plans of one engine are compared by the estimated work of their trees, so the choice repeats.
"""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dlx.protocol import Question
from dlx.runtime import TUNING, Metered, WeightedTask, prices
from dlx.search.holding import held, items_to_hold
from dlx.search.method import Method
from dlx.search.tree_estimate import TreeEstimate

log = logging.getLogger("dlx")


class Hold(NamedTuple):
    item: int
    again: bool = False


class Planner:
    """`best` is the best plan so far. Given no tasks, it plans the whole subproblem, with its symmetries."""

    def __init__(self, question: Question, method: Method, tasks: Sequence[WeightedTask] = ()) -> None:
        self.best: TreeEstimate | None = None
        self._question, self._method, self._whole = question, method, not tasks
        self._tasks = tasks or [WeightedTask(question.subproblem.task)]
        self._holds: dict[TreeEstimate, Hold | None] = {}
        self._items: list[int] = []
        self.group = question.group

    def first_estimate(self) -> Metered[TreeEstimate]:
        self.group = self._question.group
        if self._whole:
            self._items = items_to_hold(self._question.matrix, self._tasks[0].task, self.group)
        self.best = None
        return (yield from self._tried(self._method, Hold(self._items[0]) if self._items else None))

    @property
    def outdated(self) -> bool:
        """Whether symmetries have been discovered since the first estimate."""
        return self._whole and self.group is not self._question.group

    def discovery_work(self) -> int:
        """What it costs to look for symmetries, if that is worth it now; else 0."""
        assert self.best is not None
        question, size = self._question, len(self._question.matrix.items)
        given = question.subproblem.prepared.generators
        # A named engine searches the whole tree, so that it can be compared with its peers.
        if not self._whole or given or question.discovered or question.run.engine != "auto":
            return 0
        is_worth_it = TUNING.warm_up + TUNING.discovery_per_entry * size < self.best.work < TUNING.endless
        return prices.SORTED_ENTRY * size if is_worth_it else 0

    def refine(self, other_methods: Iterator[Method]) -> Metered[TreeEstimate]:
        """First the order, then what to hold, each with as close a look as the search is worth."""
        if self.outdated:
            yield from self.first_estimate()
        best = self.best
        assert best is not None
        budget = min(best.work * TUNING.planning_share, TUNING.most_planning) / 2
        if best.work < TUNING.endless and budget > 2 * TUNING.first_estimate:
            field, left = [best], budget
            for method in other_methods:
                left -= method.set_up
                if left > 0:
                    yield method.set_up
                    field.append((yield from self._tried(method, self._holds[best])))
            best = self.best = yield from successive_halving(field, budget / 2)
            holds = [Hold(item, again) for again in (False, True) for item in self._items]
            others, field = [hold for hold in [*holds, None] if hold != self._holds[best]], [best]
            for hold in others[: int(budget / 2 / TUNING.first_estimate)]:
                field.append((yield from self._tried(best.method, hold)))
            best = self.best = yield from successive_halving(field, budget)
        if hold := self._holds[best]:
            log.debug("%s holds item %d in %d ways", best.method.engine, hold.item, len(best.tasks))
        return best

    def _tried(self, method: Method, hold: Hold | None) -> Metered[TreeEstimate]:
        tasks = self._tasks
        if hold is not None:
            tasks = held(self._question.matrix, tasks[0], self.group, hold.item, method.order, hold.again)
        estimate = TreeEstimate(method, tasks, self._question.run.seed, self._question.lists)
        self._holds[estimate], estimate.group = hold, self.group if hold else None
        if self.best is None:
            self.best = estimate
        yield from estimate.extend(TUNING.first_estimate + prices.NUMBER * len(self._question.matrix.items))
        return estimate


def successive_halving(field: list[TreeEstimate], budget: float) -> Metered[TreeEstimate]:
    """Drop the worse half after each further look."""
    field, rounds = sorted(field, key=_cost), (len(field) - 1).bit_length()
    while len(field) > 1:
        if (share := int(budget / rounds / len(field))) > TUNING.first_estimate:
            for estimate in field:
                yield from estimate.extend(share)
        field = sorted(field, key=_cost)[: (len(field) + 1) // 2]
    return field[0]


def _cost(estimate: TreeEstimate) -> float:
    """One whose probe was broken off is worse than any that is known, but for the endless."""
    return min(estimate.work, TUNING.endless) + (0 if estimate.complete else TUNING.endless / 2)
