"""Meeting in the middle.

The ways to finish from a state use only the options of the last part of the schedule. The mirror takes those
to the options of the first part, so they have been counted already: they are the ways to reach, at the
halfway step, the mirror image of all that the state lacks.
"""

import numpy as np

from dlx.engines.frontier.layer import Layer, widened
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory
from dlx.engines.frontier.sizes import SIZES
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.runtime.threads import Steps, run_all

_pair_up = Kernel("dlx.engines.frontier.kernels.records", "pair_up")


def mirrored(layer: Layer, layout: FieldLayout, memory: Memory) -> Steps[Layer]:
    """The layer at the halfway step, turned into the ways to finish from each state at the meeting step."""
    schedule, words = layout.schedule, layout.words
    assert schedule.mirror is not None
    full = np.zeros(words, np.int64)
    routes: dict[tuple[int, int], Array] = {}  # where each value of a byte goes, by byte and word
    for item in layout.open_at(schedule.meeting):
        full[layout.word[item]] |= layout.matrix.low[item] << layout.shift[item]
        for bit in range(layout.widths[item]):
            byte, shift = divmod(int(layout.offsets[schedule.mirror[item]]) + bit, 8)
            route = routes.setdefault((byte, layout.word[item]), np.zeros(256, np.int64))
            route |= (np.arange(256) >> shift & 1) << layout.shift[item] + bit
    out, filled = memory.array(layer.size, layer.stride), 0
    for records in layer.slices():
        own = out[filled : filled + len(records)]
        own[:] = widened(records, out.shape[1])
        lacking = np.repeat(full[:, None], len(records), axis=1)
        for (byte, word), route in routes.items():
            lacking[word] -= route[records[:, byte // 8] >> byte % 8 * 8 & 255]
        own[:, :words], filled = lacking.T, filled + len(records)
        yield
    return Layer(schedule.meeting, words, [out], layer.factor)


def meet(reaching: Layer, finishing: Layer, memory: Memory, threads: int) -> Steps[int]:
    """The sum over the states of the ways to reach each times the ways to finish from it."""
    if not (reaching.size and finishing.size):
        return 0
    words, stride = reaching.words, max(reaching.stride, finishing.stride)
    size = max(reaching.size, finishing.size)
    count, everything = min(size, -(-size * (stride - words) ** 2 // SIZES.bucket)), np.full(words, -1)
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
    return sum(totals) * reaching.factor * finishing.factor
