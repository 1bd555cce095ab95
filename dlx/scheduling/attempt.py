"""An attempt: work that can be paused after any step, and so share the time with other attempts."""

import math
from abc import ABC, abstractmethod
from contextlib import closing
from enum import Enum, IntEnum, auto

from dlx.runtime import Metered, Steps, too_large
from dlx.runtime.threads import Result


class Kind(Enum):
    """How an attempt goes about its job."""

    SEARCH = auto()  # it goes through a whole tree, depth first
    SCAN = auto()  # the same, but it always branches on the first open item of a fixed order
    SWEEP = auto()  # it takes the items in a fixed order, and never backs up
    CACHING = auto()  # it remembers the subproblems that it has solved
    LEARNING = auto()  # it learns from its failures
    RELAXING = auto()  # it allows fractions of options
    HEURISTIC = auto()  # it looks for solutions where they are likely, and proves nothing
    COMPOUND = auto()  # it makes another problem of the job, and has other attempts solve that
    EXTERNAL = auto()  # it hands the problem to a general solver, for clauses or for integer programs


class Stage(IntEnum):
    """How far an attempt has come, where that is not a matter of its forecast."""

    WORKING = auto()
    SIMPLIFYING = auto()  # it is finding out whether the problem shrinks or falls apart
    PREPARING = auto()  # it makes something that the other attempts will use
    REDUCED = auto()  # what is left of the problem is less than half as large
    FINISHING = auto()  # the search is over, and it is reading off the answer


class Attempt(ABC):
    """It reports facts about itself, and leaves all decisions to the policy.

    Making one must cost next to nothing: all set-up belongs in `steps`.

    Work is in nominal nanoseconds, counted and not timed, so that it repeats. What several threads do at
    once counts as one thread's part.
    """

    kind = Kind.COMPOUND
    stage = Stage.WORKING
    serial = False  # it can use only one thread, so others run beside it
    holds_gil = False  # no other can run beside it
    saves = False  # a checkpoint can keep its progress
    must_compile = False  # its kernels have never been compiled

    def __init__(self, name: str, set_up: int = 0) -> None:
        self.name = name  # for the log
        self.engine = name  # as the user is told
        self.work = self.nodes = self.found = 0
        self.gains = 0  # results that are of use before the job ends: listed solutions, better bounds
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
        """Whether the work left may be far more than the forecast."""
        return True

    @property
    def errs_either_way(self) -> bool:
        """Whether it may just as well be far less. If not, such a forecast is a mere lower bound."""
        return False

    @property
    def fraction(self) -> float:
        """About how much of its work is done."""
        left = self.work_left
        return 0.0 if left is None else self.work / (self.work + left + 1)

    @property
    def bytes(self) -> int:
        """The memory that it holds, if that grows as it works."""
        return self._reserved + (self._child.bytes if self._child else 0)

    @property
    def peak_bytes(self) -> int:
        """The most memory that it expects to need on this machine; 0 if it cannot tell."""
        return 0

    @property
    def nests(self) -> bool:
        """Whether its next step is a step of another scheduler."""
        return self._child is not None and self._child.nests

    @property
    def slack(self) -> float:
        """If it nests, how long it can wait before one of that scheduler's attempts is owed a step."""
        return self._child.slack if self._child else math.inf

    def wait(self, time: float) -> None:
        """Others have had so much time. A nested scheduler counts that toward the floors of its attempts."""
        if self._child:
            self._child.wait(time)

    @property
    def set_up_bytes(self) -> int:
        """About the memory that its first steps take, beside what it will ask for."""
        return 0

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
                self.work += child.work - work
                self.nodes += child.nodes - nodes
                self.engine, self.next_cost = child.engine, child.next_cost
                yield
        finally:
            self._child = None
            steps.close()
