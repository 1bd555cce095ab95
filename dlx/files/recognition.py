"""Telling what a text is when its name does not, and naming what pasting has left in it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from dlx.errors import InputError

_OTHER_FILES = {
    rb"\x1f\x8b": "compressed (unpack it with gunzip)",
    rb"%PDF": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a spreadsheet, a document or an archive (save a spreadsheet as CSV)",
    rb"\{\\rtf": "rich text (save it as plain text)",
    rb"(?s).{0,1000}?<svg[\s>]": "an SVG picture",
    rb"(?is).{0,1000}?<(!doctype html|html[\s>])": "a web page",
}
_SOLID_ENDINGS = (".stl", ".3mf", ".obj", ".ply", ".off", ".step", ".stp")
_DEBRIS = {
    "a Markdown fence (```)": r"(?m)^[ \t]*(```|~~~)",
    "a terminal's color codes": r"\x1b\[[0-9;]*m",
    "a no-break space": r"[\xa0\u2007\u202f]",
    "an invisible character of zero width": r"[\u200b-\u200f\u2060]",
}


class UnknownFormat(InputError):
    """The file is in none of the formats. `finding` names it and says what it seems to be."""

    def __init__(self, finding: str) -> None:
        kinds = "A matrix is Knuth's text (--format dlx), or a table of 0 and 1 (csv, tsv, npy)"
        super().__init__(f"{finding}. {kinds}")
        self.finding = finding


def no_puzzle_file(name: str, data: bytes, otherwise: str = "") -> UnknownFormat:
    kind = next((kind for start, kind in _OTHER_FILES.items() if re.match(start, data)), None)
    return UnknownFormat(f"{name}: this is no puzzle file" + (f": it is {kind}" if kind else otherwise))


def is_solid(name: str, data: bytes) -> bool:
    """A model to print. As text, its rows of numbers would pass for a table."""
    ending = PurePath(name).suffix.lower()
    return ending in _SOLID_ENDINGS or re.match(rb"\s*solid\b.*\s+facet normal", data) is not None


def is_drawing(text: str) -> bool:
    """Of a board. Knuth's text could have an item called `####`, but no one means that."""
    text = text[:100_000].strip()
    if re.fullmatch(r"[#*?■█□⬛⬜🟥-🟫^vxX._·/\s-]+", text):
        return bool(re.search(r"[#*?■█⬛🟥-🟫^]|[xX]{3}|[xX]\.|\.[xX]", text))
    return bool(re.fullmatch(r"[01]{2,}(\s*\n\s*[01]+)+|([^\W\d])\2\2(\2|[.\n])*", text))


def is_sudoku(text: str) -> bool:
    """Does it begin with the 81 places of one, on one line or on nine? Only 0 and 1 would be a drawing."""
    found = re.match(r"\s*([0-9._*-]{81}|([0-9._*-]{9}\s+){8}[0-9._*-]{9})(?![^\s,;])", text[:1000])
    return (
        found is not None
        and len(set(re.findall("[2-9]", found[0]))) > 1
        and not re.search(r"\S \S", found[0])
    )


@contextmanager
def debris_named(text: str) -> Iterator[None]:
    """Add to an error what `text` holds that is hard to see, or easy to paste by mistake."""
    try:
        yield
    except InputError as error:
        if any(what in str(error) for what in _DEBRIS):
            raise
        for what, pattern in _DEBRIS.items():
            if found := re.search(pattern, text):
                line = text.count("\n", 0, found.start()) + 1
                advice = "type a plain space there" if what.endswith("space") else "remove that"
                note = f" (line {line} has {what}: {advice})"
                if isinstance(error, UnknownFormat):
                    raise UnknownFormat(error.finding + note) from None
                error.args = (f"{error}{note}",)
                break
        raise
