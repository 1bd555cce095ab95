"""Parts of a picture by themselves, for a page on which pieces are laid by hand."""

from collections.abc import Collection

from puzzles.geometry.lattice import Cell
from puzzles.render import figure, palette, vector
from puzzles.render.gaps import closed_up
from puzzles.render.panel import Panel, Patch
from puzzles.render.scene import padded


def clickable(panel: Panel) -> str:
    """A board as SVG, with a `data-cell` polygon over each cell. No cell moves when a piece is laid."""
    return vector.svg(figure.bare_board(closed_up(panel)), "The board", targets=True)


def thumbnail(lattice: str, cells: Collection[Cell], index: int) -> str:
    """The `index`th piece of a puzzle as a small SVG, in its color."""
    scene = figure.loose_piece(Panel(lattice, ()), Patch("", cells), palette.piece_color(index), 18)
    return vector.svg(padded(scene, 1), "A piece", paper=False)
