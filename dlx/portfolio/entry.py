"""The race for a question that a user has asked."""

from dlx.errors import InputError
from dlx.portfolio.lineup import engine_attempts
from dlx.portfolio.parts import Reducing
from dlx.portfolio.race import Race
from dlx.protocol import Question


def race_for(question: Question) -> Race:
    attempts, run = engine_attempts(question), question.run
    if run.checkpoint is not None and not any(attempt.saves for attempt in attempts):
        raise InputError(f"checkpoint: the {run.engine} engine cannot save this; leave out one of the two")
    return Race(question, [Reducing(question), *attempts] if run.engine == "auto" else attempts)
