"""A set of cells on a lattice: a board, or a piece as it was drawn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dlx import InputError
from puzzles.geometry.batches import batches, checked
from puzzles.geometry.lattice import Cell, Cells, Integers, Lattice
from puzzles.geometry.orientations import Orientation


@dataclass(frozen=True, eq=False)
class Shape:
    """The cells are kept as an array, so that a huge board can be measured and refused without listing it."""

    lattice: Lattice
    array: Integers  # one cell a row, sorted, in the user's coordinates
    optional: frozenset[Cell] = frozenset()  # those of the cells that may stay empty
    colors: Mapping[Cell, int] = field(default_factory=dict)  # from 1; a cell without a color is not listed
    blanks: Cells = ()  # where a drawing or a grid says that there is no cell

    @classmethod
    def of(
        cls,
        lattice: Lattice,
        cells: Iterable[Cell],
        optional: Iterable[Cell] = (),
        colors: Mapping[Cell, int] | None = None,
    ) -> "Shape":
        array = np.array(sorted(cells), dtype=np.int64).reshape(-1, lattice.dimensions)
        return cls(lattice, array, frozenset(optional), colors or {})

    @cached_property
    def cells(self) -> Cells:
        cells: list[Cell] = []
        for batch in batches(*self.array.shape):
            cells += zip(*self.array[batch].T.tolist(), strict=True)
        return tuple(cells)

    @cached_property
    def cell_set(self) -> frozenset[Cell]:
        return frozenset(checked(self.cells))

    def __len__(self) -> int:
        return len(self.array)

    def __contains__(self, cell: Cell) -> bool:
        return cell in self.cell_set

    def without(self, cells: frozenset[Cell]) -> "Shape":
        colors = {cell: color for cell, color in self.colors.items() if cell not in cells}
        kept = [cell not in cells for cell in checked(self.cells)]
        return Shape(self.lattice, self.array[np.array(kept, dtype=bool)], self.optional - cells, colors)

    def moved_to(self, lattice: Lattice) -> Integers:
        """The cells next to the origin of a board's lattice, which may have layers or another phase."""
        array = self.array - self.lattice.shifts[self.lattice.phase]
        if self.lattice.dimensions < lattice.dimensions:
            array = np.insert(array, 0, 0, axis=1)
        return lattice.slid(array + lattice.shifts[lattice.phase])

    def lying_on(self, lattice: Lattice) -> Orientation:
        """As `moved_to`, with the colors."""
        colors = tuple(self.colors.get(cell, 0) for cell in self.cells) if self.colors else ()
        return Orientation(tuple(map(tuple, self.moved_to(lattice).tolist())), colors)

    def matched(self, marks: Mapping[Cell, str]) -> list[str]:
        """The mark of each cell, from a second drawing of this shape. That one may have another origin."""
        if len(marks) != len(self):
            raise InputError(f"it has {len(marks)} cells, but the shape that it belongs to has {len(self)}")
        drawn = np.array(sorted(marks))
        differs = ((drawn - drawn[0]) != (self.array - self.array[0])).any(axis=1)
        if differs.any():
            cell = drawn[differs.argmax()].tolist()
            raise InputError(f"it must have the cells of its shape, but differs from that at {cell}")
        return [marks[cell] for cell in sorted(marks)]
