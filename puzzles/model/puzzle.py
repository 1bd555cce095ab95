"""A packing puzzle as plain, checked data: all that solvers, proofs, writers and pictures need to know."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from operator import sub
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from dlx import InputError, limits
from puzzles.checks import shown
from puzzles.conflicts import COVER, MOST, first_conflict, require_compatible
from puzzles.geometry import Seams, Shape
from puzzles.geometry.colors import LETTERS
from puzzles.geometry.lattice import Cell, Cells, Lattice, Moves, moved
from puzzles.geometry.orientations import Orientation, images, orientations
from puzzles.model.placement import Placement, sorted_together

if TYPE_CHECKING:
    from puzzles.model.worths import Worths

Goal = Literal["tile", "fit", "most", "cover"]
GOALS: tuple[Goal, ...] = ("tile", "fit", "most", "cover")
Wrap = Literal["cylinder", "torus"]
WRAPS: tuple[Wrap, ...] = ("cylinder", "torus")
# Of the plane of each layer, as matrices on (y, x).
MOTIONS = {"half-turn": ((-1, 0), (0, -1)), "quarter-turn": ((0, -1), (1, 0)), "mirror": ((1, 0), (0, -1))}


class StoredCounts(NamedTuple):
    """What BurrTools found, and saved with the problem."""

    assemblies: int
    solutions: int  # the assemblies that come apart


@dataclass(frozen=True)
class Piece:
    """One entry of the list of pieces. Its copies are interchangeable."""

    name: str
    lattice: Lattice  # the board's
    cells: Cells
    moves: Moves
    low: int = 1
    high: int | None = 1  # None: no limit
    colors: tuple[int, ...] = ()  # of each cell, 0 for none; empty if no cell has one
    group: int = 0  # pieces of one group, from 1, need not be parted from each other
    shared_groups: tuple[tuple[int, int], ...] = ()  # (group, how many of the copies may belong to it)
    cost: float | None = None  # None counts as 1
    family: str = field(default="", compare=False)  # the named set that it came from
    weight: int = 1  # in BurrTools' animations the heaviest piece stands still; here it is only kept
    value: float | None = None  # what each copy is worth under the goal "most"

    @cached_property
    def shape(self) -> Shape:
        colors = {cell: color for cell, color in zip(self.cells, self.colors, strict=False) if color}
        return Shape.of(self.lattice, self.cells, colors=colors)

    @property
    def groups(self) -> dict[int, int | None]:
        """For each group, the most copies that may belong to it; None for all of them."""
        return {self.group: None} if self.group else dict(self.shared_groups)

    @property
    def count(self) -> str:
        """The number of copies, as a puzzle file has it."""
        if self.low == self.high:
            return str(self.low)
        if self.high is None:
            return f"{self.low}..any" if self.low else "any"
        return f"{self.low}..{self.high}"

    @cached_property
    def images(self) -> tuple[Orientation, ...]:
        """The piece under each symmetry of the lattice, whether or not it may move so."""
        return images(self.lattice, Orientation(self.cells, self.colors))

    @cached_property
    def orientations(self) -> tuple[Orientation, ...]:
        """The different ways in which the piece may lie."""
        return orientations(self.lattice, Orientation(self.cells, self.colors), self.moves)

    @cached_property
    def orientation_set(self) -> frozenset[Orientation]:
        return frozenset(self.orientations)


@dataclass(frozen=True)
class Puzzle:
    board: Shape
    pieces: tuple[Piece, ...]
    goal: Goal = "tile"
    placed: tuple[Placement, ...] = ()  # laid in advance; they count toward their pieces' numbers
    name: str | None = None
    max_holes: int | None = None  # the most optional cells that may stay empty
    # (piece's color, board's color) that may meet; None where each color meets just itself
    color_pairs: frozenset[tuple[int, int]] | None = None
    hues: Mapping[int, tuple[int, int, int]] = field(default_factory=dict)  # of colors, where a file has them
    wrap: Wrap | None = None
    rules: frozenset[str] = frozenset()
    labels: Mapping[Cell, str] = field(default_factory=dict)  # of cells, those left open included
    left_open: frozenset[Cell] = frozenset()  # taken off the board by `without`
    stored: StoredCounts | None = None
    symmetric: str | None = None  # one of the MOTIONS, which must keep a tiling
    allowed: frozenset[Placement] | None = None  # those that have passed `where`
    separable: bool = False  # whether, by default, only the assemblies that come apart are solutions
    comment: str | None = None  # the author's words, which are only kept
    values: Mapping[Cell, float] = field(default_factory=dict)  # of all cells of the whole board, or of none
    choices: tuple[Cells, ...] = ()  # groups of cells; a player leaves one of each open. They are only kept.
    _whole_board: Shape | None = field(default=None, repr=False)  # set by `without`

    def __post_init__(self) -> None:
        lattice = self.lattice
        require_compatible(self.features)
        if self.has_values and self.goal != "most":
            key = "values" if self.values else "a piece's value"
            raise InputError(f'{key}: only the goal "most" takes that, and the goal is "{self.goal}"')
        for period in self.periods:
            if not lattice.is_translation(period):
                size = f"{max(period)} {'columns wide' if period[-1] else 'rows high'}"
                cause = f"its box is {size}, so the {lattice.noun}s at the two edges do not fit together"
                if lattice.has_bars:
                    cause += "; draw it without the last line of points"
                raise InputError(f"this board on the {lattice.name} lattice cannot be a {self.wrap}: {cause}")

    @property
    def lattice(self) -> Lattice:
        return self.board.lattice

    @property
    def laid_copies(self) -> Counter[str]:
        """How many of each piece are laid in advance, by its name."""
        return Counter(placement.piece for placement in self.placed)

    @property
    def whole_board(self) -> Shape:
        """The board as it was stated, with the cells that are left open."""
        return self._whole_board or self.board

    @property
    def states_open_cells(self) -> bool:
        """Whether it says which cells are left open, even if that is none: a calendar then has its date."""
        return self._whole_board is not None

    @cached_property
    def seams(self) -> Seams | None:
        """Where the board is joined to itself. Cells left open do not move them."""
        if self.wrap is None:
            return None
        ends = np.array([self.board.array.min(axis=0), self.board.array.max(axis=0), *self.left_open])
        sizes = np.ptp(ends, axis=0) + 1
        beyond = (ends[:, -1].max() + 1) % len(self.lattice.shifts)
        sizes[-1] += (self.lattice.pattern[..., beyond] < 0).all()  # a column that only parts the cells
        sizes[: -1 if self.wrap == "cylinder" else -2] = 0
        return Seams(tuple(ends.min(axis=0).tolist()), tuple(sizes.tolist()))

    @property
    def periods(self) -> Cells:
        """The translations that lead once around the board; none unless it is wrapped."""
        return self.seams.periods if self.seams else ()

    def neighbours(self, cell: Cell) -> list[Cell]:
        """As on the lattice, but across the seams too."""
        around = self.lattice.neighbours(cell)
        return list(map(self.seams.folded, around)) if self.seams else around

    @property
    def has_plain_colors(self) -> bool:
        """Whether each color has a letter and meets just itself, as in a puzzle file."""
        above = {color for piece in self.pieces for color in piece.colors} - {0}
        beneath = set(self.board.colors.values())
        lettered = max(above | beneath, default=0) <= len(LETTERS)
        return lettered and all(self.may_meet(a, b) == (a == b) for a in above for b in beneath)

    @cached_property
    def has_values(self) -> bool:
        return bool(self.values) or any(piece.value is not None for piece in self.pieces)

    @cached_property
    def worths(self) -> "Worths":
        """What the goal "most" adds up. Without values, that is the cells covered."""
        from puzzles.model.worths import Worths

        if not self.has_values:
            return Worths({piece.name: len(piece.cells) for piece in self.pieces}, {})
        return Worths.of({piece.name: piece.value or 0 for piece in self.pieces}, self.values)

    @cached_property
    def features(self) -> list[str]:
        """What it brings to any call, by the names in the table of conflicts."""
        values = [*self.values.values(), *(piece.value or 0 for piece in self.pieces)]
        marks = {
            "values": self.has_values,
            "negative values": min(values, default=0) < 0,
            'the rule "fault-free"': "fault-free" in self.rules,
            COVER: self.goal == "cover",
            MOST: self.goal == "most",
            "a rule": self.rules,
            "wrap": self.wrap,
            "symmetric": self.symmetric,
            "where": self.allowed is not None,
            "a piece with colors": any(piece.colors for piece in self.pieces),
            "groups": any(piece.groups for piece in self.pieces),
            "a flat lattice": self.lattice.dimensions == 2,
            "a lattice of balls": self.lattice.dimensions > 2 and not self.lattice.slides,
        }
        return [name for name, mark in marks.items() if mark]

    @property
    def default_features(self) -> list[str]:
        """Those of a call that does not overrule the key `separable`."""
        return [*self.features, "separable"] if self.separable else self.features

    @property
    def can_be_taken_apart(self) -> bool:
        return first_conflict(["separable", *self.features]) is None

    @property
    def is_plain(self) -> bool:
        """Whether nothing is asked but that the pieces fit: no wrap, rule, color or the like."""
        has_colors = self.board.colors or any(piece.colors for piece in self.pieces)
        return not (self.wrap or self.needs_own_matrix or has_colors or self.max_holes is not None)

    @property
    def needs_own_matrix(self) -> bool:
        """Whether the matrix of a part of the board is more than a part of this one."""
        is_bound = bool(self.rules or self.symmetric) or self.has_values
        return is_bound or self.goal == "cover" or self.allowed is not None

    @cached_property
    def optional(self) -> frozenset[Cell]:
        """The cells that may stay empty."""
        return self.board.optional if self.goal in ("tile", "cover") else self.board.cell_set

    def copies(self, piece: Piece) -> tuple[int, int | None]:
        """The fewest and the most copies of a piece in a tiling."""
        return (0 if self.goal == "most" else piece.low), piece.high

    @cached_property
    def surplus(self) -> int | None:
        """How many more cells the pieces have than must be covered. None if some piece has no limit."""
        if any(piece.high is None for piece in self.pieces):
            return None
        area = sum((piece.high or 0) * len(piece.cells) for piece in self.pieces)
        return area - (len(self.board) - len(self.optional))

    def may_meet(self, piece_color: int, board_color: int) -> bool:
        if not piece_color or not board_color:
            return True
        pairs = self.color_pairs
        return piece_color == board_color if pairs is None else (piece_color, board_color) in pairs

    def without(self, cells: frozenset[Cell]) -> "Puzzle":
        if cells <= self.left_open:
            return replace(self, _whole_board=self.whole_board)
        return replace(
            self,
            board=self.board.without(cells),
            left_open=self.left_open | cells,
            stored=None,
            _whole_board=self.whole_board,
        )

    def with_set(self, copies: Mapping[str, int]) -> "Puzzle":
        """With just the pieces of these names, so many of each."""
        for name, laid in self.laid_copies.items():
            if laid > copies.get(name, 0):
                raise InputError(f"the set has too few of piece {shown(name)}, since {laid} must be laid")
        # A puzzle has a piece, even if it has no copy of it.
        kept = [piece for piece in self.pieces if piece.name in copies] or self.pieces[:1]
        pieces = []
        for piece in kept:
            number, value = copies.get(piece.name, 0), (piece.value or 0) if self.has_values else None
            pieces.append(replace(piece, low=number, high=number, value=value))
        return replace(self, pieces=tuple(pieces), stored=None)

    def labelled(self, label: str) -> list[Cell]:
        """The cells with that label, in any case."""
        return [cell for cell, own in self.labels.items() if own.casefold() == label.strip().casefold()]

    def place(self, piece: Piece, orientation: Orientation, step: Cell) -> Placement | None:
        """The piece in that orientation, slid by `step`; None if the empty board has no such place."""
        cells = tuple(moved(cell, step) for cell in orientation.cells)
        colors = orientation.colors
        if self.seams:
            cells, colors = sorted_together(tuple(map(self.seams.folded, cells)), colors)
            if len(set(cells)) < len(cells):
                return None
        if self.goal == "cover":
            cells = tuple(cell for cell in cells if cell in self.board)
        if not (self.lattice.is_translation(step) and cells and self.board.cell_set.issuperset(cells)):
            return None
        beneath = (self.board.colors.get(cell, 0) for cell in cells)
        if not all(map(self.may_meet, colors, beneath)):
            return None
        return Placement(piece.name, cells, colors)

    def placements_within(self, piece: Piece, cells: Cells) -> list[Placement]:
        """The placements of the piece that cover none but these cells."""
        allowed, found, sticks_out = set(cells), {}, self.goal == "cover"
        for way in piece.orientations:
            for anchor, position in product(way.cells if sticks_out else way.cells[:1], cells):
                limits.check()
                step = tuple(map(sub, position, anchor))
                if not (self.seams or sticks_out) and moved(way.cells[-1], step) not in allowed:
                    continue
                if (placement := self.place(piece, way, step)) and allowed.issuperset(placement.cells):
                    found[placement] = True
        return list(found)

    def placements_on(self, piece: Piece, cells: Cells) -> list[Placement]:
        """The placements of the piece on exactly these cells: several where its colors can lie so."""
        near = self.placements_within(piece, cells) if len(cells) <= len(piece.cells) else []
        return [placement for placement in near if len(placement.cells) == len(cells)]
