"""How much work a sweep has done, and how much it expects."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from dlx.engines.frontier.arrays import MOVES, STATES, TALLY, WORK
from dlx.engines.frontier.forecast import PER_WORD, Forecast
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.stepper import Stepper

_ALMOST_DONE = 0.99


class Account:
    """Work is in nominal nanoseconds on one thread, and is the same in every run."""

    def __init__(self) -> None:
        self.fraction = 0.0  # about what share of the work is done
        self.projected = 0  # about how much work there is in all
        self.peak_bytes = 0  # and about how much memory it takes
        self.at_least = True  # whether those two are only lower bounds
        self._tally = np.zeros(len(TALLY), np.int64)  # of the layers that are complete
        self._stepping: tuple[Stepper, int] | None = None  # who is at work, and its work when it began
        self._other_work = 0  # beside that of the tally

    @property
    def nodes(self) -> int:
        """The moves made."""
        return int(self._tally[MOVES])

    @property
    def work(self) -> int:
        words = int(self._tally[WORK])
        if self._stepping is not None:
            stepper, before = self._stepping
            words += int(stepper.tally[WORK]) - before
        return PER_WORD * words + self._other_work

    @property
    def work_left(self) -> float:
        return self.projected * (1 - self.fraction)

    @contextmanager
    def _tallied(self, stepper: Stepper) -> Iterator[None]:
        """Add what the stepper does in this block to the tally, unless the block fails."""
        before = stepper.tally.copy()
        self._stepping = stepper, int(before[WORK])
        try:
            yield
        finally:
            self._stepping = None  # which would keep its scratch memory
        self._tally += stepper.tally - before

    def _foresee(self, forecast: Forecast, layer: Layer, layers_held: float) -> None:
        forecast.update(layer, int(self._tally[WORK]), int(self._tally[STATES]))
        self.projected = int(forecast.passes * forecast.total)
        self.peak_bytes = int(layers_held * forecast.bytes)
        self.fraction = min(_ALMOST_DONE, forecast.done / max(1, self.projected))
        self.at_least = forecast.at_least

    def _note_step_back(self, step: int) -> None:
        """On the way back, each step is an equal share of what is left. `step` more are to come."""
        self.fraction += (_ALMOST_DONE - self.fraction) / (step + 1)
