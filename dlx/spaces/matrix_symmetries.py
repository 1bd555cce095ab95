"""How the symmetries of a matrix act on its solutions."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from dlx import limits
from dlx.analysis.symmetry import Group, Symmetry, conjugacy_classes, orbit_matrix
from dlx.folds import Fold
from dlx.model.digest import digest
from dlx.model.matrix import Array, Task
from dlx.runtime import Snapshot, WeightedTask
from dlx.search.holding import held, items_to_hold
from dlx.spaces.space import Space, Symmetries
from dlx.subproblem import PreparedMatrix, Subproblem

_PRUNING_WORK = 5_000_000_000  # at most; where probing finds nothing it soon ends by itself


class NoSymmetries(Symmetries):
    """For the solutions of a task, each by itself."""

    def __init__(self, task: Task) -> None:
        self._task = task

    def start_of_listing(self) -> Snapshot:
        return Snapshot(tasks=(WeightedTask(self._task),))


class MatrixSymmetries(Symmetries):
    """The code of a symmetry is the image of each item.

    A listing holds one item to one option of each orbit, and those options are its plan. If it `prunes`, it
    first looks for the options that are in no solution.
    """

    def __init__(
        self, subproblem: Subproblem, group: Group, space_of: Callable[[Subproblem], Space], prunes: bool
    ) -> None:
        self._subproblem, self._group, self._space_of, self._prunes = subproblem, group, space_of, prunes

    @property
    def name(self) -> str:
        return f"up to {len(self._group)} symmetries {digest(*sorted(self._group.items.tolist()))[:16]}"

    def conjugacy_classes(self) -> list[tuple[int, list[int]]]:
        elements = self._group.items
        return [(size, elements[row].tolist()) for size, row in conjugacy_classes(elements)]

    def kept_by(self, symmetry: list[int], fold: Fold) -> tuple[Space, Fold] | None:
        matrix, task = self._subproblem.prepared.stated, self._subproblem.task
        row = (self._group.items == symmetry).all(axis=1).argmax()
        element = Symmetry(self._group.items[row], self._group.options[row])
        orbits = limits.interruptible(lambda: orbit_matrix(matrix, element, task), len(matrix.items))
        if orbits is None:
            return None
        kept = Subproblem.of(PreparedMatrix(orbits.matrix), orbits.task)
        return self._space_of(kept), fold.on_cycles(orbits)

    def start_of_listing(self) -> Snapshot:
        matrix, whole = self._subproblem.matrix, WeightedTask(self._pruned_task())
        if not (items := items_to_hold(matrix, whole.task, self._group)):
            return Snapshot(tasks=(whole,))
        tasks = [task for task, _ in held(matrix, whole, self._group, items[0], matrix.order, again=False)]
        return Snapshot(tasks=tuple(map(WeightedTask, tasks)), plan=tuple(task.chosen[-1] for task in tasks))

    def _pruned_task(self) -> Task:
        """Of interlocking pieces, nearly all placements are plainly in no solution."""
        task = self._subproblem.task
        if not self._prunes:
            return task
        from dlx.transform.simplify import hopeless

        if (marks := hopeless(self._subproblem.matrix, task, _PRUNING_WORK)) is None:
            return task
        marks = np.asarray(marks[self._group.options].any(axis=0))  # whole orbits, so that the group stays
        marks[list(task.excluded)] = False
        return task.narrowed(excluded=tuple(marks.nonzero()[0].tolist()))

    def representatives(self, rows: Array, plan: tuple[int, ...]) -> Array:
        is_held = np.full(self._subproblem.matrix.option_count, not plan)
        is_held[list(plan)] = True
        least: Array = rows[self._group.least_images(rows, is_held)]
        return least

    @cached_property
    def _images(self) -> Array:
        """Of each option, and in a last column of the padding."""
        return np.pad(self._group.options, ((0, 0), (0, 1)), constant_values=-1).astype(np.int32)

    def class_sizes(self, rows: Array) -> Array:
        if not rows.size:
            return super().class_sizes(rows)
        rows, keepers = np.sort(rows, axis=1), np.ones(len(rows), np.int64)
        for images in self._images[1:]:
            # Few rows have the image of their last option, and only those need a closer look.
            (maybe,) = (rows == images[rows[:, -1:]]).any(axis=1).nonzero()
            keepers[maybe] += (np.sort(images[rows[maybe]], axis=1) == rows[maybe]).all(axis=1)
        return len(self._images) // keepers

    def members(self, rows: Array) -> Array:
        if not rows.size:
            return rows
        images = np.sort(self._images[:, rows].swapaxes(0, 1), axis=2)
        is_new = np.ones(images.shape[:2], bool)
        # Only a solution that is symmetric itself has equal images.
        (symmetric,) = (images[:, 1:] == images[:, :1]).all(axis=2).any(axis=1).nonzero()
        own = images[symmetric]
        for later in range(1, len(self._images)):
            is_new[symmetric, later] = (own[:, :later] != own[:, later, None]).any(axis=2).all(axis=1)
        members: Array = images[is_new]
        return members
