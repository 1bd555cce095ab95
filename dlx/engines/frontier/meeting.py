"""Meeting in the middle.

The ways to finish from a state use only the options of the last part of the schedule. The mirror takes those
to the options of the first part, so they have been counted already: they are the ways to reach, at the
halfway step, the mirror image of all that the state lacks. Call that image its partner.
"""

import math

import numpy as np

from dlx.engines.frontier.layer import Layer, widened
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.runtime import Steps, run_all

_pair_up = Kernel("dlx.engines.frontier.kernels.records", "pair_up")


class Mirror:
    def __init__(self, layout: FieldLayout) -> None:
        schedule, mirror = layout.schedule, layout.schedule.mirror
        assert mirror is not None
        self._full, self._steady = np.zeros((2, layout.words), np.int64)
        self._routes: dict[tuple[int, int], Array] = {}  # where each value of a byte goes, by byte and word
        items = layout.open_at(schedule.meeting)
        for item in items:
            self._full[layout.word[item]] |= layout.matrix.low[item] << layout.shift[item]
            for bit in range(layout.widths[item]):
                byte, shift = divmod(int(layout.offsets[mirror[item]]) + bit, 8)
                route = self._routes.setdefault((byte, layout.word[item]), np.zeros(256, np.int64))
                route |= (np.arange(256) >> shift & 1) << layout.shift[item] + bit
        middle = schedule.options[slice(*schedule.starts[[schedule.halfway, schedule.meeting]])]
        items = np.setdiff1d(items, layout.matrix.items[layout.matrix.entries_of(middle)[0]])
        items = items[np.isin(mirror[items], items) & (mirror[mirror[items]] == items)]
        np.bitwise_or.at(self._steady, layout.word[items], layout.bits[items])

    def partners(self, states: Array) -> Array:
        """Of states at the halfway step."""
        lacking = np.repeat(self._full[:, None], len(states), axis=1)
        for (byte, word), route in self._routes.items():
            lacking[word] -= route[states[:, byte // 8] >> byte % 8 * 8 & 255]
        return lacking.T

    def key(self, states: Array) -> Array:
        """The same for two halfway states, if the middle steps take one to the other's partner."""
        keys: Array = (states & self._steady) + (self.partners(states) & self._steady)
        return keys


def mirrored(stepper: Stepper, layer: Layer) -> Steps[Layer]:
    """The layer at the halfway step, turned into the ways to finish from each state at the meeting step."""
    mirror = Mirror(stepper.layout)
    out = stepper.memory.array(layer.size, layer.stride)
    filled = 0
    for records in layer.slices():
        own = out[filled : filled + len(records)]
        own[:] = widened(records, out.shape[1])
        own[:, : layer.words] = mirror.partners(records)
        filled += len(records)
        yield
    return Layer(stepper.layout.schedule.meeting, layer.words, [out])


def meet_itself(stepper: Stepper, layer: Layer) -> Steps[int]:
    """The rest of a sweep from the halfway step, for states that the mirror's key puts together."""
    finishing = yield from mirrored(stepper, layer)
    reaching = yield from stepper.through(layer, finishing.step)
    return (yield from meet(stepper, reaching, finishing))


def meet(stepper: Stepper, reaching: Layer, finishing: Layer) -> Steps[int]:
    """The sum over the states of the ways to reach each times the ways to finish from it, but for factors."""
    memory, threads = stepper.memory, stepper.threads
    if not (reaching.size and finishing.size):
        return 0
    words, stride = reaching.words, max(reaching.stride, finishing.stride)
    size = max(reaching.size, finishing.size)
    count = min(size, math.ceil(size * (stride - words) ** 2 / SIZES.bucket))
    everything = np.full(words, -1)
    lefts = yield from reaching.buckets(everything, count, memory, threads)
    rights = yield from finishing.buckets(everything, count, memory, threads)

    def products(thread: int) -> Steps[int]:
        total = 0
        for left, right in zip(lefts[thread::threads], rights[thread::threads], strict=True):
            slots = np.zeros(4 << len(left).bit_length(), np.int64)
            digits = np.zeros(4 * (stride - words), np.int64)
            _pair_up(
                widened(left, stride).ravel(), widened(right, stride).ravel(), stride, words, slots, digits
            )
            total += sum(digit << 32 * place for place, digit in enumerate(digits.tolist()))
            yield
        return total

    totals = yield from run_all([products(thread) for thread in range(min(threads, count))], threads)
    return sum(totals)
