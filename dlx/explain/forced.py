"""The options that are in every solution."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from dlx import limits
from dlx.driver import Driver
from dlx.errors import Stopped
from dlx.queries.count import count
from dlx.queries.first import first_solution
from dlx.spaces import StatedSpace

Solution = Sequence[Hashable]
Search = Callable[[float, str], Driver]  # the run for one search, from its seconds and its verb


def forced(space: StatedSpace, suspects: Solution, search: Search) -> list[Hashable]:
    """Those of the suspects that every solution has. Raises `Stopped` if time runs out first."""
    rivals = _rivals(space, suspects)
    left = set(suspects)
    total = None
    for suspect in suspects:
        if suspect not in left:
            continue
        if suspect in rivals:
            left.intersection_update(_solution_with_any(space, rivals[suspect], search) or left)
        else:
            total = total or _count(space, search)
            if _count(space.given([suspect]), search) < total:
                left.remove(suspect)
    return [suspect for suspect in suspects if suspect in left]


def _count(space: StatedSpace, search: Search) -> int:
    with search(math.inf, "count") as run:
        return count(space, run)


def _rivals(space: StatedSpace, suspects: Solution) -> dict[Hashable, list[Hashable]]:
    """For a suspect with an item that is covered exactly once, the other options of its scarcest such item.

    A solution lacks the suspect if and only if it has one of these.
    """
    once = set(space.primary).difference(space.bounds)
    items = {suspect: [item for item in space.statement[suspect] if item in once] for suspect in suspects}
    wanted = set().union(*items.values())
    if not wanted:
        return {}
    covering = defaultdict(list)
    for label, option in space.statement.items():
        limits.check()
        for item in wanted.intersection(option):
            covering[item].append(label)
    return {
        suspect: [label for label in min((covering[item] for item in own), key=len) if label != suspect]
        for suspect, own in items.items()
        if own
    }


def _solution_with_any(space: StatedSpace, labels: list[Hashable], search: Search) -> Solution | None:
    """Every label gets a short try before any gets a longer one, since a single success is enough."""
    seconds = 0.05
    while labels:
        undecided = []
        for label in labels:
            try:
                with search(seconds, "solve") as run:
                    solution: Solution | None = first_solution(space.given([label]), run)
                if solution:
                    return solution
            except Stopped:
                limits.check()
                undecided.append(label)
        labels, seconds = undecided, seconds * 4
    return None
