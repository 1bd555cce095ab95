"""The colors, labels and values of a shape's cells: from a drawing, or from a list of marked cells."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from dlx import InputError
from puzzles.checks import integer, keyed, located, real, shown, text
from puzzles.geometry import Cell, Shape
from puzzles.geometry.colors import LETTERS, NO_COLOR, with_colors
from puzzles.geometry.forms import read_cell
from puzzles.geometry.labels import NOTHING, read_labels

Mark = TypeVar("Mark")

_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_COLOR_NUMBERS = {letter: number for number, letter in enumerate(NO_COLOR + LETTERS)}


def colored(shape: Shape, value: object) -> Shape:
    listed = _listed_marks(shape, value, "color", read_color)
    if listed is None:
        return with_colors(shape, value)
    return replace(shape, colors={cell: color for cell, color in listed.items() if color})


def labels_on(board: Shape, value: object) -> dict[Cell, str]:
    listed = _listed_marks(board, value, "text", _read_label)
    return read_labels(value, board) if listed is None else listed


def values_on(board: Shape, value: object) -> dict[Cell, float]:
    """For every cell. They are laid out as labels are, and one that is not stated is 0."""
    stated = _listed_marks(board, value, "value", real)
    if stated is None:
        stated = {
            cell: _read_number(word, cell) for cell, word in read_labels(value, board, "values").items()
        }
    return dict.fromkeys(board.cells, 0) | stated


def _read_number(word: str, cell: Cell) -> float:
    with located(f"the cell {list(cell)}"):
        if re.fullmatch(r"[-+]?[0-9]{1,300}", word):
            return real(int(word))
        return real(float(word) if _DECIMAL.fullmatch(word) else word)


def read_color(value: object, highest: int | None = len(LETTERS)) -> int:
    """A letter, or its number from 1. Both '#' and 0 are no color."""
    if not isinstance(value, str):
        return integer(value, 0, highest)
    if value not in _COLOR_NUMBERS:
        raise InputError(f"a color is one letter from a to z or A to Z, not {shown(value)}")
    return _COLOR_NUMBERS[value]


def _read_label(value: object) -> str:
    label = text(value)
    if label.split() != [label] or not label.isprintable() or label == NOTHING:
        raise InputError(f"a label is one word, not {shown(label)}")
    return label


def _listed_marks(
    shape: Shape, value: object, key: str, read: Callable[[object], Mark]
) -> dict[Cell, Mark] | None:
    """From tables of a `cell` and that key. None if the value is no list of tables."""
    if not isinstance(value, list | tuple) or not all(isinstance(entry, Mapping) for entry in value):
        return None
    marks = {}
    for number, entry in enumerate(value, 1):
        with located(f"entry {number}"):
            keys = keyed(entry, ("cell", key))
            cell = read_cell(keys["cell"])
            if cell not in shape:
                raise InputError(f"{list(cell)} is not one of the cells")
            if cell in marks:
                raise InputError(f"{list(cell)} is listed twice")
            marks[cell] = read(keys[key])
    return marks
