"""How much work a sweep is, and how much memory it takes, told from the layers so far."""

import math

import numpy as np

from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layout import FieldLayout
from dlx.runtime import prices

PER_WORD = 6  # nominal nanoseconds
_BOLDEST = 1.5  # no layer is foreseen to be larger than this power of the largest so far
_POINTS = 256  # of the steps ahead, so that an update takes no longer for a long sweep
_THERE_AND_BACK = 2.5  # about how many sweeps the work comes to if it also goes back through the layers


class Forecast:
    """Takes the logarithm of a layer's size to be proportional to the layout's entropy."""

    def __init__(self, layout: FieldLayout, *, goes_back: bool = False) -> None:
        self.passes = _THERE_AND_BACK if goes_back else 1
        self._entropy = layout.entropy[: layout.schedule.end + 1]
        # For each step, the highest entropy up to it, and from it on.
        self._highest_so_far = np.maximum.accumulate(self._entropy)
        self._highest_ahead = np.maximum.accumulate(self._entropy[:-1][::-1])[::-1]
        self._largest = 0.0  # the logarithm of the largest size so far
        self._slope = 0.0
        self.done = 0
        self.total = prices.ROUTINE * layout.schedule.end
        self.bytes = 0  # of the largest layer
        self.at_least = True  # the layers may yet grow by more than can be told from here
        self._doubled_at = 0  # the step at which the layers were last half as large as the largest, or so
        self._doubled = 0.0

    def update(self, layer: Layer, work: int, states: int) -> None:
        """Take in a new layer. So far, stepping so many `states` has meant handling `work` words."""
        self.done = self.total = PER_WORD * work + prices.ROUTINE * layer.step
        ahead = self._entropy[layer.step : -1]
        if not (layer.size and len(ahead)):
            return
        size = math.log(layer.size)
        self._largest = max(self._largest, size)
        if size > self._doubled + math.log(2):
            self._doubled, self._doubled_at = size, layer.step
        levelled_off = layer.step > 1.3 * self._doubled_at
        past_the_peak = self._highest_ahead[layer.step] <= 1.05 * self._highest_so_far[layer.step]
        self.at_least = not (levelled_off and past_the_peak)
        if ahead[0] > 0.1:
            self._slope = size / ahead[0]
        entropies = ahead[:: 1 + len(ahead) // _POINTS]
        sizes = np.exp(np.minimum(self._slope * entropies, _BOLDEST * self._largest))
        work_per_state = work / states if states else layer.stride
        self.total += int(len(ahead) * (prices.ROUTINE + PER_WORD * work_per_state * sizes.mean()))
        self.bytes = int(sizes.max()) * 8 * layer.stride
