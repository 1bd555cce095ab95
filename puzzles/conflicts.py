"""The whole table of what does not go with what: that of `dlx`, and what puzzles add to it.

`Puzzle.features` names what a puzzle brings to a call. docs/reference/combinations.md shows the table.
"""

from collections.abc import Collection, Sequence

from dlx import driver
from dlx.driver import Conflict, Driver
from dlx.runtime import UpTo
from puzzles.checks import located, one_of

COVER, MOST, NAIVE = 'the goal "cover"', 'the goal "most"', "the naive engine"
_LONG_RUNS = ["checkpoint", "cluster"]
_LEVELS = ["count_by_level", "highest_level"]
_TALLIES = ["count_by", "count_by_set", "count_without_each", "frequencies", "cell_frequencies", *_LEVELS]

CONFLICTS: Sequence[Conflict] = [
    *driver.CONFLICTS,
    Conflict(
        [_LONG_RUNS, ["challenges", "disassembly", "recurrence", "without_each"]],
        "it is made of many short searches",
    ),
    Conflict([["cell_frequencies"], driver.engines("sat")], "that engine does not find frequencies"),
    Conflict([_LONG_RUNS, ["compare", "trace"]], "it follows one search on this machine"),
    Conflict(
        [["trace"], driver.engines("bits scan frontier join weighted sat cached planar")],
        "only links and naive are recorded",
    ),
    Conflict([["trace"], ["symmetric"]], "that ties each option to its images"),
    Conflict([["design"], ["cluster"]], "it uses the cores of one machine"),
    Conflict(
        [["design"], [*driver.engines("links bits scan frontier join weighted sat cached planar"), NAIVE]],
        "it tests many different puzzles, and chooses an engine for each",
    ),
    Conflict(
        [["highest_level"], ["a flat lattice", "a lattice of balls"], ["design"]],
        "only cubes and prisms come apart by sliding, and have a level",
    ),
    Conflict([["checkpoint"], ["sequence"]], "to go on, begin at the next size, with `start` or `--from`"),
    Conflict(
        [[NAIVE], ["challenges", "count_without_each", "cell_frequencies", *_LEVELS]],
        "it can count and list tilings, and nothing else",
    ),
    Conflict([[NAIVE], ["symmetric", "where", "values", COVER]], "the naive search has no such notion"),
    Conflict([[NAIVE], ["a hole filling"], ["count", "solutions"]], "it takes only packings"),
    Conflict(
        [[NAIVE], ["separable"], ["up_to"], ["groups"]],
        "it does not know which symmetries keep the pieces' groups",
    ),
    Conflict([["up_to"], ["a hole filling"]], "fillings are counted as they lie"),
    Conflict(
        [["a rule", "a piece with colors", "separable", "a file of solids"], [COVER]], "its pieces overlap"
    ),
    Conflict([["count_by_set"], ["up_to"], ["values"]], "the classes of each set would ignore the values"),
    Conflict([["a matrix file"], ["values"]], "it cannot say that only the most valuable packings count"),
    Conflict(
        [["negative values"], ['the rule "fault-free"']],
        "the rule could call for a piece that lowers the worth",
    ),
    Conflict(
        [["count_without_each", "without_each"], ["symmetric"]], "few choices of open cells are symmetric"
    ),
    Conflict([["without_each"], [MOST]], "each choice of open cells has its own best sets"),
    Conflict(
        [["separable"], ["a flat lattice"]],
        "pieces on a lattice such as square are flat, and simply lift out",
    ),
    Conflict([["separable"], ["a lattice of balls"]], "balls have no faces to slide along"),
    Conflict([["separable"], ["wrap"]], "a board that wraps has no outside to which a piece could slide"),
    Conflict(
        [["separable"], ["sample", "estimate", "cheapest", "compare", "trace", "a matrix file"]],
        "it would also take the assemblies that do not come apart",
    ),
    Conflict(
        [
            ["separable"],
            driver.engines("cached planar"),
            ["count", "a count with a limit", "solve", *_TALLIES],
        ],
        "assemblies must be listed to be taken apart, and that engine does not list",
    ),
    Conflict(
        [_LONG_RUNS, driver.engines("frontier"), ["separable", "cell_frequencies"]],
        "a sweep is saved or spread only for a plain count",
    ),
]


class PuzzleDriver(Driver):
    conflicts = CONFLICTS


def first_conflict(features: Collection[str]) -> str | None:
    return driver.first_conflict(features, CONFLICTS)


def require_compatible(features: Collection[str]) -> None:
    driver.require_compatible(features, CONFLICTS)


def checked_up_to(up_to: UpTo) -> UpTo:
    with located("up_to"):
        return None if up_to is None else one_of(up_to, ("rotation", "symmetry"))
