"""Threads that work through a queue of tasks, in rounds.

Whenever the queue runs low, a thread splits off the top of its own search, which keeps the threads
balanced on any tree.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from dlx import limits
from dlx.model.matrix import Array
from dlx.runtime import TUNING, OutOfMemory, ThreadGroup, WeightedTask
from dlx.search.cursor import Cursor
from dlx.search.method import Method

_CALLS_SO_FAR = 20  # a call of the kernel is this many times shorter than the search has been,
_LONGEST_CALL = 10  # but no longer than so many slices


@dataclass
class RoundResult:
    """What one round has done."""

    found: int = 0
    nodes: int = 0
    work: int = 0
    batches: list[Array] = field(default_factory=list)  # the solutions, if they are listed

    def add(self, other: "RoundResult") -> None:
        self.found += other.found
        self.nodes += other.nodes
        self.work += other.work
        self.batches += other.batches


class TaskPool(Protocol):
    """Threads here, or on a cluster. The gains so far and the open tasks always make up the whole search."""

    workers: int  # the threads of the last round

    @property
    def done(self) -> bool: ...

    def round(self, threads: int, seconds: float) -> RoundResult: ...

    def open_tasks(self) -> list[WeightedTask]: ...

    def close(self) -> None: ...


@dataclass
class _Searcher:
    cursor: Cursor
    weight: int = 0  # of its task; 0 while it has none


class Pool:
    def __init__(self, method: Method, tasks: Iterable[WeightedTask], listing: bool = False) -> None:
        self.workers = 1
        self._method, self._listing = method, listing
        self._queue = deque(tasks)
        self._workers: list[_Searcher] = []
        self._searched = 0  # the work of each thread so far
        self._most_threads = 1  # that the memory limit allows
        self._deadline, self._running = 0.0, False
        self._changed, self._threads = threading.Condition(), ThreadGroup()

    @property
    def done(self) -> bool:
        return not self._queue and not any(worker.weight for worker in self._workers)

    def round(self, threads: int = 1, seconds: float = TUNING.round_seconds) -> RoundResult:
        """One thread does a fixed amount of work, so that runs repeat; several work against the clock."""
        threads = self._staffed(threads)
        workers = sorted(self._workers, key=lambda worker: not worker.weight)[:threads]  # the busy ones first
        gain, self.workers = RoundResult(), threads
        # Calls grow with the search. Then Python takes little of the time, and threads seldom queue for it.
        budget = int(min(max(self._searched / _CALLS_SO_FAR, TUNING.slice), _LONGEST_CALL * TUNING.slice))
        if threads == 1:
            (worker,) = workers
            while self._has_task(worker, gain):
                self._record(worker, gain, *self._advance(worker, budget))
                if worker.weight or gain.batches or gain.work >= budget:
                    break
        else:
            self._deadline, self._running = time.perf_counter() + max(seconds, 1e-4), True
            self._threads.round([partial(self._work, worker, gain, budget) for worker in workers])
            self._running = False
        self._searched += gain.work // threads
        return gain

    def _staffed(self, threads: int) -> int:
        """Give a cursor to as many of the threads as the memory limit allows, and say how many have one."""
        if not self._workers:
            first = self._method.borrow()
            self._workers.append(_Searcher(first))
            # A cursor takes its memory only as it searches, and estimating the tree needs one more.
            self._most_threads = max(limits.memory_left() // max(first.nbytes, 1) - 1, 1)
        try:
            while len(self._workers) < min(threads, self._most_threads):
                self._workers.append(_Searcher(self._method.borrow()))
        except OutOfMemory:
            self._most_threads = len(self._workers)
        return min(threads, len(self._workers))

    def open_tasks(self) -> list[WeightedTask]:
        busy = (worker for worker in self._workers if worker.weight)
        begun = [WeightedTask(task, worker.weight) for worker in busy for task in worker.cursor.open_tasks()]
        return begun + list(self._queue)

    def close(self) -> None:
        self._deadline = 0.0
        self._threads.close()
        while self._workers and not self._running:  # after a broken round, a thread may still hold a cursor
            self._method.give_back(self._workers.pop().cursor)

    def _has_task(self, worker: _Searcher, gain: RoundResult) -> bool:
        if not worker.weight and self._queue:
            task, worker.weight = self._queue.popleft()
            worker.cursor.start(task, self._listing)
            gain.work += worker.cursor.start_work
        return worker.weight > 0

    def _advance(self, worker: _Searcher, budget: int) -> tuple[RoundResult, bool]:
        cursor = worker.cursor
        found, nodes, work = cursor.found, cursor.nodes, cursor.work
        finished = cursor.advance(budget)
        gain = RoundResult((cursor.found - found) * worker.weight, cursor.nodes - nodes, cursor.work - work)
        if self._listing and gain.found:
            gain.batches.append(cursor.solutions())
        return gain, finished

    @staticmethod
    def _record(worker: _Searcher, total: RoundResult, gain: RoundResult, finished: bool) -> None:
        total.add(gain)
        if finished:
            worker.weight = 0

    def _work(self, worker: _Searcher, gain: RoundResult, budget: int) -> None:
        """One thread's part of a round. It makes one try, however late it wakes."""
        while True:
            with self._changed:
                while not self._has_task(worker, gain):
                    if self.done or (seconds := self._deadline - time.perf_counter()) <= 0:
                        return None
                    self._changed.wait(seconds)
            outcome = self._advance(worker, budget)
            with self._changed:
                self._record(worker, gain, *outcome)
                if len(gain.batches) >= 4 * self.workers:
                    self._deadline = 0.0
                if worker.weight and len(self._queue) < self.workers - 1 and (task := worker.cursor.split()):
                    self._queue.append(WeightedTask(task, worker.weight))
                    self._changed.notify()
                if time.perf_counter() >= self._deadline or (not worker.weight and self.done):
                    return self._changed.notify_all()
