"""What the scheduler has measured of one attempt."""

import math
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from dlx import limits
from dlx.runtime import TUNING, OutOfMemory, Refusal, prices
from dlx.scheduling.attempt import Attempt

AnyAttempt = TypeVar("AnyAttempt", bound=Attempt)
Clock = Callable[[], float]  # in seconds


class Account(Generic[AnyAttempt]):
    """Times are in nanoseconds: by the clock if there is one, and else in counted work."""

    def __init__(self, attempt: AnyAttempt, now: Clock | None) -> None:
        self.attempt = attempt
        self.spent = 0.0  # the time of its steps
        self.charged = 0.0  # the same, less the part of the threads that others used meanwhile
        self.passed_on = 0.0  # the part of `charged` that went to the attempts of a nested scheduler
        self.first_step = 0.0  # the time of that step, which loads its code and sets it up
        self.gained_at = 0.0  # the scheduler's time when `attempt.gains` last rose
        self.since_gain = 0.0  # its own time since then
        self.finished = False
        self.failure: Exception | None = None
        self.left_behind = False  # a stop came in mid-step, and the attempt may still be running
        self._steps, self._now = attempt.steps(), now
        self._gains = 0
        # The time that a unit of work took in the last turns. Noise only adds, so the least is the truest.
        self._rates = deque([1.0], maxlen=3)
        self._rated_time, self._rated_work = 0.0, 0  # when the last rate was taken
        # Each time that `spent` has grown by a quarter: its value, and the total that was forecast then.
        self._past_forecasts = deque([(0.0, math.inf)], maxlen=3)

    @property
    def forecast(self) -> float:
        """The time that the attempt says it still needs, at its measured speed; infinite if unknown."""
        left = self.attempt.work_left
        return math.inf if left is None else max(left * min(self._rates), self.attempt.next_cost)

    @property
    def overrun(self) -> float:
        """How long ago it should have ended, by an earlier forecast. Negative if that is still ahead."""
        _, total = self._past_forecasts[0]
        return self.spent - total

    @property
    def time_left(self) -> float:
        """The forecast, unless it is late: then it is likely to go on for as long again."""
        return max(self.forecast, self.overrun)

    def can_go_on(self, time: float) -> bool:
        """Whether it can take another step within so much time."""
        if self.finished or self.failure:
            return False
        return self.attempt.next_cost < time and self.attempt.ready

    def step(self, part: float = 1) -> float:
        """Take a step on this part of the threads, and return its time."""
        began, is_nested = self._time(), self.attempt.nests
        self.left_behind = self.attempt.uninterruptible
        try:
            self.finished = limits.waited_for(self._advance) if self.left_behind else self._advance()
        except (Refusal, OutOfMemory, MemoryError) as failure:
            self.failure = failure
        self.left_behind = False
        time = max(self._time() - began, prices.OBJECT)  # even a step that counts no work moves time on
        if not self.spent:
            self.first_step = time
        self.spent += time
        self.since_gain += time
        self.charged += part * time
        if is_nested:
            self.passed_on += part * time
        return time

    def _time(self) -> float:
        return self._now() * 1e9 if self._now else self.attempt.work

    def _advance(self) -> bool:
        attempt = self.attempt
        if not self.spent and attempt.set_up_bytes:
            limits.require_memory(attempt.set_up_bytes, f"the {attempt.engine} engine")
        if next(self._steps, True) is True:
            return True
        limits.require_memory(0, f"the {attempt.engine} engine")
        return False

    def note_gains(self, elapsed: float) -> None:
        if self.attempt.gains > self._gains:
            self._gains, self.gained_at = self.attempt.gains, elapsed
            self.since_gain = 0.0

    def end_turn(self) -> None:
        time, work = self.spent - self._rated_time, self.attempt.work - self._rated_work
        if self._now and work > TUNING.slice / 4:
            if self._rated_time:  # set-up says little about the speed
                self._rates.append(time / work)
            self._rated_time, self._rated_work = self.spent, self.attempt.work
        last_noted, _ = self._past_forecasts[-1]
        if self.spent > 1.25 * last_noted:
            self._past_forecasts.append((self.spent, self.spent + self.forecast))

    def close(self) -> None:
        if not self.left_behind:
            self._steps.close()
