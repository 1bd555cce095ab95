"""Text as outlines, in the font that comes with Pillow. Many cutters' programs drop live text."""

import io
from functools import cache
from typing import Any

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from PIL import ImageFont

from puzzles.geometry import Point


def has_outlines(text: str) -> bool:
    return all(ord(character) in _font().getBestCmap() for character in text)


def outlines(text: str, middle: Point, size: float) -> str:
    """The data of an SVG path, with the text centred on `middle` of its base line. y goes down."""
    font, pen = _font(), SVGPathPen(_font().getGlyphSet(), lambda value: f"{value:.3f}")
    glyphs = [font.getGlyphSet()[font.getBestCmap()[ord(character)]] for character in text]
    scale = size / font["head"].unitsPerEm
    x = middle[0] - scale * sum(glyph.width for glyph in glyphs) / 2
    for glyph in glyphs:
        glyph.draw(TransformPen(pen, (scale, 0, 0, -scale, x, middle[1])))
        x += scale * glyph.width
    return str(pen.getCommands())


@cache
def _font() -> Any:
    default: Any = ImageFont.load_default(1)
    return TTFont(io.BytesIO(default.font_bytes))
