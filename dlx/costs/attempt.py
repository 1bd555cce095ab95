"""What the attempts at `cheapest` have in common."""

import math
from abc import abstractmethod
from contextlib import closing

from dlx.costs.incumbents import Incumbents
from dlx.protocol import EngineAttempt, Question
from dlx.runtime import Metered, Refusal, Steps


class CostAttempt(EngineAttempt):
    """It ends as soon as the incumbents are proved the cheapest, whoever found them or their bound.

    None can forecast its time, so they report their gains.
    """

    def __init__(self, name: str, question: Question, shared: Incumbents, set_up: int = 0) -> None:
        super().__init__(name, question, set_up)
        self.shared, self.set_up = shared, set_up

    @abstractmethod
    def search(self) -> Metered[None]:
        """Offer solutions and raise the bound. It returns if it can do no more."""

    def steps(self) -> Steps[None]:
        self.next_cost = 0
        with closing(self.metered(self.search())) as steps:
            for _ in steps:
                self.found = len(self.shared)
                if self.shared.proved:
                    return
                yield
        if not self.shared.proved:
            raise Refusal(self.name, "it can prove no more")

    def reach(self, bound: float) -> None:
        """Note how far it has come, in floats, whether or not the bound can be trusted."""
        if self.shared.furthest < bound < math.inf:
            self.shared.furthest, self.shared.leader = bound, self.engine
            self.gains += 1

    def raise_bound(self, bound: float) -> None:
        self.reach(bound)
        self.shared.raise_bound(bound)
