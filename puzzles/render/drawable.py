"""What can be drawn. Every puzzle is one, so this imports nothing until something is drawn."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.text import Text

    from puzzles.render.look import Look
    from puzzles.render.panel import Panel
    from puzzles.render.scene import Scene

ENDINGS = (".svg", ".png", ".pdf", ".html")
COLOR_BY = ("piece", "orientation")
MOST_PICTURES = 1000


class Drawable(ABC):
    """Something that shows itself as text, on a Rich console, as SVG and in a notebook."""

    __slots__ = ()

    @abstractmethod
    def _panels(self) -> Sequence[Panel]:
        """What there is to draw."""

    def _scene(self, panels: Sequence[Panel], look: Look, unit: float) -> Scene:
        """The picture of those panels, with at most `unit` pixels to a cell."""
        from puzzles.render import figure

        return figure.arranged(panels, look, unit)

    def _remarks(self) -> Sequence[str]:
        """Lines to follow the drawing in text."""
        return ()

    def to_svg(self) -> str:
        """A picture, as an SVG document."""
        from puzzles.render import figure, vector

        return vector.svg(figure.page([self]))

    def __str__(self) -> str:
        from puzzles.render import terminal

        return terminal.plain(terminal.draw(self._panels(), self._remarks(), colored=False))

    def __rich__(self) -> Text:
        return colored(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Sheet(Drawable):
    """Panels that belong to no puzzle."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        self._given = panels

    def _panels(self) -> Sequence[Panel]:
        return self._given


def panels_of(drawable: Drawable) -> Sequence[Panel]:
    return drawable._panels()


def colored(drawable: Drawable, color_by: str | None = None) -> Text:
    """A drawing in colored blocks, for a Rich console."""
    from rich.text import Text

    from puzzles.render import terminal

    lines = terminal.draw(drawable._panels(), drawable._remarks(), colored=True, color_by=color_by)
    return Text("\n", no_wrap=True, overflow="ignore").join(Text.assemble(*line) for line in lines)
