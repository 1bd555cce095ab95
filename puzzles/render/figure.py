"""Whole pictures: which views a puzzle gets, how large, and how they share the page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from puzzles.render import flat, palette, solid
from puzzles.render.look import Look
from puzzles.render.panel import Laid, Panel, Patch, by_layer, layer_title, piece_names
from puzzles.render.scene import Scene, Shape, captioned, column, flow, padded, row, words

_GAP = 24
_MARGIN = 12
_UNIT = 40  # the pixels to a cell where there is room
_SHEET_UNIT = 26
_LEAST_UNIT = 12
_BOARD_PIXELS = 1100
_PAGE_WIDTH = 640


def page(drawings: Sequence[Sequence[Panel]], title: str = "") -> Scene:
    """One picture, or a numbered contact sheet of several, with a legend if it needs one."""
    look = Look(piece_names([panel for panels in drawings for panel in panels]))
    if len(drawings) == 1:
        body = _figure(drawings[0], look, _UNIT)
    else:
        figures = (_figure(panels, look, _SHEET_UNIT) for panels in drawings)
        body = flow([captioned(scene, str(n)) for n, scene in enumerate(figures, 1)], _GAP, _PAGE_WIDTH)
    heading = [words(title, 17, palette.INK)] if title else []
    return padded(column([*heading, body, *look.legend(body.width)], 14), _MARGIN)


def bare_board(panel: Panel) -> Scene:
    """A board with no legend, and a solid one as its layers alone."""
    look, unit = Look(piece_names([panel])), _unit(panel, _UNIT)
    scene = _layers(panel, look, unit, _PAGE_WIDTH) if panel.lattice == "cube" else _board(panel, look, unit)
    return padded(scene, _MARGIN)


def _figure(panels: Sequence[Panel], look: Look, largest: float) -> Scene:
    """The boards side by side, and any loose pieces under them."""
    boards = [panel for panel in panels if not panel.loose and panel.extent()]
    unit = min((_unit(panel, largest) for panel in boards), default=largest)
    views = [captioned(_board(panel, look, unit), panel.title) for panel in boards]
    parts = [row(views, _GAP, 1)] if views else []
    width = max([0.75 * _PAGE_WIDTH, *(part.width for part in parts)])
    parts += [_tray(panel, look, 0.5 * largest, width) for panel in panels if panel.loose]
    return column(parts, _GAP) if parts else Scene(0, 0, [])


def _unit(panel: Panel, largest: float) -> float:
    plan = flat.Plan(panel.geometry, [cell[-2:] for cell in panel.extent()], 1)
    return max(_LEAST_UNIT, min(largest, _BOARD_PIXELS // max(plan.width, plan.height)))


def _board(panel: Panel, look: Look, unit: float) -> Scene:
    if panel.lattice != "cube":
        return flat.board(panel, flat.Plan(panel.geometry, panel.extent(), unit), look)
    if not (pieces := panel.placements):
        whole = solid.assembled([Patch("", panel.cells)], [palette.EMPTY], 0.7 * unit)
    else:
        whole = solid.assembled(pieces, [look.color(laid.piece) for laid in pieces], 0.7 * unit)
    layers = _layers(panel, look, 0.75 * unit, max(whole.width, 0.6 * _PAGE_WIDTH))
    if len(pieces) < 2:
        return column([whole, layers], _GAP)
    apart = captioned(solid.exploded(pieces, 0.6 * unit, look), "Exploded")
    return row([column([captioned(whole, "Assembled"), layers], _GAP), apart], _GAP)


def _layers(panel: Panel, look: Look, unit: float, width: float) -> Scene:
    """Each layer from above, the bottom one first."""
    layers, optional = by_layer(panel.extent()), by_layer(panel.optional)
    frame = sorted({cell for cells in layers.values() for cell in cells})
    plan = flat.Plan(panel.geometry, frame, unit)
    footprint = Shape(plan.outline(frame)[0], palette.SHADOW, radius=unit / 8)  # it lines the layers up
    slices: dict[int, list[Laid]] = defaultdict(list)
    for laid in panel.placements:
        for layer, cells in by_layer(laid.cells).items():
            slices[layer].append(Patch(laid.piece, cells))
    scenes: list[Scene] = []
    for layer, cells in layers.items():
        cut = replace(panel, cells=cells, placements=slices[layer], optional=optional.get(layer, ()))
        title = layer_title(layer, layers) + ("" if scenes or len(layers) == 1 else " (bottom)")
        scene = flat.board(cut, plan, look, (layer,))
        scenes.append(captioned(scene._replace(marks=[footprint, *scene.marks]), title))
    return flow(scenes, _GAP, width)


def _tray(panel: Panel, look: Look, unit: float, width: float) -> Scene:
    scenes = [
        captioned(loose_piece(panel, laid, look.color(laid.piece), unit), panel.caption(laid.piece))
        for laid in panel.placements
    ]
    return flow(scenes, 16, width, drop=1)


def loose_piece(panel: Panel, laid: Laid, color: str, unit: float) -> Scene:
    """One piece by itself."""
    if panel.lattice == "cube":
        return solid.assembled([laid], [color], 0.8 * unit)
    plan = flat.Plan(panel.geometry, laid.cells, unit)
    return Scene(plan.width, plan.height, flat.piece(laid, plan, color))
