"""Outlines for a laser cutter, as SVG in millimetres. Red lines are cut; what is blue is engraved."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from manifold3d import CrossSection

from dlx import limits
from puzzles.fabrication import lettering, solids, stock
from puzzles.fabrication.plate import laid_out
from puzzles.fabrication.request import Sizes
from puzzles.geometry import Cell, Lattice, Point, moved
from puzzles.geometry.colors import letter
from puzzles.model import Piece, Puzzle
from puzzles.render import space
from puzzles.render.outline import area
from puzzles.render.symbols import columns_of
from puzzles.render.vector import escaped

_CUT, _ENGRAVED = "#ff0000", "#0000ff"
_WIDTHS = {_CUT: 0.025, _ENGRAVED: 0.1}  # in mm; many cutters cut only along a hairline


class Cutout(NamedTuple):
    """One part. y goes up, as for the solids."""

    name: str
    outline: CrossSection
    texts: Sequence[tuple[Point, str]] = ()
    guide: CrossSection | None = None  # an engraved line


def svg(puzzle: Puzzle, numbers: Sequence[int], sizes: Sizes, tray: bool) -> bytes:
    """So many copies of each piece, and perhaps the two layers of a tray."""
    cutouts = _tray(puzzle, sizes) if tray else []
    for piece, number in zip(puzzle.pieces, numbers, strict=True):
        limits.check()
        cutouts += [_piece(piece, sizes)] * number
    shifts, (width, height) = laid_out([cutout.outline.bounds() for cutout in cutouts], sizes)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.3f}mm" height="{height:.3f}mm" '
        f'viewBox="0 0 {width:.3f} {height:.3f}">'
    )
    groups = (
        "".join(_group(each, (x, height - y), sizes)) for each, (x, y) in zip(cutouts, shifts, strict=True)
    )
    return "\n".join([head, *groups, "</svg>\n"]).encode()


def _piece(piece: Piece, sizes: Sizes) -> Cutout:
    way = stock.lying_flat(piece)
    cells, _ = space.at_origin(piece.lattice, way.cells)
    letters = {cell: letter(color) for cell, color in zip(cells, way.colors, strict=False) if color}
    outline = solids.section(piece.lattice, cells, sizes)
    return Cutout(piece.name, outline, _texts(piece.lattice, letters, sizes))


def _tray(puzzle: Puzzle, sizes: Sizes) -> list[Cutout]:
    """A frame, and a base to glue it on, which has the board's labels and colors."""
    lattice = puzzle.lattice
    cells, step = space.at_origin(lattice, [*puzzle.board.cells, *puzzle.left_open])
    texts = {cell: letter(color) for cell, color in puzzle.board.colors.items() if color} | dict(
        puzzle.labels
    )
    back = tuple(-length for length in step)
    engraved = _texts(lattice, {moved(cell, back): text for cell, text in texts.items()}, sizes)
    outside, hollow = solids.frame(lattice, cells, sizes)
    return [Cutout("tray: frame", outside - hollow), Cutout("tray: base", outside, engraved, hollow)]


def _texts(lattice: Lattice, texts: Mapping[Cell, str], sizes: Sizes) -> list[tuple[Point, str]]:
    centers = ((space.position(lattice, cell), text) for cell, text in sorted(texts.items()))
    return [((x * sizes.cell, y * sizes.cell), text) for (x, y, _), text in centers]


def _group(cutout: Cutout, origin: Point, sizes: Sizes) -> Iterator[str]:
    """Coordinates are written out in full, since not every cutter's program reads transforms."""
    limits.check()
    left, top = origin

    def path(section: CrossSection, color: str) -> str:
        # Holes come first: a part that has been cut free may shift.
        rings = sorted((ring.tolist() for ring in section.to_polygons()), key=lambda ring: abs(area(ring)))
        steps = ("M" + "L".join(f"{left + x:.4f},{top - y:.4f}" for x, y in ring) + "Z" for ring in rings)
        return f'<path d="{"".join(steps)}" fill="none" stroke="{color}" stroke-width="{_WIDTHS[color]}"/>'

    yield f"<g><title>{escaped(cutout.name)}</title>"
    for (x, y), text in cutout.texts:
        size = sizes.cell * min(0.4, 1.1 / max(columns_of(text), 1))
        x, y = left + x, top - y + 0.35 * size
        steps = lettering.outlines(text, (x, y), size)
        yield f'<path d="{steps}" fill="{_ENGRAVED}" aria-label="{escaped(text)}"/>'
    if cutout.guide is not None:
        yield path(cutout.guide, _ENGRAVED)
    yield path(cutout.outline, _CUT) + "</g>"
