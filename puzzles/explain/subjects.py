"""The report on a bare matrix, and the way to the report on anything else."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Protocol, Unpack, runtime_checkable

import dlx
from dlx import limits
from puzzles.checks import shown
from puzzles.explain.inquiry import HINT_SECONDS, Inquiry
from puzzles.explain.report import Report
from puzzles.proofs.words import counted


class Explainable(Protocol):
    def explain(self, **settings: Unpack[dlx.Settings]) -> Report: ...


@runtime_checkable
class Refutable(Protocol):
    def _say_why_none(self, inquiry: Inquiry) -> None: ...


def explain(subject: Explainable | dlx.Problem, **settings: Unpack[dlx.Settings]) -> Report:
    """Search for up to `time_limit` seconds. A limit leaves questions open; only `cancel` raises."""
    if not isinstance(subject, dlx.Problem):
        return subject.explain(**settings)
    inquiry = Inquiry(settings)
    with inquiry.while_time_lasts():
        inquiry.add_facts(matrix_facts(subject))
        if proof := _starved_item(subject):
            inquiry.conclude(verdict="impossible", proof=proof)
        elif (first := subject.solve(**inquiry.settings())) is None:
            inquiry.conclude(verdict="exhausted")
            inquiry.find_conflict(subject)
        else:
            inquiry.conclude(verdict="solvable")
            inquiry.compare(subject, first, first)
    return inquiry.report


def why_none(subject: Explainable | dlx.Problem, **settings: Unpack[dlx.Settings]) -> Report:
    """The reason and the hints for a packing or a problem in which a complete search has found nothing."""
    inquiry = Inquiry(settings, HINT_SECONDS)
    inquiry.conclude(verdict="exhausted")
    with inquiry.while_time_lasts():
        if isinstance(subject, Refutable):
            subject._say_why_none(inquiry)
        elif not isinstance(subject, dlx.Problem):
            raise dlx.InputError("a hole filling always has a solution, if only the one without pieces")
        elif proof := _starved_item(subject):
            inquiry.conclude(verdict="impossible", proof=proof)
    return inquiry.report


def matrix_facts(problem: dlx.Problem) -> Iterator[tuple[str, str]]:
    items = f"{len(problem.primary)} primary and {len(problem.secondary)} secondary items"
    entries = sum(map(len, _options(problem)))
    yield "matrix", f"{counted(len(problem.options), 'option')}, {items}, {entries} entries"


def _options(problem: dlx.Problem) -> Iterator[tuple[Hashable, ...]]:
    for option in problem.options.values():
        limits.check()
        yield option


def _starved_item(problem: dlx.Problem) -> str | None:
    options = Counter(item for option in _options(problem) for item in option)
    bounds = problem.bounds
    for item in problem.primary:
        low, found = bounds.get(item, (1, 1))[0], options[item]
        if low and not found:
            return f"No option covers the item {shown(item)}."
        if low > found:
            return (
                f"The item {shown(item)} must be covered {low} times, but is in {counted(found, 'option')}."
            )
    return None
