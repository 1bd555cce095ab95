"""The skyline search as an attempt. It has the threads, forecasts and snapshots of any other search."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import NamedTuple

from dlx.runtime import TUNING, Metered, Snapshot, Steps, prices
from dlx.search import Forecast, Method, TreeEstimate, TreeSearch, expected_work, successive_halving
from dlx.spaces import Request, Task
from puzzles.boxes.arrays import NO_BRICK
from puzzles.boxes.box import Box, Motion
from puzzles.boxes.cursor import SkylineCursor
from puzzles.geometry import Cell

_MOST_CACHE_BYTES = 1 << 28  # for each thread


class Plan(NamedTuple):
    """The tasks of a search, and the options of its tilings, have a meaning only under its plan."""

    axes: Cell
    held: int = NO_BRICK  # a brick that is used once, and is laid only in the highest place of each orbit

    @classmethod
    def of(cls, code: tuple[int, ...]) -> "Plan":
        return cls(code[:3], code[3])

    @property
    def code(self) -> tuple[int, ...]:
        """As a checkpoint has it."""
        return (*self.axes, self.held)


def plans_for(box: Box, holds: bool) -> list[Plan]:
    """The likeliest first: the floor is small, and the largest brick is held, or else the smallest."""
    orders = sorted(permutations(range(3)), key=lambda axes: [box.sizes[axes[k]] for k in (1, 0)])
    thinnest = [axes for axes in orders if box.sizes[axes[1]] == min(box.sizes)]
    distinct = {tuple(box.sizes[axis] for axis in axes): axes for axes in reversed(thinnest)}
    once = [k for k, _ in box.ways if box.bricks[k].low == box.bricks[k].high == 1]
    held = dict.fromkeys([once[0], once[-1]] if once and holds and not box.laid else [NO_BRICK])
    return [Plan(axes, brick) for axes in reversed(distinct.values()) for brick in held]


class SkylineSearch(TreeSearch):
    """It chooses among the plans. With a `motion`, it finds the tilings which that keeps."""

    def __init__(self, box: Box, question: Request, plans: list[Plan], motion: Motion | None = None) -> None:
        super().__init__("skyline", question, prices.ROUND, self._each_method, Task())
        self._box, self._plans, self._motion = box, plans, motion
        self.chosen = plans[0]

    @property
    def kernels(self) -> str:
        return "puzzles.boxes"

    def _each_method(self) -> Iterator[Method]:
        run = self.question.run
        cache_bytes = min(_MOST_CACHE_BYTES, run.memory_limit // (4 * run.threads))
        for axes, held in self._plans:
            box, motion = self._box.turned(axes), self._motion and self._motion.turned(axes)
            cursor = partial(SkylineCursor, box, held, motion, cache_bytes)
            yield Method(self.engine, box.depth, cursor, prices.ROUND, caches=not motion)

    def first_estimate(self, method: Method | None = None) -> Metered[TreeEstimate]:
        """Of the tree under one plan, by default the likeliest."""
        question = self.question
        tree = TreeEstimate(method or next(self._each_method()), self.tasks, question.seed, question.lists)
        yield from tree.extend(TUNING.first_estimate)
        return tree

    def _make_plan(self, method: Method, others: Iterator[Method]) -> Steps[None]:
        field = []
        for each in [method, *others]:
            field.append((yield from self.metered(self.first_estimate(each))))
        least = min(map(expected_work, field))
        budget = min(least * TUNING.planning_share, TUNING.most_planning)
        self.plan = yield from self.metered(successive_halving(field, budget))
        self.chosen = self._plans[field.index(self.plan)]
        self._forecast = Forecast(self.plan, self.question.lists)

    def snapshot(self) -> Snapshot | None:
        at = super().snapshot()
        return at and replace(at, plan=self.chosen.code)
