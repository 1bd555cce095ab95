"""The local search as an attempt. It suits options with some leeway, and proves nothing."""

import numpy as np

from dlx.model.matrix import Matrix
from dlx.native import Kernel
from dlx.protocol import EngineAttempt, Question
from dlx.repair.arrays import Selection
from dlx.runtime import TUNING, Refusal, Steps, prices
from dlx.scheduling import Kind

_ENTRY_COST = 3
_MOST_TIGHT = 2.5  # items without leeway in an average option; with more, each change breaks too many

_repair = Kernel("dlx.repair.kernels", "repair")


def suits_repair(matrix: Matrix) -> bool:
    has_leeway = matrix.degrees[matrix.low == matrix.high].sum() < _MOST_TIGHT * matrix.option_count
    return bool(has_leeway) and not matrix.colored_entries and bool(matrix.amounts.max() == 1)


class Repair(EngineAttempt):
    """Fewer broken items than ever before are a gain."""

    kind = Kind.HEURISTIC

    def __init__(self, question: Question) -> None:
        super().__init__("repair", question, prices.ENTRY * len(question.matrix.items))
        self.warm_up = TUNING.warm_up

    @property
    def kernels(self) -> str:
        return "dlx.repair"

    def steps(self) -> Steps[None]:
        self.work, self.next_cost = self.next_cost, 0
        if (smaller := self.question.subproblem.restricted()) is None:
            return
        (matrix, numbers), chance = smaller, self.question.chance().getrandbits(63)
        selection = _empty(matrix, np.random.default_rng(chance))
        repair, patience = _repair.bind(selection), TUNING.patience_for(len(matrix.items))
        broken = fewest = int(np.count_nonzero(matrix.low))
        gained_at = self.work
        while broken:
            broken, self.nodes, chance, work = repair(broken, self.nodes, chance, TUNING.slice // _ENTRY_COST)
            self.work += _ENTRY_COST * work
            if broken < fewest:
                fewest, gained_at = broken, self.work
                self.gains += 1
            if self.work > gained_at + patience:
                raise Refusal(self.name, f"{fewest} items stay outside their bounds")
            yield
        self.found = 1
        self.deliver([np.flatnonzero(selection.is_chosen).tolist()], numbers)


def compile_kernel() -> None:
    """No small problem lasts until this attempt has a turn."""
    nothing = Matrix.build(np.zeros(1), np.zeros(0), np.zeros(0), np.zeros(0))
    _repair(_empty(nothing, np.random.default_rng(0)), 0, 0, 0, 0)


def _empty(matrix: Matrix, chance: np.random.Generator) -> Selection:
    broken = np.argsort(matrix.low == 0, kind="stable")
    return Selection(
        matrix.starts,
        matrix.items.astype(np.int32),
        matrix.columns[0],
        matrix.columns[1].astype(np.int32),
        matrix.low,
        matrix.high,
        is_chosen=np.zeros(matrix.option_count, np.int8),
        flipped_at=-chance.permutation(matrix.option_count),  # in an order that breaks ties
        totals=np.zeros(matrix.item_count, np.int64),
        weights=np.ones(matrix.item_count, np.int64),
        broken=broken,
        places=np.where(matrix.low > 0, np.argsort(broken), -1),
    )
