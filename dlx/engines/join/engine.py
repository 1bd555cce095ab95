"""The join engine's attempt."""

from __future__ import annotations

import math
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.engines.join.arrays import MOST_OPTIONS
from dlx.model.matrix import Array, Matrix, Task
from dlx.protocol import Engine, EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Refusal, Shares, Snapshot, Steps, prices
from dlx.scheduling import Kind
from dlx.subproblem import Subproblem

if TYPE_CHECKING:
    from dlx.engines.join.board import Board
    from dlx.engines.join.counting import Counting
    from dlx.engines.join.effort import Effort
    from dlx.engines.join.halves import Halves

_MOST_ITEMS = 500  # under `auto`; on a longer board a sweep is quicker
_FEWEST_SETS = 32  # under `auto`; with fewer, a sweep that keeps the pieces in its states does as well


class JoinAttempt(EngineAttempt):
    kind, streams = Kind.SWEEP, True
    is_plain = True  # unless it tallies more than a count; that is neither saved nor spread

    def __init__(self, question: Question) -> None:
        set_up = prices.ENTRY * len(question.matrix.items)
        super().__init__(JoinEngine.name, question, set_up + question.subproblem.prepared.ordering_work)
        # Only a count may look whether the kernels are compiled. Otherwise a short job does without them.
        self.warm_up = TUNING.slice if question.verb is Verb.COUNT else prices.LIBRARY
        self.saves = self.is_plain and question.verb is Verb.COUNT
        self._stored = question.resumed.shares if question.resumed and self.saves else None
        self.resumes = self._stored is not None
        self.numbers = np.zeros(0, np.int64)  # the old number of each option of the board's matrix
        self._effort: Effort | None = None
        self._counting: Counting | None = None

    def steps(self) -> Steps[None]:
        from dlx.engines.join.board import Unsuited
        from dlx.engines.join.effort import Effort
        from dlx.engines.join.halves import halves_of

        self.work, self.next_cost = self.next_cost, 0
        self._effort = effort = Effort(self)
        try:
            if (board := self._board()) is None:
                return
            yield
            if halves := (yield from halves_of(board, effort)):
                yield from self._answer(halves, effort)
        except Unsuited as reason:
            raise Refusal(self.engine, str(reason)) from None

    def _board(self) -> Board | None:
        """None if it is plain that there is no solution."""
        from dlx.engines.join.board import Unsuited, board_of

        subproblem, prepared = self._narrowed(), self.question.subproblem.prepared
        if (smaller := subproblem.restricted()) is None:
            return None
        matrix, self.numbers = smaller
        if (matrix.low > np.minimum(matrix.supply, matrix.high)).any():
            return None
        if self.question.run.engine == "auto" and _sets_of_pieces(matrix, prepared.hubs) < _FEWEST_SETS:
            raise Unsuited("it has too few long-lived items")
        group = self._group()
        group = replace(group, options=group.options[:, self.numbers])
        return board_of(matrix, prepared.orders[0], prepared.hubs, group, self._held_by_tasks())

    @property
    def _tasks(self) -> list[Task]:
        """Those whose solutions a listing wants."""
        resumed = self.question.resumed if self.question.lists and self.is_plain else None
        return [task for task, _ in resumed.tasks] if resumed else []

    def _held_by_tasks(self) -> int | None:
        """A piece of which each task has chosen an option last, as in a listing of classes."""
        prepared, whole = self.question.subproblem
        if not self._tasks or any(len(task.chosen) <= len(whole.chosen) for task in self._tasks):
            return None
        matrix, lasts = prepared.matrix, np.array([task.chosen[-1] for task in self._tasks])
        holders = np.bincount(matrix.items[matrix.entries_of(lasts)[0]], minlength=matrix.item_count)
        pieces = np.flatnonzero(prepared.hubs & matrix.exact & (holders == len(lasts))).tolist()
        return pieces[0] if pieces else None

    def _narrowed(self) -> Subproblem:
        """Without the options of a held piece that no task has."""
        subproblem = self.question.subproblem
        if (held := self._held_by_tasks()) is None:
            return subproblem
        others = set(subproblem.matrix.options_of(held).tolist()) - {task.chosen[-1] for task in self._tasks}
        others.difference_update(subproblem.task.chosen)
        return subproblem._replace(task=subproblem.task.narrowed(excluded=tuple(sorted(others))))

    def _group(self) -> Group:
        """Not the question's, which changes as other attempts go on: a checkpoint needs the same again."""
        prepared, task = subproblem = self.question.subproblem
        if self.question.lists:
            return Group(
                np.arange(prepared.matrix.item_count)[None], np.arange(prepared.matrix.option_count)[None]
            )
        is_bare = not prepared.generators and prepared.matrix.order is None
        return prepared.discovered_group.keeping(task) if is_bare else subproblem.group()

    def _answer(self, halves: Halves, effort: Effort) -> Steps[None]:
        if self.question.verb is Verb.COUNT:
            return self._count(halves, effort)
        return self._list(halves, effort) if self.question.lists else self._sample(halves, effort)

    def _count(self, halves: Halves, effort: Effort) -> Steps[None]:
        from dlx.engines.join.counting import Counting

        start = Shares(halves.name if self.question.run.checkpoint else "")
        if self._stored is not None and self._stored.plan == start.plan:
            start = self._stored
        self._counting = Counting(halves, effort, start, self.question.run.client)
        self.found = yield from self._counting.count()

    def _list(self, halves: Halves, effort: Effort) -> Steps[None]:
        from dlx.engines.join.listing import list_all

        with closing(list_all(halves, effort, self._take)) as steps:
            for _ in steps:
                if self.found and self.question.verb is Verb.FIRST:
                    return
                yield

    def _take(self, rows: Array, ways: Array) -> None:
        self.batches.append(
            self.restored(rows[: 1 if self.question.verb is Verb.FIRST else None], self.numbers)
        )
        self.found += len(self.batches[-1])

    def _sample(self, halves: Halves, effort: Effort) -> Steps[None]:
        from dlx.engines.join.sampling import Sampler

        chance = self.question.chance()
        self.deliver((yield from Sampler(halves, effort, chance).drawn(self.question.draws)), self.numbers)
        if self.batches and halves.board.held is not None:
            # A solution was drawn for all of its images, so any of those takes its place.
            images = np.pad(
                self._group().fixing(halves.board.held).options, ((0, 0), (0, 1)), constant_values=-1
            )
            rows = self.batches.pop()
            symmetries = np.array([chance.randrange(len(images)) for _ in rows])
            self.batches.append(np.sort(images[symmetries[:, None], rows], axis=1).astype(np.int32))
        self.found = sum(map(len, self.batches))

    @property
    def work_left(self) -> float | None:
        effort = self._effort
        if effort is None or effort.left is None:
            return None
        return effort.left / (effort.workers or self.threads)

    @property
    def at_least(self) -> bool:
        return self._effort is None or not self._effort.is_sure

    @property
    def errs_either_way(self) -> bool:
        return self._effort is not None and self._effort.is_plausible

    def snapshot(self) -> Snapshot | None:
        shares = self._counting.state if self._counting else self._stored
        return Snapshot(self.engine, shares=shares) if shares and self.saves else None


def _sets_of_pieces(matrix: Matrix, is_piece: Array) -> int:
    """How many a sweep must tell apart. The covered area gives away the copies of one of the pieces."""
    counted = np.where(matrix.high < matrix.supply, matrix.high, matrix.low)[is_piece]
    return math.prod(copies + 1 for copies in sorted(counted.tolist())[:-1])


class JoinEngine(Engine):
    name, verbs = "join", frozenset([Verb.COUNT, Verb.FIRST, Verb.LIST, Verb.SAMPLE])

    def refusal(self, matrix: Matrix) -> str | None:
        if matrix.colored_entries:
            return "it does not take colors"
        return f"it takes at most {MOST_OPTIONS} options" if matrix.option_count > MOST_OPTIONS else None

    def attempts(self, question: Question) -> list[EngineAttempt]:
        may_win = question.verb is not Verb.FIRST and question.matrix.item_count <= _MOST_ITEMS
        return [JoinAttempt(question)] if may_win or question.run.engine == self.name else []


ENGINE = JoinEngine()
