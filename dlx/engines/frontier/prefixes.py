"""The count of each prefix of an order, from one sweep.

The items come in parts, and some are in none. The kth prefix has the items of the first k parts and those of
none, and the options that hold no other. Its solutions are the ways to reach, at the end of the kth part, the
states in which no later part is touched and the items of no part are within their bounds.

A state that is dead for the whole matrix may serve a prefix, so nothing is pruned.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layered import LayeredWork
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.schedule import Schedule, schedule
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.tracks import Track
from dlx.model.matrix import Array, Matrix
from dlx.runtime import Steps


class PrefixSweep(LayeredWork):
    """Yields at the end of each part, among other times, with `count` that of the first `parts` of them.

    The items in parts take one option at most, and every option holds one of them. No item has colors.
    """

    def __init__(
        self, matrix: Matrix, parts: Sequence[Sequence[int]], *, threads: int, memory_limit: int
    ) -> None:
        super().__init__(matrix, threads, memory_limit)
        self.parts = 0
        self._inner = np.concatenate(parts)
        self._length = len(parts)
        self._part_of = np.full(matrix.item_count, len(parts))
        self._part_of[self._inner] = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        self._track = Track(Layer.initial(1))
        assert (matrix.high[self._inner] <= 1).all() and not matrix.colors.any()

    def states(self) -> int:
        """How many different states there are. Ask when `parts` has just grown."""
        layer = self._track.layer
        if not layer.size:
            return 0
        states = np.concatenate([records[:, : layer.words] for records in layer.slices()])
        return len(np.unique(states.view(np.dtype((np.void, 8 * layer.words)))))

    def _work(self) -> Steps[None]:
        matrix = self._matrix
        outer = np.flatnonzero(self._part_of == self._length)
        steps, begins = self._schedule(np.append(self._inner, outer))
        yield
        # An item must show whether it is touched until its own part begins.
        layout = FieldLayout(matrix, steps, held=np.append(begins[:-1], -1)[self._part_of])
        yield
        stepper = self._stepper(layout, prunes=False)
        track = self._track = Track(Layer.initial(layout.words))
        masks = _later_bits(layout, outer, begins[1:])
        needed = outer[matrix.low[outer] > 0].tolist()
        # No prefix has a solution from the first part on that has a needed item without options.
        bare = self._part_of[(matrix.low > 0) & (layout.last[: matrix.item_count] < 0)]
        first_bare = int(bare.min(initial=self._length))
        for part, (end, mask) in enumerate(zip(begins[1:].tolist(), masks, strict=True)):
            yield from self._forward(stepper, track, end)
            totals = []
            if part < first_bare:
                job = partial(_total, later=mask, needed=needed)
                totals = yield from self._in_parts(stepper, job, None, track.layer)
            self.count = sum(totals) * track.layer.factor
            self.parts = part + 1
            yield

    def _schedule(self, order: Array) -> tuple[Schedule, Array]:
        """A schedule in which every part has a step, if only an empty one, and the step where each begins."""
        matrix = self._matrix
        plain = schedule(matrix, order)
        entries, starts = matrix.entries_of(plain.options[plain.starts[:-1]])
        part = (
            np.minimum.reduceat(self._part_of[matrix.items[entries]], starts[:-1])
            if plain.length
            else starts[:0]
        )
        steps = np.bincount(part, minlength=self._length)
        assert len(steps) == self._length
        empty = plain.starts[np.cumsum(steps)[steps == 0]]
        begins = np.append(0, np.cumsum(np.maximum(steps, 1)))
        return Schedule(plain.options, np.sort(np.append(plain.starts, empty))), begins


def _later_bits(layout: FieldLayout, outer: Array, ends: Array) -> Array:
    """At the end of each part, the bits that belong to none of the `outer` items."""
    outer = outer[layout.last[outer] >= 0]
    changes = np.zeros((len(ends) + 1, layout.words), np.int64)
    for step in layout.first[outer], layout.last[outer]:
        np.bitwise_xor.at(
            changes, (np.searchsorted(ends, step, "right"), layout.word[outer]), layout.bits[outer]
        )
    return np.invert(np.bitwise_xor.accumulate(changes)[:-1])


def _total(stepper: Stepper, layer: Layer, later: Array, needed: list[int]) -> Steps[int]:
    """The ways to reach a state without the `later` bits, in which the `needed` items have enough."""
    layout, total = stepper.layout, 0
    if any(layout.first[item] >= layer.step for item in needed):
        return 0
    for records in layer.slices():
        records = records[~(records[:, : layer.words] & later).any(axis=1)]
        for item in needed:
            if layout.last[item] >= layer.step:  # or else it was checked as it closed
                records = records[layout.values(records, item) >= layout.matrix.low[item]]
        total += sum(layer.counts(records))
        if layer.size > SIZES.whole_layer:
            yield
    return total
