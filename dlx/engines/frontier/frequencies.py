"""How many solutions hold each option, from a sweep forward and one back.

The way back finds the number of ways to finish from each state. A move is made by as many solutions as there
are ways to reach its source, times ways to finish from its result. Where the layers do not all fit in memory,
some are kept, and those between are computed again.
"""

import numpy as np

from dlx.engines.frontier.arrays import FinishingWays, Program
from dlx.engines.frontier.forecast import PER_WORD, Forecast
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layered import LayeredWork, plan
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.tracks import History
from dlx.model.matrix import Array, Matrix
from dlx.native import Kernel
from dlx.runtime import Steps, prices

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
        stepper = self._stepper(layout)
        layers = [Layer.initial(layout.words)]
        forecast = Forecast(layout, goes_back=True)
        yield from self._forward(stepper, self._history(layers), layout.schedule.length, forecast)
        self.count = layers.pop().total()
        if self.count:
            yield from self._backward(stepper, layers, limbs=self.count.bit_length() // 64 + 1)

    def _history(self, layers: list[Layer]) -> History:
        return History(layers, self._memory, SIZES.frequencies_bytes, dense=True)

    def _backward(self, stepper: Stepper, layers: list[Layer], limbs: int) -> Steps[None]:
        """No number that matters exceeds the count, so all fit in its `limbs`."""
        schedule, words = stepper.layout.schedule, stepper.layout.words
        finishing = np.zeros((1, words + limbs), np.int64)
        finishing[0, words] = 1
        for now in reversed(range(schedule.length)):
            if layers[-1].step < now:
                yield from self._forward(stepper, self._history(layers), now)
            layer = layers.pop()
            options = schedule.options[schedule.starts[now] : schedule.starts[now + 1]].tolist()
            uses = np.zeros((1 + len(options), limbs), np.int64)  # the first move takes no option
            ways = yield from self._indexed(finishing, words)
            finishing = yield from self._before(ways, layer, stepper.program_at(now), uses)
            for option, own in zip(options, uses[1:].astype("<i8"), strict=True):
                self.frequencies[option] = int.from_bytes(own.tobytes(), "little") * layer.factor
            self._note_step_back(now)
            self._other_work += prices.ROUND

    def _indexed(self, finishing: Array, words: int) -> Steps[FinishingWays]:
        slots = self._memory.array(2 << len(finishing).bit_length())
        slots.fill(0)
        ways = FinishingWays(finishing.ravel(), finishing.shape[1], slots, len(slots).bit_length() - 1)
        for first in range(0, len(finishing), prices.NUMBERS_AT_ONCE):
            if first:
                yield
            _enter(ways, words, first, min(first + prices.NUMBERS_AT_ONCE, len(finishing)))
        return ways

    def _before(self, ways: FinishingWays, layer: Layer, program: Program, uses: Array) -> Steps[Array]:
        """The ways to finish from the layer's live states. `uses` gains the solutions of each move."""
        out = self._memory.array(layer.size + 1, ways.stride)
        size = 0
        for chunk in layer.slices():
            stride = chunk.shape[1]
            rows = max(1, prices.NUMBERS_AT_ONCE // (stride * ways.stride * (1 + len(uses) // 16)))
            for first in range(0, len(chunk), rows):
                records = chunk[first : first + rows].ravel()
                live, work = _step_back(
                    program, layer.step, records, stride, ways, out[size:].ravel(), uses.ravel()
                )
                size += live
                self._other_work += PER_WORD * work
                yield
        return out[:size]
