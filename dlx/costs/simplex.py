"""HiGHS's simplex method, in slices of counted work. Nothing that it says is trusted."""

import highspy
import numpy as np

from dlx.costs.highs import DEAREST, Status, loaded
from dlx.costs.program import LinearProgram
from dlx.model.matrix import Array
from dlx.runtime import TUNING, Metered, prices

_LONGEST_SECONDS = 0.7  # for a slice whose pivots are far slower than was thought
_FIRST_DENSITY, _SAMPLED_ROWS = 0.1, 6
_ROW_SIZE = 10  # a row takes as long as so many entries


class Simplex:
    """A linear program whose columns and bounds can change, and that then starts from its last basis."""

    def __init__(self, program: LinearProgram, upper: Array) -> None:
        self._solver = loaded(program, upper, presolve="off", solver="simplex", parallel="off")
        self._rows = program.row_count
        self._size = len(program.rows) + _ROW_SIZE * self._rows
        self._density = _FIRST_DENSITY
        self.status = Status.kNotset

    def add(self, program: LinearProgram, upper: Array) -> None:
        self._size += len(program.rows)
        self._solver.addCols(
            *(program.column_count, program.costs.clip(-DEAREST, DEAREST), np.zeros(len(upper)), upper),
            *(len(program.rows), program.starts[:-1].astype(np.int32), program.rows.astype(np.int32)),
            program.values,
        )

    def bound(self, columns: Array, lower: Array, upper: Array) -> None:
        self._solver.changeColsBounds(
            len(columns), columns.astype(np.int32), lower.astype(float), upper.astype(float)
        )

    def solve(self) -> Metered[None]:
        """It yields the work of each slice. They are long, since each begins by factoring the basis."""
        solver, seconds = self._solver, _LONGEST_SECONDS
        slice_work = max(TUNING.long_turn, prices.ENTRY * self._size)
        while True:
            solver.setOptionValue("simplex_iteration_limit", slice_work // self._pivot_cost + 1)
            solver.setOptionValue("time_limit", solver.getRunTime() + seconds)
            self._run_on_one_thread()
            self.status = solver.getModelStatus()
            pivots = max(solver.getInfoValue("simplex_iteration_count")[1], 0)
            is_paused = self.status in (Status.kIterationLimit, Status.kTimeLimit)
            if is_paused and pivots:
                self._measure_density()
            yield prices.ROUND + prices.NUMBER * self._size + self._pivot_cost * pivots
            if not is_paused:
                return
            seconds *= 1 if pivots else 2

    def _run_on_one_thread(self) -> None:
        """HiGHS keeps a pool for each calling thread, and refuses to run with any other size."""
        solver = self._solver
        solver.setOptionValue("threads", 1)
        if solver.run() == highspy.HighsStatus.kError:  # the caller has one, of which this uses no more
            solver.setOptionValue("threads", 0)
            solver.run()
        else:
            solver.resetGlobalScheduler(False)  # so that the caller can still have one

    @property
    def _pivot_cost(self) -> int:
        return prices.ROUTINE + int(prices.NUMBER * self._density * self._size)

    def _measure_density(self) -> None:
        """The time of a pivot goes with how full the inverse of the basis is, which varies widely."""
        rows = np.linspace(0, self._rows - 1, _SAMPLED_ROWS).astype(int).tolist()
        filled = sum(np.count_nonzero(self._solver.getBasisInverseRow(row)[1]) for row in rows)
        self._density = filled / (_SAMPLED_ROWS * self._rows)

    def solution(self) -> tuple[Array, Array] | None:
        """The values of the columns and the prices of the rows, if it found an optimum."""
        if self.status != Status.kOptimal:
            return None
        solution = self._solver.getSolution()
        values, prices = np.array(solution.col_value), np.array(solution.row_dual)
        return (values, prices) if np.isfinite(prices).all() else None

    def ray(self) -> Array:
        """Prices that should refute the program, if it found that infeasible."""
        if self.status == Status.kInfeasible:
            _, exists, ray = self._solver.getDualRay()
            if exists and np.isfinite(ray).all():
                return np.array(ray)
        return np.zeros(self._rows)
