"""The report on a packing: facts, proofs, a search, and then either hints or the designer's questions."""

from collections.abc import Hashable, Iterator, Sequence

import dlx
from puzzles.explain.inquiry import Inquiry
from puzzles.explain.report import ONE_CLASS, Report
from puzzles.model import Placement, Puzzle
from puzzles.packing.hints import add_hints
from puzzles.packing.solver import PackingSolver
from puzzles.proofs.words import counted

MOST_LEVELS = 100  # solutions whose level is worked out


def report_on(solver: PackingSolver, settings: dlx.Settings) -> Report:
    inquiry = Inquiry(settings)
    with inquiry.while_time_lasts():
        inquiry.add_facts(_facts(solver))
        if solver.disproof or (tiling := solver.solve(inquiry.settings())) is None:
            say_why_none(solver, inquiry)
            if solver.has_matrix and not (solver.disproof or solver.puzzle.symmetric):
                inquiry.find_conflict(solver.problem(None, inquiry.settings()))
        elif not solver.has_matrix:
            inquiry.conclude(verdict="solvable")
            inquiry.conclude(unique=len(list(solver.solutions(2, None, inquiry.settings()))) == 1)
        else:
            _ask_for_the_designer(solver, tiling.placements, inquiry)
            if solver.puzzle.lattice.slides:
                _take_apart(solver, inquiry)
    return inquiry.report


def say_why_none(solver: PackingSolver, inquiry: Inquiry) -> None:
    inquiry.conclude(verdict="impossible" if solver.disproof else "exhausted", proof=solver.disproof)
    add_hints(solver, inquiry)


def _ask_for_the_designer(solver: PackingSolver, tiling: Sequence[Placement], inquiry: Inquiry) -> None:
    inquiry.conclude(verdict="solvable")
    if solver.puzzle.goal == "most":
        covered = sum(len(placement.cells) for placement in tiling)
        inquiry.add_facts([("covered", f"at most {counted(covered, 'cell')}")])
    inquiry.compare(solver.problem(None, inquiry.settings()), tiling, _symmetric_suspects(solver, tiling))
    group = solver.cover.group
    if not inquiry.report.unique and len(group.symmetries) * group.shift_count > 1:
        problem = solver.problem("symmetry", inquiry.settings())
        classes = len(list(problem.solutions(2, "symmetry", **inquiry.settings())))
        inquiry.add_facts([ONE_CLASS if classes == 1 else ("up to symmetry", "several solutions")])


def _take_apart(solver: PackingSolver, inquiry: Inquiry) -> None:
    """How many assemblies there are, how many of them come apart, and at what level."""
    from puzzles.packing.separable import SeparableSolver

    try:
        separable = SeparableSolver(solver)
    except dlx.InputError as refusal:
        inquiry.add_facts([("come apart", f"not tried: {refusal}")])
        return
    try:
        census = separable.census("symmetry", inquiry.settings())
    except dlx.Stopped:
        inquiry.add_facts([("come apart", "not settled within the limit")])
        raise
    inquiry.add_facts([("assemblies", f"{census.assemblies} up to symmetry")])
    inquiry.add_facts([("come apart", f"{census.separable or 'none'} of them, by sliding")])
    if census.separable:
        tilings = separable.solutions(min(census.separable, MOST_LEVELS), "symmetry", inquiry.settings())
        plans = [tiling.disassembly(**inquiry.settings()) for tiling in tilings]
        levels = sorted({plan.level for plan in plans if plan is not None})
        text = " to ".join(
            ".".join(map(str, level)) or "0" for level in dict.fromkeys([levels[0], levels[-1]])
        )
        inquiry.add_facts(
            [("level", text + (f", in the first {len(plans)}" * (len(plans) < census.separable)))]
        )


def _symmetric_suspects(solver: PackingSolver, tiling: Sequence[Placement]) -> list[Hashable]:
    """The placements of a tiling that its turned and mirrored images, which are tilings too, all have."""
    puzzle = solver.puzzle
    if puzzle.placed:  # which the symmetries need not keep
        return [placement for placement in tiling if placement not in puzzle.placed]
    number = {cell: k for k, cell in enumerate(puzzle.board.cells)}
    index = {piece.name: k for k, piece in enumerate(puzzle.pieces)}
    spots = {each: (index[each.piece], frozenset(map(number.__getitem__, each.cells))) for each in tiling}
    shared = set(spots.values())
    for symmetry in solver.cover.group.symmetries:
        moved = symmetry.cells.tolist()
        shared &= {(symmetry.pieces[piece], frozenset(moved[k] for k in cells)) for piece, cells in shared}
    return [placement for placement, spot in spots.items() if spot in shared]


def _facts(solver: PackingSolver) -> Iterator[tuple[str, str]]:
    """Those that take no work come first."""
    puzzle = solver.puzzle
    board = f"{counted(len(puzzle.board), 'cell')} on the {puzzle.lattice.name} lattice"
    board += f", each a {puzzle.lattice.noun}" * bool(puzzle.lattice.hub)
    if puzzle.board.optional:
        board += f", {len(puzzle.board.optional)} of them optional"
    if puzzle.wrap:
        board += f", wrapped as a {puzzle.wrap}"
    yield "board", board
    yield "pieces", _pieces(puzzle)
    yield "goal", puzzle.goal
    if puzzle.rules:
        yield "rules", ", ".join(sorted(puzzle.rules))
    if puzzle.allowed is not None:
        yield "where", f"{counted(len(puzzle.allowed), 'placement')} passed"
    if puzzle.symmetric:
        yield "symmetric", puzzle.symmetric
    if not solver.has_matrix:
        return
    # An option has the cells of its placement, and its piece.
    placements = sum(map(len, solver.cover.layout.cells))
    entries = sum(spots.size + len(spots) for spots in solver.cover.layout.cells)
    items = len(puzzle.board) + len(puzzle.pieces)
    sizes = f"{counted(placements, 'option')} (placements), {items} items, {entries} entries"
    yield "matrix", sizes + (", before the rules add theirs" if puzzle.rules else "")
    yield "symmetry", _symmetry(solver)


def _pieces(puzzle: Puzzle) -> str:
    counts = [(*puzzle.copies(piece), len(piece.cells)) for piece in puzzle.pieces]
    least = sum(low * size for low, _, size in counts)
    if any(high is None for _, high, _ in counts):
        area = f"{least} cells or more" if least else "any number of cells"
    else:
        most = sum((high or 0) * size for _, high, size in counts)
        area = counted(most, "cell") if most == least else f"{least} to {most} cells"
    moves = " or ".join(dict.fromkeys(piece.moves for piece in puzzle.pieces))
    placed = f", {len(puzzle.placed)} already placed" if puzzle.placed else ""
    return f"{counted(len(counts), 'kind')}, {area} in all, {moves}{placed}"


def _symmetry(solver: PackingSolver) -> str:
    symmetries, shifts = solver.cover.group.symmetries, solver.cover.group.shift_count
    if len(symmetries) * shifts == 1:
        return "none"
    rotations = sum(symmetry.is_rotation for symmetry in symmetries)
    parts = f"{counted(rotations, 'rotation')}, the identity included, and "
    parts += counted(len(symmetries) - rotations, "mirroring")
    parts += f", each with {shifts} shifts" if shifts > 1 else ""
    when = " before any piece is placed" if solver.puzzle.placed else ""
    return f"order {len(symmetries) * shifts} ({parts}){when}"
