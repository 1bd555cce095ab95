"""Work that can be left at any moment, on one thread or several."""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

Result = TypeVar("Result")
Job = Generator[None, None, Result]  # yields every few milliseconds, and returns its result

_PATIENCE = 0.02  # seconds between yields while other threads work


def run_all(jobs: Sequence[Job[Result]], threads: int) -> Job[list[Result]]:
    """The results of the jobs, in order. However this ends, no thread outlives it."""
    if threads == 1 or len(jobs) == 1:
        results = []
        for job in jobs:
            results.append((yield from job))
        return results

    abandoned = threading.Event()

    def finish(job: Job[Result]) -> Result:
        try:
            while not abandoned.is_set():
                next(job)
        except StopIteration as end:
            result: Result = end.value
            return result
        job.close()
        raise InterruptedError

    pool = ThreadPoolExecutor(threads, "dlx-frontier")
    try:
        futures = [pool.submit(finish, job) for job in jobs]
        pending = set(futures)
        while pending:
            done, pending = wait(pending, _PATIENCE, FIRST_EXCEPTION)
            for future in done:
                future.result()
            yield
        return [future.result() for future in futures]
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
