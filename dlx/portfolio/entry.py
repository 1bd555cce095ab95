"""The portfolio for a question that a user has asked."""

from itertools import chain

from dlx.errors import InputError
from dlx.portfolio.lineup import engine_attempts
from dlx.portfolio.parts import InParts, LiveParts
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Question


def portfolio_for(question: Question) -> Portfolio:
    run = question.run
    parts = [InParts(question), LiveParts(question)] if run.engine == "auto" else []
    portfolio = Portfolio(question, chain(parts, engine_attempts(question)))
    if run.checkpoint is not None or not parts:
        attempts = portfolio.enter_all()
        if run.checkpoint is not None and not any(attempt.saves for attempt in attempts):
            raise InputError(
                f"checkpoint: the {run.engine} engine cannot save this; leave out one of the two"
            )
    return portfolio
