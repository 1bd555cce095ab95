"""A problem as it was stated, beside its matrix: the way in for labels and items, and the way out."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from dlx import limits
from dlx.analysis.symmetry import Asymmetry, Symmetry, verified
from dlx.errors import InputError, warn
from dlx.model.arguments import by_label, has_keys, listed, whole
from dlx.model.description import Description, unused_name
from dlx.model.encoding import Bounds, Entries, checked_bounds, checked_costs, matrix_of
from dlx.model.matrix import Array, Task
from dlx.spaces.space import Solution
from dlx.subproblem import PreparedMatrix, Subproblem
from dlx.wording import likewise


class Statement(Mapping[Any, tuple[Hashable, ...]]):
    """As a mapping, the options by label. The matrix may have filler options and items after the user's."""

    is_symmetric = False  # whether its solutions are only those that one symmetry keeps
    totals: Sequence[tuple[Array, int]] = ()  # an amount for each option, and what they must add up to

    def __init__(
        self,
        entries: Entries,
        secondary: Iterable[Hashable] = (),
        bounds: Bounds | None = None,
        costs: Any = None,
        order: Iterable[Hashable] | None = None,
        symmetries: Iterable[Mapping[Any, Any]] | None = None,
        spare: int | None = None,
    ) -> None:
        self.entries = entries
        self.is_secondary = np.zeros(len(entries.items), bool)
        self.is_secondary[entries.numbers_of(secondary, "secondary")] = True
        self.bounds = checked_bounds(entries, bounds, self.is_secondary)
        self.costs = checked_costs(entries.labels, costs)
        matrix, self.unusable = limits.interruptible(
            lambda: matrix_of(entries, self.is_secondary, self.bounds, order), len(entries.values)
        )
        self.spare = None if spare is None or whole(spare, "spare") >= self.is_secondary.sum() else int(spare)
        if self.spare is not None:
            matrix = matrix.padded(np.flatnonzero(self.is_secondary), self.spare)
        if isinstance(symmetries, Mapping):
            raise InputError("symmetries: expected a list of mappings, got a single mapping")
        self.has_symmetries = symmetries is not None
        mappings = enumerate(() if symmetries is None else listed(symmetries, "symmetries"))
        permutations = [
            self._permutation(mapping, f"symmetry {k}", matrix.item_count) for k, mapping in mappings
        ]
        generators: list[Symmetry] = []
        try:
            limits.interruptible(lambda: generators.extend(verified(matrix, permutations)), len(matrix.items))
        except Asymmetry as fault:
            raise InputError(f"symmetry {len(generators)}: {self._broken(fault)}") from None
        self.prepared = PreparedMatrix(matrix, generators)
        if self.unusable.size:
            label, more = entries.labels[int(self.unusable[0])], likewise(self.unusable.size)
            warn(f"option {label!r} has no primary item, so it is never chosen{more}", stacklevel=3)

    def with_total(self, amounts: Array, total: int) -> "Statement":
        """A new last item of the matrix keeps the sum. The amounts are not negative."""
        matrix = self.prepared.stated.with_item(np.minimum(amounts, total + 1), total)
        permutations = [np.append(each.items, matrix.item_count - 1) for each in self.prepared.generators]
        narrower = copy(self)
        narrower.totals = (*self.totals, (amounts, total))
        narrower.prepared = PreparedMatrix(matrix, list(verified(matrix, permutations)))
        return narrower

    @property
    def item_names(self) -> list[Hashable]:
        """Of all the items of the matrix, which may have some of its own after the user's."""
        names = list(self.entries.items)
        if self.unusable.size:
            names.append("(never)")
        if self.spare is not None:
            names.append("(spare)")
        return names + ["(total)" for _ in self.totals]

    def _permutation(self, mapping: Any, place: str, size: int) -> Array:
        if not has_keys(mapping):
            raise InputError(f"{place}: expected a mapping from item to item, got {mapping!r}")
        mapping = by_label(mapping, place)
        images = np.arange(size)
        images[self.entries.numbers_of(mapping, place)] = self.entries.numbers_of(mapping.values(), place)
        hits = np.bincount(images, minlength=size)
        if hits.max(initial=1) > 1:
            raise InputError(f"{place}: two items go to {self.entries.items[int(hits.argmax())]!r}")
        mixed = self.is_secondary[images[: len(self.is_secondary)]] != self.is_secondary
        if mixed.any():
            item = self.entries.items[int(mixed.argmax())]
            raise InputError(f"{place}: of {item!r} and its image, one is primary and one secondary")
        if (colors := self.entries.colors) is not None:
            # The matrix numbers the colors within each item, so equal numbers must mean equal colors.
            items, span = self.entries.values[colors > 0], len(self.entries.palette) + 1
            kept = np.isin(images[items] * span + colors[colors > 0], items * span + colors[colors > 0])
            if not kept.all():
                item = self.entries.items[int(items[kept.argmin()])]
                raise InputError(f"{place}: {item!r} and its image are not given the same colors")
        return images

    def _broken(self, fault: Asymmetry) -> str:
        if fault.item is not None:
            return f"item {self.entries.items[fault.item]!r} and its image differ in their bounds or options"
        assert fault.option is not None
        return f"it takes option {self.entries.labels[fault.option]!r} to something that is not an option"

    def __len__(self) -> int:
        return len(self.entries.starts) - 1

    def __iter__(self) -> Iterator[Any]:
        return (self.entries.labels[number] for number in range(len(self)))

    def __getitem__(self, label: Any) -> tuple[Hashable, ...]:
        try:
            return self.entries.option(self.numbers([label])[0])
        except InputError:
            raise KeyError(label) from None

    @cached_property
    def _number_of_label(self) -> Mapping[Any, int] | None:
        labels = self.entries.labels
        return (
            {label: number for number, label in enumerate(labels)}
            if isinstance(labels, list | tuple)
            else None
        )

    def numbers(self, labels: Iterable[Any]) -> list[int]:
        table = self._number_of_label
        number = self.entries.labels.index if table is None else table.__getitem__
        labels, numbers = listed(labels, "options"), list[int]()
        try:
            numbers.extend(map(number, labels))
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{labels[len(numbers)]!r} is not the label of an option") from None
        return numbers

    # Here the options of the matrix are the stated ones. These four are for a statement where they are not.

    def subproblem(self, task: Task) -> Subproblem:
        return Subproblem.of(self.prepared, task)

    def places(self, numbers: Sequence[int]) -> Sequence[int]:
        """The option of the matrix that each stated one is part of; -1 for none."""
        return numbers

    def stated(self, rows: Array) -> Array:
        """Solutions of the matrix, as rows of the stated options that their options stand for."""
        return rows

    def summed(self, values: Sequence[Any]) -> Sequence[Any]:
        """The value of each option of the matrix: the sum over the stated options that it stands for."""
        return values

    @cached_property
    def _labels(self) -> tuple[Array, Array]:
        """The labels that have been needed, and which those are. Making them may be slow."""
        return np.empty(len(self), object), np.zeros(len(self), bool)

    def solutions(self, rows: Array) -> Iterable[Solution]:
        """From sorted rows of option numbers, padded in front with -1."""
        rows = self.stated(rows)
        if self.spare is not None:
            rows = np.sort(np.where(rows < len(self), rows, -1), axis=1)
        if len(rows) <= 2:  # too few for numpy to pay
            labels = self.entries.labels
            return [tuple([labels[number] for number in row if number >= 0]) for row in rows.tolist()]
        padding = (rows < 0).sum(axis=1)
        rows, padding = rows[:, padding.min() :], padding - padding.min()
        if not isinstance(self.entries.labels, range) or self.entries.labels != range(len(self)):
            objects, known = self._labels
            for number in np.unique(rows[(rows >= 0) & ~known[rows]]).tolist():
                objects[number] = self.entries.labels[number]
                known[number] = True
            rows = objects[rows]
        if rows.size and not padding.any():
            return zip(*rows.T.tolist(), strict=True)  # a list for each row would keep the collector busy
        return (tuple(row[start:]) for row, start in zip(rows.tolist(), padding.tolist(), strict=True))

    @cached_property
    def _widest(self) -> int:
        """No solution has more of the stated options, each of which takes up room in a primary item."""
        matrix, is_primary = self.prepared.stated, np.flatnonzero(~self.is_secondary)
        held = np.bincount(matrix.owners[np.isin(matrix.items, is_primary)], minlength=len(self))[: len(self)]
        room = int(np.minimum(matrix.high, matrix.degrees)[is_primary].sum())
        return min(self.prepared.matrix.depth, room // int(held[held > 0].min(initial=room + 1)))

    def table(self, rows: Array) -> Array:
        """Sorted rows that are padded in front, as rows of one width that are padded behind."""
        rows, width = self.stated(rows), self._widest
        if self.spare is None and rows.shape[1] >= width and (not width or (rows[:, -width] >= 0).all()):
            return np.ascontiguousarray(rows[:, rows.shape[1] - width :])
        rows = np.pad(np.where(rows < len(self), rows, -1), ((0, 0), (0, width)), constant_values=-1)
        return np.sort(rows.astype(np.uint32), axis=1)[:, :width].astype(np.int32)

    def described(self, task: Task) -> Description:
        """The task as a problem of its own with the same count, using new items to hold it to its options."""
        if self.totals:
            raise InputError("a matrix file cannot say that the options' amounts must add up to a total")
        items, dropped = self.entries.items, set(task.dropped)
        kept = [number for number in range(len(items)) if number not in dropped]
        primary = [items[number] for number in kept if not self.is_secondary[number]]
        secondary = [items[number] for number in kept if self.is_secondary[number]]
        bounds = {items[number]: bound for number, bound in self.bounds.items() if number not in dropped}
        lost = self.prepared.stated.holding(np.isin(np.arange(self.prepared.stated.item_count), task.dropped))
        if self.spare is not None:  # its secondary items turn primary, which must not revive an option
            lost[self.unusable] = True
        options = {
            number: self.entries.option(number) for number in np.flatnonzero(~lost[: len(self)]).tolist()
        }
        for number in task.chosen:
            primary.append(unused_name(f"given{number}", self.entries.numbers))
            if number in options and number not in self.unusable:
                options[number] += (primary[-1],)
        costs = None if self.costs is None else [self.costs[number] for number in options]
        rows = list(options.values())
        if self.spare is not None:
            primary, secondary, may_be_spare = primary + secondary, [], secondary
            if self.spare:
                primary.append(counter := unused_name("spare", self.entries.numbers))
                bounds[counter] = (0, self.spare)
                rows += [(item, counter) for item in may_be_spare]
                costs = None if costs is None else costs + [0] * len(may_be_spare)
        return Description((*primary, *secondary), tuple(secondary), bounds, rows, costs)
