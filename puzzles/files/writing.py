"""From the model to the keys of a puzzle, which `reading` reads back as the same puzzle.

`for_people` draws what can be drawn, and leaves out what goes without saying. `spelt_out` lists every cell.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import prod
from typing import Any

from dlx import InputError
from puzzles.compile.rules import RULES
from puzzles.files.entries import read_pieces
from puzzles.geometry import SQUARE, Cell, Moves, Shape, moved, sets
from puzzles.geometry.colors import NO_COLOR, draw_colors, letter
from puzzles.geometry.drawing import draw
from puzzles.geometry.labels import draw_labels
from puzzles.model import Piece, Placement, Puzzle, as_data, colors_of

Keys = dict[str, Any]


def obstacle(puzzle: Puzzle) -> str | None:
    """What the puzzle has that no key can state, with advice. None if there is nothing."""
    if puzzle.allowed is not None:
        return "the test of `where`; write the matrix as .dlx"
    if not puzzle.has_plain_colors:
        return "colors that meet other colors; write .xmpuzzle instead"
    if puzzle.max_holes is not None:
        return "maxHoles; write .xmpuzzle instead"
    return None


def for_people(puzzle: Puzzle) -> Keys:
    moves = Counter(piece.moves for piece in puzzle.pieces).most_common(1)[0][0]
    keys = _settings(puzzle) | {"moves": moves}
    usual = {"lattice": SQUARE.name, "goal": "tile", "moves": puzzle.lattice.usual_moves}
    keys = {key: value for key, value in keys.items() if value != usual.get(key)}
    keys |= _board_for_people(puzzle.whole_board, puzzle.labels, puzzle.values)
    keys |= _present(choices=[_by_label(puzzle, group) for group in puzzle.choices])
    if puzzle.states_open_cells:
        keys["without"] = _by_label(puzzle, puzzle.left_open)
    keys["pieces"] = _whole_set(puzzle, moves) or [_entry_for_people(each, moves) for each in puzzle.pieces]
    return keys | _present(placed=list(map(_laid_for_people, puzzle.placed)))


def spelt_out(puzzle: Puzzle) -> Keys:
    """For a program that edits the puzzle. The board and each piece are moved next to the origin."""
    board = puzzle.whole_board
    step = _step_to_origin(board)
    keys = _settings(puzzle) | {
        "board": {"cells": _moved(board.cells, step), "optional": _moved(board.optional, step)},
        "pieces": list(map(entry_spelt_out, puzzle.pieces)),
        "placed": [as_data(laid) | {"cells": _moved(laid.cells, step)} for laid in puzzle.placed],
    }
    if puzzle.states_open_cells:
        keys["without"] = _moved(puzzle.left_open, step)
    return keys | _present(
        colors=_marks("color", _moved_marks(board.colors, step)),
        labels=_marks("text", _moved_marks(puzzle.labels, step)),
        values=_marks("value", _moved_marks(puzzle.values, step)),
        choices=[_moved(group, step) for group in puzzle.choices],
    )


def entry_spelt_out(piece: Piece) -> Keys:
    shape = piece.shape
    step = _step_to_origin(shape)
    return {
        "name": piece.name,
        "shape": {"cells": _moved(shape.cells, step)},
        **_present(colors=_marks("color", _moved_marks(shape.colors, step))),
        "count": piece.count,
        "moves": piece.moves,
        **_rare_keys(piece),
    }


def _settings(puzzle: Puzzle) -> Keys:
    return _present(
        name=puzzle.name,
        comment=puzzle.comment,
        lattice=puzzle.lattice.name,
        goal=puzzle.goal,
        wrap=puzzle.wrap,
        symmetric=puzzle.symmetric,
        rules=[rule for rule in RULES if rule in puzzle.rules],
        separable=puzzle.separable,
    )


def _rare_keys(piece: Piece) -> Keys:
    shared = [{"group": group, "copies": copies} for group, copies in piece.shared_groups]
    keys = _present(group=piece.group or shared)
    if piece.cost is not None:
        keys["cost"] = piece.cost
    if piece.value is not None:
        keys["value"] = piece.value
    if piece.weight != 1:
        keys["weight"] = piece.weight
    return keys


def _board_for_people(board: Shape, labels: Mapping[Cell, str], values: Mapping[Cell, float]) -> Keys:
    """The keys `board`, `colors`, `labels` and `values`."""
    if drawn := _size(board) or _drawing_of_board(board):
        return _present(
            board=drawn,
            colors=board.colors and draw_colors(board) + "\n",
            labels=labels and draw_labels(labels, board),
            values=values and draw_labels({cell: str(value) for cell, value in values.items()}, board),
        )
    return _present(
        board=_present(cells=board.cells, optional=sorted(board.optional)),
        colors=_marks("color", {cell: letter(color) for cell, color in board.colors.items()}),
        labels=_marks("text", labels),
        values=_marks("value", values),
    )


def _size(board: Shape) -> str | None:
    sides = (board.array.max(axis=0) + 1).tolist()
    is_plain = not board.optional and not board.lattice.checkered and board.array.min() >= 0
    return "x".join(map(str, sides)) if is_plain and prod(sides) == len(board) else None


def _drawing_of_board(board: Shape) -> str | None:
    # A list of cells is read in the first phase that fits, so it cannot say that the odd triangles point up.
    earlier = map(board.lattice.with_phase, range(board.lattice.phase))
    must_draw = any(each.kinds_of(board.array).min() >= 0 for each in earlier)
    if (must_draw or _is_compact(board)) and (drawing := draw(board)):
        return drawing + "\n"
    if must_draw:
        raise InputError(f"a puzzle file cannot say which way these {board.lattice.noun}s point")
    return None


def _is_compact(shape: Shape) -> bool:
    """Whether a drawing would be no longer than a list of the cells, or else short anyway."""
    return prod(abs(side) + 1 for side in shape.array.max(axis=0).tolist()) <= max(8 * len(shape), 400)


def _by_label(puzzle: Puzzle, cells: Iterable[Cell]) -> list[str | Cell]:
    """Each by its label, where no other cell has that label."""
    uses = Counter(label.casefold() for label in puzzle.labels.values())
    unique = {cell: label for cell, label in puzzle.labels.items() if uses[label.casefold()] == 1}
    return [unique.get(cell, cell) for cell in sorted(cells)]


def _whole_set(puzzle: Puzzle, moves: Moves) -> str | None:
    """The one entry that stands for all the pieces, if they are a named set."""
    first = puzzle.pieces[0]
    for name in sets.names(puzzle.lattice.name):
        if len(first.cells) != sets.smallest(name) or first.family not in ("", name):
            continue
        entry = name if first.count == "1" else f"{name}:{first.count}"
        if read_pieces(entry, puzzle.lattice, moves) == puzzle.pieces:
            return entry
    return None


def _entry_for_people(piece: Piece, usual_moves: Moves) -> Keys:
    keys = entry_spelt_out(piece)
    if written := _member_of_set(piece) or _drawing_of_piece(piece.shape):
        keys["shape"] = written
        if piece.colors:
            keys["colors"] = draw_colors(piece.shape).replace("\n", "/")
    if piece.low == piece.high:
        keys["count"] = piece.low
    if piece.count == "1":
        del keys["count"]
    if piece.moves == usual_moves and not piece.family.startswith(sets.ONE_SIDED):
        del keys["moves"]
    return keys


def _member_of_set(piece: Piece) -> str | None:
    """Such as `pentominoes.Y`. Written so, the piece still answers to the name of its set."""
    if not piece.family:
        return None
    _, members = sets.lookup(piece.family, piece.lattice)
    names = (name for name, member in members.items() if member.cells == piece.cells)
    return next((f"{piece.family}.{name}" for name in names), None)


def _drawing_of_piece(shape: Shape) -> str | None:
    """On one line. A piece in parts has none, since it would read as several pieces."""
    if _is_compact(shape) and len(shape.lattice.parts(shape.cells)) == 1 and (drawing := draw(shape)):
        return drawing.replace("\n", "/")
    return None


def _laid_for_people(laid: Placement) -> Keys:
    colors = "".join(letter(color) if color else NO_COLOR for color in colors_of(laid))
    return as_data(laid) | _present(colors=colors)


def _step_to_origin(shape: Shape) -> Cell:
    """It brings a shape next to the origin of the lattice in phase 0, in which a list of cells is read."""
    return tuple((shape.moved_to(shape.lattice.with_phase(0))[0] - shape.array[0]).tolist())


def _moved(cells: Iterable[Cell], step: Cell) -> list[Cell]:
    return sorted(moved(cell, step) for cell in cells)


def _moved_marks(marks: Mapping[Cell, object], step: Cell) -> dict[Cell, object]:
    return {moved(cell, step): mark for cell, mark in marks.items()}


def _marks(key: str, marks: Mapping[Cell, object]) -> list[Keys]:
    return [{"cell": cell, key: marks[cell]} for cell in sorted(marks)]


def _present(**values: object) -> Keys:
    return {key: value for key, value in values.items() if value}
