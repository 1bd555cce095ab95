"""How each piece of a puzzle looks, the same in every view and every tiling."""

from collections.abc import Sequence

from puzzles.geometry.lattice import Point
from puzzles.render import palette
from puzzles.render.scene import Label, Scene, Shape, flow, row, words
from puzzles.render.symbols import Symbols

_LONGEST_LABEL = 3


class Look:
    """The colors and labels of a puzzle's pieces. It remembers the labels that need a legend."""

    def __init__(self, names: Sequence[str]) -> None:
        self._index = {name: index for index, name in enumerate(names)}
        self._symbols = Symbols(names)
        self._shortened: set[str] = set()

    def color(self, name: str) -> str:
        """The color of a piece."""
        return palette.piece_color(self._index[name])

    def label(self, name: str, at: Point, room: float, ground: str = "") -> list[Label]:
        """The label for a piece, fitted to a cell `room` wide; none where all pieces are the same one."""
        if len(self._index) == 1:
            return []
        text = name
        if len(name) > _LONGEST_LABEL or not (name.isascii() and name.isprintable()):
            text = self._symbols.of(name)
            self._shortened.add(name)
        size = min(max(0.42 * room, 8), 1.3 * room / max(len(text), 1))
        return [Label(text, at, size, palette.ink_on(ground or self.color(name)))]

    def legend(self, width: float) -> list[Scene]:
        """The names of the pieces whose labels were shortened, if there are any."""
        names = sorted(self._shortened, key=self._index.__getitem__)
        entries = [row([self._swatch(name), words(name)], 4) for name in names]
        return [flow(entries, 10, width)] if entries else []

    def _swatch(self, name: str) -> Scene:
        color = self.color(name)
        square = Shape([[(0, 0), (20, 0), (20, 20), (0, 20)]], color, palette.edge_of(color), radius=4)
        return Scene(20, 20, [square, *self.label(name, (10, 10), 26)])
