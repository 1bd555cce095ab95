"""What the bits of a state mean.

An item has a field from the step of its first option to the step of its last. Then the field is checked and
cleared, and another item may have its bits. There are four kinds:

- a bit, for an item that takes one option at most;
- a code, for a secondary item with colors: 0 while free, all ones when taken without a color, and for color
  c the c-th smallest number in which half the bits are ones. No code contains another, so a clash of colors
  is a test of one mask, like every other clash;
- a counter, for any other bounds. Where the upper bound is out of reach, it stops at the lower one;
- a flag, for each color of an item that has a counter. Flags are numbered after the items.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice
from math import comb

import numpy as np

from dlx.engines.frontier.arrays import Bumps, Marks
from dlx.engines.frontier.schedule import Schedule, weights
from dlx.model.matrix import Array, Matrix, owners_of, starts_of


class FieldLayout:
    """The fields of a matrix under a schedule, at the given `offsets` or else packed afresh.

    An item may be `held` open until a step, where others have -1. It then has a field even if it restricts
    nothing. One that is held past the last step is open from the first, and counts all that it is given.
    """

    def __init__(
        self, matrix: Matrix, schedule: Schedule, offsets: Array | None = None, *, held: Array | None = None
    ) -> None:
        held = np.full(matrix.item_count, -1) if held is None else held
        lasting = np.flatnonzero(held >= schedule.length)
        self.matrix, self.schedule = matrix, schedule
        entries, starts = matrix.entries_of(schedule.options)
        items, amounts = matrix.items[entries].astype(np.int64), weights(matrix)[entries]
        supply = np.bincount(items, np.abs(amounts), matrix.item_count).astype(np.int64)
        self.feasible = bool((matrix.low <= np.minimum(supply, matrix.high)).all())
        binding = ((matrix.low > 0) | (matrix.high < supply) | (held >= 0))[items]
        self._place, self._item = owners_of(starts)[binding], items[binding]
        self._amount, self._color = amounts[binding], matrix.colors[entries[binding]].astype(np.int64)
        self._step = schedule.step_of[self._place]

        self._palette = np.zeros(matrix.item_count, np.int64)
        np.maximum.at(self._palette, self._item, self._color)
        self._counted = (matrix.high > 1) | ((self._palette > 0) & (matrix.low > 0))
        self._flagged = np.flatnonzero(self._counted[self._item] & (self._color > 0))
        flags, flag = np.unique((self._item << 32 | self._color)[self._flagged], return_inverse=True)
        self._flag = matrix.item_count + flag

        self.cap = np.where(matrix.high < supply, matrix.high, matrix.low)
        self.cap[lasting] = matrix.high[lasting]
        self.exact = np.append(matrix.exact & ~self._counted, np.zeros(len(flags), bool))
        self.first, self.last = self._lifetimes(len(self.exact))
        seen = np.flatnonzero(self.last[: len(held)] >= 0)
        self.last[seen] = np.maximum(self.last[seen], held[seen])
        self.first[lasting], self.last[lasting] = 0, schedule.length
        self.widths = np.append(self._item_widths(), np.ones(len(flags), np.int64)) * (self.last >= 0)
        self.offsets = field_offsets(self.widths, self.first, self.last) if offsets is None else offsets
        self.word, self.shift = np.divmod(self.offsets, 64)
        self.bits = ~(-1 << self.widths) << self.shift
        self.words = int(self.word.max(initial=0)) + 1

    def _lifetimes(self, size: int) -> tuple[Array, Array]:
        fields, steps = np.append(self._item, self._flag), np.append(self._step, self._step[self._flagged])
        first, last = np.full(size, self.schedule.length), np.full(size, -1)
        np.minimum.at(first, fields, steps)
        np.maximum.at(last, fields, steps)
        return first, last

    def _item_widths(self) -> Array:
        palettes, which = np.unique(self._palette, return_inverse=True)
        code_widths = np.array([_code_width(palette) for palette in palettes.tolist()], np.int64)
        return np.where(self._counted, np.frexp(self.cap)[1], code_widths[which])

    def open_at(self, step: int) -> Array:
        """The fields that a state has before this step."""
        return np.flatnonzero((self.first < step) & (self.last >= step))

    def values(self, states: Array, fields: Array | int) -> Array:
        """For each state, the number in a field, or a row of those in several fields."""
        values: Array = states[:, self.word[fields]] >> self.shift[fields] & ~(-1 << self.widths[fields])
        return values

    @cached_property
    def marks(self) -> Marks:
        plain = np.flatnonzero(~self._counted[self._item])
        by_place = np.argsort(np.append(plain, self._flagged), kind="stable")
        entry, field = (
            np.append(plain, self._flagged)[by_place],
            np.append(self._item[plain], self._flag)[by_place],
        )
        sets, forbids = self.bits[field], self.bits[field] * (field < self.matrix.item_count)
        coded = np.flatnonzero((self._color[entry] > 0) & (forbids != 0))
        for width in set(self.widths[field[coded]].tolist()):
            alike = coded[self.widths[field[coded]] == width]
            colors = self._color[entry[alike]]
            codes = np.fromiter(islice(_codes(width), colors.max()), np.int64)
            sets[alike] = codes[colors - 1] << self.shift[field[alike]]
        forbids[coded] &= ~sets[coded]
        return Marks(self._starts_by_place(entry), field, self.word[field], sets, forbids)

    @cached_property
    def bumps(self) -> Bumps:
        """What each option adds, by its place in the schedule."""
        entry = np.flatnonzero(self._counted[self._item])
        flag_word, flag = np.zeros((2, len(entry)), np.int64)
        colored = self._color[entry] > 0
        flag_word[colored], flag[colored] = self.word[self._flag], self.bits[self._flag]
        starts = self._starts_by_place(entry)
        return Bumps(starts, self._item[entry], self._amount[entry], np.zeros_like(flag), flag_word, flag)

    @cached_property
    def floors(self) -> Bumps:
        """By step, what a counter must have reached if the later steps are to bring it to its lower bound."""
        entry = np.flatnonzero(self._counted[self._item])
        steps = self.schedule.length + 1
        keys, which = np.unique(self._item[entry] * steps + self._step[entry], return_inverse=True)
        most = np.zeros(len(keys), np.int64)
        np.maximum.at(most, which, self._amount[entry])
        field, step = np.divmod(keys, steps)
        so_far = np.cumsum(most)
        floor = self.matrix.low[field] - (so_far[np.searchsorted(field, field, "right") - 1] - so_far)
        kept = np.flatnonzero(floor > 0)
        kept = kept[np.argsort(step[kept], kind="stable")]
        none = np.zeros(len(kept), np.int64)
        return Bumps(
            np.searchsorted(step[kept], np.arange(steps)), field[kept], none, floor[kept], none, none
        )

    def _starts_by_place(self, entries: Array) -> Array:
        return starts_of(np.bincount(self._place[entries], minlength=len(self.schedule.options)))

    @cached_property
    def columns(self) -> tuple[Array, Array]:
        """The places of each item's options, ascending: where they start, and the places."""
        starts = starts_of(np.bincount(self._item, minlength=len(self.exact)))
        return starts, self._place[np.argsort(self._item, kind="stable")]

    @cached_property
    def entropy(self) -> Array:
        """Before each step and after the last, a number about proportional to the log of the layer's size."""
        starts, places = self.columns
        field = owners_of(starts)
        degree = np.diff(starts)[field]
        decided = np.arange(len(places)) - starts[field]
        # An item on the rim has fewer options than most, and so less entropy.
        scale = np.maximum(degree, _upper_quartile(degree[decided == 0]))
        before, after = (np.sqrt(done * (degree - done)) / scale for done in (decided, decided + 1))
        change = (after - before) * np.where(self._counted[field], 1, self.widths[field])
        changes = np.bincount(self.schedule.step_of[places], change, self.schedule.length)
        return np.append(0, np.cumsum(changes)).clip(min=0)


def _upper_quartile(values: Array) -> float:
    """The first call of `np.percentile` would take longer than a small sweep, as it imports `numpy.ma`."""
    if not len(values):
        return 0
    return float(np.interp(0.75 * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def _code_width(colors: int) -> int:
    return next(width for width in count(2) if comb(width, width // 2) >= colors) if colors else 1


def _codes(width: int) -> Iterator[int]:
    return (code for code in range(1 << width) if code.bit_count() == width // 2)


def field_offsets(widths: Array, first: Array, last: Array) -> Array:
    """An offset for each field, such that those open together do not overlap and none spans two words."""
    fields = np.flatnonzero(widths)
    events = np.argsort(np.append(2 * first[fields], 2 * last[fields] + 1), kind="stable")
    offsets, width_of = [0] * len(widths), widths.tolist()
    vacant: defaultdict[int, list[int]] = defaultdict(list)
    top = 0
    for field, closing in zip(np.tile(fields, 2)[events].tolist(), events >= len(fields), strict=True):
        width = width_of[field]
        if closing:
            vacant[width].append(offsets[field])
        elif vacant[width]:
            offsets[field] = vacant[width].pop()
        else:
            offsets[field] = top if top % 64 + width <= 64 else top + -top % 64
            top = offsets[field] + width
    return np.array(offsets, np.int64)
