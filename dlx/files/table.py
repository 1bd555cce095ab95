"""Tables of 0 and 1 in text: one option a row, one item a column."""

import re
from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from dlx.errors import InputError
from dlx.files.listing import Contents, first_repeat
from dlx.files.rows import BIT, HEAD, Row, RowReader, TablePlan, plan_of, trimmed, with_x_as_one
from dlx.files.storage import too_many_entries
from dlx.model.encoding import Entries
from dlx.wording import shown

_LONE_X = re.compile(r"\b[xX]\b")
_EMPTY = b"\2"
_VALUE_OF_DIGIT = bytes.maketrans(b"01", b"\0\1")


class _CellValues(dict[str, int]):
    """The value of each spelling of 0, 1 and nothing, worked out once. Anything else is a KeyError."""

    def __missing__(self, cell: str) -> int:
        if not cell.strip():
            self[cell] = _EMPTY[0]
        elif match := BIT.fullmatch(cell.strip()):
            self[cell] = int(match["one"] is not None)
        else:
            raise KeyError(cell)
        return self[cell]


def parse(text: str, name: str, max_entries: int, delimiter: str = ",") -> Contents:
    """`delimiter` serves only where the rows show none. An x is a name where it can be, and else 1."""
    try:
        return _parse(RowReader(text, name, delimiter), name, max_entries, iter)
    except InputError:
        if not _LONE_X.search(text):
            raise
    return _parse(RowReader(text, name, delimiter), name, max_entries, with_x_as_one)


def _parse(
    reader: RowReader, name: str, max_entries: int, rows_in: Callable[[RowReader], Iterator[Row]]
) -> Contents:
    rows = rows_in(reader)
    head = list(islice(rows, HEAD))
    plan = plan_of(head, reader)
    if not head and not plan.header:
        raise InputError(f"{name}: the table is empty: it has no items")
    body = _TableBody(name, plan, max_entries)
    first_rows = head[plan.skipped :]
    # Labels that all begin with '#' are a style of numbering. A lone '#' is no label.
    hash_is_style = plan.labelled and all(re.match(r"\s*#\S", cells[0]) for _, cells in first_rows)
    for number, cells in chain(first_rows, rows):
        if number in reader.hashed_rows and not hash_is_style:
            line = shown(reader.hashed_rows[number])
            raise InputError(
                f"{name}: row {number}, column 1: {line} may be a comment, or a row. Delete the line "
                "to leave it out. To keep it, delete the '#', or put a label that begins so in quotes"
            )
        body.add((number, cells))
    return body.contents()


def is_plain_table(text: str) -> bool:
    """Is the second row, or the only one, all 0 and 1, and as long as the first?"""
    try:
        rows = [trimmed(cells) for _, cells in islice(RowReader(text, "", comments=False), 2)]
    except InputError:
        return False
    return bool(rows) and len(rows[0]) == len(rows[-1]) and all(map(BIT.fullmatch, rows[-1]))


def resembles_table(text: str) -> bool:
    """Are most of the cells 0 or 1, under a title and beside labels too?"""
    try:
        head = list(islice(with_x_as_one(reader := RowReader(text, "")), HEAD))
    except InputError:
        return False
    plan = plan_of(head, reader)
    cells = [cell for _, row in head[plan.skipped :] for cell in trimmed(row)[plan.margin + plan.labelled :]]
    return 2 * sum(map(bool, map(BIT.fullmatch, cells))) > sum(map(bool, cells))


class _TableBody:
    """The rows of data. Only at their end is it known whether an empty cell is a 0 or a slip."""

    def __init__(self, name: str, plan: TablePlan, max_entries: int) -> None:
        self._name, self._plan, self._max_entries = name, plan, max_entries
        self._left = plan.margin + plan.labelled
        self._names = self._checked_names(*plan.header) if plan.header else None
        self._bits, self._cells, self._entries = _CellValues(), bytearray(), 0
        self._labels: list[str] = []
        # For each row: its number, its length as written, and its length up to the last filled cell.
        self._numbers, self._written, self._lengths = array("q"), array("q"), array("q")

    def _error(self, row: int, column: int, cause: str) -> InputError:
        """`column` counts from 0 at the first column of data."""
        return InputError(f"{self._name}: row {row}, column {self._left + column + 1}: {cause}")

    def _checked_names(self, row: int, names: list[str]) -> list[str]:
        if "" in names:
            raise self._error(row, names.index(""), "this column has no name")
        if repeat := first_repeat(names):
            column = names.index(repeat, names.index(repeat) + 1)
            raise self._error(row, column, f"item {shown(repeat)} is named twice")
        return names

    def add(self, row: Row) -> None:
        number, cells = row
        if self._left:
            if stray := trimmed(cells[: self._plan.margin]):
                raise self._error(number, len(stray) - 1 - self._left, "this column has no name")
            self._labels.append(cells[self._left - 1].strip())
            cells = cells[self._left :]
        try:
            values = self._values(cells).rstrip(_EMPTY)
        except KeyError as error:
            [cell] = error.args
            cause = f"expected 0 or 1, found {shown(cell.strip())}"
            raise self._error(number, cells.index(cell), cause) from None
        self._cells += values
        self._numbers.append(number)
        self._written.append(len(cells))
        self._lengths.append(len(values))
        self._entries += values.count(1)
        if self._entries > self._max_entries:
            raise too_many_entries(f"{self._name}: row {number}", self._max_entries)

    def _values(self, cells: list[str]) -> bytes:
        digits = "".join(cells)
        if len(digits) == len(cells) == digits.count("0") + digits.count("1") and "" not in cells:
            return digits.encode().translate(_VALUE_OF_DIGIT)
        return bytes(map(self._bits.__getitem__, cells))

    def contents(self) -> Contents:
        ends = np.cumsum([0, *self._lengths])
        width = self._checked_width()
        if 0 in self._cells and (empty := self._cells.find(_EMPTY)) >= 0:
            row = int(np.searchsorted(ends, empty, side="right")) - 1
            cause = "expected 0 or 1, found an empty cell, which means 0 only in a table that has no 0"
            raise self._error(self._numbers[row], empty - int(ends[row]), cause)
        ones = np.flatnonzero(np.frombuffer(self._cells, np.uint8) == 1)
        starts = np.searchsorted(ones, ends)
        columns = ones - np.repeat(ends[:-1], np.diff(starts))
        items = range(width) if self._names is None else self._names
        return Contents(Entries(self._row_labels(), items, starts, columns), items[: self._plan.secondary])

    def _checked_width(self) -> int:
        lengths, written = np.array(self._lengths), np.array(self._written)
        has_zeros = 0 in self._cells
        if self._names is not None:
            width = len(self._names)
        else:
            width = int(lengths[0] if has_zeros else lengths.max())
        for row in np.flatnonzero((lengths > width) | ((lengths if has_zeros else written) < width))[:1]:
            other = "the header" if self._names else "the first" if has_zeros else "the longest"
            cause = f"this row has {lengths[row]} values, and {other} has {width}"
            raise self._error(self._numbers[row], min(lengths[row], width), cause)
        has_blanks = not has_zeros and self._entries < width * len(lengths)
        if has_blanks and self._names is None and written.min() > width:
            raise InputError(
                f"{self._name}: the columns after column {self._left + width} are empty. Delete them "
                "if they are padding. If they are items that no option covers, write 0 in every empty cell"
            )
        return width

    def _row_labels(self) -> Sequence[Hashable]:
        """Positions from 0, unless the table gives each row a label of its own."""
        labels = self._labels
        if not self._plan.labelled or not all(labels) or len(set(labels)) < len(labels):
            return range(len(self._lengths))
        numbered = all(map(re.compile(r"0|[1-9][0-9]{0,14}").fullmatch, labels))
        return list(map(int, labels)) if numbered else labels
