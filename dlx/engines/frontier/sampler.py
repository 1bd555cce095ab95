"""Exactly uniform solutions, drawn by walking back through the layers.

A walker at some state steps back to one of the states that lead there, with odds in proportion to their
counts. Only a few layers are kept, and those between are computed again. That is mostly cheap: all that
matters of a layer are the states that agree with some walker on the bits that the steps between leave alone.
"""

import random
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from dlx.engines.frontier.arrays import Program
from dlx.engines.frontier.forecast import Forecast
from dlx.engines.frontier.layer import Layer, fingerprints, joined
from dlx.engines.frontier.layered import LayeredWork, plan
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.moves import moves_of
from dlx.engines.frontier.program import packed
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.tracks import History
from dlx.model.matrix import Array, Matrix
from dlx.runtime import Steps, prices

Way = tuple[bytes, int]  # a state, and the place of the option that leads on from it, or -1

Trail = tuple[int, "Trail"] | None  # the places of the options that a walker has passed, the latest first


class Sampler(LayeredWork):
    """Draws `size` independent solutions, if there are any, as ascending arrays of options.

    With no size, it lists them all: a walker then takes every way back, not one.
    """

    def __init__(
        self, matrix: Matrix, size: int | None, rng: random.Random, *, threads: int = 1, memory_limit: int
    ) -> None:
        super().__init__(matrix, threads, memory_limit)
        self._size, self._rng = size, rng
        self._walkers: list[bytes] = []  # the state of each
        self._trails: list[Trail] = []

    def _work(self) -> Steps[None]:
        yield from self._draw((yield from plan(self._matrix, (), self.orders)))

    def _draw(self, layout: FieldLayout) -> Steps[None]:
        if not layout.feasible:
            self.count = 0
            return
        stepper = self._stepper(layout)
        layers = [Layer.initial(layout.words)]
        forecast = Forecast(layout, goes_back=True)
        yield from self._forward(stepper, self._history(layers), layout.schedule.length, forecast)
        self.count = layers[-1].total()
        yield
        if self.count and self._size != 0:
            self._add_walkers(np.zeros(layout.words, np.int64), self._size or 1)
            yield from self._backward(stepper, layers)
            yield from self._collect(layout)

    def _history(self, layers: list[Layer]) -> History:
        return History(layers, self._memory, SIZES.sampler_bytes)

    def _add_walkers(self, state: Array, count: int = 1) -> None:
        self._walkers += [state.tobytes()] * count
        self._trails += [None] * count

    def _collect(self, layout: FieldLayout) -> Steps[None]:
        for number, trail in enumerate(self._trails):
            self.solutions.append(np.sort(layout.schedule.options[list(_places(trail))]))
            if number % prices.OBJECTS_AT_ONCE == 0:
                yield

    def _backward(self, stepper: Stepper, layers: list[Layer]) -> Steps[None]:
        """Walk from the last layer to the first, computing again those that are missing."""
        now = layers.pop().step
        while layers:
            layers[-1] = yield from self._relevant(layers[-1], stepper, now)
            last = layers[-1].step
            if last == now - 1:
                now = last
                yield from self._step_back(layers.pop(), stepper.program_at(now))
                self._note_step_back(now)
            else:
                keeps_each = max(layers[-1].size, now - last) <= SIZES.filter_from
                stop = last + 1 if keeps_each else (last + now) // 2
                yield from self._forward(stepper, self._history(layers), stop)

    def _relevant(self, layer: Layer, stepper: Stepper, now: int) -> Steps[Layer]:
        """The layer without most of the states that can lead to no walker."""
        if layer.size <= SIZES.filter_from:
            return layer
        mask = packed(stepper.builder.touched(layer.step, now) == 0)
        if not mask.any():
            return layer
        wanted = np.unique(fingerprints(self._states(layer.words) & mask))
        chunks = []
        for records in layer.slices():
            kept = among(fingerprints(records[:, : layer.words] & mask), wanted)
            chunks.append(joined([records[kept]], self._memory))
            yield
        return Layer(layer.step, layer.words, chunks)

    def _states(self, words: int) -> Array:
        return np.frombuffer(b"".join(set(self._walkers)), np.int64).reshape(-1, words)

    def _step_back(self, layer: Layer, program: Program) -> Steps[None]:
        ways = yield from self._ways_to_walkers(layer, program)
        self._other_work += prices.ROUND + prices.OBJECT * len(self._walkers) + prices.NUMBER * layer.size
        if self._size is None:
            self._take_every_way(ways)
        else:
            yield from self._draw_ways(ways)

    def _take_every_way(self, ways: dict[bytes, Counter[Way]]) -> None:
        walkers, trails = self._walkers, self._trails
        self._walkers, self._trails = [], []
        for state, trail in zip(walkers, trails, strict=True):
            for source, place in sorted(ways[state]):
                self._walkers.append(source)
                self._trails.append(trail if place < 0 else (place, trail))

    def _draw_ways(self, ways: dict[bytes, Counter[Way]]) -> Steps[None]:
        odds = {}
        for state, counts in ways.items():
            listed = sorted(counts)  # so that the draws do not depend on how the layer is arranged
            odds[state] = listed, list(accumulate(counts[way] for way in listed))
        for walker, state in enumerate(self._walkers):
            listed, sums = odds[state]
            chosen = bisect_right(sums, self._rng.randrange(sums[-1])) if len(sums) > 1 else 0
            self._walkers[walker], place = listed[chosen]
            if place >= 0:
                self._trails[walker] = place, self._trails[walker]
            if walker % prices.OBJECTS_AT_ONCE == prices.OBJECTS_AT_ONCE - 1:
                yield

    def _ways_to_walkers(self, layer: Layer, program: Program) -> Steps[dict[bytes, Counter[Way]]]:
        """For the state of each walker, the ways that lead there and their counts."""
        ways: dict[bytes, Counter[Way]] = defaultdict(Counter)
        words = layer.words
        wanted = np.unique(fingerprints(self._states(words)))
        for records in layer.slices():
            for moves in moves_of(program, layer.step, records):
                hits = np.flatnonzero(among(fingerprints(moves.results[:, :words]), wanted))
                results, sources = moves.results[hits, :words], records[moves.sources[hits]]
                found = results, sources[:, :words], moves.places[hits].tolist(), layer.counts(sources)
                for result, source, place, count in zip(*found, strict=True):
                    ways[result.tobytes()][source.tobytes(), place] += count
                yield
        return ways


def _places(trail: Trail) -> Iterator[int]:
    while trail is not None:
        place, trail = trail
        yield place


def among(values: Array, ascending: Array) -> Array:
    found: Array = ascending.take(np.searchsorted(ascending, values), mode="clip") == values
    return found
