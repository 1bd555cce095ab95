"""Symmetries of a matrix: verifying them, the group that they generate, and its orbits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dlx import limits
from dlx.model.matrix import Array, Matrix, Task, starts_of
from dlx.native import Kernel

_IMAGES_AT_ONCE = 1 << 22

_least_images = Kernel("dlx.analysis.kernels", "least_images")


class Symmetry(NamedTuple):
    """The image of each item and of each option."""

    items: Array
    options: Array


class Asymmetry(Exception):
    """A permutation of the items changes the bounds of `item`, or takes `option` to no option."""

    def __init__(self, item: int | None = None, option: int | None = None) -> None:
        self.item, self.option = item, option


def verified(matrix: Matrix, permutations: Sequence[Array]) -> Iterator[Symmetry]:
    """What each permutation of the items does to the options. The k-th of equal options goes to the k-th."""
    span = int(matrix.traits.max(initial=0)) + 1
    own = _Rows(matrix, np.arange(matrix.item_count), span) if permutations else None
    for items in permutations:
        limits.check()
        if (changed := (matrix.low[items] != matrix.low) | (matrix.high[items] != matrix.high)).any():
            raise Asymmetry(item=int(changed.argmax()))
        assert own is not None
        yield Symmetry(items, _Rows(matrix, items, span).places_in(own))


class _Rows:
    """The options under a permutation of the items, sorted exactly: by size, then entry by entry."""

    def __init__(self, matrix: Matrix, items: Array, span: int) -> None:
        codes = items[matrix.items] * span + matrix.traits
        kind = np.dtype(">u2" if matrix.item_count * span <= 1 << 16 else ">u8")
        sizes = np.diff(matrix.starts)
        self.blocks = []
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            options = np.flatnonzero(sizes == size)
            rows = np.sort(codes[matrix.starts[options, None] + np.arange(size)], axis=1)
            keys = rows.astype(kind).view(f"S{size * kind.itemsize}").ravel()
            order = np.argsort(keys, kind="stable")
            self.blocks.append((options[order], keys[order]))
        self.count = matrix.option_count

    def places_in(self, other: _Rows) -> Array:
        places = np.empty(self.count, np.int32)
        for (options, keys), (targets, target_keys) in zip(self.blocks, other.blocks, strict=True):
            if (differs := keys != target_keys).any():
                absent = ~np.isin(keys, target_keys)
                raise Asymmetry(option=int(options[absent.argmax() if absent.any() else differs.argmax()]))
            places[options] = targets
        return places


@dataclass(frozen=True)
class Group:
    """Every element of a group as a row of images, the identity first."""

    items: Array
    options: Array

    @classmethod
    def generated(cls, matrix: Matrix, generators: Sequence[Symmetry], most: int) -> Group | None:
        """None if it has more than `most` elements."""
        elements = [Symmetry(np.arange(matrix.item_count), np.arange(matrix.option_count, dtype=np.int32))]
        seen = {elements[0].items.tobytes()}
        for element in elements:  # grows as it is read
            limits.check()
            for generator in generators:
                items = generator.items[element.items]
                if items.tobytes() not in seen:
                    seen.add(items.tobytes())
                    elements.append(Symmetry(items, generator.options[element.options]))
            if len(elements) > most:
                return None
        return cls(*map(np.array, zip(*elements, strict=True)))

    def __len__(self) -> int:
        return len(self.items)

    def where(self, kept: Array) -> Group:
        return self if kept.all() else Group(self.items[kept], self.options[kept])

    def keeping(self, task: Task) -> Group:
        """The subgroup that takes the task to itself."""
        kept = np.ones(len(self), bool)
        for images, members in zip((self.options, self.options, self.items), task, strict=True):
            if members:
                kept &= (np.sort(images[:, list(members)], axis=1) == sorted(members)).all(axis=1)
        return self.where(kept)

    def fixing(self, item: int) -> Group:
        return self.where(self.items[:, item] == item)

    def least_images(self, solutions: Array, preferred: Array) -> Array:
        """Which solutions (sorted rows, padded with -1) come first among their images.

        Only images with a `preferred` option compete, as the solutions themselves all have one.
        """
        least = np.ones(len(solutions), bool)
        size = 1 + _IMAGES_AT_ONCE // (len(self) * solutions.shape[1] + 1)
        if len(self) == 1 or not (solutions.size and preferred.size):
            return least
        for first in range(0, len(solutions), size):
            limits.check()
            rows = np.ascontiguousarray(solutions[first : first + size], np.int32).ravel()
            marks = np.zeros(2 * len(preferred), np.int64)
            _least_images(self.options.ravel(), preferred, rows, least[first : first + size], marks)
        return least


def conjugacy_classes(permutations: Array) -> Iterator[tuple[int, int]]:
    """The size and the first row of each class but the identity's, which is in row 0."""
    inverses, seen = np.argsort(permutations, axis=1), set()
    for row, element in enumerate(permutations):
        limits.check()
        if row and element.tobytes() not in seen:
            conjugates = np.take_along_axis(permutations, element[inverses], axis=1)
            members = {each.tobytes() for each in conjugates}
            seen |= members
            yield len(members), row


def cycle_leaders(permutation: Array) -> Array:
    """The least member of each element's cycle."""
    leaders = np.arange(len(permutation))
    for _ in range(len(permutation).bit_length()):
        leaders, permutation = np.minimum(leaders, leaders[permutation]), permutation[permutation]
    return leaders


class Orbits(NamedTuple):
    matrix: Matrix
    task: Task
    places: Array  # the cycle of each old option; -1 if that clashes with itself


def orbit_matrix(matrix: Matrix, symmetry: Symmetry, task: Task) -> Orbits | None:
    """The solutions that a symmetry fixes, as covers by cycles of options. None if there is plainly none.

    Its items are the cycles of items, and its options the cycles of options that do not clash with
    themselves, both in order of their least member. Checkpoints rely on that numbering.
    """
    item_leaders, option_leaders = cycle_leaders(symmetry.items), cycle_leaders(symmetry.options)
    leads = item_leaders == np.arange(matrix.item_count)
    new_item, count = np.cumsum(leads) - 1, int(leads.sum())
    low, high = matrix.low[leads], matrix.high[leads]

    # A cycle of options gives the same to all items of a cycle, so it is enough to watch the leader.
    entries = np.flatnonzero(leads[matrix.items])
    keys = option_leaders[matrix.owners[entries]] * count + new_item[matrix.items[entries]]
    keys, firsts, merged = np.unique(keys, return_index=True, return_inverse=True)
    uses = np.bincount(merged, matrix.amounts[entries]).astype(np.int64)
    owners, items = np.divmod(keys, max(count, 1))
    colors = matrix.colors[entries[firsts]]
    amounts = np.where(colors > 0, 1, uses)
    fits = option_leaders == np.arange(matrix.option_count)
    fits[owners[amounts > high[items]]] = False
    fits[owners[merged[matrix.colors[entries] != colors[merged]]]] = False

    kept, new_option = fits[owners], np.cumsum(fits) - 1
    starts = starts_of(np.bincount(owners[kept], minlength=matrix.option_count)[fits])
    order = None if matrix.order is None else new_item[matrix.order[leads[matrix.order]]]
    orbits = Matrix.build(
        starts, items[kept], low, high, colors=colors[kept], amounts=amounts[kept], order=order
    )
    dropped = sorted({int(new_item[item_leaders[item]]) for item in task.dropped})
    if not fits[option_leaders[list(task.chosen)]].all() or np.delete(orbits.supply < low, dropped).any():
        return None
    chosen, excluded = (tuple(int(new_option[k]) for k in options if fits[k]) for options in task[:2])
    places = np.where(fits, new_option, -1)[option_leaders]
    return Orbits(orbits, Task(chosen, excluded, tuple(dropped)), places)
