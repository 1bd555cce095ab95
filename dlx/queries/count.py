"""The number of solutions, in all or by what they hold."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from dlx.driver import Driver, Result
from dlx.driver.folding import folded
from dlx.errors import Stopped
from dlx.folds import COUNT, ByGrade
from dlx.model.arguments import whole
from dlx.runtime import TUNING, Tally
from dlx.runtime.settings import Progress
from dlx.spaces import Searchable, StatedSpace


class _Enough(Stopped):
    """A count has reached its limit."""


def count(searchable: Searchable, run: Driver, limit: int | None = None) -> int:
    """It stops at `limit`. For a low one it lists, since a listing stops at the very solution."""
    if limit is None:
        return folded(searchable, COUNT, run).complete().found
    limit = whole(limit, "limit")
    if limit > TUNING.rival_solutions or run.engine in ("cached", "planar"):
        return _counted_up_to(limit, searchable, run)
    from dlx.queries.listing import batches

    with closing(batches(searchable, run, limit)) as found:
        return sum(len(rows) for _, rows in found)


def _counted_up_to(limit: int, searchable: Searchable, run: Driver) -> int:
    """A count need not visit each solution, and its reports of progress tell when it has enough."""
    listener = run.progress

    def watch(progress: Progress) -> None:
        if listener is not None:
            listener(progress)
        if progress.found >= limit:
            raise _Enough("the count has reached its limit")

    run.progress = watch
    try:
        return min(count(searchable, run), limit)
    except _Enough:
        return limit
    finally:
        run.progress = listener


def count_one_of_many(label: Callable[[], str], search: Callable[[Driver], Searchable], run: Driver) -> int:
    """One of a run's several counts. A resumed run knows it by its label, and need not build its space again.

    So the label must tell all that the count depends on.
    """
    known_as = None if run.checkpoint is None else label()
    if known_as is not None and (found := run.checkpointer.skip(known_as)) is not None:
        return found
    with run.part() as part:
        found = count(search(part), part)
    if known_as is not None:
        run.checkpointer.label(known_as)
    return found


def count_by_weight(space: StatedSpace, weights: Sequence[int], run: Driver) -> Result[dict[int, int]]:
    """By total weight, ascending, from a weight for each stated option.

    Classes are taken under the symmetries that keep the weights.
    """
    from dlx.folds.weights import ByWeight

    weights = space.statement.summed(weights)
    if not (unit := math.gcd(*weights)):  # a plain count has more engines to choose from
        return folded(space, COUNT, run).map(lambda tally: {0: tally.found} if tally.found else {})
    fold = ByWeight.of([weight // unit for weight in weights], space.subproblem.matrix)
    totals = folded(space, fold, run).map(lambda tally: tally.counts)
    return totals.map(lambda counts: {unit * total: counts[total] for total in sorted(counts)})


class Grades(NamedTuple):
    counts: dict[int, int]  # by grade, ascending
    highest: Any  # a solution of the highest grade, or None


def count_by_grade(space: StatedSpace, run: Driver) -> Result[Grades]:
    """By the grade that the space's filter gives."""

    def grades(tally: Tally) -> Grades:
        highest = space.solution(tally.witness) if tally.found else None
        return Grades(dict(sorted(tally.counts.items())), highest)

    return folded(space, ByGrade(), run).map(grades)


def frequencies(space: StatedSpace, run: Driver) -> dict[Any, int]:
    """For the label of each option, how many solutions hold it."""
    from dlx.folds.frequencies import Frequencies

    counts = folded(space, Frequencies(space.subproblem), run).complete().counts
    statement = space.statement
    places = statement.places(range(len(statement)))
    return {label: counts.get(place, 0) for label, place in zip(statement, places, strict=True)}
