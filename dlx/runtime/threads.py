"""Threads work in rounds. Between rounds none of them runs, so their state can be read without a lock."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from contextvars import copy_context
from typing import TYPE_CHECKING, TypeVar

from dlx.limits import Limits, check
from dlx.runtime.interrupts import deferred_interrupt
from dlx.runtime.tuning import TUNING

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_POLL_SECONDS = 0.1

Result = TypeVar("Result")
Steps = Generator[None, None, Result]  # work that yields every few milliseconds, and returns its result
Metered = Generator[int, None, Result]  # the same, yielding the work that it has just done


class ThreadGroup:
    """Threads that start when they are first needed, and stay until `close`."""

    def __init__(self) -> None:
        self._executor: ThreadPoolExecutor | None = None

    def round(self, calls: Sequence[Callable[[], object]]) -> None:
        """Run each on a thread of its own, under the limits in force, and wait for them all."""
        from concurrent.futures import ThreadPoolExecutor, wait

        self._executor = self._executor or ThreadPoolExecutor(1 << 16, "dlx")
        abandoned = threading.Event()  # so that Ctrl-C also ends a wait for the compiler
        try:
            with Limits(cancel=abandoned), deferred_interrupt():
                futures = [self._executor.submit(copy_context().run, call) for call in calls]
                while wait(futures, _POLL_SECONDS).not_done:
                    pass  # on Windows, Ctrl-C cannot end a wait, only come between two
        finally:
            abandoned.set()
        for future in futures:
            future.result()

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown()


def finished(steps: Generator[object, None, Result]) -> Result:
    """The result, with no pause but to check the limits."""
    while True:
        check()
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result


def run_all(jobs: Sequence[Steps[Result]], threads: int) -> Steps[list[Result]]:
    """The results of the jobs, in order. On several threads it yields after each round."""
    results: dict[int, Result] = {}
    queue = deque(enumerate(jobs))

    def work() -> None:
        end = time.perf_counter() + TUNING.round_seconds
        while True:
            try:
                number, job = queue.popleft()
            except IndexError:
                return None
            try:
                next(job)
                while time.perf_counter() < end:
                    next(job)
            except StopIteration as finish:
                results[number] = finish.value
            else:
                return queue.appendleft((number, job))

    if threads == 1 or len(jobs) == 1:
        for number, job in queue:
            results[number] = yield from job
    else:
        with closing(ThreadGroup()) as group:
            while queue:
                group.round([work] * min(threads, len(queue)))
                yield
    return [results[number] for number in range(len(jobs))]
