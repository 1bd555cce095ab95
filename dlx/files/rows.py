"""The rows of a table in text, and which of its cells are a title, a header, labels or data."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from dlx import limits
from dlx.errors import InputError
from dlx.files.listing import first_repeat
from dlx.files.storage import blocks_of_lines

Row = tuple[int, list[str]]  # its number in the file, and its cells

HEAD = 100  # rows from which the plan of a table is told
BIT = re.compile(
    r"(?P<zero>false|-?0([.,]0*)?(e[+-]?0+)?)|(?P<one>true|1([.,]0*)?(e[+-]?0+)?)", re.IGNORECASE | re.ASCII
)
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?", re.IGNORECASE)
_X = ("x", "X")
_WHOLE = re.compile(r"[0-9]{1,18}")
_EXCEL_HINT = re.compile(r'"?sep=."?(?=\n)')


class RowReader:
    """Gives the rows that are neither empty nor comments. `delimiter` serves only where they show none."""

    def __init__(self, text: str, name: str, delimiter: str = ",", *, comments: bool = True) -> None:
        hint = _EXCEL_HINT.match(text)
        self._text, self._name, self._comments = text[hint.end() :] if hint else text, name, comments
        self.delimiter = _delimiter(self._text) or delimiter
        self._begun = False
        self.hashed_rows: dict[int, str] = {}  # by number, the lines that begin with '#' and look like rows
        self.last_comment = ""  # of those above the first row

    def __iter__(self) -> Iterator[Row]:
        reader = csv.reader(self._lines(), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    self._begun = True
                    yield reader.line_num, cells
        except csv.Error as error:
            raise InputError(f"{self._name}: row {reader.line_num}: not a table: {error}") from None

    def _lines(self) -> Iterator[str]:
        blocks = blocks_of_lines(self._text.removesuffix("\n"))
        for number, line in enumerate(chain.from_iterable(block.split("\n") for block in blocks), 1):
            limits.check()
            if self._comments and line.lstrip().startswith("#"):
                if not self._is_row(line.strip()):
                    self.last_comment = self.last_comment if self._begun else line.strip()
                    yield ""
                    continue
                self.hashed_rows[number] = line.strip()
            yield line.strip() if self.delimiter == " " else line + "\n"

    def _is_row(self, line: str) -> bool:
        """A row whose first cell is `#1` or `#N/A` must not vanish as a comment."""
        cells = trimmed(line.split() if self.delimiter == " " else line.split(self.delimiter))[1:]
        return bool(cells) and all(not cell or cell in _X or BIT.fullmatch(cell) for cell in cells)

    def names_in_comment(self) -> list[str]:
        """numpy writes the header as a comment."""
        try:
            line = self.last_comment.removeprefix("# ")
            return trimmed(next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True), []))
        except csv.Error:
            return []


def _delimiter(text: str) -> str | None:
    """Judged by the last row, since a name in the header may hold any of them."""
    lines = [line for line in text[-(1 << 20) :].split("\n") if line.strip()]
    rows = [line for line in lines if not line.lstrip().startswith("#")] or lines
    if not rows:
        return None
    last_row = re.sub(r'"[^"]*"', '""', rows[-1])
    padded_with_tabs = re.search(r"[;,]\t", last_row.strip())
    marks = ";," if padded_with_tabs else "\t;, "
    return next((mark for mark in marks if mark in last_row.strip()), "\t" if "\t" in last_row else None)


def trimmed(cells: list[str]) -> list[str]:
    """Without spaces around them, and without the empty cells with which spreadsheets pad rows."""
    cells = list(map(str.strip, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def with_x_as_one(reader: RowReader) -> Iterator[Row]:
    """An x stays a name in a header or a column of labels, which the other names there make known."""
    rows = iter(reader)
    head = list(islice(rows, HEAD))
    names = [
        [k for k, cell in enumerate(trimmed(cells)) if _is_word(cell) and cell not in _X] for _, cells in head
    ]
    first = min((len(list(takewhile(lambda cell: not cell.strip(), cells))) for _, cells in head), default=0)
    top = max((k + 1 for k, columns in enumerate(names) if max(columns, default=0) > first), default=0)
    labelled = any(names[max(top, 1) :]) and max(len(cells) for _, cells in head) > first + 1
    top, left = top or int(bool(names and names[0]) and not labelled), first + labelled
    yield from head[:top]
    for number, cells in chain(head[top:], rows):
        yield number, cells[:left] + ["1" if cell.strip() in _X else cell for cell in cells[left:]]


class TablePlan(NamedTuple):
    skipped: int  # rows before the data
    header: Row | None = None  # without the cells above the margin and the labels
    margin: int = 0  # empty columns on the left
    labelled: bool = False
    secondary: int = 0  # columns, from the left


def plan_of(head: list[Row], reader: RowReader) -> TablePlan:
    """From the first rows that `reader` gave."""
    rows = [trimmed(cells) for _, cells in head]
    if reader.delimiter == " " and (secondary := _announced_secondary(rows)) is not None:
        return TablePlan(1, secondary=secondary)
    titles = len(list(takewhile(_is_title, rows)))
    for top in [titles, 0] if 0 < titles < len(rows) - 1 else [0]:
        if top < len(rows) and (plan := _under_header((head[top][0], rows[top]), rows[top + 1 :])):
            return plan._replace(skipped=top + 1)
    comment = reader.names_in_comment()
    fits = bool(comment) and all(comment) and not first_repeat(comment)
    fits = fits and (not head or len(comment) in (len(rows[0]), len(head[0][1])))
    if fits and (plan := _under_header((1, comment), rows)):
        return plan
    labelled = len(rows) > 1 and max(map(len, rows)) > 1 and _are_labels([row[0] for row in rows])
    return TablePlan(0, labelled=labelled)


def _announced_secondary(rows: list[list[str]]) -> int | None:
    """dlx-cpp begins with the number of columns, and perhaps how many of them are secondary."""
    if len(rows) < 2 or len(rows[0]) > 2 or not all(map(_WHOLE.fullmatch, rows[0])):
        return None
    columns, secondary = map(int, [*rows[0], "0"][:2])
    return secondary if columns == len(rows[1]) >= max(secondary, 2) else None


def _is_title(cells: list[str]) -> bool:
    return not any(cells[:-1]) and not BIT.fullmatch(cells[-1])


def _under_header(header: Row, rows: list[list[str]]) -> TablePlan | None:
    """None if that is no header."""
    number, names = header
    margin = min(len(list(takewhile(lambda cell: not cell, row))) for row in [names, *rows])
    names, column = names[margin:], [row[margin] for row in rows]
    if not names[0]:  # an empty corner, as pandas and R leave it
        all_bits = all(map(BIT.fullmatch, names[1:]))
        numbered = _is_numbered(names[1:]) and names[1:] != ["1"] and not first_repeat(column)
        odd = not all_bits and all(names[1:]) and not first_repeat(names[1:])
        if is_header(names[1:]) or numbered or odd:
            return TablePlan(0, (number, names[1:]), margin, labelled=True)
        return None
    counted = _is_numbered(column) and not all(map(BIT.fullmatch, column))
    without_corner = all(len(row) == margin + len(names) + 1 for row in rows)  # R's write.table
    if without_corner and (counted or _are_labels(column)) and (is_header(names) or _is_numbered(names)):
        return TablePlan(0, (number, names), margin, labelled=True)
    named_index = _is_word(names[0]) and _is_numbered(names[1:]) and not BIT.fullmatch(names[-1])
    if len(names) > 1 and _are_labels(column) and (is_header(names) or named_index):
        return TablePlan(0, (number, names[1:]), margin, labelled=True)
    return TablePlan(0, (number, names), margin) if is_header(names) else None


def _are_labels(column: list[str]) -> bool:
    """A column of 0 and 1 with a slip in it must not pass for labels, and so go uncounted."""
    if len(column) > 3 and _is_numbered(column):
        return True
    return any(map(_is_word, column)) and all(cell and not BIT.fullmatch(cell) for cell in column)


def is_header(cells: list[str]) -> bool:
    """Are these names? A first row with a slip in it must not pass for names, and so go uncounted."""
    others = [cell for cell in cells if not BIT.fullmatch(cell)]
    if words := set(filter(_is_word, others)):
        return len(others) == len(cells) or len(words) > 1
    return _is_numbered(cells) and len(others) > 1


def _is_word(cell: str) -> bool:
    return bool(cell) and not _NUMBER.fullmatch(cell) and not BIT.fullmatch(cell)


def _is_numbered(cells: list[str]) -> bool:
    return any(cells == [str(start + k) for k in range(len(cells))] for start in (0, 1))
