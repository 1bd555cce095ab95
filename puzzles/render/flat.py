"""The scene of a flat board, or of one layer of a solid one."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import itemgetter

from dlx import limits
from puzzles.geometry import Cell, Lattice, Point
from puzzles.geometry.batches import checked
from puzzles.render import palette
from puzzles.render.look import SPOT, Body, fitted
from puzzles.render.outline import Edge, area, direction, inset, middle, shrunk, trace
from puzzles.render.panel import Panel, by_layer, overlaps
from puzzles.render.scene import CellTarget, Disc, Lines, Mark, Polygon, Scene
from puzzles.render.space import joints
from puzzles.render.wrapping import crossings

_GAP = 0.045  # of a cell: what parts a piece from its neighbours


class Plan:
    """Where the cells of `frame` lie, seen from above, where a square is `unit` pixels wide."""

    def __init__(self, lattice: Lattice, frame: Collection[Cell], unit: float) -> None:
        self.lattice, self.unit = lattice, unit
        cell_area = area(lattice.outline(lattice.first_cell))
        self._side = unit * cell_area**-0.45  # so that all kinds of cell look about as large
        layers = by_layer(frame).values() if lattice.dimensions == 3 else [frame]
        ends = [(end, itemgetter(axis)) for end in (min, max) for axis in (-2, -1)]
        outermost = [end(cells, key=axis) for cells in layers for end, axis in ends]
        xs, ys = zip(*(corner for cell in outermost for corner in self._corners(cell)), strict=True)
        self._left, self._top = min(xs), min(ys)
        self.width, self.height = self._point((max(xs), max(ys)))

    def ring(self, cell: Cell) -> list[Point]:
        """The corners of a cell; of a ball, those of the square around it."""
        limits.check()
        return [*map(self._point, self._corners(cell))]

    def center(self, cell: Cell) -> Point:
        return middle(self.ring(cell))

    def outline(self, cells: Collection[Cell]) -> tuple[list[list[Point]], list[Edge]]:
        """The rings around some cells of one layer, and the seams between them."""
        rings, seams = trace(
            self.lattice.polygons(set(cells)) if self.lattice.hub else map(self._corners, cells)
        )
        seams = [] if self.lattice.hub else seams
        point = self._point
        return [[*map(point, ring)] for ring in rings], [(point(a), point(b)) for a, b in seams]

    def tiles(
        self, cells: Collection[Cell], fill: str, edge: str, size: float = 1, name: str = ""
    ) -> list[Mark]:
        """Each cell by itself, at that share of its size."""
        weight = self.unit / 50
        if self.lattice.balls:
            radius = (0.5 - _GAP) * size * self.unit
            return [Disc(self.center(cell), radius, fill, edge, weight, name) for cell in sorted(cells)]
        rings = [shrunk(inset(self.ring(cell), _GAP * self.unit), size) for cell in sorted(cells)]
        return [Polygon(rings, fill, edge, weight, 0.12 * size * self.unit, name)] if rings else []

    def _corners(self, cell: Cell) -> list[Point]:
        if not self.lattice.balls:
            return self.lattice.outline(cell)
        x, y, _ = self.lattice.centre(cell)
        return [(x - 0.5, y - 0.5), (x + 0.5, y - 0.5), (x + 0.5, y + 0.5), (x - 0.5, y + 0.5)]

    def _point(self, corner: Point) -> Point:
        return (corner[0] - self._left) * self._side, (corner[1] - self._top) * self._side


def frame(panel: Panel) -> set[Cell]:
    """The cells that need room: past a joined edge, one more."""
    cells = panel.extent()
    return cells | {outer for outer, _ in crossings(panel, cells)}


def board(panel: Panel, bodies: Sequence[Body], plan: Plan) -> Scene:
    """The board, and each piece on it as one outlined shape."""
    covered = set[Cell]().union(*(body.cells for body in bodies), *(laid.cells for laid in panel.unused))
    marks = _ground(panel, plan, covered)
    for laid in panel.unused:
        marks += piece(Body(laid.piece, laid.cells, palette.UNUSED), plan)
    shared = overlaps(bodies if panel.may_overlap else ())
    for body in bodies:
        limits.check()
        marks += _continuation(panel, body, plan)
        marks += piece(body, plan)
    marks += _overlaps(shared, bodies, plan)
    for body in bodies:
        for part in plan.lattice.parts(body.cells) if body.label else ():
            heart = _heart([cell for cell in part if cell not in shared] or part, plan)
            marks += body.lettering(heart, plan.center(heart), plan.unit)
    marks += _values(panel, bodies, plan)
    marks += [CellTarget(cell, plan.ring(cell)) for cell in sorted({*panel.cells, *panel.labels})]
    return Scene(plan.width, plan.height, marks)


def _values(panel: Panel, bodies: Sequence[Body], plan: Plan) -> Iterator[Mark]:
    """The value of each cell, small and below its middle, so that a label has room above it."""
    fills = {cell: body.fill for body in bodies for cell in body.cells} if panel.values else {}
    for cell in filter(panel.values.__contains__, panel.cells):
        x, y = plan.center(cell)
        label = fitted(
            str(panel.values[cell]), (x, y + 0.3 * plan.unit), 0.7 * plan.unit, fills.get(cell, palette.PAPER)
        )
        yield label._replace(size=min(label.size, 0.26 * plan.unit))


def piece(body: Body, plan: Plan) -> list[Mark]:
    """A piece, with a spot on each cell that has a color."""
    marks = _balls(body, plan) if plan.lattice.balls else _slab(body, plan)
    for hue in sorted(set(body.spots.values())):
        marks += plan.tiles(
            [cell for cell in body.cells if body.spots.get(cell) == hue], hue, body.edge, SPOT
        )
    return marks


def _slab(body: Body, plan: Plan) -> list[Mark]:
    rings, seams = plan.outline(sorted(body.cells))
    unit, fill = plan.unit, body.fill
    rings = [inset(ring, _GAP * unit * (1.8 if body.fixed else 1)) for ring in rings]
    return [
        Polygon(rings, fill, body.edge, body.weight(unit), 0.14 * unit, body.name),
        Lines(_shortened(seams, 0.17 * unit), palette.mix(fill, palette.ink_on(fill), 0.16), unit / 40),
    ]


def _balls(body: Body, plan: Plan) -> list[Mark]:
    """Discs, and a bar between those that are joined."""
    cells, unit = body.cells, plan.unit
    bars = [(plan.center(a), plan.center(b)) for a, b in joints(plan.lattice, cells)]
    weight, radius = body.weight(unit), (0.5 - 1.5 * _GAP) * unit
    discs = [
        Disc(plan.center(cell), radius, body.fill, body.edge, weight, body.name) for cell in sorted(cells)
    ]
    return [Lines(bars, body.edge, 0.36 * unit + 2 * weight), *discs, Lines(bars, body.fill, 0.36 * unit)]


def _overlaps(shared: Collection[Cell], bodies: Sequence[Body], plan: Plan) -> list[Mark]:
    """A cell under several pieces shows them one within another."""
    marks: list[Mark] = []
    for cell in sorted(shared):
        over = [body for body in reversed(bodies) if cell in body.cells]
        for depth, body in enumerate(over[1:], 1):
            fill = palette.mix(body.fill, palette.INK, 0.25)  # so that it shows on a copy too
            marks += plan.tiles([cell], fill, palette.INK, 1 - 0.8 * depth / len(over), body.name)
    return marks


def _continuation(panel: Panel, body: Body, plan: Plan) -> list[Mark]:
    """Where a piece crosses a joined edge, a pale cell past that edge shows it going on."""
    beyond = {outer for outer, inner in crossings(panel, body.cells) if inner in body.cells}
    if not beyond:
        return []
    rings = [inset(ring, _GAP * plan.unit) for ring in plan.outline(sorted({*body.cells, *beyond}))[0]]
    fill, edge = (palette.mix(color, palette.PAPER, 0.7) for color in (body.fill, body.edge))
    return [Polygon(rings, fill, edge, plan.unit / 40, 0.14 * plan.unit)]


def _ground(panel: Panel, plan: Plan, covered: Collection[Cell]) -> list[Mark]:
    """What shows of the board. A cell that may stay empty is left white, with a dot."""
    empty = {cell for cell in checked(panel.cells) if cell not in covered}
    labels = {cell: label for cell, label in panel.labels.items() if cell not in covered}
    spare, left_open = empty.intersection(panel.optional), labels.keys() - empty
    hues = {cell: panel.hues[letter] for cell, letter in panel.colors.items() if cell in empty}
    marks: list[Mark] = []
    if panel.solid:
        marks.append(Polygon(plan.outline(sorted(panel.solid))[0], palette.SOLID, radius=0.12 * plan.unit))
    marks += plan.tiles(empty - spare, palette.EMPTY, palette.EMPTY_EDGE)
    marks += plan.tiles(spare, palette.PAPER, palette.EMPTY_EDGE)
    marks += plan.tiles(left_open, palette.PAPER, palette.INK)
    for hue in sorted(set(hues.values())):
        marks += plan.tiles([cell for cell in hues if hues[cell] == hue], hue, palette.EMPTY_EDGE, 0.76)
    marks += [
        Disc(plan.center(cell), plan.unit / 17, palette.EMPTY_EDGE) for cell in sorted(spare - set(labels))
    ]
    for cell, label in labels.items():
        marks.append(fitted(label, plan.center(cell), plan.unit, hues.get(cell, palette.PAPER)))
    return marks


def _heart(cells: Sequence[Cell], plan: Plan) -> Cell:
    """The cell nearest to the middle of them all, which may itself lie outside the piece."""
    centers = {cell: plan.center(cell) for cell in cells}
    mean = middle([*centers.values()])
    return min(cells, key=lambda cell: (round(math.dist(centers[cell], mean), 3), centers[cell]))


def _shortened(segments: Iterable[Edge], by: float) -> list[Edge]:
    shorter = []
    for start, end in segments:
        dx, dy = direction(start, end)
        shorter.append(((start[0] + dx * by, start[1] + dy * by), (end[0] - dx * by, end[1] - dy * by)))
    return shorter
