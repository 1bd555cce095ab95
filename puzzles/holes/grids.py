"""From two grids of 0 and 1 to holes and pieces, sorted by shape."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import NamedTuple, cast

import numpy as np

from dlx import InputError, limits
from dlx.components import Components
from puzzles.checks import listed, located, shown
from puzzles.geometry import SQUARE, Cells, Moves

Grid = tuple[tuple[int, ...], ...]

MAX_CELLS = 4_000_000
NUMBER = (int, Real, np.bool_)  # int, though a Real, is much quicker to recognise


def checked_grid(value: object, name: str) -> Grid:
    """`value` as a rectangle of 0 and 1. Messages count rows and columns from 0, as cells do."""
    with located(name):
        rows = listed(value, "a list of rows, such as [[0, 1], [1, 1]]")
    for r, row in enumerate(rows):
        limits.check()
        with located(f"{name}, row {r}"):
            rows[r] = listed(row, "a list of 0 and 1")
            if len(rows[r]) != len(rows[0]):
                raise InputError(f"its length is {len(rows[r])}, but that of row 0 is {len(rows[0])}")
        if (size := len(rows) * len(rows[0])) > MAX_CELLS:
            raise InputError(f"{name}: it has {size:,} cells, over the limit of {MAX_CELLS:,}")
    if not any(rows):
        raise InputError(f"{name}: it has no cells")
    return tuple(_bits(row, f"{name}, row {r}") for r, row in enumerate(rows))


def _bits(line: Sequence[object], place: str) -> tuple[int, ...]:
    limits.check()
    if set(map(type, line)) == {int} and set(line) <= {0, 1}:
        return cast("tuple[int, ...]", tuple(line))
    for column, value in enumerate(line):
        if not (isinstance(value, NUMBER) and value in (0, 1)):
            raise InputError(f"{place}, column {column}: expected 0 or 1, found {shown(value)}")
    return tuple(1 if value else 0 for value in line)


def cells_of(grid: Grid, value: int) -> Cells:
    return tuple(_cells(grid, value))


def _cells(grid: Grid, value: int) -> Iterator[tuple[int, int]]:
    for r, row in enumerate(grid):
        limits.check()
        yield from ((r, c) for c, found in enumerate(row) if found == value)


def regions(grid: Grid, value: int) -> Iterator[Cells]:
    """The groups of cells with that value which are joined by edges, in reading order."""
    inside = np.array(grid) == value
    numbers = np.cumsum(inside).reshape(inside.shape) - 1
    cells = cells_of(grid, value)
    components = Components(len(cells))
    for marks, own in (inside, numbers), (inside.T, numbers.T):
        beside = marks[:-1] & marks[1:]
        components.join(own[:-1][beside], own[1:][beside])
    for region in components.members():
        limits.check()
        yield tuple(cells[number] for number in region)


def aligned(cells: Cells, moves: Moves) -> tuple[bytes, Cells]:
    """A key that congruent regions share, and the cells in an order in which theirs correspond."""
    limits.check()
    images = SQUARE.transform(np.array(cells), SQUARE.symmetries(moves))
    codes = images[..., 0] << 32 | images[..., 1]
    key, best = min((image.tobytes(), g) for g, image in enumerate(np.sort(codes)))
    return key, tuple(cells[k] for k in codes[best].argsort().tolist())


class Kind(NamedTuple):
    """Congruent pieces, which are interchangeable."""

    cells: Cells  # of the first of them
    names: list[str]


@dataclass(frozen=True)
class Stock:
    """The holes and the pieces, each under the key of its shape."""

    moves: Moves
    holes: dict[bytes, list[Cells]]  # with their cells in corresponding order
    kinds: dict[bytes, Kind]

    @classmethod
    def of(cls, holes: Sequence[Cells], pieces: dict[str, Cells], moves: Moves) -> "Stock":
        alike = defaultdict(list)
        for hole in holes:
            key, cells = aligned(hole, moves)
            alike[key].append(cells)
        kinds: dict[bytes, Kind] = {}
        for name, cells in pieces.items():
            kinds.setdefault(aligned(cells, moves)[0], Kind(cells, [])).names.append(name)
        return cls(moves, dict(alike), kinds)

    @property
    def area(self) -> int:
        """Of all the pieces."""
        return sum(len(kind.cells) * len(kind.names) for kind in self.kinds.values())


@dataclass(frozen=True)
class Grids:
    """A board and a table, and what they hold. That is worked out when needed, and so under the limits."""

    board: Grid
    table: Grid
    moves: Moves

    @cached_property
    def holes(self) -> tuple[Cells, ...]:
        return tuple(regions(self.board, 0))

    @cached_property
    def pieces(self) -> dict[str, Cells]:
        return {str(number): cells for number, cells in enumerate(regions(self.table, 1), 1)}

    @cached_property
    def stock(self) -> Stock:
        return Stock.of(self.holes, self.pieces, self.moves)
