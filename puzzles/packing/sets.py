"""A packing's counts for each choice of pieces.

Each piece weighs a power of two, so far from the next that the total weight of a tiling tells its pieces.
That gives classes under the symmetries which keep every piece. The few choices that have more, such as
one of mirror twins only, are counted again by themselves.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate

import dlx
from dlx import adapters
from dlx.errors import partial_as
from dlx.runtime import Run, UpTo
from puzzles.budget import for_trial, limited
from puzzles.packing.separable import SeparableSolver
from puzzles.packing.solver import PackingSolver

Selection = tuple[int, ...]  # the numbers of its pieces, ascending, a copy repeating its number


def count_by_set(
    solver: PackingSolver, up_to: UpTo, separable: bool, settings: dlx.Settings
) -> dict[tuple[str, ...], int]:
    with limited(settings) as inner, Run(inner, all_cores=True) as run:
        run.refuse("count_by_set", "checkpoint", "cluster")
        problem = solver.prepared(up_to, {**for_trial(inner), "engine": run.engine})
        apart = SeparableSolver(solver) if separable else None
        if solver.disproof:
            return {}
        layout = solver.cover_for(up_to).layout
        pieces = zip(layout.pieces, map(len, layout.cells), strict=True)
        widths = [min(places, piece.high or places).bit_length() for piece, places in pieces]
        weights = layout.by_piece([1 << shift for shift in accumulate(widths[:-1], initial=0)])

        def lower_bounds(totals: Mapping[int, int]) -> tuple[dict[Selection, int], list[Selection]]:
            """With the selections whose counts are no more than that."""
            counts = _by_selection(totals, widths)
            unsettled = list(_more_symmetric(solver, up_to, counts))
            return counts | dict.fromkeys(unsettled, 1), unsettled

        tally = apart.count_by if apart else partial(adapters.count_by, problem)
        with partial_as(lambda totals: _named(solver, lower_bounds(totals)[0])):
            counts, unsettled = lower_bounds(tally(weights, up_to, run))
        try:
            for selection in unsettled:
                alone = _alone(solver, selection)
                counter = SeparableSolver(alone) if apart else alone
                counts[selection] = counter.count(up_to, for_trial(inner))
        except dlx.Stopped as stop:
            stop.partial = _named(solver, counts)
            raise
        return _named(solver, counts)


def _by_selection(by_total: Mapping[int, int], widths: list[int]) -> dict[Selection, int]:
    meanings = [(piece,) * (1 << bit) for piece, width in enumerate(widths) for bit in range(width)]

    def selection(total: int) -> Selection:
        found: Selection = ()
        while total:
            top = total.bit_length() - 1
            found, total = meanings[top] + found, total ^ 1 << top
        return found

    return {selection(total): count for total, count in by_total.items()}


def _named(solver: PackingSolver, counts: Mapping[Selection, int]) -> dict[tuple[str, ...], int]:
    name = [piece.name for piece in solver.puzzle.pieces].__getitem__
    return {tuple(map(name, each)): counts[each] for each in sorted(sorted(counts), key=counts.__getitem__)}


def _more_symmetric(
    solver: PackingSolver, up_to: UpTo, selections: Iterable[Selection]
) -> Iterator[Selection]:
    """Those that some motion of the board keeps as a whole, though it changes a piece of the puzzle."""
    if up_to and (solver.puzzle.allowed is not None or solver.puzzle.symmetric):  # then any may have more
        yield from filter(None, selections)
        return
    kinds = {piece.orientation_set: number for number, piece in enumerate(solver.puzzle.pieces)}
    own = [kinds[piece.orientation_set] for piece in solver.puzzle.pieces]
    changes = solver.cover.group.changes if up_to else ()
    images = [
        [kinds.get(ways, -1) for ways in turned]
        for rotates, turned in changes
        if rotates or up_to == "symmetry"
    ]
    for selection in selections if images else ():
        before = sorted([own[piece] for piece in selection])
        if selection and any(sorted([image[piece] for piece in selection]) == before for image in images):
            yield selection


def _alone(solver: PackingSolver, selection: Selection) -> PackingSolver:
    puzzle = solver.puzzle
    pieces = tuple(
        replace(puzzle.pieces[k], low=copies, high=copies) for k, copies in Counter(selection).items()
    )
    goal = "fit" if puzzle.goal == "most" else puzzle.goal
    return PackingSolver(replace(puzzle, pieces=pieces, goal=goal), solver.max_entries)
