"""What is left of a puzzle once its placed pieces are laid: the part about which proofs reason."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from puzzles.geometry import Cells
from puzzles.model import Piece, Puzzle

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Supply:
    """The copies of one piece that are still to be laid."""

    piece: Piece
    size: int
    low: int
    high: int  # never more than the board has room for, unless `low` is
    spots: NDArray[np.int32]  # a row of cell numbers for each placement that is still open


@dataclass(frozen=True)
class Remains:
    puzzle: Puzzle
    free: Mask  # by cell number
    required: Mask  # free, and not allowed to stay empty
    area: int  # of the free cells
    needed: int  # the fewest of them that a tiling covers
    supplies: list[Supply]

    @classmethod
    def of(cls, puzzle: Puzzle, spots: Sequence[NDArray[np.int32]]) -> "Remains":
        """`spots` has the placements of each piece on the empty board."""
        board = puzzle.board
        free = np.ones(len(board), dtype=bool)
        if taken := {cell for placement in puzzle.placed for cell in placement.cells}:
            free[:] = [cell not in taken for cell in board.cells]
            spots = [rows[free[rows].all(axis=1)] for rows in spots]
        required = free & (puzzle.goal == "tile")
        if board.optional:
            required &= [cell not in board.optional for cell in board.cells]
        area = len(board) - len(taken)
        needed = max(int(required.sum()), 0 if puzzle.max_holes is None else area - puzzle.max_holes)
        laid = puzzle.laid_copies
        supplies = []
        for piece, rows in zip(puzzle.pieces, spots, strict=True):
            low, high = puzzle.copies(piece)
            low = max(low - laid[piece.name], 0)
            room = max(area // len(piece.cells), low)
            high = room if high is None else min(high - laid[piece.name], room)
            if high:
                supplies.append(Supply(piece, len(piece.cells), low, high, rows))
        return cls(puzzle, free, required, area, needed, supplies)

    def fitting(self) -> "Remains":
        """Without the pieces that fit nowhere."""
        return replace(self, supplies=[supply for supply in self.supplies if len(supply.spots)])

    @property
    def least(self) -> int:
        """The area of the copies that must be laid."""
        return sum(supply.size * supply.low for supply in self.supplies)

    @property
    def most(self) -> int:
        """The area of all the copies that may be laid."""
        return sum(supply.size * supply.high for supply in self.supplies)

    def cells(self, mask: Mask) -> Cells:
        return tuple(map(tuple, self.puzzle.board.array[mask].tolist()))

    def place(self, number: int) -> str:
        """A cell, as a message names it."""
        return str(self.puzzle.board.array[number].tolist())
