"""The report on a hole filling."""

from collections.abc import Iterator
from dataclasses import replace

import dlx
from dlx import limits
from dlx.explain import Report, matrix_facts
from dlx.wording import counted
from puzzles.explain.inquiry import Inquiry
from puzzles.holes.filling import Filling
from puzzles.holes.solver import HoleSolver


def report_on(solver: HoleSolver, settings: dlx.Settings) -> Report:
    inquiry = Inquiry(settings)
    with inquiry.while_time_lasts():
        inquiry.add_facts(_facts(solver))
        with inquiry.search() as run:
            best = solver.optimum(run)
        inquiry.conclude(verdict="solvable")
        inquiry.add_facts([("filled", counted(best.filled, "cell"))])
        _add_hints(solver, best.filled, inquiry)
        with inquiry.search() as run:
            problem = solver.problem(run)
        inquiry.add_facts(matrix_facts(problem.space))
        first = best._labels()
        inquiry.compare(problem.space, first, first)
        inquiry.conclude(forced=Filling._of(inquiry.report.forced or (), solver.grids).placements)
    return inquiry.report


def _facts(solver: HoleSolver) -> Iterator[tuple[str, str]]:
    grids, stock = solver.grids, solver.grids.stock
    area = sum(map(len, grids.holes))
    yield "holes", f"{len(grids.holes)} of {counted(len(stock.holes), 'shape')}, {counted(area, 'cell')}"
    shapes = counted(len(stock.kinds), "shape")
    yield "pieces", f"{len(grids.pieces)} of {shapes}, {counted(stock.area, 'cell')}"
    yield "rules", f"{grids.moves} moves, {'several pieces' if solver.share else 'one piece'} to a hole"


def _add_hints(solver: HoleSolver, filled: int, inquiry: Inquiry) -> None:
    """The changes of the rules that fill more, and where nothing is filled, a board read the wrong way."""
    grids, share = solver.grids, solver.share
    changes = {}
    if grids.moves != "free":
        changes["With --moves free, which lets pieces be flipped,"] = replace(grids, moves="free"), share
    if not share:
        changes["With --share, which lets several pieces fill one hole,"] = grids, True
    if not filled:
        swapped = replace(grids, board=tuple(tuple(1 - value for value in row) for row in grids.board))
        changes["In game_board, 0 is a hole. With its 0 and 1 swapped,"] = swapped, share
    seconds = inquiry.seconds_left / 2 / max(len(changes), 1)
    for change, rules in changes.items():
        try:
            with inquiry.search(seconds) as run:
                more = HoleSolver(*rules).optimum(run).filled
        except (dlx.Stopped, dlx.InputError):  # too hard or too large to try
            limits.check()
            continue
        if more > filled:
            inquiry.add_hint(f"{change} {more} cells can be filled, not {filled}.")
