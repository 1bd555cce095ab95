"""Pictures as files."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse, islice
from os import PathLike
from pathlib import Path

from dlx import InputError, limits
from dlx.formats import replacing
from puzzles.checks import located
from puzzles.model import Puzzle
from puzzles.render import figure, pages, vector
from puzzles.render.booklet import Challenge, booklet
from puzzles.render.drawable import ENDINGS, MOST_PICTURES, Drawable
from puzzles.render.scene import Scene, column
from puzzles.render.symbols import printable


def save(
    drawables: Iterable[Drawable], path: str | PathLike[str], title: str = "", color_by: str | None = None
) -> int:
    """Write pictures to a file with one of the ENDINGS, and say how many. For none, no file is written."""
    ending = Path(path).suffix.lower()
    if ending not in ENDINGS:
        raise InputError(f"{path}: the name of a picture ends in one of {', '.join(ENDINGS)}")
    taken = list(islice(drawables, MOST_PICTURES + 1))
    if len(taken) > MOST_PICTURES:
        raise InputError(f"{path}: a file takes at most {MOST_PICTURES} pictures; ask for fewer with --limit")
    if taken:
        # Laying out a huge board has long stretches that cannot look at the limits.
        content = limits.waited_for(lambda: _encoded(taken, ending, title, color_by))
        with replacing(path) as file:
            file.write(content)
    return len(taken)


def check_lettering(texts: Iterable[str], path: str) -> None:
    """Refuse now, and not after a long search, if a PNG or PDF cannot show these."""
    if Path(path).suffix.lower() not in (".png", ".pdf"):
        return
    from puzzles.render.usual_font import is_plain

    with located(path):
        for text in filterfalse(is_plain, map(printable, texts)):
            from puzzles.render.typesetting import typeset

            typeset(text)


def _encoded(drawables: Sequence[Drawable], ending: str, title: str, color_by: str | None) -> bytes:
    if ending == ".html":
        return pages.html(drawables, title, color_by).encode()
    return _encoded_scene(figure.page(drawables, title, color_by), ending, title)


def save_scene(scene: Scene, path: str, title: str) -> None:
    """For a picture that is of no puzzle, such as a chart."""
    content = _encoded_scene(scene, Path(path).suffix.lower(), title)
    with replacing(path) as file:
        file.write(content)


def _encoded_scene(scene: Scene, ending: str, title: str) -> bytes:
    if ending == ".html":
        return pages.single(scene, title).encode()
    if ending == ".svg":
        return vector.svg(scene, title).encode()
    if ending == ".pdf":
        return _pdf([scene], title)
    from puzzles.render import raster  # Pillow is slow to import

    return raster.png(scene)


def save_booklet(puzzle: Puzzle, cards: Sequence[Challenge], path: str, title: str) -> None:
    content = booklet_file(puzzle, cards, Path(path).suffix.lower(), title)
    with replacing(path) as file:
        file.write(content)


def booklet_file(puzzle: Puzzle, cards: Sequence[Challenge], ending: str, title: str) -> bytes:
    sheets = booklet(puzzle, cards, title)
    if ending == ".pdf":
        return _pdf(sheets, title)
    return (
        pages.printed(sheets, title) if ending == ".html" else vector.svg(column(sheets, 0), title)
    ).encode()


def _pdf(sheets: Sequence[Scene], title: str) -> bytes:
    from puzzles.render import pdf

    return pdf.pdf(sheets, title)
