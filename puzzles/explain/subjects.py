"""The report on a bare matrix, and the way to the report on anything else."""

from typing import Protocol, Unpack, runtime_checkable

import dlx
from dlx.explain import Report, proof_of_shortage, report_on_matrix, starved_item
from puzzles.explain.inquiry import HINT_SECONDS, Inquiry


class Explainable(Protocol):
    def explain(self, **settings: Unpack[dlx.Settings]) -> Report: ...


@runtime_checkable
class Refutable(Protocol):
    def _say_why_none(self, inquiry: Inquiry) -> None: ...


def explain(subject: Explainable | dlx.Problem, **settings: Unpack[dlx.Settings]) -> Report:
    """Search for up to `time_limit` seconds. A limit leaves questions open; only `cancel` raises."""
    if not isinstance(subject, dlx.Problem):
        return subject.explain(**settings)
    return report_on_matrix(subject.space, Inquiry(settings))


def why_none(subject: Explainable | dlx.Problem, **settings: Unpack[dlx.Settings]) -> Report:
    """The reason and the hints for a packing or a problem in which a complete search has found nothing."""
    inquiry = Inquiry(settings, HINT_SECONDS)
    inquiry.conclude(verdict="exhausted")
    with inquiry.while_time_lasts():
        if isinstance(subject, Refutable):
            subject._say_why_none(inquiry)
        elif not isinstance(subject, dlx.Problem):
            raise dlx.InputError("a hole filling always has a solution, if only the one without pieces")
        elif proof := _quick_proof(subject):
            inquiry.conclude(verdict="impossible", proof=proof)
    return inquiry.report


def _quick_proof(problem: dlx.Problem) -> str | None:
    """A shortage takes a linear program, which seldom pays for a matrix without bounds."""
    return starved_item(problem.space) or (proof_of_shortage(problem.space) if problem.bounds else None)
