"""The same tasks on a Dask cluster.

A worker takes a few tasks, works on them for a bounded time, and returns its gain with the tasks that are
left. That call has no side effects, and its result is entered once, so Dask may repeat it when a worker
dies. Long tasks come back in pieces, which is all the splitting that there is.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import CancelledError
from contextlib import closing
from functools import partial
from importlib.metadata import version
from typing import Any
from uuid import uuid4

from dlx.errors import Stopped
from dlx.runtime import TUNING, WeightedTask
from dlx.runtime.cluster import MOST_LOSSES, asked, dismissed, held, require_version
from dlx.search.method import Method
from dlx.search.pool import Pool, RoundResult

_SHORT_SHIFT, _LONG_SHIFT = 0.05, 1.0  # while workers lack tasks, and otherwise
_MOST_BATCHES = 16


def _shift(
    method: Method, tasks: list[WeightedTask], listing: bool, seconds: float, ours: str
) -> tuple[RoundResult, list[WeightedTask]]:
    """Runs on a worker, which may have joined after the versions were compared."""
    require_version("a worker that joined late", "dlx-puzzles", version("dlx-puzzles"), ours)
    with closing(Pool(method, tasks, listing)) as pool:
        gain, end = pool.round(), time.perf_counter() + seconds
        while not pool.done and time.perf_counter() < end and len(gain.batches) < _MOST_BATCHES:
            gain.add(pool.round())
        return gain, pool.open_tasks()


class ClusterPool:
    """Its state changes only once Dask has answered, so a stop at any point leaves it whole."""

    def __init__(self, client: Any, method: Method, tasks: Iterable[WeightedTask], listing: bool) -> None:
        self.workers = 1
        self._client, self._listing, self._version = client, listing, version("dlx-puzzles")
        self._method, self._remote_method = method, None
        self._queue = deque(tasks)
        self._running: dict[Any, list[WeightedTask]] = {}
        self._answered = threading.Event()
        self._losses, self._next_census = 0, 0.0

    @property
    def done(self) -> bool:
        return not self._queue and not self._running

    def round(self, threads: int, seconds: float) -> RoundResult:
        self._submit()
        if self._running:
            self._answered.wait(TUNING.round_seconds)
            self._answered.clear()
        ready = [future for future in self._running if future.done()]
        results = asked(self._client, lambda: list(map(_result, ready))) if ready else []
        losses = [result for result in results if isinstance(result, BaseException)]
        self._losses = self._losses + len(losses) if len(losses) == len(results) else 0
        if losses and self._losses > MOST_LOSSES:
            raise Stopped(f"the cluster keeps losing work: {losses[-1]}")
        total = RoundResult()
        for future, result in zip(ready, results, strict=True):
            tasks = self._running.pop(future)
            gain, left = (RoundResult(), tasks) if isinstance(result, BaseException) else result
            total.add(gain)
            self._queue.extend(left)
        return total

    def open_tasks(self) -> list[WeightedTask]:
        return [task for tasks in self._running.values() for task in tasks] + list(self._queue)

    def close(self) -> None:
        dismissed(partial(self._client.cancel, [*self._running, self._remote_method]))

    def _submit(self) -> None:
        """Keep two calls under way for each thread, so that none waits for the network."""
        client = self._client
        if time.perf_counter() > self._next_census or client.status != "running":
            self.workers = max(sum(asked(client, client.nthreads).values()), 1)
            self._next_census = time.perf_counter() + TUNING.census_seconds
        if self._remote_method is None:
            self._remote_method = asked(client, partial(client.submit, held, self._method, pure=False))
        slots = 2 * self.workers
        seconds = _SHORT_SHIFT if len(self._queue) + len(self._running) < slots else _LONG_SHIFT
        while self._queue and len(self._running) < slots:
            tasks = [self._queue[k] for k in range(max(len(self._queue) // slots, 1))]
            # The tasks ride inside a partial, where Dask does not take their tuples for its own tasks.
            call = partial(_shift, tasks=tasks, listing=self._listing, seconds=seconds, ours=self._version)
            future = asked(
                client, partial(client.submit, call, self._remote_method, key=f"dlx-{uuid4().hex}")
            )
            future.add_done_callback(lambda _: self._answered.set())
            self._running[future] = [self._queue.popleft() for _ in tasks]


def _result(future: Any) -> tuple[RoundResult, list[WeightedTask]] | BaseException:
    from distributed import KilledWorker

    try:
        result: tuple[RoundResult, list[WeightedTask]] = future.result()
    except (KilledWorker, CancelledError, OSError) as loss:
        return loss
    return result
