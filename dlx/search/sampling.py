"""Exactly uniform solutions from a search, by counting the branches of its tree."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate

import numpy as np

from dlx.model.matrix import Array, Matrix, Task, stacked
from dlx.runtime import TUNING, Steps, WeightedTask, prices
from dlx.scheduling import Stage
from dlx.search.attempt import Search
from dlx.search.method import Method
from dlx.search.pool import Pool
from dlx.search.tree_estimate import TreeEstimate
from dlx.transform.restrict import residue

_Wanted = dict[int, int]  # for each draw, the number of its solution within a task


class SearchSampler(Search):
    """Counts, draws the numbers of solutions, and finds each by walking down to the branch that holds it."""

    def _carry_out(self, plan: TreeEstimate) -> Steps[None]:
        assert self._planner is not None
        counts = []
        for task, _ in plan.tasks:
            del self.tasks[0]
            counts.append((yield from self._count(plan.method, task)))
        self.found = sum(task.weight * count for task, count in zip(plan.tasks, counts, strict=True))
        self.stage = Stage.FINISHING  # the walk takes about as long as the count, or less
        if self.found and self.question.draws:
            yield from self._draw(plan, counts)

    def _count(self, method: Method, task: Task) -> Steps[int]:
        before = self.found
        yield from self._search(method, [WeightedTask(task)])
        count, self.found = self.found - before, before
        yield
        return count

    def _draw(self, plan: TreeEstimate, counts: list[int]) -> Steps[None]:
        chance, draws = self.question.chance(), self.question.draws
        ends = list(accumulate(task.weight * count for task, count in zip(plan.tasks, counts, strict=True)))
        wanted: dict[int, _Wanted] = {}
        for draw in range(draws):
            number = chance.randrange(ends[-1])
            index = bisect_right(ends, number)
            wanted.setdefault(index, {})[draw] = number % counts[index]
            if draw % prices.OBJECTS_AT_ONCE == 0:
                self.work += prices.OBJECT * min(draws, prices.OBJECTS_AT_ONCE)
                yield
        rows = np.full((draws, plan.method.depth + 1), -1, np.int32)
        stack = [(plan.tasks[index].task, counts[index], numbers) for index, numbers in wanted.items()]
        while stack:
            task, count, numbers = stack.pop()
            if count == 1 or count * plan.method.depth <= TUNING.few_to_list:
                solutions = yield from self._listed(plan.method, task, rows.shape[1])
                rows[list(numbers)] = solutions[list(numbers.values())]
            else:
                stack += yield from self._shared_out(plan.method, task, count, numbers)
        # A held solution is drawn as often as all that it stands for; a random symmetry shares that out.
        if plan.group is not None:
            elements = np.random.default_rng(chance.getrandbits(128)).integers(
                len(plan.group), size=(draws, 1)
            )
            rows = np.sort(np.where(rows < 0, -1, plan.group.options[elements, rows]), axis=1)
        self.batches.append(rows)

    def _shared_out(
        self, method: Method, task: Task, count: int, numbers: _Wanted
    ) -> Steps[list[tuple[Task, int, _Wanted]]]:
        """The branches of the task that hold a wanted solution."""
        parts = []
        for branch, last in branches(self.question.matrix, task):
            size = count if last else (yield from self._count(method, branch))
            if inside := {draw: number for draw, number in numbers.items() if number < size}:
                parts.append((branch, size, inside))
            numbers = {draw: number - size for draw, number in numbers.items() if number >= size}
            count -= size
            if not numbers:
                break
        return parts

    def _listed(self, method: Method, task: Task, width: int) -> Steps[Array]:
        """Sorted, so that a seed gives the same draws with any number of threads."""
        began, batches = self.work, [np.zeros((0, width), np.int32)]
        with closing(Pool(method, [WeightedTask(task)], listing=True)) as pool:
            while not pool.done:
                gain = pool.round(self.threads if self.work - began > TUNING.worth_threads else 1)
                self.work += gain.work // pool.workers
                self.nodes += gain.nodes
                batches += gain.batches
                yield
        rows = stacked(batches)[:, -width:]
        return rows[np.lexsort(rows.T)] if len(rows) > 1 else rows


def branches(matrix: Matrix, task: Task) -> Iterator[tuple[Task, bool]]:
    """Parts of a task that has several solutions, and whether each is the last."""
    left = residue(matrix, task)
    assert left is not None
    sizes = np.bincount(matrix.items, left.alive[matrix.owners], matrix.item_count)
    exact = np.flatnonzero(matrix.exact & (left.room == 1) & (sizes > 1))
    if exact.size:
        options = matrix.options_of(int(exact[sizes[exact].argmin()]))
        options = options[left.alive[options]]
        for option in options.tolist():
            yield task.narrowed(chosen=(option,)), option == options[-1]
    else:
        option = int(left.alive.argmax())
        yield task.narrowed(chosen=(option,)), False
        yield task.narrowed(excluded=(option,)), True
