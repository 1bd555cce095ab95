"""The colors of cells. A color is a number from 1, and is written as a letter."""

from dataclasses import replace
from string import ascii_letters

from dlx import InputError
from puzzles.checks import shown
from puzzles.geometry import drawing
from puzzles.geometry.rows import check_stowaways
from puzzles.geometry.shape import Shape

LETTERS = ascii_letters
NO_COLOR = "#"


def letter(color: int) -> str:
    """Only a BurrTools file can have more colors than there are letters; those go by their numbers."""
    return LETTERS[color - 1] if color <= len(LETTERS) else str(color)


def with_colors(shape: Shape, value: object) -> Shape:
    """The shape with the colors of a drawing of the same cells, in which '#' is a cell without one."""
    if (text := drawing.text_of(value)) is None:
        raise InputError(f"expected a drawing with a letter for each cell, found {shown(value)}")
    rows = drawing.rows_of_cells(text, shape.lattice)
    check_stowaways(rows)
    marks = {}
    rows = drawing.unspaced(rows, shape.lattice, letters=True)
    for cell, mark, row in drawing.marks_in(rows, shape.lattice):
        if mark not in LETTERS + NO_COLOR + drawing.BLANK:
            advice = "a color is a letter from a to z or A to Z, '#' is a cell without one, and '.' no cell"
            raise row.fault(cell[-1], f"unexpected character {mark!r}; {advice}")
        if mark not in drawing.BLANK:
            marks[cell] = mark
    pairs = zip(shape.cells, shape.matched(marks), strict=True)
    return replace(shape, colors={cell: LETTERS.index(mark) + 1 for cell, mark in pairs if mark != NO_COLOR})


def draw_colors(shape: Shape) -> str:
    """The drawing from which `with_colors` gives the shape its colors."""
    marks = [letter(shape.colors[cell]) if cell in shape.colors else NO_COLOR for cell in shape.cells]
    near = map(tuple, shape.lattice.slid(shape.array).tolist())
    return drawing.draw_marks(dict(zip(near, marks, strict=True)), shape.lattice)
