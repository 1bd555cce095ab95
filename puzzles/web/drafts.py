"""A draft is a packing as the editor holds it: with every piece spelt out, next to the origin.

{name, lattice, goal, cells, optional, pieces: [{name, cells, count, moves}], placed: [{piece, cells}]}, and
only where the puzzle has them: wrap, symmetric, rules, labels: [{cell, text}], colors: [{cell, color}],
without (the cells left open); a piece's cost, colors, group or sharedGroups; and the colors of a laid piece.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import dlx
from puzzles import Packing
from puzzles.checks import integer, keyed, listed, located, one_of, shown, text
from puzzles.files.reading import read_document, with_placed
from puzzles.geometry import LATTICES, Cell, Lattice, Orientation, Shape, moved
from puzzles.geometry.colors import LETTERS
from puzzles.geometry.drawing import draw
from puzzles.geometry.forms import read_cell
from puzzles.model import Piece, Placement, Puzzle, colors_of
from puzzles.packing import packing_for
from puzzles.web.jobs import Json

CANVAS = (24, 64, 128)  # the editor's layers, rows and columns, in coordinates
MOST_PIECES = 500  # different ones, in the editor

_PASSED_ON = ("lattice", "goal", "wrap", "symmetric", "rules")


def read_draft(draft: Json, max_entries: int) -> Packing:
    optional_keys = ("name", "optional", "labels", "colors", "placed", "without", *_PASSED_ON)
    keys = keyed(draft, ("lattice", "cells", "pieces"), optional_keys)
    lattice = lattice_of(keys)
    with located("board"):
        cells, optional = read_cells(keys["cells"], lattice), read_cells(keys.get("optional", ()), lattice)
    if not cells:
        raise dlx.InputError("the board has no cell")
    entries = [dict(table(entry, "a piece")) for entry in listed(keys["pieces"], "a list of pieces")]
    shared = [_read_shared_groups(entry.pop("sharedGroups", ())) for entry in entries]
    colors = [read_shape(own, lattice).colors if own.get("colors") else () for own in entries]
    for entry in entries:
        entry["shape"] = {"cells": entry.pop("cells", ())}
        entry.pop("colors", None)
    board, name = draw(Shape.of(lattice, cells, cells & optional)), keys.get("name") or None
    document = {"board": board, "pieces": entries, "name": name, **{key: keys.get(key) for key in _PASSED_ON}}
    puzzle = read_document(document, max_entries)
    pieces = zip(puzzle.pieces, shared, colors, strict=True)
    puzzle = replace(
        puzzle,
        board=replace(puzzle.board, colors=_read_colors(keys, lattice, cells)),
        pieces=tuple(replace(piece, shared_groups=groups, colors=own) for piece, groups, own in pieces),
        labels={
            cell: label for cell, label in _read_labels(keys.get("labels", ()), lattice) if cell in cells
        },
    )
    if (placed := keys.get("placed")) and any(colors):
        placed = list(map(read_placement, listed(placed, "a list of placements")))
    packing = packing_for(with_placed(puzzle, placed) if placed else puzzle, max_entries)
    return packing.without(keys["without"]) if keys.get("without") else packing


def read_shape(entry: Json, lattice: Lattice) -> Orientation:
    """A piece's `cells`, and its `colors` if it has any."""
    if not (cells := tuple(sorted(read_cells(entry.get("cells"), lattice)))):
        raise dlx.InputError("a piece has no cell")
    colors = _read_colors(entry, lattice, cells)
    return Orientation(cells, tuple(colors.get(cell, 0) for cell in cells) if colors else ())


def _read_colors(entry: Json, lattice: Lattice, cells: Collection[Cell]) -> dict[Cell, int]:
    marks = _read_marks(entry.get("colors") or (), lattice, "color")
    return {cell: integer(color, 1, len(LETTERS)) for cell, color in marks if cell in cells}


def _read_marks(values: object, lattice: Lattice, key: str) -> Iterable[tuple[Cell, object]]:
    for value in listed(values, f"a list of cells, each with its {key}"):
        keys = keyed(table(value, f"a cell with its {key}"), ("cell", key), ())
        yield min(read_cells([keys["cell"]], lattice)), keys[key]


def read_placement(value: object) -> Placement:
    keys = keyed(table(value, "a placement"), ("piece", "cells"), ("colors",))
    cells = tuple(map(read_cell, listed(keys["cells"], "a list of cells")))
    colors = tuple(integer(color, 0) for color in listed(keys.get("colors", ()), "a list of colors"))
    return Placement(text(keys["piece"]), cells, colors)


def _read_shared_groups(values: object) -> tuple[tuple[int, int], ...]:
    entries = (keyed(table(value, "a group"), ("group", "copies"), ()) for value in listed(values, "groups"))
    return tuple((integer(entry["group"], 1), integer(entry["copies"], 0)) for entry in entries)


def _read_labels(values: object, lattice: Lattice) -> Iterable[tuple[Cell, str]]:
    for cell, value in _read_marks(values, lattice, "text"):
        label = text(value)
        if label.split() != [label] or not label.isprintable():
            raise dlx.InputError(f"a label is one word, not {shown(label)}")
        yield cell, label


def draft_of(puzzle: Puzzle, with_colors: bool = False) -> Json | None:
    """The puzzle as a draft; None if the editor could not hold all of it."""
    board = puzzle.whole_board
    is_colored = board.colors or any(piece.colors for piece in puzzle.pieces)
    loses_colors = is_colored and (not with_colors or puzzle.hues or not puzzle.has_plain_colors)
    if loses_colors or puzzle.max_holes is not None or len(puzzle.pieces) > MOST_PIECES:
        return None
    step = _to_origin(board)
    cells, pieces = _moved(board.cells, step), [entry_of(piece) for piece in puzzle.pieces]
    if not all(map(_on_canvas, (*cells, *(cell for piece in pieces for cell in piece["cells"])))):
        return None
    labels = [{"cell": moved(cell, step), "text": label} for cell, label in sorted(puzzle.labels.items())]
    return {
        "name": puzzle.name or "",
        "lattice": puzzle.lattice.name,
        "goal": puzzle.goal,
        "cells": cells,
        "optional": _moved(board.optional, step),
        "pieces": pieces,
        "placed": [{**laid_entry(laid), "cells": _moved(laid.cells, step)} for laid in puzzle.placed],
        **_present(wrap=puzzle.wrap, symmetric=puzzle.symmetric, rules=sorted(puzzle.rules), labels=labels),
        **_present(colors=_colors(board.colors.items(), step), without=_moved(puzzle.left_open, step)),
    }


def entry_of(piece: Piece) -> Json:
    shared = [{"group": group, "copies": copies} for group, copies in piece.shared_groups]
    step = _to_origin(Shape.of(piece.lattice, piece.cells))
    colors = _colors(zip(piece.cells, piece.colors, strict=False), step)
    return {
        "name": piece.name,
        "cells": _moved(piece.cells, step),
        "count": piece.count,
        "moves": piece.moves,
        **_present(group=piece.group, sharedGroups=shared, colors=colors),
        **({} if piece.cost is None else {"cost": piece.cost}),
    }


def laid_entry(laid: Placement) -> Json:
    return {"piece": laid.piece, "cells": laid.cells, **_present(colors=colors_of(laid))}


def _colors(colors: Iterable[tuple[Cell, int]], step: Cell) -> list[Json]:
    return [{"cell": moved(cell, step), "color": color} for cell, color in sorted(colors) if color]


def _present(**values: object) -> Json:
    return {key: value for key, value in values.items() if value}


def _to_origin(shape: Shape) -> Cell:
    """The step that brings a shape next to the origin of the editor's lattice, whose phase is 0."""
    return tuple((shape.moved_to(shape.lattice.with_phase(0))[0] - shape.array[0]).tolist())


def _moved(cells: Iterable[Cell], step: Cell) -> list[Cell]:
    return sorted(moved(cell, step) for cell in cells)


def _on_canvas(cell: Cell) -> bool:
    return all(0 <= place < end for place, end in zip(cell, CANVAS[-len(cell) :], strict=True))


def table(value: object, what: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise dlx.InputError(f"{what}: expected a JSON object, found {shown(value)}")
    return value


def lattice_of(request: Json) -> Lattice:
    with located("lattice"):
        return LATTICES[one_of(request.get("lattice"), LATTICES)]


def read_cells(values: object, lattice: Lattice) -> frozenset[Cell]:
    """Cells of the editor's canvas."""
    lists = (listed(value, "a cell") for value in listed(values, "a list of cells"))
    cells = frozenset(tuple(integer(place, 0) for place in cell) for cell in lists)
    for cell in cells:
        if len(cell) != lattice.dimensions or not _on_canvas(cell) or lattice.kind_of(cell) < 0:
            raise dlx.InputError(f"{shown(cell)} is not a cell of the editor's {lattice.name} lattice")
    return cells
