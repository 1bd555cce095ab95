"""A solution with the way to take it apart: as numbered pictures, in words, and for the viewer."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

from puzzles.geometry import Cell, moved
from puzzles.model import Placement, Puzzle
from puzzles.render import figure, palette, solid, space, spatial
from puzzles.render.drawable import Drawable
from puzzles.render.look import Body, Look
from puzzles.render.panel import Panel
from puzzles.render.scene import Label, Lines, Mark, Scene, arrow, captioned, column, paragraph, row, wrapped
from puzzles.render.steps import Slide, Step, steps_of, told_apart
from puzzles.render.subjects import solution_panels
from puzzles.render.symbols import shortened

_STEP_PIXELS = 170  # the assembled puzzle is about this wide in each step
_SHEET_WIDTH = 1000
_ADVICE = "Each picture shows the end of a step. To put the puzzle together, undo them from the last."


class Slides(Protocol):
    """What is needed here of a disassembly."""

    @property
    def moves(self) -> Sequence[Slide]: ...


class Instructions(Drawable):
    """`plan` takes the placements apart."""

    def __init__(self, puzzle: Puzzle, placements: Sequence[Placement], plan: Slides) -> None:
        self._panel = told_apart(solution_panels(puzzle, placements)[0])
        self._steps = list(steps_of(self._panel, plan.moves))

    def _panels(self) -> Sequence[Panel]:
        return [self._panel]

    def sentences(self) -> list[str]:
        """The steps in words."""
        names = [laid.piece for laid in self._panel.placements]
        return [step.words(self._panel.lattice, names) for step in self._steps]

    def model(self, color_by: str | None = None) -> dict[str, Any]:
        """What the viewer shows."""
        return spatial.model(self._panel, self._steps, color_by)

    def _remarks(self) -> Sequence[str]:
        if not self._steps:
            return ["No piece has to be parted from another."]
        lines = [f"{number}. {sentence}" for number, sentence in enumerate(self.sentences(), 1)]
        return ["To take it apart (up is toward the last layer, and the front is the last row):", *lines]

    def _scene(self, panels: Sequence[Panel], look: Look, unit: float) -> Scene:
        if not self._steps or panels[0] is not self._panel:  # closing up its gaps has made the moves unfit
            lines = [paragraph(line, math.inf) for line in self._remarks()]
            return column([figure.arranged(panels, look, unit), *lines], 6)
        panel, bodies = self._panel, look.bodies(self._panel)
        centers = [space.position(panel.lattice, cell) for cell in panel.cells]
        span = max(max(axis) - min(axis) + 1 for axis in zip(*centers, strict=True))
        camera = solid.Camera(panel.lattice, max(13, min(0.7 * unit, _STEP_PIXELS / span)))
        whole = captioned(solid.assembled(bodies, camera), "Assembled")
        layers = figure.from_above(panel, bodies, max(18, camera.unit), figure.PAGE_WIDTH)
        head = row([_compass(camera), whole, layers], figure.GAP)
        pictures = [_pictured(number, step, bodies, camera) for number, step in enumerate(self._steps, 1)]
        sheet = wrapped(pictures, figure.GAP, max(head.width, _SHEET_WIDTH), drop=1)
        return column([head, paragraph(_ADVICE, math.inf), sheet], figure.GAP)


def _pictured(number: int, step: Step, bodies: Sequence[Body], camera: solid.Camera) -> Scene:
    """The part after the step: the pieces that moved in their colors, with an arrow, and the others pale."""
    lattice = camera.lattice
    shown = {index: _slid(bodies[index], step.offsets[index]) for index in step.part}
    moving = [shown.pop(index) for index in step.moving]
    staying = [body._replace(fill=palette.mix(body.fill, palette.PAPER, 0.8)) for body in shown.values()]
    way = space.unit_vector(space.shift(lattice, step.by))
    by = _just_clear(step.by, moving, staying, camera) if step.away and staying else step.by
    moving = [_slid(body, by) for body in moving]
    centers = [space.position(lattice, cell) for body in moving for cell in body.cells]
    lead = max(space.dot(center, way) for center in centers)
    tip = space.mean([center for center in centers if space.dot(center, way) > lead - 0.01])
    pixels = math.hypot(*camera.point(way))
    start, end = (camera.point(space.plus(tip, way, 0.6 + length / pixels)) for length in (4, 40))
    in_the_way = solid.hiders(staying, moving, camera)
    glass = [body for index, body in enumerate(staying) if index in in_the_way]
    opaque = [body for index, body in enumerate(staying) if index not in in_the_way]
    scene = solid.assembled([*opaque, *moving], camera, [arrow(start, end, 5)], glass)
    sentence = step.words(lattice, [*map(_called, bodies)])
    return column([scene, paragraph(f"{number}. {sentence}", max(scene.width, 200))], 6)


def _called(body: Body) -> str:
    return body.name if body.label in ("", body.name) else f"{shortened(body.name, 16)} ({body.label})"


def _just_clear(by: Cell, moving: Sequence[Body], staying: Sequence[Body], camera: solid.Camera) -> Cell:
    """A plan parks pieces far away; a picture needs only a gap."""
    lattice, parts = camera.lattice, math.gcd(*by)
    if not lattice.is_translation(least := tuple(length // parts for length in by)):
        least = tuple(2 * length for length in least)
    stride = space.shift(lattice, least)

    def along(bodies: Sequence[Body]) -> list[float]:
        points = (space.position(lattice, cell) for body in bodies for cell in body.cells)
        return [space.dot(point, stride) / space.dot(stride, stride) for point in points]

    times = max(1, math.ceil(max(along(staying)) - min(along(moving)) + 2.99))
    return tuple(times * length for length in least)


def _slid(body: Body, by: Cell) -> Body:
    spots = {moved(cell, by): hue for cell, hue in body.spots.items()}
    return body._replace(cells=[moved(cell, by) for cell in body.cells], spots=spots)


def _compass(camera: solid.Camera) -> Scene:
    """The directions that the steps speak of."""
    marks: list[Mark] = []
    for word, axis in ("right", (1, 0, 0)), ("front", (0, -1, 0)), ("up", (0, 0, 1)):
        angle = math.atan2(*reversed(camera.point(axis)))
        tip, at = ((50 + length * math.cos(angle), 56 + length * math.sin(angle)) for length in (28, 46))
        marks += [Lines([((50, 56), tip)], palette.FAINT_INK, 1.5), Label(word, at, 12, palette.FAINT_INK)]
    return Scene(116, 104, marks)
