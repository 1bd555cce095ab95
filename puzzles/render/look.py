"""How each piece of a puzzle looks, the same in every view and every tiling."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from puzzles.geometry import Cell, Point
from puzzles.render import palette
from puzzles.render.coloring import Coloring
from puzzles.render.panel import Panel, overlaps
from puzzles.render.scene import Label, Polygon, Scene, flow, row, words
from puzzles.render.symbols import Symbols, columns_of, shortened

SPOT = 0.58  # of a cell: the patch that shows its color, within the color of its piece
_LONGEST_LABEL = 3
_LONGEST_CELL_LABEL = 12


class Body(NamedTuple):
    """A placement, ready to be drawn."""

    name: str
    cells: Collection[Cell]
    fill: str
    label: str = ""
    spots: Mapping[Cell, str] = {}  # the colors of its cells
    fixed: bool = False  # laid in advance

    @property
    def edge(self) -> str:
        return palette.INK if self.fixed else palette.edge_of(self.fill)

    def weight(self, unit: float) -> float:
        """Of its outline."""
        return max(0.04 * unit, 0.8) * (2.8 if self.fixed else 1)

    def lettering(self, cell: Cell, at: Point, room: float) -> list[Label]:
        """Its label, to stand on one of its cells."""
        return [fitted(self.label, at, room, self.spots.get(cell, self.fill))] if self.label else []


def fitted(text: str, at: Point, room: float, ground: str) -> Label:
    """Text that can be read on a cell of that color, `room` wide."""
    text = shortened(text, _LONGEST_CELL_LABEL)
    size = min(max(0.42 * room, 8), 1.2 * room / max(columns_of(text), 1))
    return Label(text, at, size, palette.ink_on(ground))


class Look:
    """The colors and labels of a puzzle's pieces. It remembers what needs a legend."""

    def __init__(self, names: Sequence[str], color_by: str | None = None) -> None:
        self._coloring = Coloring(names, color_by)
        self._symbols = Symbols(names)
        self._shortened: set[str] = set()
        self._hues: dict[str, str] = {}
        self._values: dict[str, float] = {}  # of the pieces that lie on a board
        self._any_fixed = self._any_overlap = False

    def bodies(self, panel: Panel) -> list[Body]:
        """The placements of a panel."""
        self._hues |= panel.hues
        self._any_fixed |= bool(panel.fixed)
        self._any_overlap |= panel.may_overlap and bool(overlaps(panel.placements))
        bodies = []
        for index, (laid, fill) in enumerate(zip(panel.placements, self._coloring.fills(panel), strict=True)):
            beneath = {cell: panel.colors[cell] for cell in laid.cells if cell in panel.colors}
            letters = panel.piece_colors.get(index, beneath)  # the board shows through a piece without colors
            spots = {cell: panel.hues[letter] for cell, letter in letters.items()}
            label = "" if panel.loose else self.label(laid.piece)
            if laid.piece in panel.piece_values and not panel.loose:
                self._values[laid.piece] = panel.piece_values[laid.piece]
            bodies.append(Body(laid.piece, laid.cells, fill, label, spots, index in panel.fixed))
        return bodies

    def label(self, name: str) -> str:
        """A few characters for a piece; none where all pieces are the same one."""
        if len(self._coloring.index) == 1:
            return ""
        if len(name) <= _LONGEST_LABEL and name.isascii() and name.isprintable():
            return name
        self._shortened.add(name)
        return self._symbols.of(name)

    def legend(self, width: float) -> list[Scene]:
        """Shortened names, values of pieces, colors of cells, and the mark of a piece laid in advance."""
        coloring, entries = self._coloring, []
        for name in sorted({*self._shortened, *self._values}, key=coloring.index.__getitem__):
            fill = palette.EMPTY if coloring.by_orientation else coloring.of_piece(name)
            meaning = f"{name}, worth {self._values[name]}" if name in self._values else name
            entries.append(_entry(Body(meaning, (), fill, self.label(name))))
        entries += [_entry(Body(f"color {letter}", (), hue)) for letter, hue in sorted(self._hues.items())]
        if self._any_fixed:
            entries.append(_entry(Body("laid in advance", (), palette.EMPTY, fixed=True)))
        if self._any_overlap:
            entries.append(words("A patch within a cell is another piece on it."))
        return [flow(entries, 10, width)] if entries else []


def _entry(body: Body) -> Scene:
    square = Polygon([[(0, 0), (20, 0), (20, 20), (0, 20)]], body.fill, body.edge, body.weight(25), radius=4)
    return row([Scene(20, 20, [square, *body.lettering((), (10, 10), 26)]), words(body.name)], 4)
