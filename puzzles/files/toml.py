"""Puzzle files: the keys of a `Packing`, in TOML."""

import json
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

from dlx import InputError
from dlx.formats import MAX_ENTRIES
from dlx.limits import waited_for
from puzzles.checks import located, shown
from puzzles.compile.rules import RULES
from puzzles.files.entries import read_pieces
from puzzles.files.reading import OPTIONAL_KEYS, read_document
from puzzles.files.saved_flags import keys_in_comment
from puzzles.geometry import SQUARE, Cell, Cells, Moves, Shape, sets
from puzzles.geometry.colors import draw_colors
from puzzles.geometry.drawing import draw
from puzzles.geometry.forms import ShapeReader
from puzzles.geometry.labels import draw_labels
from puzzles.geometry.rows import DrawingError
from puzzles.model import Piece, Puzzle, colors_of

_LONG = 100_000  # characters, which take tomllib a tenth of a second
_ONLY_AT_THE_TOP = {"board", *OPTIONAL_KEYS} - {"name", "moves", "colors"}


def parse(text: str, name: str, max_entries: int = MAX_ENTRIES) -> Puzzle:
    with located(name):
        try:
            return _read(text, max_entries)
        except DrawingError as error:
            lines = [number for number, line in enumerate(text.split("\n"), 1) if error.line in line]
            if len(lines) == 1:
                raise InputError(f"{error} (line {lines[0]} of the file)") from None
            raise


def _read(text: str, max_entries: int) -> Puzzle:
    document, saved = _document(text), keys_in_comment(text)
    stated = {key.lower() for key in document}
    for key in sorted(stated.intersection(saved)):
        raise InputError(f"{key!r} is both a key and a flag in the comment '# Saved with'; delete the flag")
    return read_document(document | saved, max_entries)


def _document(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text) if len(text) < _LONG else waited_for(partial(tomllib.loads, text))
    except tomllib.TOMLDecodeError as error:
        curly = '; write straight quotes ("), not curly ones' if any(mark in text for mark in "“”‘’") else ""  # noqa: RUF001
        raise InputError(f"not valid TOML: {error}{curly}") from None
    except (RecursionError, ValueError):
        raise InputError("not valid TOML: brackets are nested too deeply, or a number is too long") from None
    for table in ("pieces", "placed"):
        for entry in document[table] if isinstance(document.get(table), list) else ():
            for key in entry.keys() & _ONLY_AT_THE_TOP if isinstance(entry, dict) else ():
                raise InputError(
                    f"{key!r} stands inside an entry of {table!r}; move it above the first [[{table}]]"
                )
    return document


def dumps(puzzle: Puzzle) -> str:
    _check_can_be_held(puzzle)
    moves = Counter(piece.moves for piece in puzzle.pieces).most_common(1)[0][0]
    words = {  # each with what goes without saying
        "name": (puzzle.name, None),
        "lattice": (puzzle.lattice.name, SQUARE.name),
        "moves": (moves, puzzle.lattice.usual_moves),
        "goal": (puzzle.goal, "tile"),
        "wrap": (puzzle.wrap, None),
        "symmetric": (puzzle.symmetric, None),
    }
    lines = [
        f"{key} = {_string(word)}"
        for key, (word, usual) in words.items()
        if word is not None and word != usual
    ]
    if puzzle.rules:
        lines.append(f"rules = {json.dumps([rule for rule in RULES if rule in puzzle.rules])}")
    if puzzle.separable:
        lines.append("separable = true")
    lines.append(f"board = {(board := _board(puzzle.whole_board))}")
    if puzzle.whole_board.colors:
        lines.append(f"colors = {_block(draw_colors(puzzle.whole_board))}")
    if puzzle.labels:
        # Where the first label stands depends on the form in which the board is written.
        reader = ShapeReader(puzzle.lattice, 10 * MAX_ENTRIES, is_board=True)
        as_written = reader.read(tomllib.loads(f"board = {board}")["board"])
        lines.append(f"labels = {_block(draw_labels(puzzle.labels, as_written))}")
    if puzzle.left_open:
        words_or_cells = (
            _string(each) if isinstance(each, str) else json.dumps(each) for each in _open_cells(puzzle)
        )
        lines.append(f"without = [{', '.join(words_or_cells)}]")
    lines.append(
        f"pieces = {_whole_set(puzzle, moves) or _list([_piece(piece, moves) for piece in puzzle.pieces])}"
    )
    if puzzle.placed:
        tables = [
            f"{{piece = {_string(laid.piece)}, cells = {_cells(laid.cells)}}}" for laid in puzzle.placed
        ]
        lines.append(f"placed = {_list(tables)}")
    return "\n".join(lines) + "\n"


def _check_can_be_held(puzzle: Puzzle) -> None:
    pieces = {piece.name: piece for piece in puzzle.pieces}
    only_in_burrtools = {
        "colors that meet other colors": not puzzle.has_plain_colors,
        "maxHoles": puzzle.max_holes is not None,
        "groups that take only some copies of a piece": any(piece.shared_groups for piece in puzzle.pieces),
    }
    for what, present in only_in_burrtools.items():
        if present:
            raise InputError(f"a TOML puzzle file cannot hold {what}; write .xmpuzzle instead")
    if puzzle.allowed is not None:
        raise InputError("a TOML puzzle file cannot hold the test of `where`; write the matrix as .dlx")
    for laid in puzzle.placed:
        if colors_of(laid) and len(puzzle.placements_on(pieces[laid.piece], laid.cells)) > 1:
            raise InputError(
                f"a TOML puzzle file cannot say how the colors of the laid {shown(laid.piece)} lie"
            )


def _open_cells(puzzle: Puzzle) -> list[str | Cell]:
    """Each by its label, where no other cell has that label."""
    uses = Counter(label.casefold() for label in puzzle.labels.values())
    unique = {cell: label for cell, label in puzzle.labels.items() if uses[label.casefold()] == 1}
    return [unique.get(cell, cell) for cell in sorted(puzzle.left_open)]


def _board(board: Shape) -> str:
    sides = (board.array.max(axis=0) + 1).tolist()
    plain = not board.optional and not board.lattice.checkered and board.array.min() >= 0
    if plain and prod(sides) == len(board):
        return _string("x".join(map(str, sides)))
    # A list of cells cannot say which are optional, nor that the odd triangles point up.
    earlier = map(board.lattice.with_phase, range(board.lattice.phase))
    must_draw = bool(board.optional) or any(each.kinds_of(board.array).min() >= 0 for each in earlier)
    if (must_draw or _is_compact(board)) and (drawing := draw(board)):
        return _block(drawing)
    if must_draw:
        raise InputError(f"a TOML puzzle file cannot say which way these {board.lattice.noun}s point")
    return f"{{cells = {_cells(board.cells)}}}"


def _whole_set(puzzle: Puzzle, moves: Moves) -> str | None:
    """The one entry that stands for all the pieces, if they are a named set."""
    first = puzzle.pieces[0]
    for name in sets.names(puzzle.lattice.name):
        entry = name if first.count == "1" else f"{name}:{first.count}"
        if (
            len(first.cells) == sets.smallest(name)
            and read_pieces(entry, puzzle.lattice, moves) == puzzle.pieces
        ):
            return _string(entry)
    return None


def _piece(piece: Piece, usual_moves: Moves) -> str:
    colors = {cell: color for cell, color in zip(piece.cells, piece.colors, strict=False) if color}
    shape = Shape.of(piece.lattice, piece.cells, colors=colors)
    if _is_compact(shape) and len(piece.lattice.parts(piece.cells)) == 1 and (drawing := draw(shape)):
        written = _string(drawing.replace("\n", "/"))
    else:
        in_phase = tuple(map(tuple, shape.moved_to(piece.lattice.with_phase(0)).tolist()))
        written = f"{{cells = {_cells(in_phase)}}}"
    keys = [f"name = {_string(piece.name)}", f"shape = {written}"]
    if colors:
        keys.append("colors = " + _string(draw_colors(shape).replace("\n", "/")))
    if piece.group:
        keys.append(f"group = {piece.group}")
    if piece.cost is not None:
        keys.append(f"cost = {piece.cost!r}")
    if piece.count != "1":
        keys.append(f"count = {piece.count if piece.low == piece.high else _string(piece.count)}")
    if piece.moves != usual_moves:
        keys.append(f"moves = {_string(piece.moves)}")
    return "{" + ", ".join(keys) + "}"


def _is_compact(shape: Shape) -> bool:
    """Whether a drawing would be no longer than a list of the cells, or else short anyway."""
    return prod(abs(side) + 1 for side in shape.array.max(axis=0).tolist()) <= max(8 * len(shape), 400)


def _cells(cells: Cells) -> str:
    return json.dumps(cells)


def _list(values: Sequence[str]) -> str:
    return "[\n" + "".join(f"    {value},\n" for value in values) + "]"


def _block(text: str) -> str:
    return (
        '"""\n' + "".join(_string(line)[1:-1] + "\n" for line in text.removesuffix("\n").split("\n")) + '"""'
    )


def _string(text: str) -> str:
    escaped = (
        c if c.isprintable() else f"\\U{ord(c):08x}" for c in text.replace("\\", "\\\\").replace('"', '\\"')
    )
    return '"' + "".join(escaped) + '"'
