"""How many solutions hold each option, from a sweep forward and one back.

The way back finds the number of ways to finish from each state. A move is made by as many solutions as there
are ways to reach its source, times ways to finish from its result. Where the layers do not all fit in memory,
some are kept, and those between are computed again.
"""

import numpy as np

from dlx.engines.frontier.arrays import FinishingWays, Program
from dlx.engines.frontier.forecast import PER_STEP, PER_WORD, Forecast
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layered import LayeredWork, plan
from dlx.engines.frontier.schedule import Schedule
from dlx.engines.frontier.stepper import Stepper
from dlx.model.matrix import Array, Matrix
from dlx.native import Kernel
from dlx.runtime import Steps

_KEPT_BYTES = 1 << 30  # layers are kept up to this, or a quarter of what is free
_PASSES = 4  # about how many sweeps the whole work comes to
_WORDS_PER_CALL = 1 << 17
_FORECAST_EVERY = 8  # steps

_KERNELS = "dlx.engines.frontier.kernels.backward"
_enter, _step_back = Kernel(_KERNELS, "enter"), Kernel(_KERNELS, "step_back")


class FrequencySweep(LayeredWork):
    def __init__(self, matrix: Matrix, *, threads: int, memory_limit: int) -> None:
        super().__init__(matrix, threads, memory_limit)
        self.frequencies = [0] * matrix.option_count

    def _work(self) -> Steps[None]:
        layout = yield from plan(self._matrix, (), self.orders)
        if not layout.feasible:
            self.count = 0
            return
        stepper, layers = Stepper(layout, self._memory, self._threads), [Layer.initial(layout.words)]
        yield from self._forward(stepper, layers, layout.schedule.length, Forecast(layout))
        self.count = layers.pop().total()
        if self.count:
            yield from self._backward(stepper, layout.schedule, layers, self.count.bit_length() // 64 + 1)

    def _forward(
        self, stepper: Stepper, layers: list[Layer], stop: int, forecast: Forecast | None = None
    ) -> Steps[None]:
        """Add to `layers` the one at `stop`, and on the way as many as fit, evenly spaced."""
        room = min(_KEPT_BYTES, (self._memory.limit - self._memory.used) // 4)
        base, gap, kept = len(layers), 1, 0
        while layers[-1].step < stop:
            step = layers[-1].step
            layers.append((yield from self._advance(stepper, layers[-1], min(step + gap, stop))))
            kept += layers[-1].bytes
            if kept > room and len(layers) > base + 2:
                layers[base:-1] = layers[base + 1 : -1 : 2]
                kept = sum(layer.bytes for layer in layers[base:])
                gap = max(gap, (layers[-1].step - layers[base - 1].step) // (len(layers) - base))
            if forecast and (step % _FORECAST_EVERY == 0 or layers[-1].bytes > _WORDS_PER_CALL):
                self._foresee(forecast, layers[-1], _PASSES)

    def _backward(self, stepper: Stepper, schedule: Schedule, layers: list[Layer], limbs: int) -> Steps[None]:
        """No number that matters exceeds the count, so all fit in its `limbs`."""
        words, swept = layers[0].words if layers else 1, self.fraction
        finishing = np.zeros((1, words + limbs), np.int64)
        finishing[0, words] = 1
        for now in range(schedule.length - 1, -1, -1):
            yield from self._forward(stepper, layers, now)
            layer, (first, last) = layers.pop(), schedule.starts[now : now + 2].tolist()
            uses = np.zeros((last - first + 1, limbs), np.int64)
            ways = yield from self._indexed(finishing, words)
            finishing = yield from self._before(ways, layer, stepper.program_at(now), uses)
            for option, own in zip(
                schedule.options[first:last].tolist(), uses[1:].astype("<i8"), strict=True
            ):
                self.frequencies[option] = int.from_bytes(own.tobytes(), "little") * layer.factor
            self.fraction = swept + (0.99 - swept) * (1 - now / schedule.length)
            self._other_work += 10 * PER_STEP

    def _indexed(self, finishing: Array, words: int) -> Steps[FinishingWays]:
        slots = self._memory.array(2 << len(finishing).bit_length())
        slots.fill(0)
        ways = FinishingWays(finishing.ravel(), finishing.shape[1], slots, len(slots).bit_length() - 1)
        for first in range(0, len(finishing), _WORDS_PER_CALL):
            if first:
                yield
            _enter(ways, words, first, min(first + _WORDS_PER_CALL, len(finishing)))
        return ways

    def _before(self, ways: FinishingWays, layer: Layer, program: Program, uses: Array) -> Steps[Array]:
        """The ways to finish from the layer's live states. `uses` gains the solutions of each move."""
        out, size = self._memory.array(layer.size + 1, ways.stride), 0
        for chunk in layer.chunks:
            stride = chunk.shape[1]
            rows = max(1, _WORDS_PER_CALL // (stride * ways.stride * (1 + len(uses) // 16)))
            for first in range(0, len(chunk), rows):
                records = chunk[first : first + rows].ravel()
                live, work = _step_back(
                    program, layer.step, records, stride, ways, out[size:].ravel(), uses.ravel()
                )
                size += live
                self._other_work += PER_WORD * work
                yield
        return out[:size]
