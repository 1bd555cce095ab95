"""Which color each placement gets: that of its piece, or that of the way in which it lies."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from dlx import InputError
from puzzles.geometry import Cell, Cells, Lattice, Seams
from puzzles.geometry.orientations import ways_to_lie
from puzzles.render import palette
from puzzles.render.panel import Laid, Panel
from puzzles.render.wrapping import steps_from

Offsets = tuple[int, frozenset[Cell]]


class Coloring:
    """By default, by piece; but where all are copies of one, that would tell nothing."""

    def __init__(self, names: Sequence[str], color_by: str | None = None) -> None:
        if color_by not in (None, "piece", "orientation"):
            raise InputError(f"pictures are colored by piece or by orientation, not by {color_by!r}")
        self.index = {name: index for index, name in enumerate(names)}
        self.by_orientation = color_by == "orientation" or (color_by is None and len(names) == 1)

    def of_piece(self, name: str) -> str:
        return palette.piece_color(self.index[name])

    def fills(self, panel: Panel) -> list[str]:
        """The color of each placement."""
        if self.by_orientation and not panel.loose:
            return [palette.piece_color(_orientation_class(panel, laid)) for laid in panel.placements]
        return [self.of_piece(laid.piece) for laid in panel.placements]


def _orientation_class(panel: Panel, laid: Laid) -> int:
    """Dominoes that lie the same way are also told apart by the checkerboard color of their first cell.

    That makes the four classes of brickwork in which the corners of an Aztec diamond freeze.
    """
    number, first = orientation_of(panel, laid)
    if len(laid.cells) == 2 and not panel.lattice.checkered and not panel.lattice.balls:
        return 2 * number + sum(first) % 2
    return number


def orientation_of(panel: Panel, laid: Laid) -> tuple[int, Cell]:
    """The number of the way in which a piece lies, and where its first cell is, even if it wraps."""
    cells, lattice = sorted(laid.cells), panel.lattice
    numbers = _numbers(lattice, panel.shapes.get(laid.piece, tuple(cells)), panel.seams)
    for first in cells if panel.seams else cells[:1]:
        if (offsets := _offsets(lattice, cells, first, panel.seams)) in numbers:
            return numbers[offsets], first
    return len(numbers), cells[0]  # closing up its gaps has changed its shape


@lru_cache(maxsize=1024)
def _numbers(lattice: Lattice, shape: Cells, seams: Seams | None) -> dict[Offsets, int]:
    ways = sorted(ways_to_lie(lattice, shape, "free"))
    distinct = dict.fromkeys(_offsets(lattice, way, way[0], seams) for way in ways)
    return {offsets: number for number, offsets in enumerate(distinct)}


def _offsets(lattice: Lattice, cells: Collection[Cell], first: Cell, seams: Seams | None) -> Offsets:
    return lattice.kind_of(first), frozenset(steps_from(first, cells, seams))
