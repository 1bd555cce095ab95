"""The table of what does not go with what. Any combination that it does not name must work.

A call has *features*: its verb, its engine, a checkpoint or a cluster, and whatever its problem adds. An
engine may still refuse a matrix for what is in it, as `planar` does with one that is no planar graph.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dlx.errors import InputError


class Conflict(NamedTuple):
    """A call is refused if it has a feature from each of the `groups`."""

    groups: Sequence[Sequence[str]]
    reason: str


def engines(names: str) -> list[str]:
    return [f"the {name} engine" for name in names.split()]


LONG_RUNS = ["checkpoint", "cluster"]
LISTINGS = ["solutions", "batches"]
NAIVE = "the naive engine"
BY_WEIGHT = ["count_by", "count_by_set"]

CONFLICTS: Sequence[Conflict] = [
    Conflict(
        [
            LONG_RUNS,
            ["solve", "solve_each", "count_each", "cheapest", "sample", "estimate", "clues", "conflict"],
        ],
        "only counts and listings are cut into tasks that can be kept or sent away",
    ),
    Conflict([LONG_RUNS, ["explain", "a count with a limit"]], "it may end long before the search does"),
    Conflict([LONG_RUNS, [NAIVE]], "it is one plain recursion"),
    Conflict(
        [[NAIVE], ["sample", "estimate", "cheapest", "explain", "frequencies", *BY_WEIGHT]],
        "it can count and list solutions, and nothing else",
    ),
    Conflict([["explain"], engines("cached planar")], "that engine does not list"),
    Conflict([["checkpoint"], engines("sat cached planar")], "that engine cannot save its work"),
    Conflict([["cluster"], engines("sat cached planar")], "that engine stays on one machine"),
    Conflict(
        [LONG_RUNS, engines("frontier join"), [*LISTINGS, *BY_WEIGHT, "frequencies"]],
        "its work is saved or spread only for a plain count",
    ),
    Conflict([LISTINGS, engines("cached planar")], "that engine does not list"),
    Conflict([BY_WEIGHT, engines("sat cached planar")], "that engine does not count by weight"),
    Conflict([["frequencies"], engines("sat")], "that engine does not find frequencies"),
    Conflict(
        [["cheapest"], engines("bits scan frontier join weighted sat cached planar")],
        "only links knows costs",
    ),
    Conflict([["up_to"], ["a bare matrix"]], "it has no geometry, and was given no symmetries"),
    Conflict(
        [["solve_each", "count_each", "clues", "conflict", "without", "a matrix file"], ["symmetric"]],
        "that ties each option to its images",
    ),
]


def first_conflict(features: Collection[str], conflicts: Iterable[Conflict] = CONFLICTS) -> str | None:
    """A sentence that names the features which do not go together, and the reason. None if all do."""
    present = set(features)
    if len(present) < 2:  # as in each of a run's many small searches
        return None
    for groups, reason in conflicts:
        if not any(map(present.isdisjoint, groups)):
            first, *others = (next(each for each in group if each in features) for group in groups)
            return f"{first} does not go with {' and '.join(others)}: {reason}"
    return None


def require_compatible(features: Collection[str], conflicts: Iterable[Conflict] = CONFLICTS) -> None:
    if (conflict := first_conflict(features, conflicts)) is not None:
        raise InputError(conflict)
