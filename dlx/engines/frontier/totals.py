"""Counts by total weight: the total is a field of the state that never closes."""

from collections import Counter
from dataclasses import replace

import numpy as np

from dlx.engines.frontier.forecast import Forecast
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layered import LayeredWork, plan
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import TooWide
from dlx.engines.frontier.tracks import Track
from dlx.model.matrix import Array, Matrix, starts_of
from dlx.runtime import Steps

TOTAL_BYTES = 450  # for each different total, in Python, on its way to the caller


class TotalsSweep(LayeredWork):
    """`weights` has a row of small whole numbers for each option, and `totals` counts their sums."""

    def __init__(self, matrix: Matrix, weights: Array, *, threads: int, memory_limit: int) -> None:
        super().__init__(matrix, threads, memory_limit)
        self.totals: Counter[tuple[int, ...]] = Counter()
        self._weights = weights

    def _work(self) -> Steps[None]:
        plain = yield from plan(self._matrix, (), self.orders)
        if not plain.feasible:
            self.count = 0
            return
        length, items = plain.schedule.length, self._matrix.item_count
        held = np.append(np.full(items, -1), np.full(self._weights.shape[1], length))
        layout = FieldLayout(_with_counters(self._matrix, self._weights), plain.schedule, held=held)
        fields = np.arange(items, len(held))
        zeros = -np.minimum(self._weights, 0).sum(axis=0)  # a counter cannot be negative, so it starts here
        track = Track(Layer.initial(layout.words))
        np.bitwise_or.at(track.layer.chunks[0][0], layout.word[fields], zeros << layout.shift[fields])
        yield from self._forward(self._stepper(layout), track, length, Forecast(plain))

        layer = track.layer
        if (needed := self._memory.used + TOTAL_BYTES * layer.size) > self._memory.limit:
            raise TooWide(needed)
        for records in layer.slices():
            sums = (layout.values(records, fields) - zeros).tolist()
            for own, count in zip(sums, layer.counts(records), strict=True):
                self.totals[tuple(own)] += count * layer.factor
            yield
        self.count = self.totals.total()


def _with_counters(matrix: Matrix, weights: Array) -> Matrix:
    """The matrix with one more item for each column of weights. Its amounts may be negative."""
    options, columns = np.nonzero(weights)
    by_option = np.argsort(np.append(matrix.owners, options), kind="stable")
    return replace(
        matrix,
        starts=starts_of(np.diff(matrix.starts) + np.count_nonzero(weights, axis=1)),
        items=np.append(matrix.items, matrix.item_count + columns)[by_option],
        colors=np.append(matrix.colors, np.zeros(len(options), np.uint32))[by_option],
        amounts=np.append(matrix.amounts, weights[options, columns])[by_option],
        low=np.append(matrix.low, np.zeros(weights.shape[1], np.int64)),
        high=np.append(matrix.high, np.abs(weights).sum(axis=0) + 2),
    )
