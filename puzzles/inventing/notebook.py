"""Where a search for a puzzle stands, and how that goes into a checkpoint and back."""

import logging
from collections.abc import Callable
from random import Random

import numpy as np

from dlx.driver import Driver
from dlx.native.arrays import Array
from dlx.runtime import BurnsideTerm, Snapshot
from puzzles.inventing.arrays import HOLE
from puzzles.inventing.judging import Candidate, Invention
from puzzles.inventing.request import Request
from puzzles.model import Puzzle
from puzzles.model.digest import digest_of

_logger = logging.getLogger("dlx")


class Notebook:
    """The best puzzle so far, and the cuts from which the search goes on."""

    def __init__(self, request: Request, run: Driver, on_better: Callable[[Invention], object]) -> None:
        self.request, self.run, self._on_better = request, run, on_better
        self.best: Invention | None = None
        self.cuts: list[Array] = []
        self._steps = 0
        self.random = Random(run.seed)

    def offer(self, candidate: Candidate) -> bool:
        """Keep it if it is confirmed, and beats the best. Returns whether it did."""
        found = candidate.confirmed(self.run.threads)
        if found is None or (self.best is not None and found.level <= self.best.level):
            return False
        self.best = found
        self._on_better(found)
        self.run.found += 1
        self.run.checkpointer.note_for_later(0, self._snapshot)
        if "highest_level" in self.run.features:
            _logger.info("level %d after %.1f s", found.level, self.run.seconds)
        return True

    def pause(self, cuts: list[Array]) -> None:
        """Between two steps: note the cuts, report, save if that is due, and stop if the run must."""
        self.cuts = cuts
        self._steps += 1
        if self.run.time_limit:
            self.run.fraction = min(self.run.seconds / self.run.time_limit, 1.0)
        self.run.checkpointer.pause(0, self._snapshot)

    def _snapshot(self) -> Snapshot:
        best = [] if self.best is None else [self.best.cut]
        tables = {"cuts": self.cuts, "best": best}
        width = len(self.request.board)
        layers = {name: np.array(rows, np.int64).reshape(-1, width) for name, rows in tables.items()}
        return Snapshot("design", self.run.found, layers=layers, plan=(self._steps,))

    def resume(self) -> None:
        """Go on from the checkpoint, if there is one. Its best cut is confirmed again."""
        request, checkpointer = self.request, self.run.checkpointer
        checkpointer.begin(
            [BurnsideTerm()], lambda: (digest_of(Puzzle(request.board, ())), f"design of {request}"), self.run
        )
        saved = checkpointer.state.terms[0].snapshot
        if saved.layers is None:
            return
        cuts, best = saved.layers.get("cuts"), saved.layers.get("best")
        if cuts is None or best is None or not all(map(self._is_cut, [*cuts, *best])):
            raise checkpointer.damage()
        self.cuts, self._steps = list(cuts), sum(saved.plan)
        self.random.seed(f"{self.run.seed} {self._steps}")  # so as not to repeat the earlier choices
        self.run.found = max(0, saved.found - len(best))  # the best is counted again as it is confirmed
        for cut in best:
            self.offer(Candidate(request, cut))

    def _is_cut(self, cut: Array) -> bool:
        """The kernels index by the owners, so a file is not trusted with them."""
        if cut.shape != (len(self.request.board),) or cut.dtype != np.int64:
            return False
        return set(cut.tolist()) - {HOLE} == set(range(self.request.pieces))
