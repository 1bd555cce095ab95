"""A packing puzzle as plain, checked data: all that solvers, proofs, writers and pictures need to know."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from dlx import InputError, limits
from puzzles.geometry.colors import LETTERS
from puzzles.geometry.lattice import Cell, Cells, Lattice, Moves, Orientation, images, moved, orientations
from puzzles.geometry.seams import Seams
from puzzles.geometry.shape import Shape
from puzzles.model.placement import Placement, sorted_together

Goal = Literal["tile", "fit", "most"]
GOALS: tuple[Goal, ...] = ("tile", "fit", "most")
Wrap = Literal["cylinder", "torus"]
WRAPS: tuple[Wrap, ...] = ("cylinder", "torus")
Rule = Literal["fault-free", "apart"]
RULES: tuple[Rule, ...] = ("fault-free", "apart")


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
    family: str = field(default="", compare=False)  # the named set that it came from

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
    rules: frozenset[Rule] = frozenset()
    labels: Mapping[Cell, str] = field(default_factory=dict)  # of cells, those left open included
    left_open: frozenset[Cell] = frozenset()  # taken off the board by `without`
    stored: StoredCounts | None = None

    def __post_init__(self) -> None:
        lattice = self.lattice
        if "fault-free" in self.rules and not lattice.strips:
            cause = "it has no straight grid lines"
            raise InputError(f"the {lattice.name} lattice cannot have the rule 'fault-free': {cause}")
        for period in self.periods:
            if not lattice.is_translation(period):
                size = f"{max(period)} {'columns wide' if period[-1] else 'rows high'}"
                cause = f"its box is {size}, so the {lattice.noun}s at the two edges do not fit together"
                raise InputError(f"this board on the {lattice.name} lattice cannot be a {self.wrap}: {cause}")

    @property
    def lattice(self) -> Lattice:
        return self.board.lattice

    @cached_property
    def seams(self) -> Seams | None:
        """Where the board is joined to itself. Cells left open do not move them."""
        if self.wrap is None:
            return None
        ends = np.array([self.board.array.min(axis=0), self.board.array.max(axis=0), *self.left_open])
        sizes = np.ptp(ends, axis=0) + 1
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

    @property
    def is_plain(self) -> bool:
        """Whether there is no wrap, rule, color or limit on holes."""
        has_colors = self.board.colors or any(piece.colors for piece in self.pieces)
        return not (self.wrap or self.rules or has_colors or self.max_holes is not None)

    @property
    def needs_own_matrix(self) -> bool:
        """Whether the matrix of a part of the board is more than a part of this one."""
        return bool(self.rules)

    @cached_property
    def optional(self) -> frozenset[Cell]:
        """The cells that may stay empty."""
        return self.board.optional if self.goal == "tile" else self.board.cell_set

    def copies(self, piece: Piece) -> tuple[int, int | None]:
        """The fewest and the most copies of a piece in a tiling."""
        return (0 if self.goal == "most" else piece.low), piece.high

    def may_meet(self, piece_color: int, board_color: int) -> bool:
        if not piece_color or not board_color:
            return True
        pairs = self.color_pairs
        return piece_color == board_color if pairs is None else (piece_color, board_color) in pairs

    def without(self, cells: frozenset[Cell]) -> "Puzzle":
        return replace(self, board=self.board.without(cells), left_open=self.left_open | cells)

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
        if not self.lattice.is_translation(step) or not self.board.cell_set.issuperset(cells):
            return None
        beneath = (self.board.colors.get(cell, 0) for cell in cells)
        if not all(map(self.may_meet, colors, beneath)):
            return None
        return Placement(piece.name, cells, colors)

    def placements_within(self, piece: Piece, cells: Cells) -> list[Placement]:
        """The placements of the piece that cover none but these cells."""
        allowed, found = set(cells), {}
        for orientation in piece.orientations:
            first, last = orientation.cells[0], orientation.cells[-1]
            for position in cells:
                limits.check()
                step = tuple(to - start for to, start in zip(position, first, strict=True))
                if not self.seams and moved(last, step) not in allowed:
                    continue
                if (placement := self.place(piece, orientation, step)) and allowed.issuperset(
                    placement.cells
                ):
                    found[placement] = True
        return list(found)

    def placements_on(self, piece: Piece, cells: Cells) -> list[Placement]:
        """The placements of the piece on exactly these cells: several where its colors can lie so."""
        return self.placements_within(piece, cells) if len(cells) == len(piece.cells) else []
