"""An attempt: work that can be paused after any step, and so share the time with other attempts."""

import math
from abc import ABC, abstractmethod
from contextlib import closing

from dlx.errors import InputError, Stopped
from dlx.runtime.threads import Metered, Result, Steps


class Refusal(InputError):
    """An engine cannot take a question. That ends its attempt, and the run only if there is no other."""

    def __init__(self, engine: str, reason: str) -> None:
        super().__init__(f"the {engine} engine cannot take this: {reason}")


class OutOfMemory(Stopped):
    """An attempt would pass the memory limit. That too ends the run only if there is no other attempt."""


class LayerLost(Stopped):
    """A cluster has lost every copy of a part of a sweep, which must begin again."""


def too_large(what: str, size: int, limit: int) -> OutOfMemory:
    needed, allowed = (f"{each / 2**20:,.{each < 2**20:d}f} MB" for each in (size, limit))
    return OutOfMemory(f"{what} needs about {needed}, past the memory limit of {allowed}")


class Attempt(ABC):
    """Making one must cost next to nothing: all set-up belongs in `steps`.

    Work is in nominal nanoseconds, counted and not timed, so that it repeats. What several threads do at
    once counts as one thread's part.
    """

    serial = False  # it can use only one thread, so others run beside it
    holds_gil = False  # no other can run beside it
    preferred = False  # it has a better reason to lead than any forecast

    def __init__(self, name: str, set_up: int = 0) -> None:
        self.name = name  # in the table of floors
        self.engine = name  # as the user is told
        self.work = self.nodes = self.found = 0
        self.next_cost = set_up  # the work of the next step, where that is long
        self.warm_up = 0  # the work after set-up before it can show anything; a short job does not start it
        # What it may use. The scheduler sets these before each turn.
        self.threads, self.memory_limit, self.on_cluster = 1, 1 << 62, False
        self._child: Attempt | None = None
        self._reserved = 0

    @abstractmethod
    def steps(self) -> Steps[None]:
        """Do the work, adding to `work` and yielding every millisecond or so, and return when it is done.

        No thread runs across a yield. It may be closed at any yield, and may raise Refusal or OutOfMemory.
        """

    @property
    def ready(self) -> bool:
        """False while it waits for another attempt or thread. It is stepped all the same if none is ready."""
        return True

    @property
    def uninterruptible(self) -> bool:
        """Whether the next step may be long, and yet never check the limits."""
        return False

    @property
    def work_left(self) -> float | None:
        """The forecast. None if it will have one after a little more work; infinite if it cannot tell."""
        return math.inf

    @property
    def at_least(self) -> bool:
        """Whether the forecast is no more than a lower bound."""
        return True

    @property
    def fraction(self) -> float:
        """About how much of its work is done."""
        left = self.work_left
        return 0.0 if left is None else self.work / (self.work + left + 1)

    @property
    def bytes(self) -> int:
        """The memory that it holds, if that grows as it works."""
        return self._reserved + (self._child.bytes if self._child else 0)

    def reserve(self, size: int) -> None:
        """Say that it holds so many bytes, or is about to."""
        if size > self.memory_limit:
            raise too_large(self.engine, size, self.memory_limit)
        self._reserved = size

    def metered(self, steps: Metered[Result]) -> Steps[Result]:
        """Take these steps, and count their work."""
        with closing(steps):
            while True:
                try:
                    work = next(steps)
                except StopIteration as end:
                    result: Result = end.value
                    return result
                self.work += work
                yield

    def delegate(self, child: "Attempt") -> Steps[None]:
        """Take another attempt's steps as its own. It yields after each of them, the last one too."""
        self._child, finished = child, False
        steps = child.steps()
        try:
            while not finished:
                child.threads, child.memory_limit = self.threads, max(self.memory_limit - self._reserved, 1)
                child.on_cluster = self.on_cluster
                work, nodes = child.work, child.nodes
                finished = next(steps, True) is True
                self.work, self.nodes = self.work + child.work - work, self.nodes + child.nodes - nodes
                self.engine, self.next_cost = child.engine, child.next_cost
                yield
        finally:
            self._child = None
            steps.close()
