"""The matrix as flat arrays, and subproblems stated in its terms: all that an engine sees."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx import limits

Array = NDArray[Any]

_DERIVED_BYTES = 30  # for each entry


class Task(NamedTuple):
    """The solutions that hold every `chosen` option, no `excluded` one, and none with a `dropped` item.

    A dropped item loses its lower bound too.
    """

    chosen: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()

    def narrowed(self, chosen: tuple[int, ...] = (), excluded: tuple[int, ...] = ()) -> Task:
        return Task(self.chosen + chosen, self.excluded + excluded, self.dropped)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Options by items. A solution is any set of options that keeps every item within `low..high`.

    Entries of one item that have the same color count once together, so a secondary item is simply
    one with bounds (0, 1). Every option has an entry without a color.
    """

    starts: Array  # int64: the entries of option k are starts[k]..starts[k + 1]
    items: Array  # uint32 for each entry, ascending within an option
    colors: Array  # uint32 for each entry: 0 for none, else numbered from 1 within the item
    amounts: Array  # uint32 for each entry: how many times it counts; always 1 for a colored one
    low: Array  # int64 for each item
    high: Array  # int64 for each item
    order: Array | None = None  # a hint: all the items, in a good order for a sweep

    @classmethod
    def build(
        cls,
        starts: Array,
        items: Array,
        low: Array,
        high: Array,
        *,
        colors: Array | None = None,
        amounts: Array | None = None,
        order: Array | None = None,
    ) -> Matrix:
        """A matrix from integer arrays of any type, with the entries of each option in any order."""
        starts = np.array(starts, np.int64)
        keys = owners_of(starts) * len(low) + np.asarray(items, np.int64)
        by_item = np.argsort(keys, kind="stable") if (keys[1:] < keys[:-1]).any() else slice(None)
        limits.check()

        def arranged(values: Array | None, default: int) -> Array:
            if values is None:
                return np.full(len(keys), default, np.uint32)
            return np.array(values, np.uint32)[by_item]

        entries = arranged(items, 0), arranged(colors, 0), arranged(amounts, 1)
        return cls(starts, *entries, np.array(low, np.int64), np.array(high, np.int64), order)

    @property
    def option_count(self) -> int:
        return len(self.starts) - 1

    @property
    def item_count(self) -> int:
        return len(self.low)

    @cached_property
    def owners(self) -> Array:
        """The option of each entry."""
        return owners_of(self.starts)

    @cached_property
    def degrees(self) -> Array:
        """How many options each item has."""
        return np.bincount(self.items, minlength=self.item_count)

    @cached_property
    def exact(self) -> Array:
        """Which items are covered exactly once."""
        exact: Array = (self.low == 1) & (self.high == 1)
        return exact

    @cached_property
    def largest_amounts(self) -> Array:
        """The most that one option gives to each item."""
        largest = np.ones(self.item_count, np.int64)
        several = self.amounts > 1
        np.maximum.at(largest, self.items[several], self.amounts[several])
        return largest

    @cached_property
    def traits(self) -> Array:
        """A number for the color and amount of each entry, which a symmetry must keep."""
        traits: Array = np.where(self.amounts > 1, self.amounts - 1 + self.colors.max(initial=0), self.colors)
        return traits

    @cached_property
    def has_misfits(self) -> bool:
        """Whether an option may be too much for an item all by itself."""
        return bool(((self.largest_amounts > self.high) & (self.degrees > 0)).any())

    @cached_property
    def supply(self) -> Array:
        """What all the options together give to each item."""
        # Every search begins here, and goes on to derive such arrays as `owners` and `columns`.
        limits.require_memory(_DERIVED_BYTES * len(self.items), f"a search of {len(self.items):,} entries")
        return np.bincount(self.items, self.amounts, self.item_count).astype(np.int64)

    @cached_property
    def starved(self) -> frozenset[int]:
        """The items that all the options together cannot bring to their lower bounds."""
        return frozenset(np.flatnonzero(self.supply < self.low).tolist())

    @property
    def words(self) -> int:
        """Its size as a table of bits, in words of 64."""
        return self.item_count * (self.option_count // 64 + 1)

    @cached_property
    def colored_entries(self) -> int:
        return int(np.count_nonzero(self.colors))

    @cached_property
    def depth(self) -> int:
        """No solution has more options than this."""
        if not self.option_count:
            return 0
        counted = self.colors == 0
        shortest = int(np.add.reduceat(counted, self.starts[:-1], dtype=np.int64).min())
        return min(self.option_count, int(np.minimum(self.high, self.degrees).sum()) // shortest)

    @cached_property
    def columns(self) -> tuple[Array, Array]:
        """Where each item starts in a list of the options of all items, and that list."""
        # numpy sorts 16-bit keys by radix, which is several times quicker.
        keys = self.items.astype(np.uint16) if self.item_count <= 1 << 16 else self.items
        options = limits.interruptible(lambda: self.owners[np.argsort(keys, kind="stable")], len(keys))
        return starts_of(self.degrees), options

    def options_of(self, item: int) -> Array:
        """The options that hold an item, ascending."""
        starts, options = self.columns
        return options[starts[item] : starts[item + 1]]

    def entries_of(self, options: Array) -> tuple[Array, Array]:
        """The entries of these options one after another, and where each option starts among them."""
        sizes = self.starts[options + 1] - self.starts[options]
        starts = starts_of(sizes)
        return np.arange(starts[-1]) + np.repeat(self.starts[options] - starts[:-1], sizes), starts

    def holding(self, items: Array) -> Array:
        """Which options hold one of the items marked True."""
        limits.check()
        if not self.option_count:
            return np.zeros(0, bool)
        return np.logical_or.reduceat(items[self.items], self.starts[:-1])

    def is_solution(self, options: Array) -> bool:
        """Whether these different options keep every bound, in whole numbers."""
        entries, _ = self.entries_of(options)
        colored = self.colors[entries] > 0
        pairs = self.items[entries[colored]].astype(np.int64) << 32 | self.colors[entries[colored]]
        totals = np.bincount(np.unique(pairs) >> 32, minlength=self.item_count)
        np.add.at(totals, self.items[entries[~colored]], self.amounts[entries[~colored]].astype(np.int64))
        return bool(((self.low <= totals) & (totals <= self.high)).all())

    def keeping(self, entries: Array) -> Matrix:
        """The matrix of the entries marked True. An option left with none is taken out."""
        sizes = np.bincount(self.owners[entries], minlength=self.option_count)
        return replace(
            self,
            starts=starts_of(sizes[sizes > 0]),
            items=self.items[entries],
            colors=self.colors[entries],
            amounts=self.amounts[entries],
        )

    @cached_property
    def idle(self) -> Array:
        """Which items restrict nothing, such as a piece in unlimited supply."""
        idle: Array = (self.low == 0) & (self.high >= self.supply) & (self.degrees > 1)
        return idle

    @cached_property
    def simplified(self) -> Matrix:
        """The same options, less their entries of idle items where they have a required one."""
        idle = self.idle
        if not idle.any():
            return self
        needless = idle[self.items] & self.holding(self.low > 0)[self.owners]
        return limits.interruptible(lambda: self.keeping(~needless), len(needless))

    def with_item(self, amounts: Array, total: int) -> Matrix:
        """With a new last item, to which the first options give these amounts, and which needs that total."""
        options = np.flatnonzero(amounts)
        ends = self.starts[options + 1]
        return Matrix(
            self.starts + starts_of(np.bincount(options, minlength=self.option_count)),
            np.insert(self.items, ends, self.item_count),
            np.insert(self.colors, ends, 0),
            np.insert(self.amounts, ends, amounts[options]),
            np.append(self.low, total),
            np.append(self.high, total),
            None if self.order is None else np.append(self.order, self.item_count),
        )

    def extended(self, sizes: Array, entries: Array, bounds: Sequence[tuple[int, int]] = ()) -> Matrix:
        """With further options of these sizes and entries, and a further item for each of the `bounds`."""
        low, high = np.array(bounds, np.int64).reshape(-1, 2).T
        return Matrix(
            np.append(self.starts, self.starts[-1] + np.cumsum(sizes, dtype=np.int64)),
            np.append(self.items, entries.astype(np.uint32)),
            np.append(self.colors, np.zeros(entries.size, np.uint32)),
            np.append(self.amounts, np.ones(entries.size, np.uint32)),
            np.append(self.low, low),
            np.append(self.high, high),
            None if self.order is None else np.append(self.order, self.item_count + np.arange(len(bounds))),
        )

    def padded(self, items: Array, spare: int | None = None) -> Matrix:
        """These (0, 1) items made exact, each by a filler option that follows the others.

        With `spare`, a new last item allows only so many fillers.
        """
        exact = replace(self, low=self.low.copy())
        exact.low[items] = 1
        if spare is None:
            return exact.extended(np.full(len(items), 1), items)
        fillers = np.column_stack([items, np.full(len(items), self.item_count)])
        return exact.extended(np.full(len(items), 2), fillers, [(0, spare)])


def starts_of(sizes: Array) -> Array:
    """Where runs of these sizes start when laid end to end, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners_of(starts: Array) -> Array:
    """The run that each element belongs to."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def stacked(batches: Sequence[Array]) -> Array:
    """Batches of solutions as one, padded on the left with -1."""
    width = max((rows.shape[1] for rows in batches), default=0)
    padded = [np.pad(rows, ((0, 0), (width - rows.shape[1], 0)), constant_values=-1) for rows in batches]
    return np.vstack([np.zeros((0, width), np.int32), *padded])
