"""The rows of a drawing, each with the place where it was written."""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent
from typing import NamedTuple

from dlx import InputError, limits

_HEADING = re.compile(r"Layer (-?[0-9]{1,18})")
_HEADINGS = re.compile(f"(?:{_HEADING.pattern} *)+")

# What stands under a printed tiling: a legend, and what it is worth.
_LEGEND = re.compile(r"(\n[ \t]*\r?\n)([ \t]*(\S )+= .*(\n|\Z)\s*)+\Z")
_WORTH = re.compile(r"\n[ \t]*\r?\n[ \t]*Worth -?[0-9].*", re.DOTALL)
_LEGEND_ENTRY = re.compile(r"((?:\S )+)= (?:copies of )?(\S+(?: \S+)*)")
_LONGEST_SHOWN = 400  # characters of a drawing in a message

# What comes along unseen, or unasked for, when a drawing is copied from elsewhere.
_STOWAWAYS = {
    "```|~~~": "a Markdown fence; leave out the lines of ``` around the drawing",
    "[\xa0\u202f\u2007]": "a no-break space, as web pages have; type a plain space or '.' in its place",
    r"\x1b|\\(?:e|033|x1b|u001b)\[": "a terminal's color code; copy the drawing without its colors",
}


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


def lines_of(drawing: str) -> list[str]:
    """The lines as they were written, without a legend."""
    drawing = _WORTH.sub("", drawing)
    return re.split(r"\r\n?|\n", _LEGEND.sub("", drawing) if "=" in drawing else drawing)


def rows_of(drawing: str) -> list[Row]:
    """The rows from the first that is not empty to the last, less their common indentation."""
    rows = []
    for number, line in enumerate(lines_of(drawing), 1):
        limits.check()
        start = 0
        for text in line.rstrip().removesuffix("/").split("/"):
            rows.append(Row(text.rstrip(), line, number, start))
            start += len(text) + 1
    drawn = [index for index, row in enumerate(rows) if row.text]
    rows = rows[drawn[0] : drawn[-1] + 1] if drawn else []
    texts = dedent("\n".join(row.text for row in rows)).split("\n")
    pairs = zip(rows, texts, strict=False)  # no rows still split into one text
    rows = [row._replace(text=text, start=row.start + len(row.text) - len(text)) for row, text in pairs]
    return list(_stacked(rows)) if rows and _HEADINGS.fullmatch(rows[0].text) else rows


def _stacked(rows: list[Row]) -> Iterator[Row]:
    """Layers that stand side by side under their headings, as a tiling is printed, one after another."""
    tops = [index for index, row in enumerate(rows) if _HEADINGS.fullmatch(row.text)]
    last = None
    for top, end in pairwise([*tops, len(rows)]):
        headings = list(_HEADING.finditer(rows[top].text))
        for heading, right in zip(headings, [*(each.start() for each in headings[1:]), None], strict=True):
            number, left = int(heading[1]), heading.start()
            if last is not None and number != last + 1:
                raise rows[top].fault(left, f"layer {number} follows layer {last}")
            if last is not None:
                yield rows[top]._replace(text="")
            last = number
            for row in [row for row in rows[top + 1 : end] if row.text]:
                yield row._replace(text=row.text[left:right].rstrip() or ".", start=row.start + left)


def legend_of(drawing: str) -> dict[str, str]:
    """The name that each character of a printed tiling stands for."""
    legend = _LEGEND.search(_WORTH.sub("", drawing))
    entries = _LEGEND_ENTRY.findall(legend[0]) if legend else []
    return {symbol: name for symbols, name in entries for symbol in symbols.split()}


def check_stowaways(rows: list[Row]) -> None:
    for pattern, what in _STOWAWAYS.items():
        stowaway = re.compile(pattern)
        for row in rows:
            if found := stowaway.search(row.text):
                raise row.fault(found.start(), f"this is {what}")


def abridged(drawing: str) -> str:
    """A drawing of one line, in quotes, for a message."""
    return f'"{drawing}"' if len(drawing) <= _LONGEST_SHOWN else f'"{drawing[:40]}..." and so on'
