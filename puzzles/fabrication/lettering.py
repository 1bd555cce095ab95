"""Text as outlines. Many cutters' programs drop live text."""

from puzzles.geometry import Point
from puzzles.render.symbols import printable


def outlines(text: str, middle: Point, size: float) -> str:
    """The data of an SVG path, with the text centred on `middle` of its base line. y goes down."""
    from puzzles.render.typesetting import typeset

    steps = []
    for glyph, (right, up), _, _ in typeset(printable(text), outlines_only=True):
        left, base = middle[0] + size * right, middle[1] - size * up
        for kind, points in glyph.outline():
            steps.append(kind + " ".join(f"{left + size * x:.3f} {base - size * y:.3f}" for x, y in points))
    return "".join(steps)
