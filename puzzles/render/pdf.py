"""Scenes as the pages of a vector PDF. A pixel is a point."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import Any

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from dlx import limits
from puzzles.render.raster import font
from puzzles.render.scene import Disc, Label, Lines, Moved, Polygon, Ring, Scene, rounded
from puzzles.render.symbols import printable

_LONGEST_SIDE = 14_400  # that readers take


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
                canvas.setFillColor(color)
                canvas.setFont(_font_name(), size)
                canvas.drawCentredString(x, y + 0.35 * size, printable(text))
            case Moved(inner, to):
                canvas.saveState()
                canvas.translate(*to)
                _draw(canvas, inner)
                canvas.restoreState()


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
    """The font of a PNG, if it is a file; else the library's own."""
    path = getattr(font(1), "path", None)
    pdfmetrics.registerFont(TTFont("labels", path if isinstance(path, str) else "Vera.ttf"))
    return "labels"
