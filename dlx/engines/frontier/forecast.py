"""How much work a sweep is, and how much memory it takes, told from the layers so far."""

import math

import numpy as np

from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layout import Layout

# Nominal nanoseconds.
_PER_WORD = 6
_PER_STEP = 6_000

_BOLDEST = 1.5  # no layer is foreseen to be larger than this power of the largest so far
_POINTS = 256


class Forecast:
    """Takes the logarithm of a layer's size to be proportional to the layout's doubt."""

    def __init__(self, layout: Layout) -> None:
        self._doubt = layout.doubt[: layout.schedule.end + 1]
        self._layers_held = 2 if layout.schedule.mirror is None else 3
        self._largest = 0.0  # the logarithm of the largest size so far
        self._slope = 0.0
        self.done = 0
        self.total = _PER_STEP * layout.schedule.end
        self.bytes = 0

    def update(self, layer: Layer, work: int, states: int) -> None:
        """Take in a new layer. So far, stepping so many `states` has meant handling `work` words."""
        self.done = self.total = _PER_WORD * work + _PER_STEP * layer.step
        ahead = self._doubt[layer.step : -1]
        if not (layer.size and len(ahead)):
            return
        size = math.log(layer.size)
        self._largest = max(self._largest, size)
        if ahead[0] > 0.1:
            self._slope = size / ahead[0]
        doubts = ahead[:: 1 + len(ahead) // _POINTS]
        sizes = np.exp(np.minimum(self._slope * doubts, _BOLDEST * self._largest))
        work_per_state = work / states if states else layer.stride
        self.total += int(len(ahead) * (_PER_STEP + _PER_WORD * work_per_state * sizes.mean()))
        self.bytes = int(sizes.max()) * 8 * layer.stride * self._layers_held
