"""Which engines take part."""

from collections.abc import Iterator
from functools import partial

from dlx import limits
from dlx.engines import registry
from dlx.model.matrix import Matrix
from dlx.portfolio.relaxing import Relaxation
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.search.engine import SearchEngine
from dlx.subproblem import PreparedMatrix


def quickest_search(prepared: PreparedMatrix, name: str, ranked: bool = False) -> SearchEngine | None:
    """The engine that makes the first try: the one named if it searches, else the quickest to set up."""
    return prepared.kept(("quickest_search", name, ranked), partial(_quickest, prepared.matrix, name, ranked))


def _quickest(matrix: Matrix, name: str, ranked: bool) -> SearchEngine | None:
    def suits(engine: SearchEngine) -> bool:
        if ranked:
            return engine.ranks
        return engine.makes_first_try or name != "auto"

    named = registry.engines() if name == "auto" else [registry.engine(name)]
    searches = (engine for engine in named if isinstance(engine, SearchEngine))
    able = (engine for engine in searches if suits(engine) and not engine.refusal(matrix))
    return min(able, key=lambda engine: engine.set_up(matrix), default=None)


def engine_attempts(question: Question) -> Iterator[EngineAttempt]:
    """The attempts on the matrix as it stands, each made when it is asked for."""
    prepared, attempts = question.subproblem.prepared, registry.attempts(question)
    while attempt := limits.interruptible(lambda: next(attempts, None), len(prepared.stated.items)):
        yield attempt
    if question.run.engine == "auto" and not question.has_solution:
        yield Relaxation(question)
    if question.verb is Verb.FIRST and (
        engine := quickest_search(prepared, question.run.engine, ranked=True)
    ):
        from dlx.search.restarts import Restarts

        yield Restarts(question, engine.method(prepared))
    if question.verb is Verb.FIRST and question.run.engine == "auto":
        yield from _guesses(question)


def _guesses(question: Question) -> Iterator[EngineAttempt]:
    """The attempts at one solution that can never show that there is none."""
    from dlx.beams.attempt import MatrixCovering
    from dlx.beams.matrices import may_have_course
    from dlx.portfolio.diving import Dive, has_a_chance
    from dlx.repair.attempt import Repair, suits_repair

    for suits, attempt in (may_have_course, MatrixCovering), (suits_repair, Repair), (has_a_chance, Dive):
        if suits(question.matrix):
            yield attempt(question)
