"""Whole pictures: which views a puzzle gets, how large, and how they share the page."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol

from puzzles.geometry import Cell, Lattice
from puzzles.render import flat, palette, solid, wrapping
from puzzles.render.gaps import closed_up
from puzzles.render.look import Body, Look
from puzzles.render.panel import Panel, by_layer, layer_title, piece_names
from puzzles.render.scene import TEXT_SIZE, Mark, Polygon, Scene, captioned, column, flow, padded, row, words

GAP = 24
PAGE_WIDTH = 640
_MARGIN = 12
_UNIT = 40  # the pixels to a cell where there is room
_SHEET_UNIT = 26
_LEAST_UNIT = 12
_BOARD_PIXELS = 1100


class Pictured(Protocol):
    """What a page needs of a `Drawable`."""

    def _panels(self) -> Sequence[Panel]: ...

    def _scene(self, panels: Sequence[Panel], look: Look, unit: float) -> Scene: ...


def page(drawables: Sequence[Pictured], title: str = "", color_by: str | None = None) -> Scene:
    """One picture, or a numbered contact sheet of several, with a legend if it needs one."""
    drawings = [[*map(closed_up, drawable._panels())] for drawable in drawables]
    look = Look(piece_names([panel for panels in drawings for panel in panels]), color_by)
    unit = _UNIT if len(drawings) == 1 else _SHEET_UNIT
    scenes = [each._scene(panels, look, unit) for each, panels in zip(drawables, drawings, strict=True)]
    if len(scenes) > 1:
        scenes = [flow([captioned(scene, str(n)) for n, scene in enumerate(scenes, 1)], GAP, PAGE_WIDTH)]
    heading = [words(title, 17, palette.INK)] if title else []
    return padded(column([*heading, *scenes, *look.legend(scenes[0].width)], 14), _MARGIN)


def bare_board(panel: Panel) -> Scene:
    """A board with no legend, and a solid one as its layers alone."""
    bodies, unit = Look(piece_names([panel]), "piece").bodies(panel), unit_for(panel, _UNIT)
    return padded(from_above(panel, bodies, unit, PAGE_WIDTH), _MARGIN)


def arranged(panels: Sequence[Panel], look: Look, largest: float) -> Scene:
    """The boards side by side, and any loose pieces under them."""
    boards = [panel for panel in panels if not panel.loose and panel.extent()]
    unit = min((unit_for(panel, largest) for panel in boards), default=largest)
    views = [_with_captions(_board(panel, look, unit), panel) for panel in boards]
    parts = [row(views, GAP, 1)] if views else []
    width = max([0.75 * PAGE_WIDTH, *(part.width for part in parts)])
    parts += [
        _tray(panel, look, 0.5 * largest, width) for panel in panels if panel.loose and panel.placements
    ]
    return column(parts, GAP) if parts else Scene(0, 0, [])


def _with_captions(scene: Scene, panel: Panel) -> Scene:
    for caption in wrapping.note(panel), "" if panel.worth is None else f"Worth {panel.worth}", panel.title:
        scene = captioned(scene, caption)
    return scene


def unit_for(panel: Panel, largest: float) -> float:
    """The pixels to a cell with which a board fits on the page."""
    plan = flat.Plan(panel.lattice, panel.extent(), 1)
    return max(_LEAST_UNIT, min(largest, _BOARD_PIXELS // max(plan.width, plan.height)))


def empty_board(panel: Panel) -> Body:
    """A solid board as if it were a piece."""
    return Body("", panel.cells, palette.EMPTY, "", {cell: panel.hues[c] for cell, c in panel.colors.items()})


def _board(panel: Panel, look: Look, unit: float) -> Scene:
    bodies = look.bodies(panel)
    if not panel.layered or not panel.cells:
        return from_above(panel, bodies, unit, 0)
    whole = solid.assembled(bodies or [empty_board(panel)], solid.Camera(panel.lattice, 0.85 * unit))
    layers = from_above(panel, bodies, 0.75 * unit, max(whole.width, 0.6 * PAGE_WIDTH))
    if len(bodies) < 2:
        return column([whole, layers], GAP)
    apart = captioned(solid.exploded(bodies, solid.Camera(panel.lattice, 0.68 * unit)), "Exploded")
    return row([column([captioned(whole, "Assembled"), layers], GAP), apart], GAP)


def from_above(panel: Panel, bodies: Sequence[Body], unit: float, width: float) -> Scene:
    scenes = layers(panel, bodies, unit)
    return flow(scenes, GAP, width) if panel.layered else scenes[0]


def layers(panel: Panel, bodies: Sequence[Body], unit: float, text_size: float = TEXT_SIZE) -> list[Scene]:
    """A flat board, or each layer of a solid one, the bottom one first."""
    plan = flat.Plan(panel.lattice, flat.frame(panel), unit)
    if not panel.layered:
        return [flat.board(panel, bodies, plan)]
    extent, cells = panel.extent(), by_layer(panel.cells)
    levels, footprint = by_layer(extent), _footprint(extent, plan)
    slices: dict[int, list[Body]] = defaultdict(list)
    for body in bodies:
        for layer, cut in by_layer(body.cells).items():
            slices[layer].append(body._replace(cells=cut))
    scenes: list[Scene] = []
    for layer in levels:
        labels = {cell: label for cell, label in panel.labels.items() if cell[0] == layer}
        scene = flat.board(replace(panel, cells=cells.get(layer, ()), labels=labels), slices[layer], plan)
        ground = plan.tiles(levels.get(layer - 1, ()), palette.EMPTY, "") if plan.lattice.balls else footprint
        title = layer_title(layer, levels) + ("" if scenes or len(levels) == 1 else " (bottom)")
        scenes.append(captioned(scene._replace(marks=[*ground, *scene.marks]), title, text_size))
    return scenes


def _footprint(cells: Collection[Cell], plan: flat.Plan) -> list[Mark]:
    """The shadow of all layers, which lines them up."""
    columns = sorted({(0, *cell[1:]) for cell in cells})
    return [Polygon(plan.outline(columns)[0], palette.SHADOW, radius=plan.unit / 8)]


def _tray(panel: Panel, look: Look, unit: float, width: float) -> Scene:
    bodies = look.bodies(panel)
    scenes = [captioned(loose_piece(panel.lattice, body, unit), panel.caption(body.name)) for body in bodies]
    return flow(scenes, 16, width, drop=1)


def loose_piece(lattice: Lattice, body: Body, unit: float) -> Scene:
    """One piece by itself."""
    if lattice.dimensions == 3:
        return solid.assembled([body], solid.Camera(lattice, unit))
    plan = flat.Plan(lattice, body.cells, unit)
    return Scene(plan.width, plan.height, flat.piece(body, plan))
