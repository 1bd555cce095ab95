"""Scenes as SVG."""

import math
from collections.abc import Iterator
from html import escape

from dlx import limits
from puzzles.geometry import Point
from puzzles.render import palette
from puzzles.render.scene import (
    BASE_LINE,
    CellTarget,
    Disc,
    Label,
    Lines,
    Moved,
    Polygon,
    Ring,
    Scene,
    rounded,
)
from puzzles.render.symbols import printable

_FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


def svg(scene: Scene, title: str = "", *, targets: bool = False, paper: bool = True) -> str:
    """The scene as an SVG document. With `targets`, each cell gets an unseen polygon that can be clicked."""
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{escaped(title or "Puzzle")}" '
        f'font-family="{_FONTS}" text-anchor="middle" stroke-linejoin="round" stroke-linecap="round">'
    )
    ground = [f'<rect width="{width}" height="{height}" rx="10" fill="{palette.PAPER}"/>'] if paper else []
    return "\n".join([head, *ground, *_elements(scene, targets), "</svg>\n"])


def _elements(scene: Scene, targets: bool) -> Iterator[str]:
    limits.check()
    for mark in scene.marks:
        match mark:
            case Polygon(rings):
                yield _area("path", f'd="{"".join(_ring(ring, mark.radius) for ring in rings)}"', mark)
            case Disc((x, y), radius):
                yield _area("circle", f'cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"', mark)
            case Lines(segments, color, weight) if segments:
                path = "".join(f"M{_point(start)} {_point(end)}" for start, end in segments)
                yield f'<path d="{path}" stroke="{color}" stroke-width="{weight:.2g}"/>'
            case Label(text, (x, y), size, color):
                place = f'x="{x:.1f}" y="{y + BASE_LINE * size:.1f}" font-size="{size:.3g}"'
                yield f'<text {place} fill="{color}">{escaped(text)}</text>'
            case CellTarget(cell, ring) if targets:
                points = " ".join(map(_point, ring))
                yield f'<polygon data-cell="{",".join(map(str, cell))}" points="{points}" fill="none"/>'
            case Moved(inner, to):
                yield f'<g transform="translate({_point(to)})">'
                yield from _elements(inner, targets)
                yield "</g>"


def _area(tag: str, place: str, area: Polygon | Disc) -> str:
    edge = f' stroke="{area.edge}" stroke-width="{area.weight:.2g}"' if area.edge else ""
    end = f"><title>{escaped(area.piece)}</title></{tag}>" if area.piece else "/>"
    return f'<{tag} {place} fill="{area.fill}"{edge}{end}'


def _ring(ring: Ring, radius: float) -> str:
    if not radius:
        return "M" + "L".join(map(_point, ring)) + "Z"
    curves = (
        f"{_point(start)}Q{_point(corner)} {_point(end)}" for start, corner, end in rounded(ring, radius)
    )
    return "M" + "L".join(curves) + "Z"


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"


def escaped(text: str) -> str:
    """Users' text, as it has to be written in SVG or HTML."""
    return escape(printable(text))
