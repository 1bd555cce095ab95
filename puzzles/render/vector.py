"""Scenes as SVG, and as a gallery in HTML. All text is escaped here and nowhere else."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from puzzles.geometry.lattice import Point
from puzzles.render import palette
from puzzles.render.scene import Label, Lines, Moved, Ring, Scene, Shape, Target, rounded
from puzzles.render.symbols import printable

_FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_GALLERY = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ margin: 0; padding: 1.5rem; background: #f3f4f7; color: #1f2430; font: 16px system-ui, sans-serif }}
h1 {{ margin: 0 0 1.25rem; font-size: 1.4rem; text-align: center; overflow-wrap: anywhere }}
main {{ display: flex; flex-wrap: wrap; gap: 1rem; justify-content: center }}
figure {{ margin: 0; padding: .5rem; background: #fff; border-radius: 12px; box-shadow: 0 1px 3px #0002 }}
figure {{ min-width: 0; break-inside: avoid }}
figcaption {{ color: #5d6675; font-size: .85rem; text-align: center }}
svg {{ display: block; max-width: 100%; height: auto }}
</style>
</head>
<body>
<h1>{title}</h1>
<main>
{figures}</main>
</body>
</html>
"""


def svg(scene: Scene, title: str = "", *, targets: bool = False, paper: bool = True) -> str:
    """The scene as an SVG document. With `targets`, each cell gets an unseen polygon that can be clicked."""
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{_text(title or "Puzzle")}" '
        f'font-family="{_FONTS}" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round">'
    )
    ground = [f'<rect width="{width}" height="{height}" rx="10" fill="{palette.PAPER}"/>'] if paper else []
    return "\n".join([head, *ground, *_elements(scene, targets), "</svg>\n"])


def gallery(scenes: Sequence[Scene], title: str) -> str:
    """A page that shows the scenes, and needs no other file."""
    figures = (
        f"<figure>{svg(scene, f'Solution {number}')}<figcaption>{number}</figcaption></figure>\n"
        for number, scene in enumerate(scenes, 1)
    )
    return _GALLERY.format(title=_text(title or "Solutions"), figures="".join(figures))


def _elements(scene: Scene, targets: bool) -> Iterator[str]:
    for mark in scene.marks:
        match mark:
            case Shape():
                yield _shape(mark)
            case Lines(segments, color, weight) if segments:
                path = "".join(f"M{_point(start)} {_point(end)}" for start, end in segments)
                yield f'<path d="{path}" stroke="{color}" stroke-width="{weight:.2g}"/>'
            case Label(text, (x, y), size, color):
                place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:.3g}"'
                yield f'<text {place} fill="{color}">{_text(text)}</text>'
            case Target(cell, ring) if targets:
                points = " ".join(map(_point, ring))
                yield f'<polygon data-cell="{",".join(map(str, cell))}" points="{points}" fill="none"/>'
            case Moved(inner, to):
                yield f'<g transform="translate({_point(to)})">'
                yield from _elements(inner, targets)
                yield "</g>"


def _shape(shape: Shape) -> str:
    path = "".join(_ring(ring, shape.radius) for ring in shape.rings)
    edge = f' stroke="{shape.edge}" stroke-width="{shape.weight:.2g}"' if shape.edge else ""
    end = f"><title>{_text(shape.piece)}</title></path>" if shape.piece else "/>"
    return f'<path d="{path}" fill="{shape.fill}"{edge}{end}'


def _ring(ring: Ring, radius: float) -> str:
    if not radius:
        return "M" + "L".join(map(_point, ring)) + "Z"
    curves = (
        f"{_point(start)}Q{_point(corner)} {_point(end)}" for start, corner, end in rounded(ring, radius)
    )
    return "M" + "L".join(curves) + "Z"


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def _text(text: str) -> str:
    return escape(printable(text))
