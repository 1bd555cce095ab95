"""The counts of a chain of ever larger problems, from one sweep of the last."""

from collections.abc import Sequence

from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.prefixes import PrefixSweep
from dlx.model.matrix import Matrix
from dlx.protocol import Question, Verb
from dlx.runtime import Run
from dlx.subproblem import Subproblem


class PrefixCounts(SweepAttempt):
    """Whenever `steps` yields, `sweep` tells the count of the latest prefix of the parts."""

    sweep: PrefixSweep
    wants_orders = False

    def __init__(self, subproblem: Subproblem, parts: Sequence[Sequence[int]], run: Run) -> None:
        assert not any(subproblem.task)
        super().__init__(Question(Verb.COUNT, run, subproblem=subproblem))
        self._parts = parts

    def _begun(self, matrix: Matrix) -> PrefixSweep:
        self.sweep = PrefixSweep(matrix, self._parts, threads=self.threads, memory_limit=self.memory_limit)
        return self.sweep
