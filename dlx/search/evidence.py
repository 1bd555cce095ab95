"""What the searches of one question learn from each other's probes."""

import math

from dlx.protocol import Question
from dlx.runtime.tuning import TUNING
from dlx.search.tree_estimate import TreeEstimate


class Evidence:
    """Their trees differ, but not without end; probes that miss the bulk of one will miss that of all."""

    def __init__(self) -> None:
        self.glances: dict[str, TreeEstimate] = {}  # by engine
        self._searched = 0  # by all together
        self._worst_error = 1.0

    @staticmethod
    def of(question: Question) -> "Evidence":
        evidence: Evidence = question.notes.setdefault(Evidence, Evidence())
        return evidence

    def record(self, work: int, searched: int, plan: TreeEstimate | None) -> None:
        """A search has done so much more work, which makes `searched` since its plan."""
        self._searched += work
        if plan is not None and plan.complete:
            self._worst_error = max(self._worst_error, searched / (plan.work + TUNING.slice))

    @property
    def least_unseen(self) -> float:
        """For a search that knows nothing of its own tree."""
        trees = self.glances.values()
        seen = max((tree.work for tree in trees), default=0)
        size = min((tree.work for tree in trees if tree.complete), default=seen)
        return min(size, TUNING.endless) / TUNING.engine_spread if size > TUNING.long_search else 0

    @property
    def least_left(self) -> float:
        """For any search, whatever its own probes say. It is 0 unless probes have proved badly wrong."""
        return math.log2(self._worst_error) * self._searched if self._worst_error > TUNING.misled else 0
