"""Loading a program into HiGHS, and running its branch and cut within our limits."""

import atexit
import math
import queue
import threading
import weakref
from typing import Any

import highspy
import numpy as np

from dlx import limits
from dlx.costs.program import LinearProgram
from dlx.model.matrix import Array

Status = highspy.HighsModelStatus

DEAREST = 1e12  # HiGHS fails on costs much larger than the others; any costs give valid prices
_BYTES_PER_ENTRY, _BYTES_PER_LINE = 100, 500
_POLL_SECONDS, _FAREWELL_SECONDS = 0.05, 0.5


def bytes_for(program: LinearProgram) -> int:
    return _BYTES_PER_ENTRY * len(program.rows) + _BYTES_PER_LINE * (program.row_count + program.column_count)


def loaded(program: LinearProgram, upper: Array, whole_columns: int = 0, **options: object) -> Any:
    """A silent HiGHS that holds the program."""
    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {"output_flag": False, **options}.items():
        solver.setOptionValue(name, value)
    count = program.column_count
    solver.passModel(
        *(count, program.row_count, len(program.rows), int(highspy.MatrixFormat.kColwise)),
        *(int(highspy.ObjSense.kMinimize), 0.0, program.costs.clip(-DEAREST, DEAREST)),
        *(np.zeros(count), upper, program.low, program.high),
        *(program.starts.astype(np.int32), program.rows.astype(np.int32), program.values),
        (np.arange(count) < whole_columns).astype(np.int32),
    )
    return solver


def whole_optimum(program: LinearProgram, upper: Array) -> Array:
    """The cheapest whole values, up to `upper`, of a program that has some. They are checked to fit."""
    solver = loaded(program, upper, program.column_count, mip_rel_gap=0.0)  # by default, near enough will do
    thread = BranchingThread(solver, 0, pauses=False)
    try:
        while not thread.advance():
            limits.check()
    finally:
        thread.abandon()
    if (status := solver.getModelStatus()) != Status.kOptimal:
        raise RuntimeError(f"HiGHS ended without an optimum: {solver.modelStatusToString(status)}")
    values: Array = np.round(solver.getSolution().col_value)
    uses = program.values * np.repeat(values, np.diff(program.starts))
    totals = np.bincount(program.rows, uses, program.row_count)
    if not ((program.low <= totals) & (totals <= program.high)).all():
        raise RuntimeError("HiGHS gave an answer that breaks a constraint")
    return values.astype(np.int64)


class BranchingThread:
    """HiGHS on a thread of its own. If it `pauses`, it waits at each of its checks for the next turn.

    Seconds may pass between two checks. So a run that is stopped does not wait for it.
    """

    def __init__(self, solver: Any, options: int, pauses: bool) -> None:
        self.bound, self.nodes = -math.inf, 0
        self._solver, self._options, self._pauses = solver, options, pauses
        self._solutions: list[Array] = []
        self._turns, self._checks = threading.Semaphore(0), queue.SimpleQueue[bool]()
        self._abandoned = False
        self._thread = threading.Thread(target=self._run, name="highs", daemon=True)
        _threads.add(self)
        self._thread.start()

    @property
    def is_waiting(self) -> bool:
        return self._pauses or not self._checks.empty()

    def advance(self) -> bool:
        """Let it work until its next check. Returns whether it has ended."""
        self._turns.release()
        while True:
            try:
                return self._checks.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                limits.check()

    def take_solutions(self) -> list[Array]:
        return [self._solutions.pop(0) for _ in range(len(self._solutions))]

    def abandon(self, wait: float = 0) -> None:
        self._abandoned = True
        self._turns.release()
        self._thread.join(wait)

    def _run(self) -> None:
        solver = self._solver
        try:
            self._turns.acquire()
            solver.cbMipInterrupt.subscribe(self._check)
            solver.cbMipSolution.subscribe(self._note)
            if not self._abandoned:
                solver.run()
        finally:
            solver.clearCallbacks()
            self._checks.put(True)

    def _check(self, event: Any) -> None:
        self.bound, self.nodes = event.data_out.mip_dual_bound, event.data_out.mip_node_count
        if self._checks.empty():
            self._checks.put(False)
        if self._pauses and not self._abandoned:
            self._turns.acquire()
        event.interrupt(self._abandoned)

    def _note(self, event: Any) -> None:
        self._solutions.append(np.flatnonzero(np.asarray(event.data_out.mip_solution)[: self._options] > 0.5))


_threads: weakref.WeakSet[BranchingThread] = weakref.WeakSet()


@atexit.register
def _end_threads() -> None:
    for thread in list(_threads):
        thread.abandon(_FAREWELL_SECONDS)
