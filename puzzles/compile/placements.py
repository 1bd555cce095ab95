"""All the placements of a puzzle, kept in arrays and made into objects only when asked for."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from puzzles.geometry import Cell, Shape
from puzzles.geometry.batches import checked
from puzzles.model import Piece, Placement, sorted_together

Numbers = NDArray[np.int32]
Value = TypeVar("Value")


class Placements(Sequence[Placement]):
    """The placements, piece after piece.

    Row k of `cells[i]` holds the numbers of the board's cells under placement k of piece i, and
    `ways[i][k]` the number of its orientation. The cells are in that orientation's order, so their numbers
    rise, except across a seam.
    """

    def __init__(
        self, board: Shape, pieces: Sequence[Piece], blocks: Sequence[tuple[Numbers, Numbers]]
    ) -> None:
        self.board = board
        self.pieces = pieces
        self.cells = [cells for cells, _ in blocks]
        self.ways = [ways for _, ways in blocks]
        self._firsts = list(accumulate(map(len, self.cells), initial=0))
        self._made: dict[int, Placement] = {}

    def within(self, board: Shape) -> "Placements":
        """The placements that lie within a part of the board."""
        kept = np.array([cell in board for cell in checked(self.board.cells)])
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        blocks = []
        for cells, ways in zip(self.cells, self.ways, strict=True):
            inside = kept[cells].all(axis=1)
            blocks.append((numbers[cells[inside]], ways[inside]))
        return Placements(board, self.pieces, blocks)

    def keeping(self, marks: Sequence[NDArray[np.bool_]]) -> "Placements":
        """With a mark for each placement of each piece."""
        blocks = [
            (cells[own], ways[own]) for cells, ways, own in zip(self.cells, self.ways, marks, strict=True)
        ]
        return Placements(self.board, self.pieces, blocks)

    def by_piece(self, values: Sequence[Value]) -> list[Value]:
        """A value for each placement, from one for each piece."""
        return [value for value, cells in zip(values, self.cells, strict=True) for _ in range(len(cells))]

    @cached_property
    def reached(self) -> NDArray[np.bool_]:
        """Which cells of the board some placement covers."""
        reached = np.zeros(len(self.board), dtype=bool)
        for cells in self.cells:
            reached[cells] = True
        return reached

    def __contains__(self, value: object) -> bool:
        with suppress(ValueError):
            return self.index(value) >= 0
        return False

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, number: int) -> Placement: ...
    @overload
    def __getitem__(self, number: slice) -> list[Placement]: ...
    def __getitem__(self, number: int | slice) -> Placement | list[Placement]:
        if isinstance(number, slice):
            return [self[k] for k in range(len(self))[number]]
        if number not in self._made:
            self._made[number] = self._make(range(len(self))[number])
        return self._made[number]

    def _make(self, number: int) -> Placement:
        index = bisect_right(self._firsts, number) - 1
        piece, row = self.pieces[index], number - self._firsts[index]
        cells = tuple(map(self.board.cells.__getitem__, dict.fromkeys(self.cells[index][row].tolist())))
        colors = piece.orientations[self.ways[index][row]].colors if piece.colors else ()
        return Placement(piece.name, *sorted_together(cells, colors))

    def index(self, value: object, start: int = 0, stop: int | None = None) -> int:
        if isinstance(value, Placement) and value.piece in self._piece_numbers and value.cells:
            index = self._piece_numbers[value.piece]
            rows = np.flatnonzero(self._lowest[index] == self._cell_numbers.get(value.cells[0], -1))
            for number in (rows + self._firsts[index]).tolist():
                if self[number] == value and number in range(len(self))[start:stop]:
                    return int(number)
        raise ValueError(f"{value!r} is not a placement of this puzzle")

    @cached_property
    def _lowest(self) -> list[Numbers]:
        return [cells.min(axis=1) for cells in self.cells]

    @cached_property
    def _piece_numbers(self) -> dict[str, int]:
        return {piece.name: number for number, piece in enumerate(self.pieces)}

    @cached_property
    def _cell_numbers(self) -> dict[Cell, int]:
        return {cell: number for number, cell in enumerate(self.board.cells)}
