"""What the attempts at `cheapest` have in common."""

import math
from abc import abstractmethod
from collections.abc import Generator
from contextlib import closing

from dlx.costs.incumbents import Incumbents
from dlx.protocol import Attempt, OutOfMemory, Question, Refusal
from dlx.runtime.threads import Steps
from dlx.runtime.tuning import TUNING

_LAGGING = 4  # how much less time an attempt gets while another has a better bound


class CostAttempt(Attempt):
    """It ends as soon as the incumbents are proved the cheapest, whoever found them or their bound."""

    def __init__(self, engine: str, question: Question, shared: Incumbents) -> None:
        super().__init__(engine, question)
        self.shared, self._bytes = shared, 0
        self._reached = math.inf  # its own bound; one that has none is never behind

    @abstractmethod
    def search(self) -> Generator[int, None, None]:
        """Offer solutions and raise the bound, yielding the work done. It returns if it can do no more."""

    def steps(self) -> Steps[None]:
        with closing(self.search()) as search:
            for work in search:
                # The race shares out counted work, so counting more makes it wait longer for its turn.
                self.work += work * (_LAGGING if self._reached < self.shared.furthest else 1)
                self.found = len(self.shared)
                if self.shared.proved:
                    return
                yield
        if not self.shared.proved:
            raise Refusal(self.engine, "it can prove no more")

    def reach(self, bound: float) -> None:
        """Note how far it has come, in floats."""
        if math.isfinite(bound):
            self._reached = bound
            if bound > self.shared.furthest:
                self.shared.furthest, self.shared.leader = bound, self.engine

    def raise_bound(self, bound: float) -> None:
        self.reach(bound)
        self.shared.raise_bound(bound)

    def await_prices(self, most_work: int) -> Generator[int, None, None]:
        """Pass the turns on, for no longer than this, until the relaxation is solved."""
        while self.shared.pricing is None and self.work < most_work:
            yield max(TUNING.slice, self.work // 4)

    def reserve(self, size: int) -> None:
        if size > self.memory_limit:
            raise OutOfMemory(f"{self.engine} needs more than the memory limit of {self.memory_limit} bytes")
        self._bytes = size

    @property
    def bytes(self) -> int:
        return self._bytes
