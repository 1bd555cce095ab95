"""HiGHS's branch and cut, on a core of the options, as an attempt that takes turns like the others."""

import math
from typing import Any

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.highs import BranchingThread, Status, bytes_for, loaded
from dlx.costs.incumbents import Incumbents
from dlx.model.matrix import Array
from dlx.protocol import Question
from dlx.runtime import TUNING, Metered, prices
from dlx.scheduling import Kind

TRUSTED_UNITS = 10**6  # HiGHS works to within 1e-6, so among costs up to this it cannot overlook a unit
_TRUSTED_AMOUNT = 10**5  # and its tolerance, times such an amount, is far less than one

_ROOT_COST = 18_000_000  # between two calls from HiGHS
_ENTRY_BYTES = 24
_MEMORY_FACTOR = 5  # over the linear program


class BranchAndCut(CostAttempt):
    """Its solutions are checked, and its bounds are used only where the costs are few enough units."""

    kind = Kind.EXTERNAL

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("highs", question, shared)
        self._worker: BranchingThread | None = None

    @property
    def ready(self) -> bool:
        """With several threads it runs beside the others, and needs a turn only to pass on its news."""
        return self.shared.pricing is not None and (self._worker is None or self._worker.is_waiting)

    @property
    def uninterruptible(self) -> bool:
        return False  # HiGHS has a thread of its own

    def search(self) -> Metered[None]:
        shared, size, pricing = self.shared, self.shared.first_core, self.shared.pricing
        if pricing is None:  # the relaxation has failed
            return
        # It cannot be paused until it has solved a relaxation of its own.
        self.next_cost = shared.pricing_work + prices.LIBRARY
        yield 0
        self.next_cost = 0
        while True:
            options, beyond = pricing.core(size, shared.cutoff)
            known = shared.best
            least = yield from self._least_unknown(options, beyond)
            if self._trusts(options):
                self.raise_bound(min(least, beyond))
            yield 0
            core_is_done = least > shared.cutoff or shared.best == known
            if beyond < math.inf and (core_is_done or least > beyond):
                size = shared.core_after(options)
            elif core_is_done:
                return

    def _trusts(self, options: Array) -> bool:
        costs = self.shared.costs
        if self.shared.matrix.largest_amounts.max(initial=1) > _TRUSTED_AMOUNT:
            return False
        return bool(costs.scale == 1 and np.abs(costs.floats[options]).max(initial=0) <= TRUSTED_UNITS)

    def _least_unknown(self, options: Array, beyond: float) -> Metered[float]:
        """What HiGHS says that a solution in the core costs at least, if it is not an incumbent."""
        shared = self.shared
        if not len(options):
            shared.offer_unchecked(options)
            return math.inf
        program = shared.program.core(options)
        forbidden = _ENTRY_BYTES * len(shared) * len(options)
        self.reserve(_MEMORY_FACTOR * (bytes_for(program) + forbidden))
        ceiling = shared.cutoff + 1 / (2 * shared.costs.scale)
        settings = {"mip_rel_gap": 0.0, "objective_bound": ceiling, "threads": max(self.threads // 2, 1)}
        solver = loaded(program, np.ones(program.column_count), len(options), **settings)
        for _, solution in shared.best if shared.k > 1 else ():
            _forbid(solver, options, np.array(solution, np.int64))
        worker = self._worker = BranchingThread(solver, len(options), pauses=self.threads == 1)
        try:
            nodes = self.nodes
            while not worker.advance():
                for chosen in worker.take_solutions():
                    shared.offer_unchecked(options[chosen])
                self.reach(min(worker.bound, ceiling, beyond))
                self.nodes = nodes + worker.nodes
                if self.threads > 1:
                    yield 0
                elif worker.nodes:
                    yield TUNING.slice + prices.SORTED_ENTRY * len(program.rows)
                else:
                    yield _ROOT_COST + prices.OBJECT * len(program.rows)
        finally:
            self._worker = None
            worker.abandon()
        for chosen in worker.take_solutions():
            shared.offer_unchecked(options[chosen])
        yield _ROOT_COST + prices.OBJECT * len(program.rows)
        if (status := solver.getModelStatus()) == Status.kInfeasible:
            return ceiling
        if status != Status.kOptimal:
            return -math.inf
        values = np.array(solver.getSolution().col_value)[: len(options)]
        if not shared.offer_unchecked(options[values > 0.5]):
            return -math.inf
        return min(float(solver.getInfo().mip_dual_bound) - 1 / (4 * shared.costs.scale), ceiling)


def _forbid(solver: Any, options: Array, solution: Array) -> None:
    """Any other solution lacks one of these options, or has one more."""
    held = np.isin(options, solution)
    if held.sum() == len(solution):
        columns = np.arange(len(options), dtype=np.int32)
        solver.addRow(-math.inf, len(solution) - 1, len(options), columns, np.where(held, 1.0, -1.0))
