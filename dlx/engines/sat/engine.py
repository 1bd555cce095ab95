"""The SAT engine: what it takes, and what it costs to set up."""

from functools import cache
from importlib.util import find_spec

from dlx.engines.sat.clauses import clause_estimate, counter_estimates
from dlx.model.matrix import Matrix
from dlx.protocol import Engine, EngineAttempt, Question, Verb

_MOST_CLAUSES = 20_000_000
_MOST_IN_COUNTER = 500_000  # they are made in one call, which no limit can stop


@cache
def _is_installed() -> bool:
    return find_spec("pysat") is not None


class SatEngine(Engine):
    name = "sat"
    verbs = frozenset([Verb.COUNT, Verb.FIRST, Verb.LIST, Verb.SAMPLE])

    def refusal(self, matrix: Matrix) -> str | None:
        if not _is_installed():
            return 'it needs python-sat: pip install ".[sat]"'
        if clause_estimate(matrix) > _MOST_CLAUSES:
            return f"it would take more than {_MOST_CLAUSES} clauses"
        if counter_estimates(matrix).max(initial=0) > _MOST_IN_COUNTER:
            return f"the bounds of one item would take more than {_MOST_IN_COUNTER} clauses"
        return None

    def attempts(self, question: Question) -> list[EngineAttempt]:
        from dlx.engines.sat.attempt import ClauseLearning

        return [ClauseLearning(self.name, question)]


ENGINE = SatEngine()
