"""Work in threads, within limits on its amount, time and memory."""

import logging
import math
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import dlx
from dlx.errors import warnings_wanted
from dlx.limits import Limits, clock
from puzzles.files.spelling import digits
from puzzles.web.wording import for_the_page

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Quotas:
    request_bytes: int = 4 * 2**20
    cells: int = 20_000  # of a picture
    entries: int = 5_000_000  # of a matrix
    seconds: float = 120  # of one search
    memory: int = 2**30  # of one search
    running: int = 4  # searches at a time: the page's three counts, and one more
    jobs: int = 16  # running or waiting, searches or not


class Busy(Exception):
    """There are too many jobs already."""


class Job:
    """One request being worked on. Its `answer` is an HTTP status and a JSON object."""

    answer: Future[tuple[int, Json]]

    def __init__(self, request: Json, limits: Quotas) -> None:
        self.request, self.limits = request, limits
        self.cancel = threading.Event()
        self.token = secrets.token_hex(8)  # by which the page can stop it, and still have its answer
        self.on_stop: Callable[[dlx.Stopped], Json] = lambda _: {}  # what it has by then
        self.so_far: Json | None = None  # a result to show meanwhile, which goes out with a stop too
        self.warnings: list[str] = []
        self.clock = clock()
        self.progress: Json | None = None
        self.settings: dlx.Settings = {
            "cancel": self.cancel,
            "time_limit": limits.seconds,
            "memory_limit": limits.memory,
            "progress": self._note,
        }

    def _note(self, progress: dlx.Progress) -> None:
        self.progress = {"found": digits(progress.found), "fraction": progress.fraction}


Action = Callable[[Job], Json]


class Jobs:
    """Searches have their own threads, so that editing never waits for one."""

    def __init__(self, limits: Quotas | None = None) -> None:
        self.limits = limits or Quotas()
        self.unfinished: set[Job] = set()
        self._searches = ThreadPoolExecutor(self.limits.running, "search")
        self._edits = ThreadPoolExecutor(2, "edit")
        self.warm_up: Job | None = None

    def begin_warm_up(self, action: Action) -> None:
        """Work that nobody waits for, on a thread of its own and with no time limit."""
        job = self.warm_up = Job({}, Quotas(seconds=math.inf))
        job.answer = ThreadPoolExecutor(1, "warm-up").submit(_answer, action, job)

    def start(self, action: Action, request: Json, is_search: bool) -> Job:
        if len(self.unfinished) >= self.limits.jobs:
            raise Busy
        job = Job(request, self.limits)
        self.unfinished.add(job)
        job.answer = (self._searches if is_search else self._edits).submit(_answer, action, job)
        job.answer.add_done_callback(lambda _: self.unfinished.remove(job))
        return job

    def stop(self, job: Job) -> None:
        """End a job whose answer nobody waits for."""
        job.cancel.set()
        job.answer.cancel()

    def cancel_all(self) -> None:
        for job in filter(None, [*self.unfinished, self.warm_up]):
            job.cancel.set()


def _answer(action: Action, job: Job) -> tuple[int, Json]:
    warnings_wanted.set(job.warnings)
    try:
        try:
            # For reading and drawing too, and for all searches together.
            with Limits(job.limits.seconds, job.cancel) as limits:
                job.clock = limits.clock
                return 200, {"result": action(job)}
        except dlx.Stopped as stop:
            known = {"found": digits(stop.found), "soFar": job.so_far, **job.on_stop(stop)}
            return 200, {"stopped": str(stop), **known}
    except dlx.InputError as error:
        return 400, {"error": for_the_page(str(error))}
    except Exception as error:
        logging.getLogger(__name__).exception("a request failed")
        return 500, {"error": f"the server failed ({type(error).__name__}); its terminal has the details"}
