"""Grouping the shares of a join into jobs."""

from dlx.engines.join.sizes import SIZES


class Pace:
    """How long the shares have taken so far, and so how to group the next ones into jobs."""

    def __init__(self) -> None:
        self.shares = self._work = 0

    def note(self, shares: int, work: int) -> None:
        self.shares, self._work = self.shares + shares, self._work + work

    @property
    def work_per_share(self) -> float:
        return (self._work + 1) / max(self.shares, 1)

    def jobs(self, left: range, threads: int) -> list[range]:
        """Enough that the threads seldom wait for the last one, but few while little is known."""
        size = 1 + min(int(SIZES.job / self.work_per_share), self.shares)
        count = 1 if threads == 1 else threads * min(1 + self.shares, SIZES.jobs_at_once)
        return [left[first : first + size] for first in range(0, min(size * count, len(left)), size)]
