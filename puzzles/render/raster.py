"""Scenes as PNG. Pillow does not smooth edges, so the picture is drawn too large and then shrunk."""

import math
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from dlx import InputError, limits
from puzzles.geometry import Point
from puzzles.render import palette, usual_font
from puzzles.render.outline import area
from puzzles.render.scene import BASE_LINE, Disc, Label, Lines, Moved, Polygon, Ring, Scene, rounded
from puzzles.render.symbols import printable

_SHARP_PIXELS = 4e6  # a picture that stays under this has two pixels to each of the scene's
_MOST_PIXELS = 24e6
_MOST_DRAWN = 12e6  # past this, smooth with four samples a pixel and not nine
_LEAST_SCALE = 0.4


def png(scene: Scene) -> bytes:
    """The scene as a PNG file."""
    pixels = scene.width * scene.height
    scale = 2 if 4 * pixels <= _SHARP_PIXELS else min(1, math.sqrt(_MOST_PIXELS / pixels))
    if scale < _LEAST_SCALE:
        raise InputError("the picture is too large for a PNG; write .svg or .html, or fewer solutions")
    samples = 3 if 9 * pixels * scale**2 <= _MOST_DRAWN else 2
    size = math.ceil(scene.width * scale) * samples, math.ceil(scene.height * scale) * samples
    image = Image.new("RGB", size, palette.PAPER)
    _Canvas(image, scale * samples).draw(scene, (0, 0))
    file = BytesIO()
    image.reduce(samples).save(file, "PNG", compress_level=3)
    return file.getvalue()


class _Canvas:
    """An image with `scale` pixels to each of the scene's."""

    def __init__(self, image: Image.Image, scale: float) -> None:
        self._image, self._pen, self._scale = image, ImageDraw.Draw(image), scale

    def draw(self, scene: Scene, origin: Point) -> None:
        for mark in scene.marks:
            limits.check()
            match mark:
                case Polygon():
                    self._shape(mark, origin)
                case Disc((x, y), radius, fill, edge, weight):
                    reach = radius + weight / 2 * bool(edge)  # Pillow draws the edge inward
                    box = self._pixels([(x - reach, y - reach), (x + reach, y + reach)], origin)
                    self._pen.ellipse(box, fill, edge or None, self._width(weight))
                case Lines(segments, color, weight):
                    for segment in segments:
                        self._pen.line(self._pixels(segment, origin), color, self._width(weight))
                case Label(text, at, size, color):
                    [middle] = self._pixels([at], origin)
                    self._label(printable(text), middle, max(1, round(size * self._scale)), color)
                case Moved(inner, (x, y)):
                    self.draw(inner, (origin[0] + x, origin[1] + y))

    def _label(self, text: str, middle: tuple[int, int], size: int, color: str) -> None:
        x, y = middle
        if usual_font.is_plain(text):
            letters = _lettering(text, size)
            self._image.paste(color, (x - letters.width // 2, y - letters.height // 2), letters)
            return
        from puzzles.render.typesetting import typeset

        for glyph, (right, up), _, _ in typeset(text):
            image, box = glyph.image(size, color), glyph.box
            corner = round(x + size * (right + box.left)), round(y + size * (BASE_LINE - up - box.top))
            self._image.paste(image, corner, image)

    def _shape(self, shape: Polygon, origin: Point) -> None:
        rings = [self._pixels(_flattened(ring, shape.radius), origin) for ring in shape.rings]
        if len(rings) > 1 and any(area(ring) < 0 for ring in rings):
            self._fill_around_holes(rings, shape.fill)
        else:
            for ring in rings:
                self._pen.polygon(ring, shape.fill)
        for ring in rings if shape.edge else ():
            self._pen.line([*ring, ring[0]], shape.edge, self._width(shape.weight))

    def _fill_around_holes(self, rings: list[list[tuple[int, int]]], color: str) -> None:
        xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
        left, top = min(xs), min(ys)
        mask = Image.new("1", (max(xs) - left + 1, max(ys) - top + 1))
        pen = ImageDraw.Draw(mask)
        for ring in sorted(rings, key=lambda ring: -abs(area(ring))):
            pen.polygon([(x - left, y - top) for x, y in ring], int(area(ring) > 0))
        self._image.paste(color, (left, top), mask)

    def _pixels(self, points: Ring, origin: Point) -> list[tuple[int, int]]:
        (left, top), scale = origin, self._scale
        return [(round((x + left) * scale), round((y + top) * scale)) for x, y in points]

    def _width(self, weight: float) -> int:
        """The nearest odd width, since Pillow draws a line of even width off center."""
        return int(weight * self._scale) | 1


def _flattened(ring: Ring, radius: float) -> Ring:
    """The ring with each rounded corner as a few straight strokes, fewer where it is small."""
    if not radius:
        return ring
    shares = (0.0, 0.25, 0.5, 0.75, 1.0) if radius > 3 else (0.0, 0.5, 1.0)
    weights = [((1 - t) ** 2, 2 * t * (1 - t), t**2) for t in shares]
    return [
        (u * a[0] + v * b[0] + w * c[0], u * a[1] + v * b[1] + w * c[1])
        for a, b, c in rounded(ring, radius)
        for u, v, w in weights
    ]


@lru_cache(maxsize=512)
def _lettering(text: str, size: int) -> Image.Image:
    """A mask of the text, centered. The same few labels come again and again."""
    face = _font(size)
    mask = Image.new("L", (math.ceil(face.getlength(text)) + size, 2 * size))
    ImageDraw.Draw(mask).text((mask.width / 2, (1 + BASE_LINE) * size), text, 255, face, anchor="ms")
    return mask


@lru_cache(maxsize=16)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(usual_font.path(), size)
