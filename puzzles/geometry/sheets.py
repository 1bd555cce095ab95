"""Drawings that were saved from a spreadsheet: a row to a line, and a mark in each cell."""

import csv
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase
from textwrap import dedent

from dlx import limits
from puzzles.checks import shown
from puzzles.geometry.lattice import Lattice
from puzzles.geometry.lattices import FILLED
from puzzles.geometry.rows import Row, check_stowaways, lines_of

_EMPTY = " "  # stands for an empty cell until the checks are done
_MARKS_OF_CELLS = frozenset(FILLED + "?^vV")
_BIT = re.compile(r"(?i)(?P<one>true|1([.,]0+)?(e[+-]?0+)?)|false|-?0([.,]0+)?(e[+-]?[0-9]+)?")
_SPACED_DECIMALS = re.compile(r"\s*(?:[01]\.0+(?:e\+0+)?(?:[ \r\n]+|\Z)){2,}")  # as numpy's savetxt writes
_EXCEL_HINT = re.compile(r'"?sep=."?')


def delimiter_of(drawing: str) -> str | None:
    """What parts the cells, if this is a spreadsheet. Tabs that only indent or pad a drawing do not count."""
    if _SPACED_DECIMALS.fullmatch(drawing):
        return " "
    if not re.search("[,;\t]", drawing):
        return None
    lines = [line.rstrip() for line in lines_of(drawing) if line.strip()]
    text = dedent("\n".join(lines))
    if re.search(r"[^\s,;]\t", text):
        return "\t"
    # Beside semicolons a comma is a decimal comma, but not in one line such as 0,0;1,0.
    marks = ";,\t" if len(lines) > 1 else ",;\t"
    return next((mark for mark in marks if mark in text), None)


def rows_of_sheet(drawing: str, delimiter: str, lattice: Lattice | None) -> list[Row]:
    """One character for each cell. A '/' ends a row only where all of it stands on one line."""
    lines = list(enumerate(lines_of(drawing), 1))
    lines = _trimmed([(number, line) for number, line in lines if not _EXCEL_HINT.fullmatch(line.strip())])
    if len(lines) == 1:
        [(number, line)] = lines
        lines = _trimmed([(number, part) for part in line.split("/")])
    rows = [_row(line, number, delimiter) for number, line in lines]
    if delimiter == "\t":
        rows = _without_indentation(rows)
    _check_gaps(rows, lattice)
    _refuse_headings(rows)
    return [row._replace(text=row.text.replace(_EMPTY, ".")) for row in rows]


def _trimmed(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    filled = [index for index, (_, line) in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _row(line: str, number: int, delimiter: str) -> Row:
    limits.check()
    row = Row("", line, number, 0)
    text = line if delimiter == "\t" else line.strip()
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise row.fault(0, f"this is no row of a spreadsheet: {error}") from None
    marks = list(map(_mark, cells))
    if "" in marks:
        check_stowaways([row._replace(text=line)])
        column = marks.index("")
        raise row.fault(
            column,
            f"{shown(cells[column].strip())} is no mark. With {delimiter!r} in it, this is a spreadsheet, "
            "whose cells hold one character: 1, x or a letter for a cell, and 0 or nothing for none. "
            "Delete any title, header or labels",
        )
    return row._replace(text="".join(marks))


@lru_cache(maxsize=256)
def _mark(cell: str) -> str:
    """The character that a cell stands for, or nothing if it is none."""
    cell = cell.strip()
    if bit := _BIT.fullmatch(cell):
        return "1" if bit["one"] else "0"
    if len(cell) > 1 or cell.isdigit():
        return ""
    return cell or _EMPTY


def _without_indentation(rows: list[Row]) -> list[Row]:
    """Tabs with which all rows begin indent the drawing, and are no columns."""
    margin = min((len(row.text) - len(row.text.lstrip()) for row in rows if row.text.strip()), default=0)
    return [row._replace(text=row.text[margin:] or row.text[:1], start=margin) for row in rows]


def _check_gaps(rows: list[Row], lattice: Lattice | None) -> None:
    """A gap between rows is an empty row or the end of a layer, and must say which."""
    has_layers = lattice is not None and lattice.dimensions == 3
    filled = [index for index, row in enumerate(rows) if row.text.strip()]
    for above, below in pairwise(filled):
        for row in rows[above + 1 : below]:
            if has_layers and row.text:
                cause = "this row of empty cells may part layers. If so, make it a blank line"
                raise row.fault(0, f"{cause}; for an empty row, write 0 in it")
            if not has_layers and not row.text:
                cause = 'this blank line may part layers. If so, name their lattice, such as lattice = "cube"'
                raise row.fault(0, f"{cause}; for an empty row, write 0 on it; otherwise delete it")


def _refuse_headings(rows: list[Row]) -> None:
    """Single letters are cells, so a header such as A,B,C would pass for a row of them."""
    rows = [row for row in rows if row.text.strip()]
    if len(rows) < 2:
        return
    texts = [row.text for row in rows]
    left = min(len(text) - len(text.lstrip()) for text in texts)
    inner = [text[left + 1 :] for text in texts[1:]]
    columns = ["".join(text[column : column + 1] or _EMPTY for text in texts) for column in (left, left + 1)]
    advice = "If so, delete it; if these are cells, write the drawing without separators, as in AB/CC"
    if _is_heading(texts[0], texts[1], inner) or _is_pandas_header(rows):
        raise rows[0].fault(left, f"this row may be a header. {advice}")
    if _is_heading(columns[0], columns[1], inner):
        raise rows[0].fault(left, f"this column may hold the labels of the rows. {advice}")


def _is_heading(line: str, next_line: str, inner: Sequence[str]) -> bool:
    """Whether a first row or column has letters where the rest has marks, or runs through the alphabet."""
    if _has_letter(line) and not any(map(_has_letter, inner)):
        return any(not _MARKS_OF_CELLS.isdisjoint(text) for text in (next_line, *inner))
    run = line.replace(_EMPTY, "").lower()
    return len(run) > 2 and ascii_lowercase.startswith(run) and line != next_line


def _is_pandas_header(rows: list[Row]) -> bool:
    """That of two columns is 0,1, which only an empty corner or decimals below tell from a row."""
    header, below = rows[0], rows[1]
    has_corner = header.text == f"{_EMPTY}01" and below.text.startswith("0")
    return has_corner or (header.text == "01" and "." in below.line and "." not in header.line)


def _has_letter(text: str) -> bool:
    return any(mark.isalpha() for mark in set(text) - _MARKS_OF_CELLS)
