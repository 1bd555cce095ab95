"""Scenes as the pages of a vector PDF. A pixel is a point."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING, Any, Final

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from dlx import limits
from puzzles.render import usual_font
from puzzles.render.scene import BASE_LINE, Disc, Label, Lines, Moved, Polygon, Ring, Scene, rounded
from puzzles.render.symbols import printable

if TYPE_CHECKING:
    from puzzles.render.fonts import Glyph

_LONGEST_SIDE = 14_400  # that readers take
_EMOJI_PIXELS = 128  # to the em
_UNSEEN: Final = 3  # the mode in which text is neither filled nor stroked


def pdf(pages: Sequence[Scene], title: str) -> bytes:
    file = BytesIO()
    canvas = Canvas(file, bottomup=0, invariant=1)
    canvas.setTitle(printable(title))
    for page in pages:
        scale = min(1, _LONGEST_SIDE / max(page.width, page.height))
        canvas.setPageSize((scale * page.width, scale * page.height))
        canvas.scale(scale, scale)
        canvas.setLineJoin(1)
        canvas.setLineCap(1)
        _draw(canvas, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw(canvas: Canvas, scene: Scene) -> None:
    limits.check()
    for mark in scene.marks:
        match mark:
            case Polygon(rings, fill, edge, weight, radius):
                path = canvas.beginPath()
                for ring in rings:
                    _trace(path, ring, radius)
                _set_pen(canvas, fill, edge, weight)
                canvas.drawPath(path, stroke=bool(edge), fill=True, fillMode=1)
            case Disc((x, y), radius, fill, edge, weight):
                _set_pen(canvas, fill, edge, weight)
                canvas.circle(x, y, radius, stroke=bool(edge), fill=True)
            case Lines(segments, color, weight) if segments:
                _set_pen(canvas, color, color, weight)
                canvas.lines([(*start, *end) for start, end in segments])
            case Label(text, (x, y), size, color):
                _draw_label(canvas, printable(text), x, y + BASE_LINE * size, size, color)
            case Moved(inner, to):
                canvas.saveState()
                canvas.translate(*to)
                _draw(canvas, inner)
                canvas.restoreState()


def _draw_label(canvas: Canvas, text: str, middle: float, base: float, size: float, color: str) -> None:
    canvas.setFillColor(color)
    if usual_font.is_plain(text):
        canvas.setFont(_font_name(), size)
        canvas.drawCentredString(middle, base, text)
        return
    from puzzles.render.typesetting import typeset

    for each in typeset(text):
        canvas.saveState()
        canvas.translate(middle + size * each.at[0], base - size * each.at[1])
        canvas.scale(size, size)
        _draw_glyph(canvas, each.glyph, color)
        _note_text(canvas, each.text, each.advance)
        canvas.restoreState()


def _draw_glyph(canvas: Canvas, glyph: "Glyph", color: str) -> None:
    """As a shape or a picture, since ReportLab cannot embed most fonts for Chinese or emoji."""
    canvas.saveState()
    canvas.scale(1, -1)
    if glyph.is_colored:
        left, top, width, height = glyph.box
        picture = ImageReader(glyph.image(_EMOJI_PIXELS, color))
        canvas.drawImage(picture, left, top - height, width, height, mask="auto")
    elif strokes := glyph.outline():
        path = canvas.beginPath()
        steps: dict[str, Any] = {"M": path.moveTo, "L": path.lineTo, "C": path.curveTo, "Z": path.close}
        for kind, points in strokes:
            steps[kind](*chain.from_iterable(points))
        canvas.drawPath(path, stroke=False, fill=True, fillMode=1)
    canvas.restoreState()


def _note_text(canvas: Canvas, text: str, width: float) -> None:
    """Lay an unseen letter over a glyph and say what it stands for, so that it can be found and copied."""
    if not text:
        return
    letter = canvas.beginText(0, 0)
    letter.setFont(_font_name(), 1)
    letter.setTextRenderMode(_UNSEEN)
    letter.setHorizScale(100 * width / canvas.stringWidth("x", _font_name(), 1))
    letter.textOut("x")
    canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
    canvas.drawText(letter)
    canvas.addLiteral("EMC")


def _set_pen(canvas: Canvas, fill: str, edge: str, weight: float) -> None:
    canvas.setFillColor(fill)
    canvas.setStrokeColor(edge or fill)
    canvas.setLineWidth(weight)


def _trace(path: Any, ring: Ring, radius: float) -> None:
    for number, (start, corner, end) in enumerate(rounded(ring, radius)):
        (path.lineTo if number else path.moveTo)(*start)
        if radius:  # a quadratic curve, as a cubic one
            controls = [
                (own + 2 * middle) / 3
                for point in (start, end)
                for own, middle in zip(point, corner, strict=True)
            ]
            path.curveTo(*controls, *end)
    path.close()


@cache
def _font_name() -> str:
    pdfmetrics.registerFont(TTFont("labels", usual_font.path()))
    return "labels"
