"""The scene of a flat board, or of one layer of a solid one."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import itemgetter

from puzzles.geometry.lattice import CUBE, SQUARE, Cell, Lattice, Point
from puzzles.render import palette
from puzzles.render.look import Look
from puzzles.render.outline import Edge, direction, inset, middle, trace
from puzzles.render.panel import Laid, Panel
from puzzles.render.scene import Lines, Mark, Scene, Shape, Target

_SIDES = {"hex": 0.65, "triangle": 1.4}  # in sides of a square, for cells that look about as large


class Plan:
    """Where the flat cells of `frame` lie in a picture in which a square is `unit` pixels wide."""

    def __init__(self, lattice: Lattice, frame: Collection[Cell], unit: float) -> None:
        self.unit, self._lattice = unit, SQUARE if lattice == CUBE else lattice
        self._side = unit * _SIDES.get(lattice.name, 1)
        outermost = [extreme(frame, key=itemgetter(axis)) for extreme in (min, max) for axis in (0, 1)]
        xs, ys = zip(*(corner for cell in outermost for corner in lattice.outline(cell)), strict=True)
        self._left, self._top = min(xs), min(ys)
        self.width, self.height = self._point((max(xs), max(ys)))

    def ring(self, cell: Cell) -> list[Point]:
        """The corners of a cell."""
        return [*map(self._point, self._lattice.outline(cell))]

    def outline(self, cells: Iterable[Cell]) -> tuple[list[list[Point]], list[Edge]]:
        """The rings around some cells, and the seams between them."""
        rings, seams = trace(map(self._lattice.outline, cells))
        point = self._point
        return [[*map(point, ring)] for ring in rings], [(point(a), point(b)) for a, b in seams]

    def parts(self, cells: Collection[Cell]) -> Iterator[list[Cell]]:
        """The connected parts of a piece. In one layer of a solid, even a whole piece may have several."""
        left = set(cells)
        for start in (cell for cell in sorted(cells) if cell in left):
            left.remove(start)
            part = [start]
            for cell in part:
                joined = left.intersection(self._lattice.neighbours(cell)) if left else set()
                left -= joined
                part += sorted(joined)
            yield part

    def _point(self, corner: Point) -> Point:
        return (corner[0] - self._left) * self._side, (corner[1] - self._top) * self._side


def board(panel: Panel, plan: Plan, look: Look, layer: Cell = ()) -> Scene:
    """The board, and each piece on it as one outlined shape. `layer` completes the cells of its targets."""
    covered = {cell for laid in (*panel.placements, *panel.unused) for cell in laid.cells}
    marks = _ground(panel, plan, covered)
    for laid in panel.unused:
        marks += piece(laid, plan, palette.UNUSED)
    for laid in panel.placements:
        marks += piece(laid, plan, look.color(laid.piece))
        for part in plan.parts(laid.cells):
            marks += look.label(laid.piece, _heart([middle(plan.ring(cell)) for cell in part]), plan.unit)
    marks += [Target((*layer, *cell), plan.ring(cell)) for cell in sorted(panel.cells)]
    return Scene(plan.width, plan.height, marks)


def piece(laid: Laid, plan: Plan, color: str) -> list[Mark]:
    """A piece: a little smaller than its cells, so that a gap parts it from its neighbours."""
    rings, seams = plan.outline(sorted(laid.cells))
    unit, edge = plan.unit, palette.edge_of(color)
    rings = [inset(ring, 0.045 * unit) for ring in rings]
    return [
        Shape(rings, color, edge, max(0.04 * unit, 0.8), 0.14 * unit, laid.piece),
        Lines(_shortened(seams, 0.17 * unit), palette.mix(color, palette.ink_on(color), 0.16), unit / 40),
    ]


def _ground(panel: Panel, plan: Plan, covered: Collection[Cell]) -> list[Mark]:
    """What shows of the board. A cell that may stay empty is left white, with a dot."""
    empty = sorted(cell for cell in panel.cells if cell not in covered)
    optional = set(panel.optional)
    gap, radius = 0.045 * plan.unit, 0.12 * plan.unit
    plain = [inset(plan.ring(cell), gap) for cell in empty if cell not in optional]
    spare = [inset(plan.ring(cell), gap) for cell in empty if cell in optional]
    shapes = [
        Shape(plan.outline(sorted(panel.solid))[0], palette.SOLID, radius=radius),
        Shape(plain, palette.EMPTY, palette.EMPTY_EDGE, plan.unit / 50, radius),
        Shape(spare, palette.PAPER, palette.EMPTY_EDGE, plan.unit / 50, radius),
        Shape([_dot(middle(ring), 0.07 * plan.unit) for ring in spare], palette.EMPTY_EDGE, radius=gap),
    ]
    return [shape for shape in shapes if shape.rings]


def _dot(at: Point, radius: float) -> list[Point]:
    x, y = at
    return [(x, y - radius), (x + radius, y), (x, y + radius), (x - radius, y)]


def _heart(centers: Sequence[Point]) -> Point:
    """The center nearest to the middle of them all, which may itself lie outside the piece."""
    mean = middle(centers)
    return min(centers, key=lambda center: (round(math.dist(center, mean), 3), center))


def _shortened(segments: Iterable[Edge], by: float) -> list[Edge]:
    shorter = []
    for start, end in segments:
        dx, dy = direction(start, end)
        shorter.append(((start[0] + dx * by, start[1] + dy * by), (end[0] - dx * by, end[1] - dy * by)))
    return shorter
