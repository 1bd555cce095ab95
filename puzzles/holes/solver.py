"""The best filling, and the exact-cover problem of all the best, each worked out once."""

import dlx
from dlx.driver import Driver
from dlx.spaces import StatedSpace
from puzzles.holes import matching
from puzzles.holes.filling import Filling
from puzzles.holes.grids import Grids


class HoleSolver:
    def __init__(self, grids: Grids, share: bool) -> None:
        self.grids, self.share = grids, share
        self._best: Filling | None = None
        self._problem: dlx.Problem | None = None

    def optimum(self, run: Driver) -> Filling:
        if self._best is None:
            if self.share:
                from puzzles.holes import sharing  # loads HiGHS

                laid = sharing.best(self.grids.stock, run)
            else:
                laid = matching.best(self.grids.stock)
            self._best = Filling._of(laid, self.grids)
        return self._best

    def problem(self, run: Driver) -> dlx.Problem:
        if self._problem is None:
            if self.share:
                from puzzles.holes import sharing

                self._problem = sharing.problem(self.grids.stock, self.optimum(run).filled)
            else:
                self._problem = matching.problem(self.grids.stock)
        return self._problem

    def space(self, run: Driver) -> StatedSpace:
        return self.problem(run).space.view(present=lambda labels: Filling._of(labels, self.grids))
