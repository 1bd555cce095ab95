"""What the stages of the join engine share: their means, and the account of their work."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from dlx import limits
from dlx.engines.join.pace import Pace
from dlx.runtime import Steps, run_all
from dlx.scheduling import Attempt

Result = TypeVar("Result")


class Effort:
    """Each stage keeps `left` up to date: the work that it and the later stages are forecast to take."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.left: float | None = None  # on one thread
        self.is_plausible = self.is_sure = False  # whether `left` is more than a lower bound; and reliable
        self.workers = 0  # the threads of a cluster, once that does the work

    @property
    def threads(self) -> int:
        return self.attempt.threads

    @property
    def room(self) -> int:
        """The bytes that it may yet take."""
        return min(self.attempt.memory_limit - self.attempt.bytes, limits.memory_left())

    def hold(self, size: int) -> None:
        """Say that it holds so many bytes, or is about to."""
        more = size - self.attempt.bytes
        self.attempt.reserve(size)
        if more > 0:
            limits.require_memory(more, "the join engine")

    def spend(self, work: float, jobs: int = 1) -> None:
        self.attempt.work += int(work) // min(self.threads, max(jobs, 1))

    def forecast(self, pace: Pace, shares_left: int) -> None:
        """It is reliable from the first share on, since each is much like the others."""
        self.left, self.is_sure = pace.work_per_share * shares_left, True

    def each(self, jobs: Sequence[Steps[Result]]) -> Steps[list[Result]]:
        """Their results, from all the threads."""
        return run_all(jobs, self.threads)


def at_once(call: Callable[..., Result], *arguments: object) -> Steps[Result]:
    """A short call as a job."""
    result = call(*arguments)
    yield
    return result
