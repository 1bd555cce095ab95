"""A set of cells on a lattice: a board, or a piece as it was drawn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from puzzles.geometry.lattice import Cell, Cells, Integers, Lattice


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
        return tuple(map(tuple, self.array.tolist()))

    @cached_property
    def cell_set(self) -> frozenset[Cell]:
        return frozenset(self.cells)

    def __len__(self) -> int:
        return len(self.array)

    def __contains__(self, cell: Cell) -> bool:
        return cell in self.cell_set

    def without(self, cells: frozenset[Cell]) -> "Shape":
        colors = {cell: color for cell, color in self.colors.items() if cell not in cells}
        kept = [cell not in cells for cell in self.cells]
        return Shape(self.lattice, self.array[np.array(kept, dtype=bool)], self.optional - cells, colors)
