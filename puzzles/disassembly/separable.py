"""Counting and listing the assemblies that come apart.

`options` are the labels of the problem's options. Its symmetries must keep the pieces' groups.
"""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from typing import NamedTuple

import dlx
from dlx.adapters import filtered, labels_of
from dlx.filtering.filtered import Filtered
from dlx.runtime import Run
from puzzles.compile.placements import Placements
from puzzles.disassembly.assembly import comes_apart
from puzzles.disassembly.search import SlideSearch, StateMemory
from puzzles.disassembly.shapes import most_pieces, require_slides, shapes_of_options
from puzzles.model import Placement, Puzzle

Assembly = tuple[Placement, ...]

_SEEDED_TRIES = 8  # after which the seed no longer chooses


class Census(NamedTuple):
    assemblies: int
    separable: int


def count_separable(
    puzzle: Puzzle, options: Placements, problem: dlx.Problem, classes: bool, settings: dlx.Settings
) -> Census:
    with Run(settings, all_cores=True) as run:
        assemblies = separable_assemblies(puzzle, options, problem, classes, run)
        separable = assemblies.count()
    return Census(assemblies.listed, separable)


class Levels(NamedTuple):
    counts: dict[int, int]  # by the first number of the level
    highest: Assembly | None


def count_levels(
    puzzle: Puzzle, options: Placements, problem: dlx.Problem, classes: bool, settings: dlx.Settings
) -> Levels:
    def levels() -> Levels:
        counts = {grade - 1: count for grade, count in sorted(assemblies.grades.items())}
        return Levels(counts, labels_of(problem, assemblies.best[0].tolist()) if counts else None)

    with Run(settings, all_cores=True) as run:
        assemblies = separable_assemblies(puzzle, options, problem, classes, run, levels=True)
        try:
            assemblies.count_by_grade()
        except dlx.Stopped as stop:
            stop.partial = levels()
            raise
    return levels()


def separable_solutions(
    puzzle: Puzzle,
    options: Placements,
    problem: dlx.Problem,
    classes: bool,
    limit: int | None,
    settings: dlx.Settings,
) -> Iterator[Assembly]:
    """As `dlx.Problem.solutions`, which also says how to stay in step with a checkpoint."""
    problem.solutions(limit, **settings)  # which checks the arguments now, and not at the first solution
    require_slides(puzzle)

    def stream() -> Iterator[Assembly]:
        with (
            Run(settings) as run,
            closing(separable_assemblies(puzzle, options, problem, classes, run).solutions(limit)) as batches,
        ):
            for rows in batches:
                yield from run.watched(labels_of(problem, row) for row in rows.tolist())

    return stream()


def first_separable(
    puzzle: Puzzle, options: Placements, problem: dlx.Problem, settings: dlx.Settings
) -> Assembly | None:
    """Finding one assembly can be far quicker than beginning to list them, and in most boxes any will do."""
    require_slides(puzzle)
    run, seed = Run(settings), settings.get("seed")
    run.refuse("solve", "checkpoint", "cluster")
    with run:
        for attempt in range(1 if seed is None else _SEEDED_TRIES):
            own_seed = None if seed is None else int(seed) * _SEEDED_TRIES + attempt
            quiet: dlx.Settings = {**settings, "time_limit": None, "progress": None, "seed": own_seed}
            assembly = problem.solve(**quiet)
            if run.inner is not None:
                run.working, run.nodes = run.inner.engine, run.nodes + run.inner.nodes
            if assembly is None or comes_apart(puzzle, assembly, quiet):
                run.found = int(assembly is not None)
                return assembly
        batches = list(separable_assemblies(puzzle, options, problem, True, run).solutions(1))
    return labels_of(problem, batches[0][0].tolist()) if batches else None


def separable_assemblies(
    puzzle: Puzzle, options: Placements, problem: dlx.Problem, classes: bool, run: Run, levels: bool = False
) -> Filtered:
    require_slides(puzzle)
    tables, memory = cache(partial(shapes_of_options, puzzle, options)), StateMemory(run)
    name = f"separable {_digest(puzzle, options)}" if run.checkpoint else "separable"
    return filtered(
        problem, name, lambda: SlideSearch(*tables(), most_pieces(puzzle), memory, levels), classes, run
    )


def _digest(puzzle: Puzzle, options: Placements) -> str:
    """Of what decides whether an assembly comes apart, and is not in the matrix."""
    groups = [sorted(piece.groups.items()) for piece in puzzle.pieces]
    facts = puzzle.lattice.name, puzzle.lattice.phase, options.board.cells, groups
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
