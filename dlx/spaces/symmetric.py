"""A problem's solutions that one symmetry keeps. The labels stay, and the engines see cycles of options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dlx.analysis.symmetry import Symmetry, cycle_leaders, orbit_matrix, verified
from dlx.costs.units import exact_sum
from dlx.model.matrix import Array, Matrix, Task
from dlx.spaces.statement import Statement
from dlx.subproblem import PreparedMatrix, Subproblem

_IMPOSSIBLE = Matrix.build(np.zeros(1), np.zeros(0), np.ones(1), np.ones(1))


class SymmetricStatement(Statement):
    """The symmetries of the `plain` statement must take the cycles of this one to cycles."""

    is_symmetric = True

    def __init__(self, plain: Statement, mapping: Mapping[Any, Any]) -> None:
        vars(self).update(vars(plain), _widest=plain._widest)
        whole = plain.prepared.stated
        (motion,) = verified(whole, [self._permutation(mapping, "symmetric", whole.item_count)])
        orbits = orbit_matrix(whole, motion, Task())
        self._places = (orbits.places if orbits else np.full(whole.option_count, -1)).astype(np.int32)
        leaders = np.unique(cycle_leaders(motion.options)[self._places >= 0])
        members = [leaders]
        while not np.array_equal(images := motion.options[members[-1]], leaders):
            members.append(images)
        table = np.sort(np.column_stack(members), axis=1)
        table[:, 1:][table[:, 1:] == table[:, :-1]] = -1
        padding = np.full(len(members), -1)
        self._members = np.vstack([table, padding]).astype(np.int32)
        if orbits is None:
            self.prepared = PreparedMatrix(_IMPOSSIBLE)
            return
        # Two symmetries may differ on the cycles of options alone. The old items, unused, tell them apart.
        matrix, unused = orbits.matrix, np.zeros(whole.item_count, np.int64)
        firsts, cycles = np.unique(cycle_leaders(motion.items), return_inverse=True)
        later = len(firsts) + np.arange(len(unused))
        order = None if matrix.order is None else np.append(matrix.order, later)
        low, high = np.append(matrix.low, unused), np.append(matrix.high, unused + 1)
        generators = [
            Symmetry(np.append(cycles[items[firsts]], later[items]), self._places[options[leaders]])
            for items, options in plain.prepared.generators
        ]
        self.prepared = PreparedMatrix(replace(matrix, low=low, high=high, order=order), generators)

    def subproblem(self, task: Task) -> Subproblem:
        assert not task.dropped
        chosen = self.places(task.chosen)
        if -1 not in chosen:
            excluded = set(self.places(task.excluded)) - {-1}
            return Subproblem(self.prepared, Task(tuple(set(chosen)), tuple(excluded)))
        if self.prepared.stated.option_count:  # a task that contradicts itself keeps the options' numbers
            return Subproblem(self.prepared, Task(chosen=(0,), excluded=(0,)))
        return Subproblem(PreparedMatrix(_IMPOSSIBLE))

    def places(self, numbers: Sequence[int]) -> Sequence[int]:
        return list(map(int, self._places[list(numbers)]))

    def stated(self, rows: Array) -> Array:
        return np.sort(self._members[rows].reshape(len(rows), rows.shape[1] * self._members.shape[1]), axis=1)

    def summed(self, values: Sequence[Any]) -> Sequence[Any]:
        cycles = self._members[:-1].tolist()
        return [exact_sum([values[k] for k in cycle if 0 <= k < len(values)]) for cycle in cycles]
