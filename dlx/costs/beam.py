"""A sweep that keeps only the most promising states, and the cheapest way to each. It widens pass by pass.

A pass that has had to drop no state is exact. That settles a narrow problem, whatever its costs.
"""

import math
from contextlib import closing

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.beam_sweep import BeamSweep, Scores
from dlx.costs.improving import suits_greedy
from dlx.costs.incumbents import Incumbents
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import TooWide
from dlx.engines.frontier.schedule import schedule
from dlx.protocol import Question
from dlx.runtime import TUNING, Metered, prices, too_large
from dlx.scheduling import Kind, Stage

_FIRST_WIDTH, _GROWTH = 128, 6
_NARROW = 2e8  # states in all, by the entropy, which as a rule tells thirty times too many
_IDLE_PASSES = 2


class Beam(CostAttempt):
    kind = Kind.HEURISTIC

    def __init__(self, question: Question, shared: Incumbents) -> None:
        ordering = question.subproblem.prepared.ordering_work
        super().__init__(
            "beam",
            question,
            shared,
            TUNING.warm_up + prices.SORTED_ENTRY * len(shared.matrix.items) + ordering,
        )
        self.engine = "frontier"
        if shared.matrix.colored_entries:
            # Colors make the relaxation weak, so it pays to see early whether the problem is narrow.
            self.kind = Kind.SWEEP
        self._owes_cutoff = suits_greedy(shared.matrix)  # until a pass fails to improve on it

    @property
    def stage(self) -> Stage:  # type: ignore[override]
        """The others need a cutoff from it only where the relaxation is slow to come."""
        is_awaited = self.shared.pricing is None and self.shared.pricing_work >= self.set_up
        return Stage.PREPARING if self._owes_cutoff and is_awaited else Stage.WORKING

    def search(self) -> Metered[None]:
        shared, width = self.shared, _FIRST_WIDTH
        if shared.costs.summable.dtype != np.int64:
            return None
        layout = FieldLayout(
            shared.matrix, schedule(shared.matrix, self.question.subproblem.prepared.orders[0])
        )
        yield self.set_up
        if not layout.feasible:
            return shared.raise_bound(math.inf)
        is_narrow = shared.k == 1 and np.logaddexp.reduce(layout.entropy) < math.log(_NARROW)
        self.kind = Kind.SWEEP if is_narrow else Kind.HEURISTIC  # if narrow, some pass will be exact
        scores = Scores(shared, layout)
        idle = 0  # passes since the last gain
        while idle < _IDLE_PASSES or is_narrow:
            cutoff = shared.cutoff
            if (yield from self._sweep(scores, width)):
                return self.raise_bound(math.inf) if shared.k == 1 else None
            width *= _GROWTH
            if shared.cutoff < cutoff:
                self.gains += 1
                idle = 0
            else:
                self._owes_cutoff = False
                idle += 1
        return None

    def _sweep(self, scores: Scores, width: int) -> Metered[bool]:
        """Offer the best that one pass finds. Returns whether nothing can be cheaper."""
        sweep = BeamSweep(scores, width, memory_limit=self.memory_limit)
        nodes, work = self.nodes, 0
        try:
            with closing(sweep.steps()) as steps:
                for _ in steps:
                    self.nodes = nodes + sweep.nodes
                    self.reserve(sweep.bytes)
                    yield sweep.work - work
                    work = sweep.work
                    sweep.allow(1, self.memory_limit)
        except TooWide as short:
            raise too_large(self.engine, short.needed, self.memory_limit) from None
        is_taken = all(self.shared.offer_unchecked(options) for options in sweep.solutions)
        return is_taken and sweep.is_exact
