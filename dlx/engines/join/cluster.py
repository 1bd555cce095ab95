"""The shares of a join on a Dask cluster.

Each worker gets a copy of the halves and their tables. A job has no side effects, and its outcome is entered
once and in order, so Dask may repeat it when a worker dies.
"""

import threading
import time
import warnings
from collections import deque
from concurrent.futures import CancelledError
from functools import partial
from importlib.metadata import version
from typing import Any

from dlx.engines.join.effort import Effort
from dlx.engines.join.joining import Joiner, Outcome
from dlx.engines.join.pace import Pace
from dlx.engines.join.sizes import SIZES
from dlx.errors import Stopped
from dlx.runtime import TUNING, Steps, finished
from dlx.runtime.cluster import MOST_LOSSES, WORKERS_FAIL, asked, dismissed, held, require_version


def _job(joiner: Joiner, shares: range, ours: str) -> Outcome:
    """Runs on a worker, which may have joined after the versions were compared."""
    require_version("a worker that joined late", "dlx-puzzles", version("dlx-puzzles"), ours)
    return finished(joiner.counted(joiner.halves.pairs_in(shares)))


class ClusterJoin:
    def __init__(self, client: Any, joiner: Joiner, effort: Effort) -> None:
        self._client, self._joiner, self._effort = client, joiner, effort
        self._remote_joiner: Any = None
        self._running: deque[tuple[range, Any]] = deque()  # in the order of their shares
        self._answered = threading.Event()
        self._version, self._next_census = version("dlx-puzzles"), 0.0

    def next_outcomes(self, left: range, pace: Pace) -> Steps[tuple[list[range], list[Outcome]]]:
        """The first job of the shares that are left, and its outcome."""
        for _ in range(MOST_LOSSES):
            self._fill(left, pace)
            shares, future = self._running[0]
            while not future.done():
                self._answered.wait(TUNING.round_seconds)
                self._answered.clear()
                self._effort.attempt.work += TUNING.slice // 100
                self._fill(left, pace)
                yield
            if (outcome := asked(self._client, partial(_outcome, future))) is not None:
                self._running.popleft()
                self._effort.attempt.work += outcome.work // self._effort.workers
                return [shares], [outcome]
            self._running[0] = shares, self._submit(shares)
        raise Stopped(WORKERS_FAIL)

    def close(self) -> None:
        futures = [future for _, future in self._running]
        dismissed(partial(self._client.cancel, [*futures, self._remote_joiner]))

    def _fill(self, left: range, pace: Pace) -> None:
        """Keep two jobs under way for each thread, so that none waits for the network."""
        client, effort = self._client, self._effort
        if time.perf_counter() > self._next_census or client.status != "running":
            effort.workers = max(sum(asked(client, client.nthreads).values()), 1)
            self._next_census = time.perf_counter() + TUNING.census_seconds
        first = self._running[-1][0].stop if self._running else left.start
        size = 1 + min(int(SIZES.remote_job / pace.work_per_share), len(left) // (4 * effort.workers))
        idle = 2 * effort.workers - sum(not future.done() for _, future in self._running)
        for start in range(first, left.stop, size)[: max(idle, 0)]:
            shares = range(start, min(start + size, left.stop))
            self._running.append((shares, self._submit(shares)))

    def _submit(self, shares: range) -> Any:
        client = self._client
        if self._remote_joiner is None:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # it is sent only once
                self._remote_joiner = asked(client, partial(client.submit, held, self._joiner, pure=False))
        call = partial(_job, shares=shares, ours=self._version)
        future = asked(client, partial(client.submit, call, self._remote_joiner, pure=False))
        future.add_done_callback(lambda _: self._answered.set())
        return future


def _outcome(future: Any) -> Outcome | None:
    """None if it was lost."""
    from distributed import KilledWorker

    try:
        outcome: Outcome = future.result()
    except (KilledWorker, CancelledError, OSError):
        return None
    return outcome
