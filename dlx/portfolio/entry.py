"""The attempts at a question that a user has asked."""

from collections.abc import Iterator

from dlx.portfolio.lineup import engine_attempts
from dlx.portfolio.parts import InParts, LiveParts
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import EngineAttempt, Question


def attempts_at(question: Question) -> Iterator[EngineAttempt]:
    """Each is made when it is asked for."""
    if question.run.engine == "auto":
        yield from (InParts(question), LiveParts(question))
    yield from engine_attempts(question)


def portfolio_for(question: Question) -> Portfolio:
    return Portfolio(question, attempts_at(question))
