"""The counts of a chain of ever larger problems, from one sweep of the last."""

from collections.abc import Hashable, Iterable

from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.prefixes import PrefixSweep
from dlx.model.matrix import Matrix
from dlx.protocol import Question, Verb
from dlx.runtime import Run
from dlx.spaces import StatedSpace


class PrefixCounts(SweepAttempt):
    """Whenever `steps` yields, `sweep` tells the count of the latest prefix of the parts."""

    sweep: PrefixSweep
    wants_orders = False

    def __init__(self, space: StatedSpace, parts: Iterable[Iterable[Hashable]], run: Run) -> None:
        """Each of the `parts` lists some items."""
        subproblem, numbers = space.subproblem, space.statement.entries.numbers
        assert not any(subproblem.task)
        super().__init__(Question(Verb.COUNT, run, subproblem=subproblem))
        self._parts = [[numbers[item] for item in part] for part in parts]

    def _begun(self, matrix: Matrix) -> PrefixSweep:
        self.sweep = PrefixSweep(matrix, self._parts, threads=self.threads, memory_limit=self.memory_limit)
        return self.sweep
