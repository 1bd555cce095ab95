"""The number of solutions, in all or by what they hold."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dlx.driver import Driver, Result
from dlx.driver.folding import folded
from dlx.folds import COUNT, ByGrade
from dlx.runtime import Tally
from dlx.spaces import Searchable, StatedSpace


def count(searchable: Searchable, run: Driver) -> int:
    return folded(searchable, COUNT, run).complete().found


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
