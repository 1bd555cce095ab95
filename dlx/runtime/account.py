"""What the scheduler has measured of one attempt."""

import math
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from dlx import limits
from dlx.runtime.attempt import Attempt, OutOfMemory, Refusal
from dlx.runtime.tuning import TUNING

AnyAttempt = TypeVar("AnyAttempt", bound=Attempt)
Clock = Callable[[], float]  # in seconds

_LEAST_STEP = 1_000  # so that a step that counts no work still moves the time on


class Account(Generic[AnyAttempt]):
    """Times are in nanoseconds: by the clock if there is one, and else in counted work."""

    def __init__(self, attempt: AnyAttempt, now: Clock | None) -> None:
        self.attempt, self._steps, self._now = attempt, attempt.steps(), now
        self.spent = 0.0  # the time of its steps
        self.charged = 0.0  # the same, less the part of the threads that others used meanwhile
        self.finished = False
        self.failure: Exception | None = None
        self.left_behind = False  # a stop came in mid-step, and the attempt may still be running
        # The time that a unit of work took in the last turns. Noise only adds, so the least is the truest.
        self._rates = deque([1.0], maxlen=3)
        self._rated = (0.0, 0)  # the time and the work when the last rate was taken
        # Each time that `spent` has doubled: its value, and the total that was forecast then.
        self._past_forecasts = deque([(0.0, math.inf)] * 2, maxlen=2)

    @property
    def charged_after_step(self) -> float:
        if not self.spent:
            return max(self.attempt.next_cost, TUNING.first_step) + self.attempt.warm_up
        return self.charged + max(self.attempt.next_cost, TUNING.slice)

    @property
    def eta(self) -> float:
        """The time that it still needs; infinite if that is unknown."""
        return max(self._forecast * (TUNING.unsure_factor if self.attempt.at_least else 1), self._overrun)

    @property
    def is_sure(self) -> bool:
        """Whether the eta is more than a lower bound."""
        return not self.attempt.at_least and self._overrun <= self._forecast

    @property
    def _forecast(self) -> float:
        left = self.attempt.work_left
        return math.inf if left is None else max(left * min(self._rates), self.attempt.next_cost)

    @property
    def _overrun(self) -> float:
        return TUNING.overrun_factor * (self.spent - self._past_forecasts[0][1])

    def can_go_on(self, end: float) -> bool:
        """Whether it can take another step before it has spent so much."""
        if self.finished or self.failure:
            return False
        return self.spent + self.attempt.next_cost < end and self.attempt.ready

    def step(self, part: float = 1) -> float:
        """Take a step on this part of the threads, and return its time."""
        began, work = self._now() if self._now else 0, self.attempt.work
        self.left_behind = self.attempt.uninterruptible
        try:
            self.finished = limits.waited_for(self._advance) if self.left_behind else self._advance()
        except (Refusal, OutOfMemory, MemoryError) as failure:
            self.failure = failure
        self.left_behind = False
        time = max((self._now() - began) * 1e9 if self._now else self.attempt.work - work, _LEAST_STEP)
        self.spent, self.charged = self.spent + time, self.charged + part * time
        return time

    def _advance(self) -> bool:
        return next(self._steps, True) is True

    def end_turn(self) -> None:
        spent, work = self.spent - self._rated[0], self.attempt.work - self._rated[1]
        if self._now and work > TUNING.slice / 4:
            if self._rated[0]:  # set-up says little about the speed
                self._rates.append(spent / work)
            self._rated = self.spent, self.attempt.work
        if self.spent > 2 * self._past_forecasts[-1][0]:
            self._past_forecasts.append((self.spent, self.spent + self._forecast))

    def close(self) -> None:
        if not self.left_behind:
            self._steps.close()
