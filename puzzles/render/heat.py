"""Heat maps: in how many of the tilings each placement occurs, or each cell is covered."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from dlx import limits
from puzzles.geometry import Cell, Point
from puzzles.geometry.colors import letter
from puzzles.model import Placement, Puzzle, colors_of
from puzzles.render import figure, flat, palette
from puzzles.render.coloring import orientation_of
from puzzles.render.drawable import Drawable
from puzzles.render.look import Body, Look, fitted
from puzzles.render.outline import middle
from puzzles.render.panel import Panel, by_layer, layer_title
from puzzles.render.scene import Disc, Lines, Mark, Polygon, Scene, captioned, column, flow, row, words
from puzzles.render.subjects import solution_panels
from puzzles.render.wrapping import steps_from

_SMALL_UNIT = 16


class HeatMap(Drawable):
    """`total` is the number of tilings. Without it, some cell is taken to be covered in all of them.

    Each way in which a piece can lie gets a small board, on which a placement colors the cell where its first
    cell lies. A piece of two cells needs only one board, since its placements are the edges between cells.
    """

    def __init__(self, puzzle: Puzzle, counts: Mapping[Placement, int], total: int | None = None) -> None:
        if total is None:
            covering: Counter[Cell] = Counter()
            for placement, count in counts.items():
                covering.update(dict.fromkeys(placement.cells, count))
            total = max(covering.values(), default=0)
        self._puzzle, self._total = puzzle, total
        self._counts = {placement: n for placement, n in counts.items() if placement not in puzzle.placed}
        self._most = max((count for count in self._counts.values() if count < total), default=0)

    def _panels(self) -> Sequence[Panel]:
        """The board with what every tiling has."""
        forced = [placement for placement, count in self._counts.items() if 0 < count == self._total]
        return solution_panels(self._puzzle, [*self._puzzle.placed, *forced])

    def _remarks(self) -> Sequence[str]:
        tally = Counter(self._counts.values())
        forced = tally[self._total] if self._total else 0
        return [f"Placements: {len(self._counts):,} in all, {forced:,} forced, {tally[0]:,} impossible."]

    def _scene(self, panels: Sequence[Panel], look: Look, unit: float) -> Scene:
        [panel] = self._panels()
        by_piece = defaultdict(list)
        for placement in sorted(self._counts):
            by_piece[placement.piece].append(placement)
        parts = [words(self._remarks()[0], color=palette.INK), self._scale()]
        if panel.placements:
            forced = figure.from_above(panels[0], look.bodies(panels[0]), figure.unit_for(panels[0], 26), 0)
            parts.append(captioned(forced, "In every tiling"))
        if panels[0].cells != panel.cells:
            return column([*parts, words("The cells lie too far apart for a map.")], figure.GAP)
        legend: list[Scene] = []
        for name in (name for name in panel.names if name in by_piece):
            if self._are_edges(panel, by_piece[name]):
                maps = [self._edge_map(panel, by_piece[name], figure.unit_for(panel, unit))]
            else:
                maps = [*self._small_maps(panel, by_piece[name], figure.unit_for(panel, _SMALL_UNIT))]
                legend = [words("Each cell stands for the piece with its dot on that cell.")]
            heading = [words(name, 15, palette.INK)] if len(panel.names) > 1 else []
            parts.append(column([*heading, flow(maps, figure.GAP, 1200)], 6))
        return column([*parts[:2], *legend, *parts[2:]], figure.GAP)

    @staticmethod
    def _are_edges(panel: Panel, placements: Sequence[Placement]) -> bool:
        pairs = all(len(p.cells) == 2 and not colors_of(p) for p in placements)
        pairs &= not (panel.layered or panel.lattice.has_bars)
        return pairs and all(p.cells[1] in panel.lattice.neighbours(p.cells[0]) for p in placements)

    def _edge_map(self, panel: Panel, placements: Sequence[Placement], unit: float) -> Scene:
        """Each placement is a kite, from the center of one cell to that of the other."""
        plan = flat.Plan(panel.lattice, panel.extent(), unit)
        marks: list[Mark] = [Polygon(plan.outline(sorted(panel.cells))[0], palette.EMPTY, palette.EMPTY_EDGE)]
        for placement in placements:
            limits.check()
            (a, b), count = placement.cells, self._counts[placement]
            corners, edge = plan.ring(a), panel.lattice.neighbours(a).index(b)
            kite = [plan.center(a), corners[edge], plan.center(b), corners[(edge + 1) % len(corners)]]
            marks.append(
                Polygon([kite], self._fill(count), palette.PAPER, unit / 40, piece=self._share(count))
            )
            marks += self._sign(count, middle(kite), 0.7 * unit)
        marks += [Disc(plan.center(cell), unit / 14, palette.FAINT_INK) for cell in sorted(panel.cells)]
        scene = Scene(plan.width, plan.height, marks)
        return captioned(scene, "A dot is a cell, and a kite is the piece on two of them.")

    def _small_maps(self, panel: Panel, placements: Sequence[Placement], unit: float) -> Iterator[Scene]:
        """For each way to lie: the piece, with a dot on its first cell, and the board's layers."""
        ways: dict[object, dict[Cell, Placement]] = defaultdict(dict)
        for placement in placements:
            limits.check()
            way, first = _way(panel, placement)
            ways[way][first] = placement
        plan = flat.Plan(panel.lattice, panel.extent(), unit)
        layers = by_layer(panel.cells).values() if panel.layered else [list(panel.cells)]
        grounds = [plan.tiles(cells, palette.EMPTY, "") for cells in layers]
        for firsts in ways.values():
            boards = []
            for cells, ground in zip(layers, grounds, strict=True):
                limits.check()
                marks = list(ground)
                for cell in filter(firsts.__contains__, cells):
                    count = self._counts[firsts[cell]]
                    marks += plan.tiles(
                        [cell], self._fill(count), palette.EMPTY_EDGE, name=self._share(count)
                    )
                    marks += self._sign(count, plan.center(cell), unit)
                boards.append(Scene(plan.width, plan.height, marks))
            yield row([_key(panel, firsts), *boards], 8)

    def _fill(self, count: int) -> str:
        if not count:
            return palette.PAPER
        return palette.INK if count == self._total else palette.heat(count / self._most)

    def _sign(self, count: int, at: Point, room: float) -> list[Mark]:
        """A cross for a placement that is impossible, and a dot for one that is forced."""
        (x, y), arm = at, 0.17 * room
        if not count:
            cross = [((x - arm, y - arm), (x + arm, y + arm)), ((x - arm, y + arm), (x + arm, y - arm))]
            return [Lines(cross, palette.ALARM, max(room / 14, 1))]
        return [Disc(at, arm, palette.PAPER)] if count == self._total else []

    def _share(self, count: int) -> str:
        if count in (0, self._total):
            return "forced" if count else "impossible"
        percent = f"{100 * count / self._total:.3g}"
        return {"0": "almost 0%", "100": "almost 100%"}.get(percent, f"{percent}%")

    def _scale(self) -> Scene:
        def box(left: float, width: float) -> list[Point]:
            return [(left, 0), (left + width, 0), (left + width, 18), (left, 18)]

        entries = []
        for count in dict.fromkeys((0, self._total)):
            swatch = [
                Polygon([box(0, 18)], self._fill(count), palette.EMPTY_EDGE),
                *self._sign(count, (9, 9), 20),
            ]
            entries.append(row([Scene(18, 18, swatch), words(self._share(count))], 4))
        if self._most:
            ramp = Scene(
                160, 18, [Polygon([box(4 * k, 160 - 4 * k)], palette.heat(k / 39)) for k in range(40)]
            )
            entries.insert(
                1, row([words("rare"), ramp, words(f"{self._share(self._most)} of the tilings")], 6)
            )
        return row(entries, figure.GAP)


class CellHeatMap(Drawable):
    """In how many of `total` tilings each cell is covered."""

    def __init__(self, puzzle: Puzzle, counts: Mapping[Cell, int], total: int) -> None:
        self._puzzle, self._counts, self._total = puzzle, counts, total

    def _panels(self) -> Sequence[Panel]:
        [panel] = solution_panels(self._puzzle, [])
        return [replace(panel, labels={cell: self._percent(count) for cell, count in self._counts.items()})]

    def _percent(self, count: int) -> str:
        """Only never is 0%, and only always is 100%."""
        if count in (0, self._total):
            return "100%" if count else "0%"
        return f"{min(max(round(100 * count / self._total), 1), 99)}%"

    def _scene(self, panels: Sequence[Panel], look: Look, unit: float) -> Scene:
        [panel] = panels
        counts = dict(zip(panel.labels, self._counts.values(), strict=True))  # long gaps may be shortened
        plan = flat.Plan(panel.lattice, panel.extent(), figure.unit_for(panel, unit))
        layers, most = by_layer(counts) if panel.layered else {0: list(counts)}, max(counts.values())
        scenes = []
        for layer, cells in layers.items():
            marks: list[Mark] = []
            for cell in cells:
                fill = palette.heat(counts[cell] / most) if counts[cell] else palette.PAPER
                marks += plan.tiles([cell], fill, palette.EMPTY_EDGE, name=panel.labels[cell])
                marks.append(fitted(panel.labels[cell], plan.center(cell), 0.8 * plan.unit, fill))
            scenes.append(
                captioned(Scene(plan.width, plan.height, marks), layer_title(layer, layers) * panel.layered)
            )
        caption = "The share of the solutions in which each cell is covered."
        return captioned(flow(scenes, figure.GAP, figure.PAGE_WIDTH), caption)


def _way(panel: Panel, placement: Placement) -> tuple[object, Cell]:
    """What the placements on one small board share, and the cell that stands for this one."""
    first = orientation_of(panel, placement)[1] if panel.seams else placement.cells[0]
    steps = steps_from(first, placement.cells, panel.seams)
    return (panel.lattice.kind_of(first), frozenset(zip_longest(steps, colors_of(placement)))), first


def _key(panel: Panel, firsts: Mapping[Cell, Placement]) -> Scene:
    """A picture of one way to lie, from a placement that no joined edge cuts, if there is one."""
    lattice = panel.lattice
    first, placement = min(
        firsts.items(), key=lambda each: sum(max(a) - min(a) for a in zip(*each[1].cells, strict=True))
    )
    colors = zip(placement.cells, colors_of(placement), strict=False)
    spots = {cell: panel.hues[letter(color)] for cell, color in colors if color}
    body = Body(placement.piece, placement.cells, palette.UNUSED, spots=spots)
    plan = flat.Plan(lattice, body.cells, 11)
    scenes = []
    for cells in by_layer(body.cells).values() if panel.layered else [list(body.cells)]:
        dot = [Disc(plan.center(first), 2.6, palette.ALARM)] if first in cells else []
        scenes.append(Scene(plan.width, plan.height, [*flat.piece(body._replace(cells=cells), plan), *dot]))
    return row(scenes, 5)
