"""What a lattice is: a basis of translations, the kinds of cell within one period, and their symmetries.

A cell is its (row, column) or (layer, row, column) in a drawing. The lattices themselves are in `lattices`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from math import prod
from operator import add, mul, sub
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx.components import connected_parts
from puzzles.geometry.batches import checked
from puzzles.geometry.congruence import Floats, cell_maps

Cell = tuple[int, ...]
Cells = tuple[Cell, ...]
Point = tuple[float, float]
Position = tuple[float, float, float]
Integers = NDArray[np.int64]
Moves = Literal["free", "one-sided", "fixed"]
ARMS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # the steps from a hub to its cells, clockwise
_HUB_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))  # in units; a bar is as wide
_MEETING_REACH = 4  # cells that share a point are at most so many rows and columns apart
MOVES: tuple[Moves, ...] = ("free", "one-sided", "fixed")


class CellKind(NamedTuple):
    """One kind of cell. `steps[k]` leads across the edge from `corners[k]` to the next corner.

    On a lattice with layers, the steps to other layers follow; for prisms of any outline, down and then up.
    """

    cell: Cell  # one of this kind
    marks: str  # the characters that draw it, the usual one first
    steps: Cells
    corners: tuple[tuple[int, int], ...]  # (x, y) in units of `Lattice.unit`, clockwise as drawn


class Strips(NamedTuple):
    """Parallel grid lines, or planes. A cell lies in strip number `(cell · weights + offset) // width`."""

    weights: Cell
    offset: int = 0
    width: int = 1

    def of_cell(self, cell: Cell) -> int:
        return (sum(map(mul, cell, self.weights)) + self.offset) // self.width

    def of_cells(self, cells: Integers) -> Integers:
        return np.asarray((cells @ self.weights + self.offset) // self.width)


class BurrToolsGrid(NamedTuple):
    """A cell times `matrix` is its (z, y, x) on the grid of that `type`, if the lattice has that `phase`."""

    type: int
    matrix: Cells
    phase: int = 0


@dataclass(frozen=True, eq=False)
class Lattice:
    """A lattice as data. Two are equal if they have the same name and phase."""

    name: str
    basis: Cells  # of the translations; upper triangular, with a positive diagonal
    kinds: tuple[CellKind, ...]
    # Orthogonal matrices on (y, x) or (z, y, x): the identity, the other rotations, as many mirrorings.
    turnings: Callable[[], Floats]
    pitch: tuple[int, int] = (1, 1)  # (x, y) of one column and one row, in units
    unit: Point = (1.0, 1.0)  # chosen so that an edge is 1 long
    flat: "Lattice | None" = None  # of each layer, if it has layers
    rise: Position = (0.0, 0.0, 1.0)  # from one layer to the next
    balls: bool = False  # cells are balls, not prisms on their outlines; so a piece may lie askew
    slides: Cells = ()  # the least step along each axis on which pieces are taken apart
    strips: tuple[Strips, ...] = ()  # every family of straight grid lines
    noun: str = "cell"
    drawing_rule: str = ""  # where not every position can hold every mark, what a drawing must keep to
    cells_rule: str = ""  # and the same for a list of cells
    sets: tuple[tuple[str, int], ...] = ()  # the name of the set of all connected shapes of each size
    atoms: tuple[Cells, ...] = ()  # what those sets are built of, if not of single cells
    hub: Cell = ()  # a position where four cells meet. A drawing marks it, since their letters do not tell.
    has_bars: bool = False  # cells are thin; those of one piece are joined at a hub, and two may not cross
    blocks: tuple[tuple[str, Cells], ...] = ()  # a character for some cells of one period; the first for all
    burrtools: BurrToolsGrid | None = None
    phase: int = 0  # which of the `shifts` a drawing is away from the cells of `kinds`
    _hash: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.name, self.phase)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lattice) and (self.name, self.phase) == (other.name, other.phase)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Lattice(name={self.name!r}, phase={self.phase})"

    @property
    def dimensions(self) -> int:
        return len(self.basis)

    @property
    def usual_moves(self) -> Moves:
        """A flat piece can be turned over; a solid one cannot be mirrored."""
        return "free" if self.dimensions == 2 else "one-sided"

    @property
    def most_neighbours(self) -> int:
        return max(len(kind.steps) for kind in self.kinds)

    @property
    def is_rectilinear(self) -> bool:
        """Whether the cells are the unit boxes at all whole coordinates."""
        return not (self.checkered or self.balls) and len(self.kinds[0].steps) == 2 * self.dimensions

    @property
    def layer(self) -> "Lattice":
        """The flat lattice of one layer."""
        return self if self.flat is None else self.flat.with_phase(self.phase)

    # Translations

    @cached_property
    def shifts(self) -> Cells:
        """One step of each class of steps that differ by a translation. A phase is an index to these."""
        return tuple(product(*(range(vector[axis]) for axis, vector in enumerate(self.basis))))

    @property
    def checkered(self) -> bool:
        """Whether some steps are no translations, so that positions in a drawing are not all alike."""
        return len(self.shifts) > 1

    def with_phase(self, phase: int) -> "Lattice":
        return self if phase == self.phase else _with_phase(self, phase)

    def remainders(self, steps: Integers) -> Integers:
        """For each step, the one of `shifts` from which it differs by a translation."""
        if not self.checkered:
            return np.zeros_like(steps)
        for axis, vector in enumerate(self.basis):
            steps = steps - steps[..., axis, None] // vector[axis] * np.array(vector)
        return steps

    def classes(self, steps: Integers) -> Integers:
        """The index of each of those remainders."""
        if not self.checkered:
            return np.zeros(steps.shape[:-1], dtype=np.int64)
        sides = [vector[axis] for axis, vector in enumerate(self.basis)]
        strides = np.array([prod(sides[axis + 1 :]) for axis in range(len(sides))])
        classes: Integers = self.remainders(steps) @ strides
        return classes

    def is_translation(self, step: Cell) -> bool:
        return not self.checkered or self.kind_of(moved(self.first_cell, step)) == 0

    # Cells

    @cached_property
    def first_cell(self) -> Cell:
        """A cell of the first kind."""
        return moved(self.kinds[0].cell, self.shifts[self.phase])

    @cached_property
    def pattern(self) -> Integers:
        """The kind at each position of a box that repeats along every axis; -1 where there is no cell."""
        kinds = np.full(len(self.shifts), -1)
        own = np.array([kind.cell for kind in self.kinds]) + self.shifts[self.phase]
        kinds[self.classes(own)] = range(len(own))
        box = np.moveaxis(np.indices((len(self.shifts),) * self.dimensions), 0, -1)
        pattern: Integers = kinds[self.classes(box)]
        return pattern

    def kind_of(self, cell: Cell) -> int:
        """An index to `kinds`, or -1 where the lattice has no cell."""
        period = len(self.shifts)
        return 0 if period == 1 else int(self.pattern[tuple([each % period for each in cell])])

    def kinds_of(self, cells: Integers) -> Integers:
        if not self.checkered:
            return np.zeros(cells.shape[:-1], dtype=np.int64)
        kinds: Integers = self.pattern[tuple(np.moveaxis(cells % len(self.shifts), -1, 0))]
        return kinds

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [tuple(map(add, cell, step)) for step in self.kinds[self.kind_of(cell)].steps]

    def meetings(self, cell: Cell) -> list[Cells]:
        """For each point at which a cell can touch others, all the cells that have that point."""
        return [tuple(moved(cell, step) for step in steps) for steps in self._meetings[self.kind_of(cell)]]

    @cached_property
    def _meetings(self) -> list[list[Cells]]:
        """The same as steps, for each kind."""
        found: list[list[Cells]] = []
        for kind in self.kinds:
            cell = moved(kind.cell, self.shifts[self.phase])
            if self.balls:
                found.append([((0,) * self.dimensions, step) for step in kind.steps])
                continue
            steps = product(range(-_MEETING_REACH, _MEETING_REACH + 1), repeat=self.dimensions)
            near = {
                step: self._points(other) for step in steps if self.kind_of(other := moved(cell, step)) >= 0
            }
            found.append(
                [tuple(step for step in near if point in near[step]) for point in self._points(cell)]
            )
        return found

    def _points(self, cell: Cell) -> Sequence[tuple[float, ...]]:
        """The corners of a cell, or the ends of a bar."""
        if self.has_bars:
            return self.hubs([cell])
        if self.flat is None:
            return self.outline(cell)
        return [(x, y, z) for x, y in self.outline(cell) for z in (cell[0], cell[0] + 1)]

    def parts(self, cells: Iterable[Cell]) -> list[Cells]:
        """The connected parts."""
        return list(map(tuple, connected_parts(sorted(cells), self.neighbours)))

    # Hubs

    @property
    def hub_cells(self) -> Cells:
        """Those around one hub, in phase 0."""
        return tuple(moved(self.hub, arm) for arm in ARMS)

    def is_hub(self, place: Cell) -> bool:
        step = tuple(map(sub, self.kinds[0].cell, self.hub))
        return bool(self.hub) and self.kind_of(moved(place, step)) == 0

    def hubs(self, cells: Iterable[Cell]) -> list[Cell]:
        """Those beside these cells."""
        beside = {moved(cell, arm) for cell in checked(cells) for arm in ARMS} if self.hub else ()
        return sorted(filter(self.is_hub, checked(beside)))

    # Where cells lie, and what they look like

    def polygons(self, cells: Collection[Cell]) -> Iterator[list[Point]]:
        """What a shape is made of: its cells, and between bars the part of a hub's square that joins them."""
        yield from map(self.outline, sorted(cells))
        if not self.has_bars:
            return
        for hub in self.hubs(cells):
            own = [k for k, arm in enumerate(ARMS) if moved(hub, arm) in cells]
            x, y = hub[1] * self.pitch[0], hub[0] * self.pitch[1]
            square = [((x + dx) * self.unit[0], (y + dy) * self.unit[1]) for dx, dy in _HUB_CORNERS]
            if len(own) == 2 and sum(own) % 2:  # a bend leaves the other half to another piece
                first = own[0] if own[1] == own[0] + 1 else own[1]
                yield [square[(first + k) % 4] for k in range(3)]
            elif len(own) > 1:
                yield square

    def outline(self, cell: Cell) -> list[Point]:
        """The corners as (x, y), y downward, within the cell's layer.

        Edge k, from corner k to the next, is shared with neighbour k. Shared corners are equal floats.
        """
        left, top = cell[-1] * self.pitch[0], cell[-2] * self.pitch[1]
        corners = self.kinds[self.kind_of(cell)].corners
        return [((left + x) * self.unit[0], (top + y) * self.unit[1]) for x, y in corners]

    def centre(self, cell: Cell) -> Position:
        """In space, as (x, y, z). Layer 0, and a flat lattice, lie between z = 0 and z = 1."""
        xs, ys = zip(*self.outline(cell), strict=True)
        layer = cell[0] if self.flat else 0
        right, down, up = (layer * length for length in self.rise)
        return sum(xs) / len(xs) + right, sum(ys) / len(ys) + down, 0.5 + up

    def faces(self, cell: Cell) -> list[tuple[Cell | None, list[Position]]]:
        """The solid of a cell that is no ball: the neighbour behind each face, and the face's corners.

        These run counter-clockwise from outside, x, y and z being right-handed.
        """
        outline, low = self.outline(cell), float(cell[0] if self.flat else 0)
        bottom, top = ([(x, y, z) for x, y in outline] for z in (low, low + 1))
        walls = [
            [bottom[k], bottom[k + 1 - len(top)], top[k + 1 - len(top)], top[k]] for k in range(len(top))
        ]
        behind: list[Cell | None] = [*self.neighbours(cell), None, None]
        return list(zip(behind, [*walls, bottom[::-1], top], strict=False))

    def swept(self, cell: Cell, step: Cell) -> list[Cell]:
        """The cells that a cell enters as it slides by one of `slides`, or back, up to where it ends."""
        direction, end = (np.array(step) @ self.axes)[::-1], moved(cell, step)
        path = [cell]
        while path[-1] != end:
            path.append(max(self.neighbours(path[-1]), key=lambda other: direction @ self.centre(other)))
        return path[1:]

    @cached_property
    def axes(self) -> Floats:
        """How far a step of one in each coordinate leads in space, as (y, x) or (z, y, x)."""
        x, y = self.pitch[0] * self.unit[0], self.pitch[1] * self.unit[1]
        return np.array([self.rise[::-1], (0, y, 0), (0, 0, x)])[-self.dimensions :, -self.dimensions :]

    # Symmetries

    @cached_property
    def _maps(self) -> tuple[Integers, Integers]:
        """Symmetry g takes a cell of kind k to `(cell @ matrices[g] + offsets[g, k]) // len(shifts)`."""
        cells = np.array([kind.cell for kind in self.kinds]) + self.shifts[self.phase]
        centres = np.array([self.centre(tuple(cell)) for cell in cells.tolist()])
        for hub in self.hubs([self.first_cell])[:1]:  # the centres of bars alone have further symmetries
            middle = np.mean([self.centre(moved(hub, arm)) for arm in ARMS], axis=0)
            cells, centres = np.vstack([cells, hub]), np.vstack([centres, middle])
        centres = centres[:, self.dimensions - 1 :: -1]
        return cell_maps(self.turnings(), self.axes, np.array(self.basis), cells, centres)

    def symmetries(self, moves: Moves) -> range:
        """The numbers of the symmetries that `moves` allows."""
        order = len(self._maps[0])
        return range({"free": order, "one-sided": order // 2, "fixed": 1}[moves])

    @cached_property
    def products(self) -> list[list[int]]:
        """The number of the symmetry that is one symmetry and then another, up to a translation."""
        matrices = self._maps[0]
        numbers = {matrix.tobytes(): number for number, matrix in enumerate(matrices)}
        table = matrices[:, None] @ matrices // len(self.shifts)
        return [[numbers[matrix.tobytes()] for matrix in row] for row in table]

    def symmetry_of(self, matrix: Sequence[Sequence[float]]) -> int | None:
        """The number of the symmetry that has this matrix among `turnings`."""
        found = np.flatnonzero(np.abs(self.turnings() - matrix).max(axis=(1, 2)) < 1e-6)
        return int(found[0]) if len(found) else None

    def turned_steps(self, steps: Integers, symmetry: int) -> Integers:
        """What a symmetry makes of translations."""
        turned: Integers = steps @ self._maps[0][symmetry] // len(self.shifts)
        return turned

    def transform(self, cells: Integers, symmetries: Sequence[int]) -> Integers:
        """The images of `cells`, each slid next to the origin: indexed by symmetry, cell and axis.

        Of several shapes of one size, the index of the shape comes first.
        """
        matrices, offsets = (part[list(symmetries)] for part in self._maps)
        turned = cells[..., None, :, :] @ matrices
        if self.checkered:
            turned = (turned + np.moveaxis(offsets[:, self.kinds_of(cells)], 0, -3)) // len(self.shifts)
        return self.slid(turned)

    def slid(self, cells: Integers) -> Integers:
        """The cells, translated to lie next to the origin."""
        corners = cells.min(axis=-2, keepdims=True)
        near: Integers = cells - (corners - self.remainders(corners) if self.checkered else corners)
        return near


@cache
def _with_phase(lattice: Lattice, phase: int) -> Lattice:
    return replace(lattice, phase=phase)


def moved(cell: Cell, step: Cell) -> Cell:
    return tuple(map(add, cell, step))
