"""What can be drawn, and the calls that draw it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from dlx import InputError
from dlx.formats import replacing
from puzzles.render import figure, terminal, vector
from puzzles.render.gaps import closed_up
from puzzles.render.panel import Panel

if TYPE_CHECKING:
    from rich.text import Text

ENDINGS = (".svg", ".png", ".html")
MOST_PICTURES = 1000


class Drawable(ABC):
    """Something that shows itself as text, on a Rich console, as SVG and in a notebook."""

    __slots__ = ()

    @abstractmethod
    def _panels(self) -> Sequence[Panel]:
        """What there is to draw."""

    def to_svg(self) -> str:
        """A picture, as an SVG document."""
        return svg([self])

    def __str__(self) -> str:
        return text(self)

    def __rich__(self) -> "Text":
        return colored(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def text(drawable: Drawable) -> str:
    """A drawing with one character to a cell, and a legend where a character is not the piece's name."""
    lines = terminal.draw(_panels_of(drawable), colored=False)
    return "\n".join("".join(run.text for run in line).rstrip() for line in lines)


def colored(drawable: Drawable) -> "Text":
    """A drawing in colored blocks, for a Rich console."""
    from rich.text import Text

    lines = terminal.draw(_panels_of(drawable), colored=True)
    return Text("\n", no_wrap=True, overflow="ignore").join(Text.assemble(*line) for line in lines)


def svg(drawables: Sequence[Drawable], title: str = "") -> str:
    """One picture, or a contact sheet of several, as an SVG document."""
    return vector.svg(figure.page([_panels_of(drawable) for drawable in drawables], title), title)


def save(drawables: Iterable[Drawable], path: str | PathLike[str], title: str = "") -> int:
    """Write pictures to an .svg, .png or .html file, and say how many. For none, no file is written."""
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"{path}: the name of a picture ends in one of {', '.join(ENDINGS)}")
    taken = list(islice(drawables, MOST_PICTURES + 1))
    if len(taken) > MOST_PICTURES:
        raise InputError(f"{path}: a file takes at most {MOST_PICTURES} pictures; ask for fewer with --limit")
    if taken:
        content = _encoded(taken, ending, title)
        with replacing(path) as file:
            file.write(content)
    return len(taken)


def _panels_of(drawable: Drawable) -> list[Panel]:
    return [closed_up(panel) for panel in drawable._panels()]


def _encoded(drawables: Sequence[Drawable], ending: str, title: str) -> bytes:
    if ending == ".svg":
        return svg(drawables, title).encode()
    drawings = [_panels_of(drawable) for drawable in drawables]
    if ending == ".html":
        return vector.gallery([figure.page([panels]) for panels in drawings], title).encode()
    from puzzles.render import raster  # Pillow is slow to import

    return raster.png(figure.page(drawings, title))
