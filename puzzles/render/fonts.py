"""The fonts that letter a PNG, a PDF or a cut sheet, and their glyphs. Lengths are in ems, and y goes up."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageColor

from dlx import InputError, limits
from puzzles.geometry import Point
from puzzles.render import usual_font

try:
    import uharfbuzz as hb
except ImportError:  # it is not installed on Windows for Arm, where it has no wheel
    raise InputError("drawing this text needs HarfBuzz; run: pip install uharfbuzz") from None

Font = Any  # of HarfBuzz
Stroke = tuple[str, tuple[Point, ...]]  # M, L, C or Z, with its points, as in an SVG path

_REGULAR_WEIGHT, _REGULAR_WIDTH = 400, 100


@cache
def first_font() -> Font:
    return _opened(usual_font.path())


@cache
def system_fonts() -> list[Font]:
    """The plainest first."""
    fonts = []
    for path in sorted(system_paths()):
        limits.check()
        # A Mac's font of last resort has a box for every character.
        if "lastresort" not in Path(path).name.lower():
            with suppress(hb.HarfBuzzError):  # the file cannot be read
                fonts.append(_opened(path))
    return sorted(fonts, key=_fanciness)


def system_paths() -> Iterable[str]:
    from find_system_fonts_filename import FindSystemFontsFilenameException, get_system_fonts_filename

    try:
        paths: Iterable[str] = get_system_fonts_filename()
    except FindSystemFontsFilenameException:  # as on a Linux without Fontconfig
        return []
    return paths


def _opened(path: str) -> Font:
    return hb.Font(hb.Face(hb.Blob.from_file_path(path)))


def _fanciness(font: Font) -> tuple[float, ...]:
    family = font.face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
    return (
        font.get_style_value(hb.StyleTag.ITALIC),
        abs(font.get_style_value(hb.StyleTag.WEIGHT) - _REGULAR_WEIGHT),
        abs(font.get_style_value(hb.StyleTag.WIDTH) - _REGULAR_WIDTH),
        "Sans" not in family and "Emoji" not in family,
    )


def shaped(run: str, font: Font, is_leftward: bool) -> Any:
    """HarfBuzz's buffer of the glyphs, from left to right."""
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, run)))
    buffer.direction = "rtl" if is_leftward else "ltr"
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    return buffer


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Glyph(NamedTuple):
    """Its origin is on the base line."""

    font: Font
    number: int

    @property
    def box(self) -> Box:
        extents, em = self.font.get_glyph_extents(self.number), self.font.face.upem
        if extents is None:
            return Box(0, 0, 0, 0)
        return Box(extents.x_bearing / em, extents.y_bearing / em, extents.width / em, -extents.height / em)

    @property
    def is_colored(self) -> bool:
        face = self.font.face
        is_painted = face.glyph_has_color_paint(self.number) or face.get_glyph_color_layers(self.number)
        return bool(is_painted or self._png)

    @property
    def _png(self) -> bytes:
        return bytes(self.font.get_glyph_color_png(self.number).data or b"")

    def outline(self) -> list[Stroke]:
        """To be filled by the nonzero rule. A colored glyph may have none."""
        pen = _Pen(self.font.face.upem)
        self.font.draw_glyph_with_pen(self.number, pen)
        return pen.strokes

    def image(self, pixels_per_em: float, ink: str) -> Image.Image:
        """What lies in its box, on a clear ground."""
        box = self.box
        width, height = (max(round(side * pixels_per_em), 1) for side in (box.width, box.height))
        if self._png:
            picture = Image.open(BytesIO(self._png)).convert("RGBA")
            return picture.resize((width, height), Image.Resampling.LANCZOS)
        scale, painter = pixels_per_em / self.font.face.upem, hb.RasterPaint()
        painter.transform = scale, 0, 0, -scale, -box.left * pixels_per_em, box.top * pixels_per_em
        painter.extents = hb.RasterExtents(0, 0, width, height, 0)
        painter.foreground = hb.Color(*ImageColor.getrgb(ink), 255)
        painter.paint_glyph(self.font, self.number)
        painted = painter.render()
        return Image.frombytes("RGBA", (width, height), painted.buffer, "raw", "BGRa", painted.extents.stride)


class _Pen:
    """Takes an outline from HarfBuzz, which calls these methods by name."""

    def __init__(self, units_per_em: int) -> None:
        self.strokes: list[Stroke] = []
        self._em, self._at = units_per_em, (0.0, 0.0)

    def moveTo(self, point: Point) -> None:
        self._add("M", point)

    def lineTo(self, point: Point) -> None:
        self._add("L", point)

    def curveTo(self, first: Point, second: Point, end: Point) -> None:
        self._add("C", first, second, end)

    def qCurveTo(self, control: Point, end: Point) -> None:
        first, second = (((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._at, end))
        self.curveTo(first, second, end)

    def closePath(self) -> None:
        self.strokes.append(("Z", ()))

    def _add(self, kind: str, *points: Point) -> None:
        self.strokes.append((kind, tuple((x / self._em, y / self._em) for x, y in points)))
        self._at = points[-1]
