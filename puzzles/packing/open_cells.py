"""A packing's counts for each choice of cells to leave open."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import dlx
from dlx import adapters
from dlx.errors import partial_as
from dlx.runtime import Run, UpTo
from dlx.tallies.choices import Choice, choices_of
from puzzles.budget import for_trial, limited
from puzzles.checks import listed, located
from puzzles.files.reading import cells_called
from puzzles.geometry import Cell
from puzzles.packing.separable import SeparableSolver
from puzzles.packing.solver import PackingSolver, require_matrix_engine

Groups = Sequence[Sequence[frozenset[Cell]]]


def count_without_each(
    solver: PackingSolver, given: Sequence[object], up_to: UpTo, separable: bool, settings: dlx.Settings
) -> dict[tuple[Any, ...], int]:
    puzzle, names, groups = solver.puzzle, list[list[Hashable]](), list[list[frozenset[Cell]]]()
    for number, values in enumerate(given, 1):
        with located(f"group {number}"):
            members = listed(values, "a list of cells or labels")
            groups.append([frozenset(cells_called(puzzle, [member])) for member in members])
            names.append([each if isinstance(each, Hashable) else tuple(each) for each in members])
    if not (groups and all(groups)):
        raise dlx.InputError("expected one group of cells or more, and a cell or more in each")
    if puzzle.symmetric:
        raise dlx.InputError("symmetric does not go with every choice of open cells, since few are symmetric")

    def named(counts: Mapping[Choice, int]) -> dict[tuple[Any, ...], int]:
        return {tuple(map(list.__getitem__, names, choice)): count for choice, count in counts.items()}

    with limited(settings) as inner, Run(inner, all_cores=True) as run, partial_as(named):
        run.refuse("count_without_each", "checkpoint", "cluster")
        require_matrix_engine(inner)
        choices = choices_of(groups, run)
        # What is left of a board has its own symmetries, lines and neighbours, and its own most.
        if up_to or separable or puzzle.needs_own_matrix or puzzle.goal == "most":
            return named(_one_by_one(solver, groups, choices, up_to, separable, run))
        problem = solver.leaving_open(sum(min(map(len, group)) for group in groups))
        return named(adapters.count_without_each(problem, groups, choices, run))


def _one_by_one(
    solver: PackingSolver, groups: Groups, choices: list[Choice], up_to: UpTo, separable: bool, run: Run
) -> dict[Choice, int]:
    puzzle, counts = solver.puzzle, dict[Choice, int]()
    laid = {cell for placement in puzzle.placed for cell in placement.cells}
    settings: dlx.Settings = {**for_trial(run.settings), "engine": run.engine}
    try:
        for choice in choices:
            run.fraction = len(counts) / len(choices)
            run.check()
            cells = frozenset(cell for own, place in zip(groups, choice, strict=True) for cell in own[place])
            if cells & laid or len(cells) == len(puzzle.board):
                counts[choice] = int(not (laid or any(puzzle.copies(piece)[0] for piece in puzzle.pieces)))
                continue
            rest = solver.with_board(puzzle.without(cells))
            counts[choice] = (SeparableSolver(rest) if separable else rest).count(up_to, settings)
            run.found += counts[choice]
    except dlx.Stopped as stop:
        stop.partial = counts
        raise
    return counts
