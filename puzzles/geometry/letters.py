"""Drawings in letters, in which each letter stands for a piece."""

import re
from collections import defaultdict

from dlx import InputError
from puzzles.checks import shown
from puzzles.geometry import drawing, emoji, sheets
from puzzles.geometry.lattice import Cell, Cells, Lattice
from puzzles.geometry.lattices import FILLED, usual_lattice
from puzzles.geometry.rows import check_stowaways, rows_of
from puzzles.geometry.shape import Shape

# A misspelt word with a stray line end, or the path of a missing file, must not pass for a picture.
_FILE_ENDING = re.compile(r"[a-z0-9]\.(txt|text|toml|json|md|dat|csv|dlx|asc|board)\s*\Z", re.IGNORECASE)
_NO_LETTERS = "#*■█^" + "".join(emoji.COLORS)
_WORD = re.compile(r"[a-z]{3,}")


def is_lettered(value: object, lattice: Lattice | None) -> bool:
    """Whether this is a drawing of two rows or more, with a letter other than X and x."""
    text = drawing.text_of(value)
    if text is not None and lattice is not None and lattice.hub:
        return drawing.HUB in text and any(mark.isalnum() for mark in text)
    if text is None or (lattice is not None and lattice.checkered):
        return False
    marks = set(text)
    if "\n" in text.strip() and sheets.delimiter_of(text):  # the letters of TRUE or 1.0e+00 are no cells
        marks = {mark for row in drawing.rows_of_cells(text, lattice) for mark in set(row.text)}
    # Among '#', a letter is a slip or stands for a hole, so that is refused as a plain drawing.
    if not any(mark.isalpha() for mark in marks - set("Xx")) or not marks.isdisjoint(_NO_LETTERS):
        return False
    return sum(bool(row.text) for row in rows_of(text)) > 1 and not _is_path(text.strip())


def _is_path(text: str) -> bool:
    """Whether a line with slashes is meant for a file: it has a file's ending, or a word in it."""
    if "\n" in text:
        return False
    if _FILE_ENDING.search(text) and len(set(text.rpartition("/")[2])) > 3:
        return True
    if not any(len(set(word)) > 2 for word in _WORD.findall(text)):
        return False
    rows = text.replace("//", "/").split("/")
    if len(set(map(len, rows))) > 1:
        return True
    # Rows of one length may be a picture, unless its letters are strewn about as they are in words.
    places = defaultdict(list)
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            places[mark].append((y, x))
    parts = (usual_lattice(2).parts(cells) for mark, cells in places.items() if mark.isalpha())
    return "//" not in text and any(len(each) > 1 for each in parts)


def read_laid(value: object, lattice: Lattice) -> dict[str, Cells]:
    """The cells of each letter, in the drawing's coordinates, and in the order of the letters."""
    if (text := drawing.text_of(value)) is None:
        raise InputError(f"expected a drawing in letters, found {shown(value)}")
    rows = drawing.rows_of_cells(text, lattice)
    check_stowaways(rows)
    cells: dict[str, list[Cell]] = defaultdict(list)
    for cell, mark, row in drawing.marks_in(drawing.unspaced(rows, lattice, letters=True), lattice):
        if mark.isalpha() or mark in "123456789" or mark in emoji.COLORS:
            cells[emoji.COLORS.get(mark, mark)].append(cell)
        elif mark not in drawing.BLANK + "|" * lattice.has_bars:
            advice = "in a drawing in letters, each cell is its piece's letter, and '.' is no cell"
            raise row.fault(cell[-1], f"unexpected character {mark!r}; {advice}")
    return {letter: tuple(cells[letter]) for letter in sorted(cells)}


def is_picture(value: object, lattice: Lattice) -> bool:
    """Whether this is a drawing with a piece for each letter, or for each of several colors."""
    return is_lettered(value, lattice) or len(emoji.colors_in(drawing.text_of(value) or "")) > 1


def read_pieces_picture(value: object, lattice: Lattice) -> dict[str, Shape]:
    """One piece for each letter, or for each color."""
    text = drawing.text_of(value) or ""
    rows = drawing.rows_of_cells(text, lattice)
    if colors := emoji.colors_in(text):
        for row in rows:
            if uncolored := [mark for mark in row.text if mark in FILLED]:
                cause = f"{uncolored[0]!r} belongs to no piece; among colors, each cell has its piece's color"
                raise row.fault(row.text.index(uncolored[0]), cause)
        return {
            emoji.COLORS[color]: drawing.read_drawing(emoji.only(color, text), lattice, may_be_optional=False)
            for color in colors
        }
    lattice = drawing.in_phase(rows, lattice)
    return {letter: Shape.of(lattice, cells) for letter, cells in read_laid(value, lattice).items()}
