"""A comparison as a table of words, and as a chart."""

import math
from collections.abc import Sequence

from dlx.wording import rounded
from puzzles.render import palette
from puzzles.render.scene import Label, Lines, Mark, Moved, Polygon, Scene, column, padded, row, words
from puzzles.showing.comparing import Row

HEADINGS = ("method", "count", "nodes", "seconds", "speed-up")

_AXIS, _ROOM_FOR_FIGURES, _LINE, _BAR = 260, 150, 30, 18  # pixels


def cells(each: Row, first: Row) -> tuple[str, ...]:
    at_least = "" if each.complete else "at least "
    figures = rounded(each.found), rounded(each.nodes), _figure(each.seconds)
    return each.method, *(at_least + figure for figure in figures), _speedup(each, first)


def _speedup(each: Row, first: Row) -> str:
    if each is first:
        return "1"
    if each.complete:
        return ("" if first.complete else "at least ") + _figure(each.speedup)
    return f"at most {_figure(each.speedup)}" if first.complete else "unknown"


def _figure(value: float) -> str:
    """Three digits that count, and no exponent."""
    return f"{value:,.{max(2 - math.floor(math.log10(value)), 0)}f}" if value > 0 else "0"


def chart(rows: Sequence[Row], title: str) -> Scene:
    """A bar for each method's time, and one for its nodes."""
    texts = [cells(each, rows[0]) for each in rows]
    names = [words(each.method, color=palette.INK) for each in rows]
    width = max(name.width for name in names)
    labels = [Moved(name, (width - name.width, _LINE * k + 6)) for k, name in enumerate(names, 1)]
    seconds = _bars("Seconds", rows, [each.seconds for each in rows], [text[3] for text in texts])
    nodes = _bars("Nodes", rows, [each.nodes for each in rows], [text[2] for text in texts])
    counts = [f"{rounded(each.found)} solutions. " for each in rows if each.complete][:1]
    notes = [*counts, "Each line is ten times the one before."]
    notes += [" Pale bars were stopped."] * (not all(each.complete for each in rows))
    parts = [Scene(width, seconds.height, labels), seconds, nodes]
    return padded(
        column([words(title, 17, palette.INK), row(parts, 12, 0), row(list(map(words, notes)), 0)], 14), 16
    )


def _bars(heading: str, rows: Sequence[Row], values: Sequence[float], figures: Sequence[str]) -> Scene:
    """On a logarithmic scale, since methods differ by factors of thousands."""
    powers = [math.log10(value) for value in values if value > 0] or [0]
    first, last = math.ceil(min(powers)) - 1, math.ceil(max(powers))
    unit, bottom = _AXIS / (last - first), _LINE * (len(rows) + 1)
    grid = [((unit * k, _LINE), (unit * k, bottom)) for k in range(last - first + 1)]
    marks: list[Mark] = [Label(heading, (_AXIS / 2, _LINE / 2), 14, palette.INK), Lines(grid, palette.UNUSED)]
    for k, (each, value, figure) in enumerate(zip(rows, values, figures, strict=True), 1):
        length = max(unit * (math.log10(value) - first), 2) if value > 0 else 2
        top = _LINE * k + (_LINE - _BAR) / 2
        fill = palette.PIECES[each.method.startswith("naive")]
        ring = [(0, top), (length, top), (length, top + _BAR), (0, top + _BAR)]
        marks.append(Polygon([ring], fill if each.complete else palette.mix(fill, palette.PAPER, 0.6)))
        marks.append(Moved(words(figure, color=palette.INK), (_AXIS + 4, top)))
    return Scene(_AXIS + _ROOM_FOR_FIGURES, bottom, marks)
