"""The report on a bare matrix."""

from collections.abc import Iterator

import numpy as np

from dlx.explain.inquiry import Inquiry
from dlx.explain.report import Report
from dlx.queries.first import first_solution
from dlx.spaces import StatedSpace
from dlx.wording import counted, shown


def report_on_matrix(space: StatedSpace, inquiry: Inquiry) -> Report:
    with inquiry.while_time_lasts():
        inquiry.add_facts(matrix_facts(space))
        if proof := starved_item(space):
            inquiry.conclude(verdict="impossible", proof=proof)
            return inquiry.report
        with inquiry.search() as run:
            first = first_solution(space, run)
        if first is None:
            _say_why_none(space, inquiry)
        else:
            inquiry.conclude(verdict="solvable")
            inquiry.compare(space, first, first)
    return inquiry.report


def _say_why_none(space: StatedSpace, inquiry: Inquiry) -> None:
    inquiry.conclude(verdict="exhausted")
    if proof := proof_of_shortage(space):
        inquiry.conclude(verdict="impossible", proof=proof)
    elif not space.statement.is_symmetric:
        inquiry.find_conflict(space)


def proof_of_shortage(space: StatedSpace) -> str | None:
    from dlx.explain.shortage import shortage  # HiGHS is slow to import

    # The matrix of a symmetric problem has cycles of items, which have no names.
    return None if space.statement.is_symmetric else shortage(space)


def matrix_facts(space: StatedSpace) -> Iterator[tuple[str, str]]:
    items = f"{len(space.primary)} primary and {len(space.secondary)} secondary items"
    entries = len(space.statement.entries.values)
    yield "matrix", f"{counted(len(space.statement), 'option')}, {items}, {entries} entries"


def starved_item(space: StatedSpace) -> str | None:
    """The proof, if one item needs more than all the options together give it."""
    entries, bounds = space.statement.entries, space.bounds
    options = np.bincount(entries.values, minlength=len(entries.items))
    supply = np.bincount(entries.values, entries.amounts, len(entries.items)).astype(np.int64)
    for item in space.primary:
        low, number = bounds.get(item, (1, 1))[0], entries.numbers[item]
        if low <= int(supply[number]):
            continue
        if not options[number]:
            return f"No option covers the item {shown(item)}."
        given = f"is in {counted(options[number], 'option')}"
        if supply[number] > options[number]:
            given = f"all its options together give {supply[number]}"
        return f"The item {shown(item)} must be covered {low} times, but {given}."
    return None
