"""The scene of a flat board, or of one layer of a solid one."""

import math
from collections.abc import Collection, Iterable, Sequence

from puzzles.render import palette
from puzzles.render.look import Look
from puzzles.render.outline import TILES, Corner, Point, direction, inset, middle, polygon, trace
from puzzles.render.panel import Cell, Laid, Panel
from puzzles.render.scene import Lines, Mark, Scene, Shape, Target


class Plan:
    """Where the cells of `frame` lie in a picture, when a square is `unit` pixels wide."""

    def __init__(self, lattice: str, up: int, frame: Collection[Cell], unit: float) -> None:
        self.unit, self._lattice, self._up = unit, lattice, up
        self._step = [unit * length for length in TILES[lattice].step]
        rows, columns = zip(*frame, strict=True)
        first = polygon(lattice, (min(rows), min(columns)), up)
        last = polygon(lattice, (max(rows), max(columns)), up)
        self._left, self._top = map(min, zip(*first, strict=True))
        right, bottom = map(max, zip(*last, strict=True))
        self.width, self.height = self._point((right, bottom))

    def ring(self, cell: Cell) -> list[Point]:
        """The corners of a cell."""
        return [self._point(corner) for corner in polygon(self._lattice, cell, self._up)]

    def outline(self, cells: Iterable[Cell]) -> tuple[list[list[Point]], list[tuple[Point, Point]]]:
        """The rings around some cells, and the seams between them."""
        rings, seams = trace(polygon(self._lattice, cell, self._up) for cell in cells)
        point = self._point
        return [[point(corner) for corner in ring] for ring in rings], [
            (point(a), point(b)) for a, b in seams
        ]

    def _point(self, corner: Corner) -> Point:
        return (corner[0] - self._left) * self._step[0], (corner[1] - self._top) * self._step[1]


def board(panel: Panel, plan: Plan, look: Look, layer: Cell = ()) -> Scene:
    """The board, and each piece on it as one outlined shape. `layer` completes the cells of its targets."""
    covered = {cell for laid in (*panel.placements, *panel.unused) for cell in laid.cells}
    marks = _ground(panel, plan, covered)
    for laid in panel.unused:
        marks += piece(laid, plan, palette.UNUSED)
    for laid in panel.placements:
        marks += piece(laid, plan, look.color(laid.piece))
        marks += look.label(laid.piece, _heart([middle(plan.ring(cell)) for cell in laid.cells]), plan.unit)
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


def _shortened(segments: Iterable[tuple[Point, Point]], by: float) -> list[tuple[Point, Point]]:
    shorter = []
    for start, end in segments:
        dx, dy = direction(start, end)
        shorter.append(((start[0] + dx * by, start[1] + dy * by), (end[0] - dx * by, end[1] - dy * by)))
    return shorter
