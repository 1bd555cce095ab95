"""Independent parts: a solution of a matrix is a solution of each of its parts, in any combination."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dlx.components import Components
from dlx.model.matrix import Array, Matrix, starts_of


class Part(NamedTuple):
    matrix: Matrix
    numbers: Array  # the old number of each option
    is_merged: bool  # whether this is all the tiny parts together


class Parts:
    """The parts, the smallest first. Those with at most `tiny` options come as one, before the others."""

    def __init__(self, matrix: Matrix, tiny: int) -> None:
        self._matrix = matrix
        first_items = matrix.items[matrix.starts[:-1]]
        components = Components(matrix.item_count)
        components.join(np.repeat(first_items, np.diff(matrix.starts)), matrix.items)
        roots = components.roots
        option_roots = roots[first_items]
        sizes = np.bincount(option_roots, minlength=matrix.item_count)
        large = np.flatnonzero(sizes > tiny)
        numbers = np.zeros(matrix.item_count, np.int64)
        numbers[large[np.argsort(sizes[large], kind="stable")]] = np.arange(1, len(large) + 1)
        self._of_item, self._of_option, self._count = numbers[roots], numbers[option_roots], len(large) + 1
        self.largest = int(sizes.max(initial=0))  # the options in one part

    def __iter__(self) -> Iterator[Part]:
        matrix = self._matrix
        options, option_starts = self._grouped(self._of_option)
        items, item_starts = self._grouped(self._of_item)
        renumbered = np.empty(matrix.item_count, np.uint32)
        renumbered[items] = np.arange(len(items)) - item_starts[self._of_item[items]]
        hint = matrix.order
        if hint is not None:
            hint = renumbered[hint[self._grouped(self._of_item[hint])[0]]].astype(np.int64)
        for part in range(self._count):
            span = slice(item_starts[part], item_starts[part + 1])
            own, numbers = items[span], options[option_starts[part] : option_starts[part + 1]]
            if len(own):
                entries, starts = matrix.entries_of(numbers)
                arrays = renumbered[matrix.items[entries]], matrix.colors[entries], matrix.amounts[entries]
                order = None if hint is None else hint[span]
                yield Part(
                    Matrix(starts, *arrays, matrix.low[own], matrix.high[own], order), numbers, not part
                )

    def _grouped(self, parts: Array) -> tuple[Array, Array]:
        return np.argsort(parts, kind="stable"), starts_of(np.bincount(parts, minlength=self._count))
