"""What the race has measured of one attempt."""

import math
from collections import deque

from dlx import clock, limits
from dlx.protocol import Attempt, OutOfMemory, Refusal
from dlx.runtime.threads import Steps
from dlx.runtime.tuning import TUNING


class Lane:
    """Times are in nanoseconds: by the clock if the lane is `timed`, and else in counted work."""

    def __init__(self, attempt: Attempt, timed: bool, entries: int) -> None:
        self.attempt, self.finished = attempt, False
        self.spent = 0.0
        self.credit = 0.0  # the time that it is owed while it trails
        self.forecast = math.inf  # the time that it still needs
        self.overran = self.trusted = False
        self.left_behind = False  # a stop came in mid-step, and the attempt may still be running
        self._setting_up = TUNING.set_up_per_entry * entries if entries > TUNING.huge_matrix else 0
        self._steps, self._timed = attempt.steps(), timed
        # The time that a unit of work took in the last turns. Noise only adds, so the least is the truest.
        self._rates = deque([1.0], maxlen=3)
        self._rated, self._set_up = (0.0, 0), attempt.next_cost
        self._promises = deque([(0.0, math.inf)] * 2, maxlen=2)  # when, and the total that was forecast then

    def turn(self, length: float) -> Steps[None]:
        """Step the attempt for about so long, or until it ends."""
        attempt, end = self.attempt, self.spent + length
        while True:
            began, work = clock.now(), attempt.work
            self.finished = self._step()
            self.spent += (clock.now() - began) * 1e9 if self._timed else max(attempt.work - work, 1000)
            if self.finished:
                return
            if over := self.spent + attempt.next_cost >= end:
                self._assess()
            yield
            if over:
                return

    def _step(self) -> bool:
        """Returns whether the attempt has ended."""
        if self.attempt.next_cost < TUNING.long_step and self.spent >= self._setting_up:
            return next(self._steps, True) is True
        # On a huge matrix, set-up has calls that outlast any limit.
        self.left_behind = True
        try:
            finished = limits.waited_for(lambda: next(self._steps, True) is True)
        except (Refusal, OutOfMemory, MemoryError):
            self.left_behind = False
            raise
        self.left_behind = False
        return finished

    def close(self) -> None:
        if not self.left_behind:
            self._steps.close()

    def reckon(self) -> None:
        """Bring the forecast up to date. One that has been growing for a while is taken to go on so."""
        claim, (when, promised) = self._claim, self._promises[0]
        penalty = TUNING.distrust * (self.spent - promised)
        if when > TUNING.settling and promised < math.inf:
            claim *= min(max((self.spent + claim) / promised, 1), TUNING.most_drift)
        self.forecast, self.overran = max(claim, penalty), penalty > claim
        self.trusted = not (self.overran or self.attempt.guessing) and self.forecast < TUNING.endless / 100

    @property
    def _claim(self) -> float:
        return max(self.attempt.work_left * min(self._rates), self.attempt.next_cost)

    def hope(self, skeptical: bool) -> float:
        """The time that it still needs, if things go as well as they reasonably may.

        A race that has a forecast to trust is `skeptical` of attempts that can only promise a surprise.
        """
        patience, forecast = self.attempt.patience, self.forecast
        investment = self.spent + self.attempt.next_cost + 1
        if patience == forecast == math.inf:  # it will have a forecast soon
            least = self.attempt.least_race if skeptical and not self.spent else 0
            return max(TUNING.start_patience * self._set_up, 1.5 * investment, least)
        luck = patience * investment
        if not self._timed and patience > TUNING.start_patience:  # set-up is no evidence of bad luck
            luck -= (patience - TUNING.start_patience) * min(self._set_up, investment)
        if self._timed and patience > 1:
            luck = (
                max(TUNING.skepticism * luck, TUNING.short_race)
                if skeptical
                else max(luck, TUNING.head_start)
            )
        return min(forecast, luck)

    def _assess(self) -> None:
        spent, work = self.spent - self._rated[0], self.attempt.work - self._rated[1]
        if self._timed and work > TUNING.slice / 4:
            self._rates += [spent / work] if self._rated[0] else []  # set-up says little about the speed
            self._rated = self.spent, self.attempt.work
        if self.spent > 2 * self._promises[-1][0]:
            self._promises.append((self.spent, self.spent + self._claim))
        self.reckon()
