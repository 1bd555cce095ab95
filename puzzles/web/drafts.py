"""A draft is a packing as the editor holds it: with every piece spelt out, next to the origin.

{name, lattice, goal, cells, optional, pieces: [{name, cells, count, moves}], placed: [{piece, cells}]}, and
only where the puzzle has them: wrap, rules, labels: [{cell, text}], without (the cells left open), and a
piece's group or sharedGroups.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import dlx
from puzzles import Packing
from puzzles.checks import integer, keyed, listed, located, one_of, shown, text
from puzzles.files.reading import read_puzzle
from puzzles.geometry.drawing import draw
from puzzles.geometry.lattice import Cell, Lattice, moved
from puzzles.geometry.lattices import LATTICES
from puzzles.geometry.shape import Shape
from puzzles.model.puzzle import Piece, Puzzle
from puzzles.packing import packing_for
from puzzles.web.jobs import Json

CANVAS = (24, 64, 128)  # the editor's layers, rows and columns, in coordinates
MOST_PIECES = 500  # different ones, in the editor

_RULES = {"fault-free", "apart"}  # that the editor can set
_PASSED_ON = ("goal", "wrap", "rules", "placed")


def read_draft(draft: Json, max_entries: int) -> Packing:
    keys = keyed(
        draft, ("lattice", "cells", "pieces"), ("name", "optional", "labels", "without", *_PASSED_ON)
    )
    lattice = lattice_of(keys)
    with located("board"):
        cells, optional = read_cells(keys["cells"], lattice), read_cells(keys.get("optional", ()), lattice)
    if not cells:
        raise dlx.InputError("the board has no cell")
    entries = [dict(table(entry, "a piece")) for entry in listed(keys["pieces"], "a list of pieces")]
    shared = [_read_shared_groups(entry.pop("sharedGroups", ())) for entry in entries]
    for entry in entries:
        entry["shape"] = {"cells": entry.pop("cells", ())}
    puzzle = read_puzzle(
        draw(Shape.of(lattice, cells, cells & optional)),
        entries,
        max_entries,
        lattice=lattice.name,
        name=keys.get("name") or None,
        **{key: keys.get(key) for key in _PASSED_ON},
    )
    pieces = (replace(piece, shared_groups=own) for piece, own in zip(puzzle.pieces, shared, strict=True))
    labels = {cell: label for cell, label in _read_labels(keys.get("labels", ()), lattice) if cell in cells}
    packing = packing_for(replace(puzzle, pieces=tuple(pieces), labels=labels), max_entries)
    return packing.without(keys["without"]) if keys.get("without") else packing


def _read_shared_groups(values: object) -> tuple[tuple[int, int], ...]:
    entries = (keyed(table(value, "a group"), ("group", "copies"), ()) for value in listed(values, "groups"))
    return tuple((integer(entry["group"], 1), integer(entry["copies"], 0)) for entry in entries)


def _read_labels(values: object, lattice: Lattice) -> Iterable[tuple[Cell, str]]:
    for value in listed(values, "a list of labels"):
        keys = keyed(table(value, "a label"), ("cell", "text"), ())
        (cell,), label = read_cells([keys["cell"]], lattice), text(keys["text"])
        if label.split() != [label] or not label.isprintable():
            raise dlx.InputError(f"a label is one word, not {shown(label)}")
        yield cell, label


def draft_of(puzzle: Puzzle) -> Json | None:
    """The puzzle as a draft; None if the editor could not hold all of it."""
    board = puzzle.board
    colored = board.colors or any(piece.colors for piece in puzzle.pieces)
    if colored or puzzle.max_holes is not None or len(puzzle.pieces) > MOST_PIECES:
        return None
    is_priced = any(piece.cost is not None for piece in puzzle.pieces)
    if is_priced or puzzle.symmetric or puzzle.goal == "cover" or puzzle.lattice.hub or puzzle.rules - _RULES:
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
        "placed": [{"piece": laid.piece, "cells": _moved(laid.cells, step)} for laid in puzzle.placed],
        **_present(wrap=puzzle.wrap, rules=sorted(puzzle.rules), labels=labels),
    }


def entry_of(piece: Piece) -> Json:
    shared = [{"group": group, "copies": copies} for group, copies in piece.shared_groups]
    return {
        "name": piece.name,
        "cells": _moved(piece.cells, _to_origin(Shape.of(piece.lattice, piece.cells))),
        "count": piece.count,
        "moves": piece.moves,
        **_present(group=piece.group, sharedGroups=shared),
    }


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
