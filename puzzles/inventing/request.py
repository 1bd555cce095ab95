"""What is asked for, and the quick proofs that it cannot be had."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice

import numpy as np

from dlx import InputError, limits
from dlx.arithmetic import ceil_div
from dlx.formats import MAX_ENTRIES
from puzzles.checks import integer, located, one_of
from puzzles.geometry import LATTICES, Cell, Cells, Lattice, Shape, moved
from puzzles.geometry.forms import ShapeReader, most_board_cells
from puzzles.geometry.orientations import ways_to_lie
from puzzles.inventing.arrays import CutBoard

MOST_CELLS = 4096
MOST_PIECES = 100


@dataclass(frozen=True)
class Request:
    board: Shape
    pieces: int
    holes: int

    @classmethod
    def read(cls, board: object, lattice: str | None, cut: object, holes: object) -> "Request":
        with located("lattice"):
            named = None if lattice is None else LATTICES[one_of(lattice, LATTICES)]
        with located("board"):
            shape = ShapeReader(named, most_board_cells(MAX_ENTRIES), is_board=True).read(board)
            if len(shape) > MOST_CELLS:
                raise InputError(f"it has {len(shape):,} cells, over the limit of {MOST_CELLS:,} for cutting")
            if shape.optional or shape.colors:
                raise InputError("a shape to cut has no optional cells or colors; `holes` leaves cells empty")
        with located("cut"):
            pieces = integer(cut, 2, MOST_PIECES)
        with located("holes"):
            return cls(shape, pieces, integer(holes, 0, len(shape)))

    def __str__(self) -> str:
        holes = f" and {self.holes} hole{'s' * (self.holes > 1)}" if self.holes else ""
        return f"{self.pieces} pieces{holes}"

    @property
    def lattice(self) -> Lattice:
        return self.board.lattice

    @property
    def volume(self) -> int:
        """The cells of all the pieces together."""
        return len(self.board) - self.holes

    @property
    def least(self) -> int:
        """The size of the smallest piece that is allowed: a third of the mean."""
        return max(1, ceil_div(self.volume, 3 * self.pieces))

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        return {cell: number for number, cell in enumerate(self.board.cells)}

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """Of each cell, by number."""
        around = map(self.lattice.neighbours, self.board.cells)
        return [[self.numbers[other] for other in others if other in self.numbers] for others in around]

    @cached_property
    def layout(self) -> CutBoard:
        degree = self.lattice.most_neighbours
        rows = [others + [cell] * (degree - len(others)) for cell, others in enumerate(self.neighbours)]
        return CutBoard(len(rows), degree, np.array(rows, np.int64).ravel(), self.pieces, self.least)

    def refusal(self, reason: str) -> InputError:
        return InputError(f"this shape cannot be cut into {self}: {reason}")

    def require_possible(self) -> None:
        """Raise InputError if the numbers alone rule it out."""
        needed = sum(islice(self._least_sizes(), self.pieces))
        if needed > self.volume:
            raise self.refusal(
                f"so many different pieces need at least {needed} cells, and there are {self.volume}"
            )
        parts = sorted(map(len, self.lattice.parts(self.board.cells)), reverse=True)
        if sum(size for size in parts[: self.pieces] if size >= self.least) < self.volume:
            need = f"each needs a piece of its own, of size {self.least} or more"
            raise self.refusal(f"it has {len(parts)} separate parts, and {need}")

    def _least_sizes(self) -> Iterator[int]:
        """Lower bounds on the sizes of different pieces, from the smallest up."""
        lattice = self.lattice
        single = (moved(kind.cell, lattice.shifts[lattice.phase]) for kind in lattice.kinds)
        shapes = {form_of(lattice, (cell,)) for cell in single}
        for size in count(1):
            if len(shapes) >= self.pieces:  # there is no shortage from here on
                yield from [max(size, self.least)] * self.pieces
            if size >= self.least:
                yield from [size] * len(shapes)
            shapes = {form_of(lattice, larger) for shape in shapes for larger in _grown(lattice, shape)}


def form_of(lattice: Lattice, cells: Cells) -> Cells:
    """The same for two pieces if one is the other turned or mirrored."""
    return min(ways_to_lie(lattice, cells, "free"))


def _grown(lattice: Lattice, shape: Cells) -> Iterator[Cells]:
    limits.check()
    around = {other for cell in shape for other in lattice.neighbours(cell)}
    for cell in around.difference(shape):
        yield tuple(sorted((*shape, cell)))
