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
from dlx.engines.frontier.program import packed
from dlx.engines.frontier.schedule import LARGEST_STEP
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.model.matrix import Array, Matrix
from dlx.native import Kernel
from dlx.runtime import Steps

_PASSES = 1.5  # about how many sweeps the whole work comes to
_WALKERS_PER_TURN = 4096
_PER_WALKER, _PER_STEP_BACK = 700, 150_000  # nominal nanoseconds

Way = tuple[bytes, int]  # a state, and the place of the option that leads on from it, or -1

Trail = tuple[int, "Trail"] | None  # the places of the options that a walker has passed, the latest first

_trace = Kernel("dlx.engines.frontier.kernels.records", "trace")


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
        stepper = Stepper(layout, self._memory, self._threads)
        layers = [Layer.initial(layout.words)]
        yield from self._forward(stepper, layers, layout.schedule.length, Forecast(layout))
        self.count = layers[-1].total()
        yield
        if self.count and self._size != 0:
            walkers = self._size or 1
            self._walkers, self._trails = [bytes(8 * layout.words)] * walkers, [None] * walkers
            yield from self._backward(stepper, layout, layers)
            yield from self._collect(layout)

    def _collect(self, layout: FieldLayout) -> Steps[None]:
        for number, trail in enumerate(self._trails):
            self.solutions.append(np.sort(layout.schedule.options[list(_places(trail))]))
            if number % _WALKERS_PER_TURN == 0:
                yield

    def _forward(
        self, stepper: Stepper, layers: list[Layer], stop: int, forecast: Forecast | None = None
    ) -> Steps[None]:
        """Add to `layers` the one at `stop`, and as many on the way as there is room for."""
        room = min(SIZES.sampler_bytes, (self._memory.limit - self._memory.used) // 4)
        base, gap = len(layers), 1
        while layers[-1].step < stop:
            layer = yield from self._advance(stepper, layers[-1], stop)
            if len(layers) > base and layers[-1].step - layers[-2].step < gap:
                layers.pop()
            layers.append(layer)
            while len(layers) > base + 2 and sum(kept.bytes for kept in layers[base:-1]) > room:
                layers[base:-1] = layers[base + 1 : -1 : 2]
                gap = max(gap, (layer.step - layers[base - 1].step) // (len(layers) - base))
            if forecast:
                self._foresee(forecast, layer, _PASSES)

    def _backward(self, stepper: Stepper, layout: FieldLayout, layers: list[Layer]) -> Steps[None]:
        """Walk from the last layer to the first, computing again those that are missing."""
        now, swept = layers.pop().step, self.fraction
        while layers:
            layers[-1] = yield from self._relevant(layers[-1], stepper, now)
            if layers[-1].step < now - 1:
                last = layers[-1]
                near = max(last.size, now - last.step) <= SIZES.filter_from  # then keep every layer
                yield from self._forward(stepper, layers, last.step + 1 if near else (last.step + now) // 2)
                continue
            now -= 1
            yield from self._step_back(layers.pop(), stepper.program_at(now))
            self.fraction = swept + (0.99 - swept) * (1 - now / layout.schedule.length)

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
        self._other_work += _PER_STEP_BACK + _PER_WALKER * len(self._walkers) + 20 * layer.size
        if self._size is None:
            walkers = zip(self._walkers, self._trails, strict=True)
            forks = [(way, trail) for state, trail in walkers for way in sorted(ways[state])]
            self._walkers = [source for (source, _), _ in forks]
            self._trails = [trail if place < 0 else (place, trail) for (_, place), trail in forks]
            return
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
            if walker % _WALKERS_PER_TURN == _WALKERS_PER_TURN - 1:
                yield

    def _ways_to_walkers(self, layer: Layer, program: Program) -> Steps[dict[bytes, Counter[Way]]]:
        """For the state of each walker, the ways that lead there and their counts."""
        ways: dict[bytes, Counter[Way]] = defaultdict(Counter)
        words, wanted = layer.words, np.unique(fingerprints(self._states(layer.words)))
        links = np.empty((2 * LARGEST_STEP, 2), np.int64)
        for records in layer.slices():
            while len(records):
                size, stride = min(len(records), len(links)), records.shape[1]
                room = np.empty((size + len(links), stride), np.int64)
                room[:size] = records[:size]
                done, made = _trace(program, layer.step, room.ravel(), size, stride, links.ravel())
                results = room[size : size + made, :words]
                hits = np.flatnonzero(among(fingerprints(results), wanted))
                sources = records[links[hits, 0]]
                found = results[hits], sources[:, :words], links[hits, 1].tolist(), layer.counts(sources)
                for result, source, place, count in zip(*found, strict=True):
                    ways[result.tobytes()][source.tobytes(), place] += count
                records = records[done:]
                yield
        return ways


def _places(trail: Trail) -> Iterator[int]:
    while trail is not None:
        place, trail = trail
        yield place


def among(values: Array, ascending: Array) -> Array:
    found: Array = ascending.take(np.searchsorted(ascending, values), mode="clip") == values
    return found
