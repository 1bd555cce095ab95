"""Parts of a picture by themselves, for a page on which puzzles are solved."""

from collections.abc import Sequence
from typing import Any

from puzzles.geometry import Lattice, Orientation
from puzzles.geometry.colors import letter
from puzzles.model import Placement, Puzzle
from puzzles.render import figure, palette, spatial, vector
from puzzles.render.drawable import Drawable
from puzzles.render.gaps import closed_up
from puzzles.render.instructions import Instructions, Slides
from puzzles.render.look import Body
from puzzles.render.panel import Panel
from puzzles.render.scene import column, padded, paragraph
from puzzles.render.subjects import solution_panels


def clickable(panel: Panel) -> str:
    """A board as SVG, with a `data-cell` polygon over each cell. No cell moves when a piece is laid."""
    return vector.svg(figure.bare_board(closed_up(panel)), "The board", targets=True)


def clickable_page(drawable: Drawable, remark: str = "") -> str:
    """The usual picture, with those polygons."""
    scene = figure.page([drawable])
    if remark:
        scene = column([scene, padded(paragraph(remark, max(scene.width, 400) - 24), 12)], 0)
    return vector.svg(scene, targets=True)


def keeps_coordinates(panel: Panel) -> bool:
    """Whether those polygons name the cells as the puzzle does. They do not where long gaps are shortened."""
    return closed_up(panel) is panel


def thumbnail(lattice: Lattice, shape: Orientation, index: int) -> str:
    """The `index`th piece of a puzzle as a small SVG, in its color."""
    letters = {cell: letter(color) for cell, color in zip(*shape, strict=False) if color}
    hues = palette.hues(set(letters.values()))
    spots = {cell: hues[own] for cell, own in letters.items()}
    scene = figure.loose_piece(lattice, Body("", shape.cells, palette.piece_color(index), "", spots), 18)
    return vector.svg(padded(scene, 1), "A piece", paper=False)


def viewer_model(
    puzzle: Puzzle, placements: Sequence[Placement], plan: Slides | None = None, color_by: str | None = None
) -> dict[str, Any]:
    """What the viewer needs to show these pieces, and to take them apart by `plan`. It is ready for JSON."""
    if plan is not None:
        return Instructions(puzzle, placements, plan).model(color_by)
    return spatial.model(closed_up(solution_panels(puzzle, placements)[0]), (), color_by)
