"""One attempt at a first solution, without its rivals."""

from contextlib import suppress

from dlx.protocol import Question, Verb
from dlx.runtime import Refusal, Run


def first_by(attempt_class, subproblem, seed=0, work=3e9):
    """The options that it finds within so much counted work, or None; and the question."""
    with Run({}) as run, suppress(Refusal):
        question = Question(Verb.FIRST, run, seed=seed, subproblem=subproblem)
        attempt = attempt_class(question)
        for _ in attempt.steps():
            if attempt.work > work:
                return None, question
        assert attempt.batches or subproblem.restricted() is None, "a guess may not say that there is none"
        return [
            k for rows in attempt.batches for k in rows[0].tolist() if k >= 0
        ] if attempt.batches else None, question
    return None, question
