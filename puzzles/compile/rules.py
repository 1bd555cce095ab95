"""The rules of a puzzle. A rule adds items or strikes placements, and knows no engine."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx import InputError
from puzzles.compile import extras
from puzzles.compile.extras import Contacts, ExtraItems
from puzzles.compile.placements import Numbers
from puzzles.geometry import Cell, Lattice
from puzzles.model import Piece, Puzzle


class Rule(NamedTuple):
    wording: str  # for whoever solves the puzzle by hand
    items: Callable[[Contacts], ExtraItems] | None = None
    entries: Callable[[Piece], int] = lambda piece: piece.lattice.most_neighbours  # the most for each cell
    passes: Callable[[Contacts, Numbers], NDArray[np.bool_]] | None = None  # for the cells of each placement
    lacks: Callable[[Lattice], str] = lambda _: ""  # what it needs, if the lattice has not got that
    is_local: bool = False  # whether it asks the same of a part of the board as of the whole
    # Sets of cells. It asks the same of a part of the board too, as long as that has a cell of each set.
    landmarks: Callable[[Puzzle], list[frozenset[Cell]]] = lambda _: []


def _touches_border(contacts: Contacts, cells: Numbers) -> NDArray[np.bool_]:
    return np.asarray(contacts.on_border[cells].any(axis=1))


def _outermost_strips(puzzle: Puzzle) -> list[frozenset[Cell]]:
    """The lines between them are the inner ones."""
    found = []
    for strips in puzzle.lattice.strips:
        numbers = strips.of_cells(puzzle.board.array)
        for end in numbers.min(), numbers.max():
            found.append(frozenset(map(tuple, puzzle.board.array[numbers == end].tolist())))
    return found


def _every_cell(puzzle: Puzzle) -> list[frozenset[Cell]]:
    return [frozenset([cell]) for cell in puzzle.board.cells]


def _lacks_lines(lattice: Lattice) -> str:
    return "" if lattice.strips else "it has no straight grid lines"


def _lacks_squares(lattice: Lattice) -> str:
    return "" if lattice.is_rectilinear and lattice.dimensions == 2 else "its cells are not squares"


RULES = {  # in the order of their items
    "fault-free": Rule(
        "every straight grid line through the board is crossed by a piece",
        extras.GridLines,
        lambda _: 1,
        lacks=_lacks_lines,
        landmarks=_outermost_strips,
    ),
    "apart": Rule(
        "no two copies of one piece lie on neighbouring cells",
        extras.Borders,
        lambda own: own.lattice.most_neighbours * (own.high != 1),
        is_local=True,
    ),
    "isolated": Rule("no two pieces lie on neighbouring cells", extras.shared_sides, is_local=True),
    "no-contact": Rule(
        "no two pieces touch, not even at a point",
        extras.Points,
        lambda own: len(own.lattice.meetings(own.lattice.first_cell)),
        is_local=True,
    ),
    "no-crossroads": Rule(
        "four pieces never meet at a point", extras.crossroads, lacks=_lacks_squares, is_local=True
    ),
    "touch-border": Rule(
        "every piece touches the border of the board, or a cell that is left open",
        entries=lambda _: 0,
        passes=_touches_border,
        landmarks=_every_cell,
    ),
}
STICKS_RULE = Rule("pieces may touch at a point, but may not cross there", extras.crossings, lambda _: 2)


def rules_of(puzzle: Puzzle) -> list[Rule]:
    """With that of its lattice. It refuses those that the puzzle cannot have."""
    for name in sorted(puzzle.rules):
        if cause := RULES[name].lacks(puzzle.lattice):
            raise InputError(f"the {puzzle.lattice.name} lattice cannot have the rule {name!r}: {cause}")
    may_cross = puzzle.lattice.has_bars and puzzle.goal != "cover"
    return [rule for name, rule in RULES.items() if name in puzzle.rules] + [STICKS_RULE] * may_cross


def landmarks_of(puzzle: Puzzle) -> list[frozenset[Cell]]:
    return [landmark for rule in rules_of(puzzle) for landmark in rule.landmarks(puzzle)]
