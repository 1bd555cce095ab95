"""The five forms in which a shape can be written: size, drawing, grid, bitmap and cells."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from math import prod
from numbers import Real
from typing import Any

import numpy as np

from dlx import InputError, limits
from dlx.arithmetic import ceil_div
from puzzles.checks import integer, keyed, listed, located, shown
from puzzles.geometry import doubts, sheets
from puzzles.geometry.drawing import BLANK, array_of, read_drawing, rows_of_cells, text_of
from puzzles.geometry.lattice import Cell, Integers, Lattice
from puzzles.geometry.lattices import layered, usual_lattice
from puzzles.geometry.letters import is_lettered
from puzzles.geometry.shape import Shape

SIZE = re.compile(r"\s*([0-9]+) *[xX×] *([0-9]+)(?: *[xX×] *([0-9]+))?\s*")
FARTHEST = 10**12  # coordinates beyond this would lose their meaning as floats, in JSON and in pictures
MOST_PIECE_CELLS = 100_000
_MOST_ONES_IN_COORDINATES = 12  # those of the eight corners of a cube
_YES_AND_NO = ("ox", "xo", "ny", "yn", "ft", "tf")
_BYTES_PER_CELL = 100  # at the peak of reading a size
_NUMBER = (int, Real, np.bool_)  # int, though a Real, is much quicker to recognise


def most_board_cells(max_entries: int) -> int:
    return min(max(5_000_000, max_entries // 10), 100_000_000)


def read_cell(value: object) -> Cell:
    coordinates = listed(value, "a cell such as [0, 1]")
    if len(coordinates) not in (2, 3):
        raise InputError(f"a cell is [row, column] or [layer, row, column], not {shown(coordinates)}")
    return tuple(integer(coordinate, -FARTHEST, FARTHEST) for coordinate in coordinates)


@dataclass(frozen=True)
class ShapeReader:
    """Reads a shape in any form. Without a lattice it lies on squares, or on cubes if it has layers."""

    lattice: Lattice | None
    most_cells: int
    is_board: bool

    def read(self, value: object) -> Shape:
        if isinstance(value, str) and (size := SIZE.fullmatch(value)):
            shape = self._size(size)
        elif (drawing := text_of(value)) is not None:
            shape = self._drawing(drawing)
        elif isinstance(value, Set):
            shape = self._cells(list(value))
        elif isinstance(value, Mapping):
            shape = self._table(value)
        else:
            shape = self._grid(listed(value, "a size, a drawing, a grid of 0 and 1, a bitmap or cells"))
        if not len(shape):
            raise InputError("it has no cell")
        self._check_count(len(shape))
        return shape

    def _check_count(self, cells: int, bound: str = "") -> None:
        if cells > self.most_cells:
            what = "a board (see --max-entries)" if self.is_board else "a piece"
            raise InputError(
                f"it has {bound}{cells:,} cells, over the limit of {self.most_cells:,} for {what}"
            )

    def _size(self, size: re.Match[str]) -> Shape:
        if any(len(side or "") > 18 for side in size.groups()):
            raise InputError(f"the size {shown(size[0])} is far over the limit of {self.most_cells:,} cells")
        sides = [int(side) for side in size.groups() if side]
        if not all(sides):
            raise InputError(f"the size {shown(size[0])} has no cell")
        lattice = self.lattice or usual_lattice(len(sides))
        # A size may count squares of several cells each. Two sides of the board have further sticks.
        cells = prod(sides) * (len(lattice.kinds) if lattice.blocks else 1)
        self._check_count(cells, "over " if lattice.has_bars else "")
        limits.require_memory(_BYTES_PER_CELL * cells, f"a shape of {cells:,} cells")
        return self._from_ranks(np.argwhere(np.ones(sides, dtype=bool)))

    def _drawing(self, drawing: str) -> Shape:
        if len(drawing) > 4 * self.most_cells:
            raise InputError(f"the drawing is longer than the limit of {4 * self.most_cells:,} characters")
        lettered = is_lettered(drawing, self.lattice)
        if lettered:
            self._check_letters(
                {mark for row in rows_of_cells(drawing, self.lattice) for mark in set(row.text)}
            )
        shape = read_drawing(drawing, self.lattice, self.is_board, lettered)
        if 0 < len(shape) <= _MOST_ONES_IN_COORDINATES and sheets.delimiter_of(drawing):
            texts = [row.text for row in rows_of_cells(drawing, self.lattice)]
            if set("".join(texts)) <= set("01"):
                doubts.refuse_coordinates([list(map(int, text)) for text in texts], shape, self.lattice)
        return shape

    def _check_letters(self, marks: set[str]) -> None:
        letters = sorted(filter(str.isalpha, marks))
        if not self.is_board and len(letters) > 1:
            raise InputError(f"one piece is drawn in one letter, but this has {', '.join(letters)}")
        if marks.isdisjoint(BLANK) and "".join(letters).lower() in _YES_AND_NO:
            raise InputError(
                f"{letters[0]!r} and {letters[1]!r} may both be cells, or one may stand for no cell. "
                "Write '#' for each cell, and '.' for no cell"
            )

    def _table(self, table: Mapping[Any, Any]) -> Shape:
        keys = keyed(table, (), ("cells", "optional", "bits", "width"))
        if keys.keys() == {"cells"}:
            return self._cells(listed(keys["cells"], "a list of cells"))
        if keys.keys() == {"cells", "optional"}:
            return self._with_optional(
                self._cells(listed(keys["cells"], "a list of cells")), keys["optional"]
            )
        if keys.keys() != {"bits", "width"}:
            raise InputError("expected either 'cells', or both 'bits' and 'width'")
        with located("bits"):
            bits = integer(keys["bits"], 0)
        with located("width"):
            width = integer(keys["width"], 1, self.most_cells)
        self._check_count(bits.bit_count())
        length = ceil_div(bits.bit_length(), width) * width
        digits = np.frombuffer(f"{bits:0{length}b}".encode(), dtype=np.uint8)[:length].reshape(-1, width)
        return self._from_ranks(np.argwhere(digits == ord("1")))

    def _with_optional(self, shape: Shape, values: object) -> Shape:
        with located("optional"):
            if not self.is_board:
                raise InputError("only a board has cells that may stay empty")
            optional = frozenset(map(read_cell, listed(values, "a list of cells")))
            if strays := optional - shape.cell_set:
                raise InputError(f"{list(min(strays))} is not one of the cells")
        return Shape(shape.lattice, shape.array, optional)

    def _grid(self, grid: list[Any]) -> Shape:
        rows = [listed(row, "rows such as [1, 0, 1]") for row in grid]
        layered = any(isinstance(value, list | tuple | np.ndarray) for row in rows for value in row[:1])
        places: tuple[list[Cell], list[Cell]] = ([], [])
        for z, layer in enumerate(rows if layered else [rows]):
            for y, row in enumerate(layer):
                limits.check()
                for x, value in enumerate(listed(row, "rows such as [1, 0, 1]")):
                    if not isinstance(value, _NUMBER) or value not in (0, 1):
                        place = f"layer {z + 1}, " * layered + f"row {y + 1}, column {x + 1} of the grid"
                        raise InputError(f"{place}: expected 0 or 1, found {shown(value)}{_hint(rows)}")
                    places[bool(value)].append((z, y, x))
        zeros, ones = (array_of(cells, 3)[:, not layered :] for cells in places)
        shape = self._from_ranks(ones)
        if not layered and len(ones):
            doubts.refuse_coordinates(rows, shape, self.lattice)
        blanks = self._from_ranks(zeros).cells if self.is_board else ()
        return Shape(shape.lattice, shape.array, blanks=blanks)

    def _cells(self, values: list[Any]) -> Shape:
        cells: dict[Cell, None] = {}
        for number, value in enumerate(values, 1):
            limits.check()
            with located(f"cell {number}"):
                cell = read_cell(value)
                if cell in cells:
                    raise InputError(f"{list(cell)} is listed twice")
                if cells and len(cell) != len(first := next(iter(cells))):
                    raise InputError(f"{list(cell)} has not as many coordinates as {list(first)}")
                cells[cell] = None
        if not cells:
            raise InputError("it has no cell")
        array = array_of(list(cells), len(next(iter(cells))))
        lattice, array = self._on_lattice(array[np.lexsort(array.T[::-1])])
        phases = [lattice.with_phase(phase) for phase in range(len(lattice.shifts))]
        fitting = [each for each in phases if each.kinds_of(array[:1])[0] >= 0]
        for each in fitting:
            if each.kinds_of(array).min() >= 0:
                return Shape(each, array)
        pair = f"{array[0].tolist()} and {array[fitting[0].kinds_of(array).argmin()].tolist()}"
        raise InputError(f"{pair} cannot both be {lattice.noun}s: {lattice.cells_rule}")

    def _from_ranks(self, ranks: Integers) -> Shape:
        """The shape of cells given by their row and their rank within the row."""
        lattice, array = self._on_lattice(ranks)
        if lattice.blocks:
            return self._from_squares(lattice, array)
        if len(lattice.kinds) < (period := len(lattice.shifts)):  # some positions hold no cell
            row = tuple((array[:, :-1] % period).T)
            columns = np.argsort(lattice.pattern < 0, axis=-1, kind="stable")
            repeats, rank = np.divmod(array[:, -1], (lattice.pattern >= 0).sum(axis=-1)[row])
            array[:, -1] = repeats * period + columns[(*row, rank)]
        return Shape(lattice, array)

    def _from_squares(self, lattice: Lattice, squares: Integers) -> Shape:
        """On a lattice where a square has several cells, and may share some with its neighbours."""
        corners, block = squares * np.diagonal(lattice.basis), np.array(lattice.blocks[0][1])
        box = np.zeros(corners.max(axis=0, initial=0) + block.max(axis=0) + 1, dtype=bool)
        for cell in block:
            limits.check()
            box[tuple((corners + cell).T)] = True
        return Shape(lattice, np.argwhere(box))

    def _on_lattice(self, array: Integers) -> tuple[Lattice, Integers]:
        """The lattice for these cells, and the cells with as many coordinates as it has."""
        lattice = (self.lattice or usual_lattice(array.shape[1])).with_phase(0)
        if array.shape[1] < lattice.dimensions:
            return lattice, np.insert(array, 0, 0, axis=1)
        if array.shape[1] > lattice.dimensions and len(np.unique(array[:, 0])) > 1:
            advice = f'; set lattice = "{solid.name}"' if (solid := layered(lattice)) else ""
            raise InputError(f"it has layers, but the lattice is {lattice.name}{advice}")
        return lattice, array[:, -lattice.dimensions :]


def _hint(rows: list[list[Any]]) -> str:
    looks_like_cells = {len(row) for row in rows} in ({2}, {3})
    return "; a list of cells is written {cells = [...]}" if looks_like_cells else ""
