"""Shapes drawn in characters: reading them, and drawing them so that they read back the same."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, zip_longest

import numpy as np

from dlx import limits
from puzzles.geometry import emoji, sheets
from puzzles.geometry.batches import batches
from puzzles.geometry.lattice import Cell, Integers, Lattice, moved
from puzzles.geometry.lattices import LATTICES, layered, usual_lattice
from puzzles.geometry.rows import Row, abridged, check_stowaways, rows_of
from puzzles.geometry.shape import Shape

BLANK = "._-0·"
OPTIONAL = "?"
HUB = "+"
_BARS = "-|_"  # the last looks like one, and is refused

_SLASH_ENDS_A_ROW = "A '/' ends a row: draw layers one below the other, with a blank line between them"


def read_drawing(
    drawing: str, lattice: Lattice | None, may_be_optional: bool, letters: bool = False
) -> Shape:
    """The shape drawn. Without a lattice it lies on squares, or on cubes if it has layers.

    With `letters`, any letter is a cell too.
    """
    rows = [row._replace(text=row.text.translate(emoji.AS_CELLS)) for row in rows_of_cells(drawing, lattice)]
    lattice = lattice or lattice_of(rows)
    rows = _spelt_out(rows, lattice, may_be_optional)
    _check_characters(rows, lattice, may_be_optional, letters)
    rows, lattice = unspaced(rows, lattice, letters), in_phase(rows, lattice)
    cells: list[Cell] = []
    optional: list[Cell] = []
    blanks: list[Cell] = []
    for cell, mark, _ in marks_in(rows, lattice):
        if mark not in _blanks(lattice):
            cells.append(cell)
        elif lattice.kind_of(cell) >= 0:
            blanks.append(cell)
        if mark == OPTIONAL:
            optional.append(cell)
    array = array_of(cells, lattice.dimensions)
    return Shape(lattice, array, frozenset(optional), blanks=tuple(blanks))


def _blanks(lattice: Lattice) -> set[str]:
    return set(BLANK).difference(_BARS) if lattice.has_bars else set(BLANK)


def _spelt_out(rows: list[Row], lattice: Lattice, may_be_optional: bool) -> list[Row]:
    """A drawing in the lattice's blocks, as one in its cells. Any other stays as it is."""
    marks = {mark for row in rows for mark in row.text}
    if not lattice.blocks or HUB in marks or (lattice.has_bars and not marks.isdisjoint(_BARS)):
        return rows
    blocks, cells = dict(lattice.blocks), dict[Cell, str]()
    blocks |= {OPTIONAL: lattice.blocks[0][1]} if may_be_optional else {}
    for (y, x), mark, row in marks_in(rows, lattice):
        if mark not in blocks and mark not in BLANK:
            raise row.fault(x, f"unexpected character {mark!r}; {_advice(mark, lattice)}")
        for cell in blocks.get(mark, ()):
            place = moved(cell, (y * lattice.basis[0][0], x * lattice.basis[1][1]))
            if mark != OPTIONAL or place not in cells:
                cells[place] = mark if mark == OPTIONAL else lattice.kinds[lattice.kind_of(place)].marks[0]
    return rows_of(draw_marks(cells, lattice).replace(".", " ")) if cells else []


def array_of(cells: list[Cell], dimensions: int) -> Integers:
    parts = [np.array(cells[part], dtype=np.int64) for part in batches(len(cells), dimensions)]
    return np.concatenate([part.reshape(-1, dimensions) for part in parts])


def rows_of_cells(drawing: str, lattice: Lattice | None) -> list[Row]:
    """As `rows_of`, with one character for each cell of a spreadsheet, and no black or white emoji."""
    drawing = emoji.without_variations(drawing)
    if delimiter := sheets.delimiter_of(drawing):
        return emoji.with_plain_squares(sheets.rows_of_sheet(drawing, delimiter, lattice))
    rows = rows_of(drawing)
    _refuse_layers_side_by_side(rows)
    return emoji.with_plain_squares(rows)


def _refuse_layers_side_by_side(rows: list[Row]) -> None:
    """That is how a drawing looks in which one line after another has a '/' between two of its cells."""
    slashed = {
        row.line_number: row for row in rows if row.start and re.fullmatch(r"[^/]+(/[^/]+)+", row.line)
    }
    first = next((row for number, row in slashed.items() if number + 1 in slashed), None)
    if first is None or any(" / " in row.line for row in rows):
        return
    lines = [[row.text or "." for row in line] for _, line in groupby(rows, lambda row: row.line_number)]
    layers = "//".join("/".join(layer) for layer in zip_longest(*lines, fillvalue="."))
    flat = "/".join(row.text for row in rows)
    raise first._replace(start=0).fault(
        first.line.index("/"),
        f"this '/' may part layers that stand side by side, or end a row. "
        f"For layers write {abridged(layers)}; for rows write {abridged(flat)}. {_SLASH_ENDS_A_ROW}",
    )


def lattice_of(rows: list[Row]) -> Lattice:
    return usual_lattice(2 if all(row.text for row in rows) else 3)


def _check_characters(rows: list[Row], lattice: Lattice, may_be_optional: bool, letters: bool) -> None:
    allowed = {" ", *_blanks(lattice), *(mark for kind in lattice.kinds for mark in kind.marks)}
    if may_be_optional:
        allowed.add(OPTIONAL)
    if lattice.hub:
        allowed.update(HUB, "123456789" if letters else "")
    for row in rows:
        if strangers := [mark for mark in set(row.text) - allowed if not (letters and mark.isalpha())]:
            check_stowaways(rows)
            column = min(map(row.text.index, strangers))
            mark = row.text[column]
            raise row.fault(column, f"unexpected character {mark!r}; {_advice(mark, lattice)}")


def _advice(mark: str, lattice: Lattice) -> str:
    if mark == OPTIONAL:
        return "only the board can have cells that may stay empty"
    if mark.isdigit():
        return "a size is written like 6x10 or 3x4x5"
    if lattice.hub:
        return lattice.drawing_rule
    if len(lattice.kinds) > 1:
        marks = " or ".join(repr(kind.marks[0]) for kind in lattice.kinds)
        return f"draw a {lattice.noun} as {marks}, and no cell as '.'"
    for other in LATTICES.values():
        if other.dimensions >= lattice.dimensions and any(mark in kind.marks for kind in other.kinds):
            return f'for {other.noun}s, set lattice = "{other.name}"'
    return "draw a cell as '#', and no cell as '.'"


def unspaced(rows: list[Row], lattice: Lattice, letters: bool) -> list[Row]:
    """The rows without the single spaces that only part their characters."""
    if lattice.checkered:
        return rows
    for row in rows:  # in '### / #..' the second row may or may not be meant to start with a blank
        if not row.start and 0 < row.line.count(" / ") == row.line.count("/") and row.line[0] != " ":
            cause = "spaces around '/' read both ways; leave them out, and write '.' where there is no cell"
            raise row.fault(row.line.index("/"), f"{cause}. {_SLASH_ENDS_A_ROW}")
    if any(row.text[1::2].strip() for row in rows) or all(len(row.text) <= 1 for row in rows):
        return rows
    if not letters and not any(mark in BLANK for row in rows for mark in row.text):
        cause = "'# #' reads both ways; write '##' for two neighbours or '#.#' for a gap"
        raise next(row for row in rows if len(row.text) > 1).fault(1, cause)
    return [row._replace(text=row.text[::2], pitch=2) for row in rows]


def in_phase(rows: list[Row], lattice: Lattice) -> Lattice:
    """The lattice in the first phase in which every mark stands where it has such a cell, or a hub."""
    phases, blanks = [lattice.with_phase(phase) for phase in range(len(lattice.shifts))], _blanks(lattice)
    if not lattice.checkered:
        return phases[0]
    every_kind = range(len(lattice.kinds))
    for cell, mark, row in marks_in(rows, lattice, skipped=" "):
        if mark == HUB:
            phases = [own for own in phases if own.is_hub(cell)]
        elif mark not in blanks:
            kinds = [k for k in every_kind if mark in lattice.kinds[k].marks] or every_kind
            phases = [own for own in phases if own.kind_of(cell) in kinds]
        if not phases:
            raise row.fault(cell[-1], f"{mark!r} is out of step: {lattice.drawing_rule}")
    return phases[0]


def marks_in(rows: list[Row], lattice: Lattice, skipped: str = "") -> Iterator[tuple[Cell, str, Row]]:
    """Each character, by default but for spaces and hubs, with its coordinates and its row."""
    skipped = skipped or (f" {HUB}" if lattice.hub else " ")
    for start, row in numbered(rows, lattice):
        limits.check()
        for column, mark in enumerate(row.text):
            if mark not in skipped:
                yield (*start, column), mark, row


def numbered(rows: list[Row], lattice: Lattice) -> Iterator[tuple[Cell, Row]]:
    """Each row with the coordinates that its cells share."""
    layer = top = 0
    for index, row in enumerate(rows):
        if row.text or (lattice.checkered and lattice.dimensions == 2):
            yield (layer, index - top)[1 - lattice.dimensions :], row
        elif lattice.dimensions == 2:
            cause = f"a blank line parts layers, but the lattice is {lattice.name}; draw an empty row as '.'"
            solid = layered(lattice)
            raise row.fault(0, cause + (f', or set lattice = "{solid.name}"' if solid else ""))
        else:
            layer += bool(rows[index - 1].text)
            top = index + 1


def text_of(value: object) -> str | None:
    """The drawing, if the value is one or is a list of its rows."""
    if isinstance(value, list | tuple) and value and all(isinstance(row, str) for row in value):
        return "\n".join(value)
    return value if isinstance(value, str) else None


def draw(shape: Shape) -> str | None:
    """The drawing that reads back as the same cells at the same coordinates, if there is one."""
    return limits.interruptible(lambda: _drawn(shape), 10 * len(shape))


def _drawn(shape: Shape) -> str | None:
    lattice = shape.lattice
    untold = len(lattice.kinds) > 1 and lattice.phase and len(shape.optional) == len(shape)
    if lattice.hub:
        untold = not lattice.has_bars and np.max(np.min(lattice.hubs(shape.cells), axis=1)) < 0
    if shape.array.min() < 0 or untold:
        return None
    kinds = lattice.kinds_of(shape.array).tolist()
    marks = {cell: lattice.kinds[kind].marks[0] for cell, kind in zip(shape.cells, kinds, strict=True)}
    return draw_marks(marks | dict.fromkeys(shape.optional, OPTIONAL), lattice)


def draw_marks(marks: Mapping[Cell, str], lattice: Lattice) -> str:
    """A drawing with these characters. No coordinate may be negative."""
    marks = {**marks, **{hub: HUB for hub in lattice.hubs(marks) if min(hub) >= 0}}
    cells = np.array(list(marks))
    box = np.full(cells.max(axis=0) + 1, ".")
    if box.shape[-2] > 1 or lattice.hub:
        box[lattice.kinds_of(np.moveaxis(np.indices(box.shape), 0, -1)) < 0] = " "
    if lattice.hub and not (box[:, 0] != " ").any():
        box[0, 0] = "."  # or the column would be taken for indentation
    box[tuple(cells.T)] = list(marks.values())
    layers = box.reshape(-1, *box.shape[-2:]).tolist()
    return "\n\n".join("\n".join("".join(row).rstrip() or "." for row in layer) for layer in layers)
