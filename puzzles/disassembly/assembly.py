"""Taking one assembly apart."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

import dlx
from dlx.runtime import Run
from puzzles.conflicts import PuzzleDriver
from puzzles.disassembly.plan import Disassembly
from puzzles.disassembly.search import SlideSearch, StateMemory
from puzzles.disassembly.shapes import require_slides, shapes_of_assembly
from puzzles.disassembly.staging import staged
from puzzles.model import Placement, Puzzle

Finding = TypeVar("Finding")


def comes_apart(puzzle: Puzzle, placements: Sequence[Placement], settings: dlx.Settings) -> bool:
    with _run(settings) as run:
        return _decide(_search(puzzle, placements, run), len(placements), run)


def disassemble(
    puzzle: Puzzle, placements: Sequence[Placement], settings: dlx.Settings
) -> Disassembly | None:
    """The fewest moves to each separation; None if it is proved that the assembly does not come apart."""
    with _run(settings) as run:
        search = _search(puzzle, placements, run)
        if not _decide(search, len(placements), run):  # which is much quicker than counting moves
            return None
        return staged(placements, _findings(search.separations(np.arange(len(placements))), search, run))


def _run(settings: dlx.Settings) -> Run:
    run = PuzzleDriver(settings, "disassembly")
    run.working = "disassembly"
    return run


def _search(puzzle: Puzzle, placements: Sequence[Placement], run: Run) -> SlideSearch:
    require_slides(puzzle)
    run.check()
    return SlideSearch(*shapes_of_assembly(puzzle, placements), len(placements), StateMemory(run))


def _decide(search: SlideSearch, pieces: int, run: Run) -> bool:
    apart = np.zeros(1, np.int32)
    _findings(search.test(np.arange(pieces)[None], apart), search, run)
    run.found = int(apart[0])
    return bool(apart[0])


def _findings(steps: Iterable[Finding | None], search: SlideSearch, run: Run) -> list[Finding]:
    findings = []
    for finding in steps:
        run.nodes = search.nodes
        run.check()
        if finding is not None:
            findings.append(finding)
    run.nodes = search.nodes
    return findings
