"""What is to be searched: a matrix with its symmetries, narrowed by `given` and `without`."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from dlx import limits
from dlx.analysis.symmetry import Group, Symmetry
from dlx.errors import InputError
from dlx.model.matrix import Array, Matrix, Task

Value = TypeVar("Value")

_MOST_ELEMENTS, _MOST_IMAGES = 50_000, 1 << 28  # of a group whose classes are counted
_USEFUL_ELEMENTS, _USEFUL_IMAGES = 1_000, 1 << 24  # of one that only speeds a search up


class PreparedMatrix:
    """A matrix, and what is worked out once for all the searches on it."""

    def __init__(self, matrix: Matrix, generators: Sequence[Symmetry] = ()) -> None:
        self.stated, self.generators = matrix, generators
        self._kept: dict[Hashable, object] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return PreparedMatrix, (self.stated, self.generators)  # cursors do not survive pickling

    @property
    def matrix(self) -> Matrix:
        """What the engines see: the same options and items, less the entries that restrict nothing."""
        return self.stated.simplified

    def kept(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """What `make` gave the first time. Count its work every time, or a second run would not repeat."""
        if key not in self._kept:
            self._kept[key] = make()
        return cast(Value, self._kept[key])

    @property
    def ordering_work(self) -> int:
        """About what `orders` costs. A hint spares most of it."""
        matrix, items = self.matrix, self.matrix.item_count
        if matrix.order is not None:
            return 2_000 * items
        pairs = len(matrix.items) ** 2 // (2 * matrix.option_count + 1)  # of items that share an option
        return 5_000_000 + 100_000 * items + 1_000 * min(pairs, items**2 // 8)

    @cached_property
    def orders(self) -> list[Array]:
        """Good orders of the items for a sweep, the best first."""
        from dlx.analysis.ordering import sweep_orders

        limits.require_memory(
            70 * len(self.matrix.items) + 300 * self.matrix.item_count, "ordering the items"
        )
        return sweep_orders(self.matrix)

    @cached_property
    def hubs(self) -> Array:
        """Which items have options all over the matrix, as a piece has and a cell has not."""
        from dlx.analysis.ordering import hubs

        return hubs(self.matrix)

    @cached_property
    def whole_group(self) -> Group:
        most = self._most(_MOST_ELEMENTS, _MOST_IMAGES)
        group = Group.generated(self.stated, self.generators, most)
        if group is None:
            raise InputError(f"symmetries: their group passes the limit of {most} elements for this matrix")
        return group

    @cached_property
    def useful_group(self) -> Group:
        return self._cheap_group(list(self.generators))

    @cached_property
    def discovered_group(self) -> Group:
        """It serves for speed alone: classes are always those of the symmetries that were given."""
        from dlx.analysis.discovery import discovered

        return self._cheap_group(discovered(self.stated))

    def _most(self, elements: int, images: int) -> int:
        return max(1, min(elements, images // (1 + self.stated.item_count + self.stated.option_count)))

    def _cheap_group(self, generators: list[Symmetry]) -> Group:
        """The group of as many of the generators as is cheap to list."""
        most = self._most(_USEFUL_ELEMENTS, _USEFUL_IMAGES)
        while (group := Group.generated(self.stated, generators, most)) is None:
            del generators[len(generators) * 3 // 4 :]
        return group


class Subproblem(NamedTuple):
    prepared: PreparedMatrix
    task: Task = Task()

    @classmethod
    def of(cls, prepared: PreparedMatrix, task: Task) -> "Subproblem":
        """Engines do not see the entries of idle items, so a dropped one must exclude its options by name."""
        if not task.dropped:
            return cls(prepared, task)
        matrix = prepared.stated
        lost = {k for item in task.dropped if matrix.idle[item] for k in matrix.options_of(item).tolist()}
        return cls(prepared, task.narrowed(excluded=tuple(sorted(lost.difference(task.excluded)))))

    @property
    def matrix(self) -> Matrix:
        return self.prepared.matrix

    @property
    def starved(self) -> bool:
        """Whether some item has too few options for there to be a solution."""
        return not self.prepared.stated.starved.issubset(self.task.dropped)

    def group(self, whole: bool = False) -> Group:
        """The symmetries of this very task."""
        return (self.prepared.whole_group if whole else self.prepared.useful_group).keeping(self.task)

    def restricted(self) -> tuple[Matrix, Array] | None:
        """The task as a matrix of its own, and the old numbers of its options, which leave out the chosen.

        None if the task contradicts itself.
        """
        from dlx.transform.restrict import restricted

        matrix = self.matrix
        if self.task == Task() and not matrix.has_misfits:
            return matrix, np.arange(matrix.option_count)
        return limits.interruptible(lambda: restricted(matrix, self.task), len(matrix.items))
