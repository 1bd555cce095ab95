"""The four lattices, as data: their cells, neighbours, symmetries and outlines.

A cell is its (row, column) or (layer, row, column) in a drawing. Hexagons and triangles are *checkered*: only
steps with an even sum of coordinates take the lattice to itself. Hexagons lie on the even cells alone;
triangles point up on the even cells and down on the odd ones.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import permutations, product
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, ...]
Cells = tuple[Cell, ...]
Point = tuple[float, float]
Integers = NDArray[np.int64]
Moves = Literal["free", "one-sided", "fixed"]
MOVES: tuple[Moves, ...] = ("free", "one-sided", "fixed")


class Orientation(NamedTuple):
    """Sorted cells, slid next to the origin, with the color of each if any has one."""

    cells: Cells
    colors: tuple[int, ...] = ()


class Kind(NamedTuple):
    """One kind of cell. In the plane, `steps[k]` leads across the edge from `corners[k]` to the next."""

    steps: Cells
    corners: tuple[tuple[int, int], ...]  # (x, y) in units of `Lattice.unit`, clockwise as drawn
    centre: Cell  # in the coordinates on which the symmetries act


@dataclass(frozen=True)
class Lattice:
    """Symmetry `g` multiplies the centre of a cell, `cell * scale + kind.centre`, by `matrices[g] / 2`.

    The identity comes first, then the other rotations, then as many mirrorings.
    """

    name: str
    kinds: tuple[Kind, ...] = field(compare=False, repr=False)
    matrices: Integers = field(compare=False, repr=False)
    scale: Cell = field(compare=False, repr=False)
    pitch: tuple[int, int] = field(compare=False, repr=False)  # (x, y) of one column and one row, in units
    unit: Point = field(compare=False, repr=False)  # chosen so that an edge is 1 long
    checkered: bool = field(default=False, compare=False, repr=False)
    phase: int = 0  # 1 where a drawing has its even cells at odd coordinates

    @property
    def dimensions(self) -> int:
        return len(self.scale)

    @property
    def usual_moves(self) -> Moves:
        """A flat piece can be turned over; a solid one cannot be mirrored."""
        return "free" if self.dimensions == 2 else "one-sided"

    def with_phase(self, phase: int) -> "Lattice":
        return self if phase == self.phase else replace(self, phase=phase)

    def parity(self, cell: Cell) -> int:
        """0 for a square, a cube, a hexagon or an upward triangle; 1 for a downward triangle."""
        return (sum(cell) + self.phase) % 2 if self.checkered else 0

    def is_translation(self, step: Cell) -> bool:
        return not (self.checkered and sum(step) % 2)

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [moved(cell, step) for step in self.kinds[self.parity(cell)].steps]

    def outline(self, cell: Cell) -> list[Point]:
        """The corners as (x, y), y downward; of a cube, those of its square within the layer.

        Edge k, from corner k to the next, is shared with neighbour k. Shared corners are equal floats.
        """
        left, top = cell[-1] * self.pitch[0], cell[-2] * self.pitch[1]
        corners = self.kinds[self.parity(cell)].corners
        return [((left + x) * self.unit[0], (top + y) * self.unit[1]) for x, y in corners]

    def symmetries(self, moves: Moves) -> range:
        """The numbers of the symmetries that `moves` allows."""
        order = len(self.matrices)
        return range({"free": order, "one-sided": order // 2, "fixed": 1}[moves])

    def transform(self, cells: Integers, symmetries: Sequence[int]) -> Integers:
        """The images of `cells`, each slid next to the origin: indexed by symmetry, cell and axis."""
        centres = cells * np.array(self.scale)
        if self.checkered:
            centres[:, -1] -= self.phase
            centres += np.array([kind.centre for kind in self.kinds])[(cells.sum(axis=1) + self.phase) % 2]
        images = centres @ self.matrices[list(symmetries)].transpose(0, 2, 1) // (2 * np.array(self.scale))
        images[..., -1] += self.phase
        corners = images.min(axis=1, keepdims=True)
        if self.checkered:
            corners[..., -1] -= corners.sum(axis=2) % 2
        slid: Integers = images - corners
        return slid

    def orientations(self, cells: Iterable[Cell], moves: Moves) -> tuple[Cells, ...]:
        """The different ways in which a shape can lie, the given one first. Their `min` names the shape."""
        every = images(self, Orientation(tuple(cells)))
        return tuple(dict.fromkeys(every[g].cells for g in self.symmetries(moves)))


def moved(cell: Cell, step: Cell) -> Cell:
    return tuple(a + b for a, b in zip(cell, step, strict=True))


@lru_cache(maxsize=4096)
def images(lattice: Lattice, shape: Orientation) -> tuple[Orientation, ...]:
    """The shape under each symmetry of the lattice, in their order."""
    every = lattice.transform(np.array(shape.cells), lattice.symmetries("free"))
    order = np.lexsort(every.transpose(2, 0, 1)[::-1])
    every = np.take_along_axis(every, order[..., None], axis=1)
    colors = np.array(shape.colors)[order] if shape.colors else order[:, :0]
    keys = [(cells.tobytes(), tints.tobytes()) for cells, tints in zip(every, colors, strict=True)]
    distinct = {
        key: Orientation(tuple(map(tuple, every[g].tolist())), tuple(colors[g].tolist()))
        for key, g in {key: g for g, key in enumerate(keys)}.items()
    }
    return tuple(distinct[key] for key in keys)


def _box_symmetries(dimensions: int) -> Integers:
    """Every way to permute and reverse the axes."""
    axes = np.eye(dimensions, dtype=np.int64)
    matrices = [
        axes[list(order)] * signs
        for order in permutations(range(dimensions))
        for signs in product((2, -2), repeat=dimensions)
    ]
    return np.array(sorted(matrices, key=lambda matrix: bool(np.linalg.det(matrix) < 0)))


def _sixfold_symmetries(turn: list[list[int]]) -> Integers:
    """The powers of a sixth of a turn, and each of them after a mirroring."""
    turns = [2 * np.eye(2, dtype=np.int64)]
    while len(turns) < 6:
        turns.append(turns[-1] @ np.array(turn) // 2)
    return np.array(turns + [matrix * (1, -1) for matrix in turns])


_SQUARE_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
_SQUARE = Kind(((-1, 0), (0, 1), (1, 0), (0, -1)), _SQUARE_CORNERS, (0, 0))
_CUBE = Kind((*((0, *step) for step in _SQUARE.steps), (-1, 0, 0), (1, 0, 0)), _SQUARE_CORNERS, (0, 0, 0))
_HEXAGON = Kind(
    steps=((-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)),
    corners=((1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1)),
    centre=(0, 0),
)
_UPWARD = Kind(steps=((0, 1), (1, 0), (0, -1)), corners=((1, 0), (2, 1), (0, 1)), centre=(2, 0))
_DOWNWARD = Kind(steps=((-1, 0), (0, 1), (0, -1)), corners=((0, 0), (2, 0), (1, 1)), centre=(1, 0))

SQUARE = Lattice("square", (_SQUARE,), _box_symmetries(2), scale=(1, 1), pitch=(1, 1), unit=(1.0, 1.0))
CUBE = Lattice("cube", (_CUBE,), _box_symmetries(3), scale=(1, 1, 1), pitch=(1, 1), unit=(1.0, 1.0))
HEX = Lattice(
    "hex",
    (_HEXAGON,),
    _sixfold_symmetries([[1, 1], [-3, 1]]),
    scale=(1, 1),
    pitch=(1, 3),
    unit=(sqrt(3) / 2, 0.5),
    checkered=True,
)
TRIANGLE = Lattice(
    "triangle",
    (_UPWARD, _DOWNWARD),
    _sixfold_symmetries([[1, 3], [-1, 1]]),
    scale=(3, 1),
    pitch=(1, 1),
    unit=(0.5, sqrt(3) / 2),
    checkered=True,
)
LATTICES = {lattice.name: lattice for lattice in (SQUARE, CUBE, HEX, TRIANGLE)}
