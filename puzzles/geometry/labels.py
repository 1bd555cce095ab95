"""Names for the cells of a board: a row to a line, parted by spaces, with '.' for no cell."""

import re
from collections.abc import Mapping
from itertools import groupby, product

import numpy as np

from dlx import InputError
from puzzles.checks import shown
from puzzles.geometry.drawing import numbered, text_of
from puzzles.geometry.lattice import Cell
from puzzles.geometry.rows import Row, check_stowaways
from puzzles.geometry.shape import Shape

NOTHING = "."


def read_labels(value: object, board: Shape, what: str = "labels") -> dict[Cell, str]:
    """The label of each cell that has one.

    Where a row has just as many labels as cells, they go to those in turn, however the gaps are written.
    Otherwise each word stands for one position of the row, and '.' leaves a cell without a label.
    """
    if (text := text_of(value)) is None:
        raise InputError(f"expected the {what} as text, a row to a line, found {shown(value)}")
    rows = _rows(text)
    check_stowaways(rows)
    if board.lattice.hub and len(rows) < (height := np.ptp(board.array[:, 0]) + 1):
        raise InputError(
            f"a label names one {board.lattice.noun}, so they need the {height} rows of a tiling"
        )
    written = {start: row for start, row in numbered(rows, board.lattice) if row.text}
    own = {start: list(cells) for start, cells in groupby(board.cells, key=lambda cell: cell[:-1])}
    origin = _origin(board, {start: row.text.split() for start, row in written.items()})
    labels: dict[Cell, str] = {}
    for start, row in written.items():
        start = tuple(a + b for a, b in zip(start, origin, strict=False))
        words, cells = list(re.finditer(r"\S+", row.text)), own.get(start, [])
        named = [word for word in words if word[0] != NOTHING]
        places = cells if len(named) == len(cells) else _positions(board, (*start, origin[-1]), len(words))
        for word, cell in zip(named if places is cells else words, places, strict=True):
            if word[0] == NOTHING:
                continue
            if cell not in board:
                raise row.fault(
                    word.start(), f"{shown(word[0])} is at {list(cell)}, which is not on the board"
                )
            if not word[0].isprintable():
                raise row.fault(word.start(), f"{shown(word[0])} has a character that cannot be printed")
            labels[cell] = word[0]
    return labels


def _rows(text: str) -> list[Row]:
    """A label may hold a '/', so that ends a row only where there is no line end."""
    lines = re.split(r"\r\n?|\n" if re.search(r"[\r\n]", text) else "/", text)
    rows = [Row(line.rstrip(), line, number, 0) for number, line in enumerate(lines, 1)]
    drawn = [index for index, row in enumerate(rows) if row.text]
    return rows[drawn[0] : drawn[-1] + 1] if drawn else []


def _origin(board: Shape, words: Mapping[Cell, list[str]]) -> Cell:
    """Where the first word stands: at the corner of the board's box, less a margin that the text repeats."""
    corner = board.array.min(axis=0).tolist()
    named = [(*start, k) for start, row in words.items() for k, word in enumerate(row) if word != NOTHING]
    firsts = [min(axis) for axis in zip(*named, strict=True)] or corner
    lasts = [
        max(axis) for axis in zip(*((*start, len(row) - 1) for start, row in words.items()), strict=True)
    ]
    sides = (np.ptp(board.array, axis=0) + 1).tolist()
    axes = zip(corner, firsts, lasts or sides, sides, strict=True)
    return tuple(0 if 0 < low <= first and last >= side else low for low, first, last, side in axes)


def _positions(board: Shape, first: Cell, count: int) -> list[Cell]:
    """So many places for a cell, from `first` on along its row."""
    *start, left = first
    row = ((*start, column) for column in range(left, left + count * len(board.lattice.shifts)))
    return [cell for cell in row if board.lattice.kind_of(cell) >= 0][:count]


def draw_labels(labels: Mapping[Cell, str], board: Shape) -> str:
    """The text from which `read_labels` gives the labels that are on this board."""
    first, last = board.array.min(axis=0).tolist(), board.array.max(axis=0).tolist()
    layers = []
    for layer in product(*(range(low, high + 1) for low, high in zip(first[:-2], last[:-2], strict=True))):
        rows = []
        for row in range(first[-2], last[-2] + 1):
            places = _positions(board, (*layer, row, first[-1]), last[-1] - first[-1] + 1)
            words = [labels.get(cell, NOTHING) if cell in board else NOTHING for cell in places]
            while len(words) > 1 and words[-1] == NOTHING:
                words.pop()
            rows.append(" ".join(words))
        layers.append("\n".join(rows))
    return "\n\n".join(layers) + "\n"
