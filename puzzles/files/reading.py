"""From the keys of a puzzle, as people write them, to the model."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from dlx import InputError, limits
from puzzles.checks import Word, advice, boolean, keyed, listed, located, one_of, shown, text
from puzzles.compile.rules import RULES
from puzzles.files.entries import pieces_called, read_pieces
from puzzles.files.marks import colored, labels_on, read_color, values_on
from puzzles.geometry import LATTICES, MOVES, Cell, Cells, Shape
from puzzles.geometry.drawing import text_of
from puzzles.geometry.forms import ShapeReader, most_board_cells, read_cell
from puzzles.geometry.letters import read_laid
from puzzles.geometry.rows import legend_of
from puzzles.model import GOALS, MOTIONS, WRAPS, Piece, Placement, Puzzle, as_data, colors_of, sorted_together
from puzzles.model.laid import placements_in

_WORDS = ("name", "comment", "lattice", "moves", "goal", "wrap", "symmetric")
OPTIONAL_KEYS = (*_WORDS, "rules", "colors", "labels", "values", "choices", "placed", "without", "separable")

Value = TypeVar("Value")


def read_document(document: Mapping[str, object], max_entries: int) -> Puzzle:
    """The puzzle in the table of a TOML or JSON file. A key that is None counts as left out."""
    keys = keyed(document, ("board", "pieces"), OPTIONAL_KEYS)

    def given(key: str, read: Callable[[object], Value]) -> Value | None:
        with located(key):
            return None if keys.get(key) is None else read(keys[key])

    def word(key: str, words: Collection[Word]) -> Word | None:
        return given(key, lambda value: one_of(value, words))

    lattice = LATTICES.get(word("lattice", LATTICES) or "")
    with located("board"):
        bare = ShapeReader(lattice, most_board_cells(max_entries), is_board=True).read(keys["board"])
    shape = given("colors", partial(colored, bare)) or bare
    puzzle = Puzzle(
        shape,
        labels=given("labels", partial(labels_on, shape)) or {},
        values=given("values", partial(values_on, shape)) or {},
        wrap=word("wrap", WRAPS),
        rules=given("rules", _read_rules) or frozenset(),
        symmetric=word("symmetric", MOTIONS),
        goal=word("goal", GOALS) or "tile",
        name=given("name", text) or None,
        comment=given("comment", text) or None,
        separable=given("separable", boolean) or False,
        pieces=read_pieces(keys["pieces"], shape.lattice, word("moves", MOVES) or shape.lattice.usual_moves),
    )
    if choices := given("choices", partial(_read_choices, puzzle)):
        puzzle = replace(puzzle, choices=choices)
    if keys.get("without") is not None:
        puzzle = without_cells(puzzle, keys["without"])
    return puzzle if keys.get("placed") is None else with_placed(puzzle, keys["placed"])


def _read_rules(value: object) -> frozenset[str]:
    words = [value] if isinstance(value, str) else listed(value, "a list of rules")
    return frozenset(one_of(word, RULES) for word in words)


def _read_choices(puzzle: Puzzle, value: object) -> tuple[Cells, ...]:
    groups = []
    for number, group in enumerate(listed(value, "a list of groups of cells"), 1):
        with located(f"group {number}"):
            groups.append(cells_called(puzzle, group))
    return tuple(filter(None, groups))


def with_placed(puzzle: Puzzle, values: object) -> Puzzle:
    """The puzzle with more pieces laid. One that is laid already stays as it is."""
    placed = list(puzzle.placed)
    covering = {cell: placement for placement in placed for cell in placement.cells}
    used = Counter(placement.piece for placement in placed)
    most = {piece.name: piece.high for piece in puzzle.pieces}
    laid_before = set(placed)
    for place, placement in _read_placements(puzzle, values):
        with located(place):
            if placement in laid_before:
                continue
            if puzzle.goal == "cover" and placement in placed:
                raise InputError(f"{shown(placement.piece)} is laid twice on the same cells")
            for cell in placement.cells:
                if cell in covering and puzzle.goal != "cover":
                    raise InputError(f"{list(cell)} is already covered by {shown(covering[cell].piece)}")
                covering[cell] = placement
            used[placement.piece] += 1
            high = most[placement.piece]
            if high is not None and used[placement.piece] > high:
                raise InputError(f"{shown(placement.piece)} is laid more often than its count of {high}")
            placed.append(placement)
    return replace(puzzle, placed=tuple(placed))


def without_cells(puzzle: Puzzle, values: object) -> Puzzle:
    """The puzzle with more cells left open. One that is open already stays so."""
    with located("without"):
        named = _with_labels_resolved(puzzle, values)
        cells = frozenset(_read_cells(puzzle.whole_board, named)) - puzzle.left_open
        for placement in puzzle.placed:
            if covered := cells.intersection(placement.cells):
                raise InputError(f"{list(min(covered))} is covered by {shown(placement.piece)}")
        if len(cells) == len(puzzle.board):
            raise InputError("no cell of the board would be left")
    return puzzle.without(cells)


def cells_called(puzzle: Puzzle, values: object) -> Cells:
    """From coordinates or labels."""
    return _read_cells(puzzle.board, _with_labels_resolved(puzzle, values))


def _with_labels_resolved(puzzle: Puzzle, values: object) -> Iterator[object]:
    for value in listed(values, "a list of cells or labels"):
        if not isinstance(value, str) and not (puzzle.labels and type(value) is int):
            yield value
        elif labelled := puzzle.labelled(str(value)):
            yield from labelled
        elif re.fullmatch(r"\s*[\[(]?(\s*-?[0-9]{1,15}\s*,){1,2}\s*-?[0-9]{1,15}\s*[\])]?\s*", str(value)):
            yield list(map(int, re.findall(r"-?[0-9]+", str(value))))
        elif puzzle.labels:
            known = dict.fromkeys(puzzle.labels.values())
            raise InputError(f"no cell has the label {shown(value)}; {advice(value, known)}")
        else:
            raise InputError(f"{shown(value)} is no cell such as 1,5, and this board has no labels")


def _read_placements(puzzle: Puzzle, values: object) -> Iterator[tuple[str, Placement]]:
    """From a drawing in the pieces' letters, or from a list. Each comes with its place, for messages."""
    pieces = {piece.name: piece for piece in puzzle.pieces}
    with located("placed"):
        if not isinstance(values, str):
            values = entries = listed(values, "a drawing, or a list of pieces and cells")
        if (drawing := text_of(values)) is not None:
            names = legend_of(drawing)
            for letter, cells in read_laid(drawing, puzzle.lattice).items():
                piece = _find_piece(pieces, names.get(letter, letter))
                yield from (("placed", placement) for placement in placements_in(puzzle, piece, cells))
            return
    for number, value in enumerate(entries, 1):
        limits.check()
        with located(place := f"placed, entry {number}"):
            placement = _read_placement(puzzle, pieces, value)
        yield place, placement


def _read_placement(puzzle: Puzzle, pieces: Mapping[str, Piece], value: object) -> Placement:
    if isinstance(value, Placement):
        value = as_data(value)
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table with a piece and its cells, found {shown(value)}")
    keys = keyed(value, ("piece", "cells"), ("colors",))
    piece = _find_piece(pieces, keys["piece"])
    as_listed = list(map(read_cell, listed(keys["cells"], "a list of cells")))
    cells, colors = _read_cells(puzzle.whole_board, as_listed), _laid_colors(keys.get("colors"), as_listed)
    if left_open := puzzle.left_open.intersection(cells):
        raise InputError(f"{list(min(left_open))} is left open, so {shown(piece.name)} cannot lie on it")
    if len(cells) != len(piece.cells) and puzzle.goal != "cover":
        raise InputError(f"{shown(piece.name)} has {len(piece.cells)} cells, not {len(cells)}")
    ways = [way for way in puzzle.placements_on(piece, cells) if not colors or colors_of(way) == colors]
    if not ways:
        how = " with these colors" if colors else ""
        raise InputError(f"{shown(piece.name)} cannot lie on these cells{how}; its moves are {piece.moves}")
    if len(ways) > 1:
        raise InputError(
            f"the colors of {shown(piece.name)} can lie there in {len(ways)} ways; "
            "add the key 'colors', with a letter for each of the cells"
        )
    return ways[0]


def _laid_colors(value: object, cells: list[Cell]) -> tuple[int, ...]:
    """From one for each cell as it is listed, to the order of the sorted cells."""
    if value is None:
        return ()
    with located("colors"):
        marks = list(value) if isinstance(value, str) else listed(value, "a letter for each cell")
        if marks and len(marks) != len(cells):
            raise InputError(f"there are {len(marks)} for {len(cells)} cells")
        # BurrTools has more colors than there are letters.
        colors = tuple(read_color(mark, highest=None) for mark in marks)
    return sorted_together(tuple(cells), colors)[1]


def _find_piece(pieces: Mapping[str, Piece], value: object) -> Piece:
    name = text(value)
    found = [pieces[name]] if name in pieces else pieces_called(list(pieces.values()), name)
    if len(found) > 1:
        raise InputError(
            f"{shown(name)} is {len(found)} pieces; {advice(None, [each.name for each in found])}"
        )
    return found[0]


def _read_cells(board: Shape, values: object) -> Cells:
    """Cells of the board, sorted."""
    cells: set[Cell] = set()
    for value in listed(values, "a list of cells"):
        cell = read_cell(value)
        if cell not in board:
            raise InputError(f"{list(cell)} is not a cell of the board")
        if cell in cells:
            raise InputError(f"{list(cell)} is listed twice")
        cells.add(cell)
    return tuple(sorted(cells))
