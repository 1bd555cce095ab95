"""Shapes drawn in characters: reading them, and drawing them so that they read back the same."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

import numpy as np

from dlx import InputError
from puzzles.geometry.lattice import CUBE, SQUARE, Cell, Lattice
from puzzles.geometry.shape import Shape

FILLED = "#Xx*1■█"
BLANK = "._-0·"
OPTIONAL = "?"
UPWARD, DOWNWARD = "^", "vV"


class DrawingError(InputError):
    """A fault at one character. With the text of its `line`, a reader of files can find it in the file."""

    line = ""


class Row(NamedTuple):
    """One row of a drawing, and where it was written."""

    text: str
    line: str
    line_number: int
    start: int  # of `text` within `line`
    pitch: int = 1  # 2 once the separators are gone from `text`

    def fault(self, column: int, cause: str) -> DrawingError:
        place = f"line {self.line_number}, column {self.start + column * self.pitch + 1} of the drawing"
        error = DrawingError(f"{place}: {cause}")
        error.line = self.line
        return error


def read_drawing(drawing: str, lattice: Lattice | None, may_be_optional: bool) -> Shape:
    """The shape drawn. Without a lattice it lies on squares, or on cubes if it has layers."""
    rows = _dedented(_rows(drawing))
    lattice = lattice or (SQUARE if all(row.text for row in rows) else CUBE)
    _check_characters(rows, lattice, may_be_optional)
    if lattice.checkered:
        lattice = lattice.with_phase(_phase(rows, lattice))
    else:
        _check_slashes(rows)
        rows = _without_separators(rows)
    cells: list[Cell] = []
    optional: list[Cell] = []
    blanks: list[Cell] = []
    for start, row in _numbered(rows, lattice):
        for column, mark in enumerate(row.text):
            cell = (*start, column)
            if mark in BLANK and lattice.parity(cell) < len(lattice.kinds):
                blanks.append(cell)
            elif mark != " " and mark not in BLANK:
                cells.append(cell)
            if mark == OPTIONAL:
                optional.append(cell)
    array = np.array(cells, dtype=np.int64).reshape(-1, lattice.dimensions)
    return Shape(lattice, array, frozenset(optional), blanks=tuple(blanks))


def _rows(drawing: str) -> list[Row]:
    """The rows from the first that is not empty to the last."""
    rows = []
    for number, line in enumerate(re.split(r"\r\n?|\n", drawing), 1):
        start = 0
        for text in line.rstrip().removesuffix("/").split("/"):
            rows.append(Row(text.rstrip(), line, number, start))
            start += len(text) + 1
    drawn = [index for index, row in enumerate(rows) if row.text]
    return rows[drawn[0] : drawn[-1] + 1] if drawn else []


def _dedented(rows: list[Row]) -> list[Row]:
    texts = dedent("\n".join(row.text for row in rows)).split("\n")
    pairs = zip(rows, texts, strict=False)  # no rows still split into one text
    return [row._replace(text=text, start=row.start + len(row.text) - len(text)) for row, text in pairs]


def _check_characters(rows: list[Row], lattice: Lattice, may_be_optional: bool) -> None:
    pointed = len(lattice.kinds) > 1
    allowed = (UPWARD + DOWNWARD if pointed else FILLED) + BLANK + " " + OPTIONAL * may_be_optional
    stranger = re.compile(f"[^{re.escape(allowed)}]")
    for row in rows:
        if not (found := stranger.search(row.text)):
            continue
        if found[0] == OPTIONAL:
            advice = "only the board can have cells that may stay empty"
        elif found[0].isdigit():
            advice = "a size is written like 6x10 or 3x4x5"
        elif pointed:
            advice = "draw a triangle as '^' or 'v', and no cell as '.'"
        elif found[0] in UPWARD + DOWNWARD:
            advice = 'for triangles, set lattice = "triangle"'
        else:
            advice = "draw a cell as '#', and no cell as '.'"
        raise row.fault(found.start(), f"unexpected character {found[0]!r}; {advice}")


def _check_slashes(rows: list[Row]) -> None:
    """In '### / #..' the second row may or may not be meant to start with a blank."""
    for row in rows:
        if not row.start and 0 < row.line.count(" / ") == row.line.count("/") and row.line[0] != " ":
            cause = "spaces around '/' read both ways; leave them out, and write '.' where there is no cell"
            raise row.fault(row.line.index("/"), cause)


def _without_separators(rows: list[Row]) -> list[Row]:
    if any(row.text[1::2].strip() for row in rows) or all(len(row.text) <= 1 for row in rows):
        return rows
    if not any(mark in BLANK for row in rows for mark in row.text):
        cause = "'# #' reads both ways; write '##' for two neighbours or '#.#' for a gap"
        raise next(row for row in rows if len(row.text) > 1).fault(1, cause)
    return [row._replace(text=row.text[::2], pitch=2) for row in rows]


def _phase(rows: list[Row], lattice: Lattice) -> int:
    """Whether the hexagons, or the upward triangles, lie at even or at odd coordinates."""
    pointed = len(lattice.kinds) > 1
    telling = UPWARD + DOWNWARD if pointed else FILLED + OPTIONAL
    phase = None
    for number, row in enumerate(rows):
        for column, mark in enumerate(row.text):
            if mark not in telling:
                continue
            here = (number + column + (mark in DOWNWARD)) % 2
            if phase is not None and here != phase:
                rule = "'^' and 'v' take turns along every row and every column"
                if not pointed:
                    rule = "hexagons have a space between them, and every other row is shifted by one"
                raise row.fault(column, f"{mark!r} is out of step: {rule}")
            phase = here
    return phase or 0


def _numbered(rows: list[Row], lattice: Lattice) -> Iterator[tuple[Cell, Row]]:
    """Each row with the coordinates that its cells share."""
    layer = top = 0
    for index, row in enumerate(rows):
        if row.text or lattice.checkered:
            yield (layer, index - top)[1 - lattice.dimensions :], row
        elif lattice.dimensions == 2:
            cause = "a blank line parts layers, but the lattice is square; draw an empty row as '.'"
            raise row.fault(0, cause + ', or set lattice = "cube"')
        else:
            layer += bool(rows[index - 1].text)
            top = index + 1


def draw(shape: Shape) -> str | None:
    """The drawing that reads back as the same cells at the same coordinates, if there is one."""
    lattice = shape.lattice
    pointed = len(lattice.kinds) > 1
    if shape.array.min() < 0 or (pointed and lattice.phase and len(shape.optional) == len(shape)):
        return None
    marks = np.full(shape.array.max(axis=0) + 1, ".")
    if lattice.checkered and not pointed and len(marks) > 1:
        marks[(np.indices(marks.shape).sum(axis=0) + lattice.phase) % 2 == 1] = " "
    for cell in shape.cells:
        mark = "^v"[lattice.parity(cell)] if pointed else "#"
        marks[cell] = OPTIONAL if cell in shape.optional else mark
    layers = marks.reshape(-1, *marks.shape[-2:]).tolist()
    return "\n\n".join("\n".join("".join(row).rstrip() or "." for row in layer) for layer in layers)
