"""A packing's counts for each choice of cells to leave open.

As a rule the rest of the board has a part of the whole board's matrix, and all such choices are counted
together. Any other choice is a puzzle of its own.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import dlx
from dlx.driver import Driver, Result
from dlx.queries import open_items
from dlx.queries.count import count_one_of_many
from dlx.queries.open_items import Choice
from dlx.runtime import UpTo
from dlx.spaces import StatedSpace
from puzzles.checks import listed, located
from puzzles.compile.group import PuzzleGroup
from puzzles.compile.rules import landmarks_of
from puzzles.files.reading import cells_called
from puzzles.geometry import Cell
from puzzles.model import Puzzle
from puzzles.packing.spaces import PuzzleSpaces

Cells = frozenset[Cell]
Groups = Sequence[Sequence[Cells]]


def count_without_each(
    spaces: PuzzleSpaces, given: Sequence[object], up_to: UpTo, separable: bool, run: Driver
) -> Result[dict[tuple[Any, ...], int]]:
    """Stopped, it has lower bounds for some of the choices."""
    names, groups = read_groups(spaces, given)
    choices = open_items.choices_of(groups, run)

    def named(counts: Mapping[Choice, int]) -> dict[tuple[Any, ...], int]:
        known = (choice for choice in choices if choice in counts)
        return {tuple(map(list.__getitem__, names, choice)): counts[choice] for choice in known}

    is_own_puzzle = own_puzzle_test(spaces, up_to, separable)
    apart = dict.fromkeys(choice for choice in choices if is_own_puzzle(cells_of(groups, choice)))
    counts: dict[Choice, int] = {}
    if together := [choice for choice in choices if choice not in apart]:
        space = leaving_open(spaces, groups)
        result = open_items.count_without_each(space, groups, together, run)
        if result.stop is not None:
            return result.map(named)
        counts = result.value
        run.found = sum(counts.values())
    try:
        for choice in apart:
            run.fraction = len(counts) / len(choices)
            counts[choice] = count_without(spaces, cells_of(groups, choice), up_to, separable, run)
            run.found += counts[choice]
    except dlx.Stopped as stop:
        return Result(named(counts), stop)
    return Result(named(counts))


def read_groups(
    spaces: PuzzleSpaces, given: Sequence[object]
) -> tuple[list[list[Hashable]], list[list[Cells]]]:
    """Each member of each group, as the caller has named it and as cells."""
    names, groups = [], []
    for number, values in enumerate(given, 1):
        with located(f"group {number}"):
            members = listed(values, "a list of cells or labels")
            groups.append([frozenset(cells_called(spaces.puzzle, [member])) for member in members])
            names.append([each if isinstance(each, Hashable) else tuple(each) for each in members])
    if not (groups and all(groups)):
        raise dlx.InputError("expected one group of cells or more, and a cell or more in each")
    return names, groups


def cells_of(groups: Groups, choice: Choice) -> Cells:
    return frozenset().union(*(group[place] for group, place in zip(groups, choice, strict=True)))


def leaving_open(spaces: PuzzleSpaces, groups: Groups) -> StatedSpace:
    return spaces.leaving_open(sum(min(map(len, group)) for group in groups))


def own_puzzle_test(spaces: PuzzleSpaces, up_to: UpTo, separable: bool) -> Callable[[Cells], bool]:
    """Whether the count without some cells is not simply that of the whole matrix without their items."""
    puzzle = spaces.puzzle
    if separable or puzzle.goal in ("most", "cover") or puzzle.allowed is not None:
        return lambda _: True
    landmarks = landmarks_of(puzzle)

    def is_own_puzzle(cells: Cells) -> bool:
        if any(cells >= landmark for landmark in landmarks) or cells >= puzzle.board.cell_set:
            return True
        # What is left of a board has its own symmetries. If it has none, each tiling is a class.
        return up_to is not None and bool(PuzzleGroup(puzzle.without(cells)).generators(up_to == "rotation"))

    return is_own_puzzle


def evident_count(puzzle: Puzzle, cells: Cells) -> int | None:
    """Where these cells cannot be left open, or leave nothing. None if they make a puzzle."""
    if any(not cells.isdisjoint(laid.cells) for laid in puzzle.placed):
        return 0
    if cells >= puzzle.board.cell_set:  # the only tiling of no cells has no pieces
        return int(not any(puzzle.copies(piece)[0] for piece in puzzle.pieces))
    return None


def count_without(spaces: PuzzleSpaces, cells: Cells, up_to: UpTo, separable: bool, run: Driver) -> int:
    puzzle = spaces.puzzle
    run.check()
    if (count := evident_count(puzzle, cells)) is not None:
        return count
    return count_one_of_many(
        lambda: f"{spaces.digest} without {sorted(cells)}, up to {up_to}, separable: {separable}",
        lambda part: spaces.with_board(puzzle.without(cells)).searchable(part, up_to, separable),
        run,
    )
