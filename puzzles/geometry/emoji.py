"""Drawings in the square emoji of phones and chats."""

import re

from puzzles.geometry.lattices import FILLED
from puzzles.geometry.rows import Row

# Each with the name of its piece in a picture.
COLORS = {"🟥": "R", "🟧": "O", "🟨": "Y", "🟩": "G", "🟦": "B", "🟪": "P", "🟫": "N"}
AS_CELLS = str.maketrans(dict.fromkeys(COLORS, "#"))

_BLACK = "⬛◼◾▪"
_BUTTONS = "🔲🔳"  # black with a white middle on one system, and the reverse on another
_SMALL_WHITE = "◻◽▫"
_VARIATION = re.compile("[\ufe0e\ufe0f]")  # these say whether a character is shown as an emoji


def without_variations(drawing: str) -> str:
    return _VARIATION.sub("", drawing)


def colors_in(drawing: str) -> list[str]:
    return [color for color in COLORS if color in drawing]


def only(color: str, drawing: str) -> str:
    """The drawing with all other colors left out."""
    return drawing.translate({ord(other): "⬜" for other in COLORS if other != color})


def with_plain_squares(rows: list[Row]) -> list[Row]:
    """The rows with '#' or '.' for each black or white square. The colored ones stay."""
    marks = {mark for row in rows for mark in set(row.text)}
    plain = dict.fromkeys(_BLACK + _BUTTONS, "#") | {"□": ".", "⬜": "."}
    if not marks.isdisjoint(COLORS):
        plain["⬛"] = "."
    doubtful = _doubtful(marks, plain)
    for row in rows:
        if found := doubtful.intersection(row.text):
            column = min(map(row.text.index, found))
            cause = f"{row.text[column]} may be a cell or the background"
            raise row.fault(
                column, f"{cause}; write a cell as the others are written or as '#', and no cell as '.'"
            )
    table = str.maketrans(plain)
    return [row._replace(text=row.text.translate(table)) for row in rows]


def _doubtful(marks: set[str], plain: dict[str, str]) -> set[str]:
    """A dark square is surely a cell only where no other kind of mark is one."""
    dark = {mark for mark in marks if plain.get(mark) == "#"}
    others = {mark for mark in marks if mark in COLORS or mark in FILLED or mark.isalpha()} - set("■█")
    doubtful = marks.intersection(_SMALL_WHITE)
    if others:
        return doubtful | dark
    return doubtful | (dark.intersection(_BUTTONS) if len(dark) > 1 else set())
