"""The attempt that tests the solutions which have been listed."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from dlx.model.matrix import Array
from dlx.runtime import TUNING, Steps, ThreadGroup, prices
from dlx.scheduling import Attempt
from dlx.spaces import Predicate


class Testing(Attempt):
    """It hands the rows that pass to `accept`, with their grades, while any wait or more are expected."""

    def __init__(
        self,
        new_predicate: Callable[[], Predicate],
        accept: Callable[[Array, Array], None],
        stated: Callable[[Array], Array],
    ) -> None:
        super().__init__("testing")
        self.waiting: deque[Array] = deque()
        self.arrived = self.tested = 0
        self.is_expected = True
        self.in_a_hurry = False  # then a step ends at the first row that passes
        self._new_predicate, self._accept, self._stated = new_predicate, accept, stated
        self._workers: list[_Worker] = []

    def add(self, rows: Array) -> None:
        if len(rows):
            self.waiting.append(rows)
            self.arrived += len(rows)

    @property
    def untested(self) -> list[Array]:
        return [*(worker.rows for worker in self._workers if worker.rows is not None), *self.waiting]

    @property
    def ready(self) -> bool:
        return self.tested < self.arrived or not self.is_expected

    def steps(self) -> Steps[None]:
        with closing(ThreadGroup()) as group:
            while self.is_expected or self.tested < self.arrived:
                self._round(group)
                yield

    def _round(self, group: ThreadGroup) -> None:
        wanted = min(self.threads, self.arrived - self.tested)
        self._workers += [
            _Worker(self._new_predicate(), self._stated) for _ in range(wanted - len(self._workers))
        ]
        workers = sorted(self._workers, key=lambda worker: worker.rows is None)[:wanted]
        results: deque[tuple[Array, Array]] = deque()
        calls = [partial(worker.work, self.waiting, results, self.in_a_hurry) for worker in workers]
        try:
            if len(calls) > 1:
                group.round(calls)
            elif calls:
                calls[0]()
        finally:
            self.nodes = sum(worker.predicate.nodes for worker in self._workers)
            while results:
                rows, grades = results.popleft()
                self.tested += len(rows)
                if grades.any():
                    self._accept(rows[grades > 0], grades[grades > 0])


class _Worker:
    """A predicate, and the rows that it is at. It takes more at once for as long as they prove quick."""

    def __init__(self, predicate: Predicate, stated: Callable[[Array], Array]) -> None:
        self.predicate, self._stated = predicate, stated
        self.rows: Array | None = None
        self._chunk = 1

    def work(self, waiting: deque[Array], done: deque[tuple[Array, Array]], until_one_passes: bool) -> None:
        end = time.perf_counter() + TUNING.round_seconds
        while time.perf_counter() < end and (self.rows is not None or self._take(waiting)):
            assert self.rows is not None
            if next(self._steps, True) is None:
                self._chunk = max(1, self._chunk // 2)
                continue
            done.append((self.rows, self._grades))
            self.rows = None
            if until_one_passes and self._grades.any():
                return

    def _take(self, waiting: deque[Array]) -> bool:
        try:
            rows = waiting.popleft()
        except IndexError:
            return False
        if len(rows) > self._chunk:
            waiting.appendleft(rows[self._chunk :])
        self.rows = rows[: self._chunk]
        self._chunk = min(2 * self._chunk, prices.OBJECTS_AT_ONCE)
        self._grades = np.zeros(len(self.rows), np.int32)
        self._steps = self.predicate.test(self._stated(self.rows), self._grades)
        return True
