"""A short try at the whole search. Many are so small that scheduling the engines would cost more."""

import logging
from typing import NamedTuple

from dlx import limits
from dlx.model.matrix import Array
from dlx.portfolio.lineup import quickest_search
from dlx.protocol import Verb
from dlx.runtime import TUNING, OutOfMemory, Run
from dlx.search.cursor import Cursor
from dlx.subproblem import Subproblem

log = logging.getLogger("dlx")


class Finish(NamedTuple):
    found: int
    rows: Array | None = None  # the solutions, if there are any and they were asked for


def first_try(subproblem: Subproblem, run: Run, verb: Verb) -> Finish | None:
    """None if the search did not end in time. For FIRST, it ends at a solution."""
    return limits.interruptible(
        lambda: _first_try(subproblem, run, verb), len(subproblem.prepared.stated.items)
    )


def _first_try(subproblem: Subproblem, run: Run, verb: Verb) -> Finish | None:
    prepared, task = subproblem
    if subproblem.starved:
        log.debug("an item has too few options")
        return Finish(0)
    engine = quickest_search(prepared, run.engine)
    if engine is None or not TUNING.first_try:
        return None
    method = engine.method(prepared)
    try:
        cursor, listing = method.borrow(), verb is not Verb.COUNT
    except OutOfMemory:  # another engine may need less
        return None
    cursor.start(task, listing)
    # One that is narrowed by `given` or `without` is as a rule one of many small ones.
    finished = cursor.advance(TUNING.warm_up if any(task) else TUNING.first_try)
    while not (finished or cursor.found) and _is_promising(cursor, engine.set_up(prepared.matrix), verb):
        run.check()
        finished = cursor.advance(TUNING.slice)
    finish = None
    if finished or (verb is Verb.FIRST and cursor.found):
        found = cursor.found
        finish = Finish(found, cursor.solutions() if listing and found else None)
        run.working = method.engine
        log.debug("%s won in its first try", method.engine)
    run.nodes += cursor.nodes if finish else 0
    method.give_back(cursor)
    return finish


def _is_promising(cursor: Cursor, set_up: int, verb: Verb) -> bool:
    if verb is Verb.FIRST and cursor.work < set_up:
        return True  # setting the other engines up would cost several times that
    # A search that has never had to back up is large only because the matrix is.
    has_backed_up = cursor.nodes >= cursor.meter["level"]
    return not has_backed_up and cursor.work <= TUNING.dive_per_node * (cursor.nodes + 1)
