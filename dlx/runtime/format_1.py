"""Checkpoints of format 1, read as format 2.

Format 1 has one question, and keeps all that is no task among the layers of a sweep.
"""

import re
from dataclasses import replace

from dlx.runtime.state import BurnsideTerm, QuestionState, Snapshot


def migrated(state: QuestionState, held: tuple[int, ...]) -> QuestionState:
    """`held` is the plan of a listing of classes."""
    question = re.sub(r" by skyline,(?: up to None)?", "", state.question)
    # A filter had a second term, of no weight, for the number of solutions that it had tested.
    terms = [BurnsideTerm(weight, code, _sorted_out(at, held)) for weight, code, at in state.terms if weight]
    return replace(state, question=question, terms=tuple(terms))


def _sorted_out(at: Snapshot, held: tuple[int, ...]) -> Snapshot:
    arrays = at.layers or {}
    if "plan" in arrays:  # of a box
        return replace(at, layers=None, plan=tuple(arrays["plan"].tolist()))
    if "waiting" not in arrays:
        return replace(at, plan=held)
    queues = {"untested": arrays["waiting"], "unlisted": arrays["ready"]}
    at = replace(
        at, layers=None, plan=held, queues={name: rows for name, rows in queues.items() if len(rows)}
    )
    if "grades" in arrays:
        best = arrays["best"]
        return replace(at, counts=dict(arrays["grades"].tolist()), witness=tuple(best[best >= 0].tolist()))
    return at
