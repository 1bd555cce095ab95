"""A picture as a list of marks, measured in pixels. The SVG, PNG and PDF writers draw nothing else."""

import math
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from dlx import limits
from puzzles.geometry import Cell, Point
from puzzles.render import palette
from puzzles.render.outline import Edge, direction, triples
from puzzles.render.symbols import printable, shortened

Ring = Sequence[Point]
TEXT_SIZE = 13
BASE_LINE = 0.35  # how far it lies below the middle of a label, in units of the label's size
_LONGEST_TEXT = 60


class Polygon(NamedTuple):
    """An area, perhaps with holes: outer rings run clockwise, and those around holes the other way."""

    rings: Sequence[Ring]
    fill: str
    edge: str = ""
    weight: float = 1
    radius: float = 0  # of its corners
    piece: str = ""  # the name that a pointer shows


class Disc(NamedTuple):
    """A round area."""

    at: Point
    radius: float
    fill: str
    edge: str = ""
    weight: float = 1
    piece: str = ""


class Lines(NamedTuple):
    """Straight strokes."""

    segments: Sequence[Edge]
    color: str
    weight: float = 1


class Label(NamedTuple):
    """A line of text, centered on `at`."""

    text: str
    at: Point
    size: float
    color: str


class CellTarget(NamedTuple):
    """Where a cell is, for a page on which cells can be clicked. It does not show."""

    cell: Cell
    ring: Ring


class Moved(NamedTuple):
    """Another scene, with its top left corner at `to`."""

    scene: "Scene"
    to: Point


Mark = Polygon | Disc | Lines | Label | CellTarget | Moved


class Scene(NamedTuple):
    """Marks, the lowest first."""

    width: float
    height: float
    marks: Sequence[Mark]


def rounded(ring: Ring, radius: float) -> Iterator[tuple[Point, Point, Point]]:
    """For each corner of a ring: where its curve starts, the corner itself, and where the curve ends."""
    limits.check()
    for before, (x, y), after in triples(ring):
        (ax, ay), (bx, by) = direction((x, y), before), direction((x, y), after)
        yield (x + ax * radius, y + ay * radius), (x, y), (x + bx * radius, y + by * radius)


def words(text: str, size: float = TEXT_SIZE, color: str = palette.FAINT_INK) -> Scene:
    """A line of text. The reader's font is unknown, so its width is a generous guess."""
    text = shortened(text, _LONGEST_TEXT)
    width = size * sum(1.05 if char > "\u2dff" else 0.78 if char.isupper() else 0.62 for char in text)
    return Scene(width, 1.4 * size, [Label(text, (width / 2, 0.7 * size), size, color)])


def paragraph(text: str, width: float, color: str = palette.INK) -> Scene:
    """Text in as many lines as the width demands."""
    lines = wrap(printable(text), int(min(width / (0.62 * TEXT_SIZE), _LONGEST_TEXT)))
    return column([words(line, color=color) for line in lines], 0)


def arrow(start: Point, end: Point, weight: float) -> Polygon:
    """An arrow that shows on any ground."""
    (dx, dy), length = direction(start, end), math.dist(start, end)
    neck = length - 3 * weight
    side = [(0, weight / 2), (neck, weight / 2), (neck, 1.6 * weight)]
    ring = [*((along, -across) for along, across in side), (length, 0), *reversed(side)]
    corners = [(start[0] + a * dx - b * dy, start[1] + a * dy + b * dx) for a, b in ring]
    return Polygon([corners], palette.INK, palette.PAPER, 1.2)


def column(scenes: Sequence[Scene], gap: float) -> Scene:
    """The scenes one under another, centered."""
    width, y, marks = max(scene.width for scene in scenes), 0.0, []
    for scene in scenes:
        marks.append(Moved(scene, ((width - scene.width) / 2, y)))
        y += scene.height + gap
    return Scene(width, y - gap, marks)


def row(scenes: Sequence[Scene], gap: float, drop: float = 0.5) -> Scene:
    """The scenes side by side: level at the top if `drop` is 0, at the bottom if it is 1."""
    height, x, marks = max(scene.height for scene in scenes), 0.0, []
    for scene in scenes:
        marks.append(Moved(scene, (x, (height - scene.height) * drop)))
        x += scene.width + gap
    return Scene(x - gap, height, marks)


def flow(scenes: Sequence[Scene], gap: float, width: float = 0, drop: float = 0) -> Scene:
    """The scenes in rows, as wide as `width` or, where they are many, as a landscape page of them."""
    area = sum((scene.width + gap) * (scene.height + gap) for scene in scenes)
    return wrapped(scenes, gap, max(width, math.sqrt(1.8 * area)), drop)


def wrapped(scenes: Sequence[Scene], gap: float, width: float, drop: float = 0) -> Scene:
    """The scenes in rows of at most that width."""
    rows: list[list[Scene]] = []
    room = 0.0
    for scene in scenes:
        if not rows or scene.width > room:
            rows.append([])
            room = width
        rows[-1].append(scene)
        room -= scene.width + gap
    return column([row(scenes, gap, drop) for scenes in rows], gap) if rows else Scene(0, 0, [])


def captioned(scene: Scene, caption: str, size: float = TEXT_SIZE) -> Scene:
    """The scene with a few words under it, if there are any."""
    return column([scene, words(caption, size)], 6 * size / TEXT_SIZE) if caption else scene


def padded(scene: Scene, margin: float) -> Scene:
    """The scene with room on every side."""
    return Scene(scene.width + 2 * margin, scene.height + 2 * margin, [Moved(scene, (margin, margin))])
