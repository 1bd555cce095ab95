"""The font in which PNG and PDF draw plain text. Any other text goes through `typesetting`."""

import unicodedata
from collections.abc import Container
from contextlib import suppress
from functools import cache
from importlib import resources

from PIL import ImageFont

_NAMES = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf")
# The bidirectional classes of letters and digits that run leftward, of accents, and of joiners.
_NEED_SHAPING = {"R", "AL", "AN", "NSM", "BN"}


@cache
def path() -> str:
    """A plain font that the system is likely to have, or else the small one that comes with ReportLab."""
    for name in _NAMES:
        with suppress(OSError):
            return str(ImageFont.truetype(name).path)
    return str(resources.files("reportlab") / "fonts" / "Vera.ttf")


def is_plain(text: str) -> bool:
    """Whether it is enough to draw the characters one after another, in this font."""
    return text.isascii() or all(
        ord(char) in _characters() and unicodedata.bidirectional(char) not in _NEED_SHAPING for char in text
    )


@cache
def _characters() -> Container[int]:
    """Those of 16 bits: a PDF could not say what any other stands for."""
    from reportlab.pdfbase.ttfonts import TTFontFile

    return {code for code, glyph in TTFontFile(path()).charToGlyph.items() if glyph and code < 1 << 16}
