"""A puzzle whose board and pieces are all made of equal blocks has the tilings of the one made of cells.

The first empty cell is always the corner of a block, and the piece that covers it has its own first cell
there. So no piece ever lies across the blocks.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from math import gcd

import numpy as np

from puzzles.geometry import Cell, Cells, Integers, Shape
from puzzles.model import Placement, Puzzle


@dataclass(frozen=True)
class Scaling:
    small: Puzzle
    factor: int
    origin: Cell

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Scaling | None":
        board, dimensions = puzzle.board, puzzle.lattice.dimensions
        common = gcd(len(board), *(len(piece.cells) for piece in puzzle.pieces))
        if common < 4 or not puzzle.lattice.is_rectilinear or puzzle.optional or not puzzle.is_plain:
            return None
        factors = range(round(common ** (1 / dimensions)), 1, -1)
        scalings = (cls._by(puzzle, factor) for factor in factors if common % factor**dimensions == 0)
        return next(filter(None, scalings), None)

    @classmethod
    def _by(cls, puzzle: Puzzle, factor: int) -> "Scaling | None":
        pieces, origin = [], puzzle.board.array.min(axis=0)
        for piece in puzzle.pieces:
            if not (cells := _blocks(np.array(piece.cells) - np.min(piece.cells, axis=0), factor)):
                return None
            pieces.append(replace(piece, cells=cells))
        board = _blocks(puzzle.board.array - origin, factor)
        placed = [Placement(each.piece, _blocks(each.cells - origin, factor)) for each in puzzle.placed]
        if not board or not all(each.cells for each in placed):
            return None
        small = Puzzle(Shape.of(puzzle.lattice, board), tuple(pieces), placed=tuple(placed))
        return cls(small, factor, tuple(origin.tolist()))

    def enlarged(self, placements: Iterable[Placement]) -> tuple[Placement, ...]:
        return tuple(Placement(each.piece, self._cells(each.cells)) for each in placements)

    def _cells(self, blocks: Cells) -> Cells:
        corners = (np.multiply(blocks, self.factor) + self.origin).tolist()
        cells = (product(*(range(start, start + self.factor) for start in corner)) for corner in corners)
        return tuple(sorted(cell for block in cells for cell in block))


def _blocks(cells: Integers, factor: int) -> Cells:
    """Empty unless the cells make whole blocks."""
    corners = cells[~(cells % factor).any(axis=1)] // factor
    is_whole = len(corners) * factor ** cells.shape[1] == len(cells)
    return (
        tuple(map(tuple, corners.tolist()))
        if is_whole and len(np.unique(cells // factor, axis=0)) == len(corners)
        else ()
    )
