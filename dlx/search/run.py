"""The settings of one call, its limits, and its reports of progress."""

from __future__ import annotations

import difflib
import numbers
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from dlx import clock
from dlx.encoding import whole
from dlx.errors import InputError, Stopped

ENGINES = ("auto", "links", "bits", "scan", "frontier")
_MOST_THREADS = 1024
_REPORT_SECONDS = 0.2


class Progress(NamedTuple):
    engine: str
    found: int
    nodes: int
    fraction: float  # of the estimated work
    seconds: float


class Estimate(NamedTuple):
    """`solutions` most likely lies within `low..high`, and is exact where those are equal.

    All three are None if no probe met a solution. `high` alone is None if the probes found no end.
    """

    solutions: int | None
    low: int | None
    high: int | None
    nodes: float
    seconds: float
    engine: str


class Settings(TypedDict, total=False):
    """The keyword arguments that all the verbs share. None means the default."""

    engine: str | None
    threads: int | None
    seed: int | None
    time_limit: float | None  # in seconds
    memory_limit: int | None  # in bytes
    checkpoint: str | os.PathLike[str] | None
    cluster: Any
    cancel: threading.Event | None
    progress: Callable[[Progress], object] | None


class Run:
    """One call of a verb. The search keeps `working`, `found`, `nodes` and `fraction` up to date."""

    def __init__(self, settings: Settings, *, all_cores: bool) -> None:
        if settings:
            _validate(settings)
        self.engine = settings.get("engine") or "auto"
        self.seed = int(settings.get("seed") or 0)
        self.time_limit = settings.get("time_limit")
        self.checkpoint = settings.get("checkpoint")
        self.cluster = settings.get("cluster")
        self.progress = settings.get("progress")
        self._settings, self._all_cores = settings, all_cores
        self.working, self.found, self.nodes, self.fraction = self.engine, 0, 0, 0.0
        self.gauged = True  # whether `fraction` is that of the whole call
        self._began = self._reported = self._shown = 0.0
        self._disconnect: Callable[[], None] | None = None

    def __enter__(self) -> None:
        if self.cluster is not None:
            from dlx.search.cluster import connect

            self.cluster, self._disconnect = connect(self.cluster)
        self._began = self._reported = clock.now()

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._disconnect is not None:
            self._disconnect()
        if kind is None:
            self._shown = 1.0
            self.report()

    @cached_property
    def threads(self) -> int:
        return int(self._settings.get("threads") or (_cores() if self._all_cores else 1))

    @cached_property
    def memory_limit(self) -> int:
        return int(self._settings.get("memory_limit") or _memory_share())

    @property
    def seconds(self) -> float:
        return clock.now() - self._began

    @property
    def report_due(self) -> bool:
        return self.progress is not None and clock.now() - self._reported >= _REPORT_SECONDS

    def refuse(self, verb: str, *names: str) -> None:
        for name in names:
            if self._settings.get(name) is not None:
                raise InputError(f"{name}: {verb} does not take one; count and solutions do")

    def check(self) -> None:
        """Report if it is time, and raise Stopped if the run must end."""
        if self.report_due:
            self.report()
        if (cancel := self._settings.get("cancel")) is not None and cancel.is_set():
            raise Stopped("the run was cancelled", self.found)
        if self.time_limit is not None and self.seconds >= self.time_limit:
            raise Stopped(f"the time limit of {float(self.time_limit):g} s was reached", self.found)

    def report(self) -> None:
        if self.progress is not None:
            self._shown = max(self._shown, self.fraction * self.gauged)
            self.progress(Progress(self.working, self.found, self.nodes, self._shown, self.seconds))
            self._reported = clock.now()

    def watched(self, solutions: Iterable[Any]) -> Iterator[Any]:
        """The solutions of one batch, with the limits checked in between, since the caller may be slow."""
        if self.checkpoint is not None or (self.time_limit is None and self._settings.get("cancel") is None):
            return iter(solutions)  # a checkpoint must account for whole batches
        return self._one_by_one(solutions)

    def _one_by_one(self, solutions: Iterable[Any]) -> Iterator[Any]:
        for solution in solutions:
            self.check()
            yield solution
            self.found += 1


def _validate(settings: Settings) -> None:
    for name, value in settings.items():
        if name not in Settings.__optional_keys__:
            near = difflib.get_close_matches(name, Settings.__optional_keys__, 1)
            raise TypeError(f"unknown setting {name!r}" + (f"; did you mean {near[0]!r}?" if near else ""))
        if value is not None and (expected := _expectation(name, value)):
            raise InputError(f"{name}: expected {expected}, got {value!r}")
    if settings.get("engine") == "frontier" and settings.get("cluster") is not None:
        raise InputError("cluster: the frontier engine stays on one machine; leave out one of the two")


def _expectation(name: str, value: Any) -> str | None:
    """What the setting should have been, if it is wrong."""
    match name:
        case "engine" if value not in ENGINES:
            return f"one of {', '.join(ENGINES)}"
        case "threads" if whole(value, name, 1) > _MOST_THREADS:
            return f"at most {_MOST_THREADS}"
        case "seed" if not isinstance(value, numbers.Integral):
            return "a whole number"
        case "time_limit" if not (isinstance(value, numbers.Real) and float(value) >= 0):
            return "a number of seconds"
        case "memory_limit" if not (isinstance(value, numbers.Real) and 1 <= float(value) < 1 << 63):
            return "a number of bytes"
        case "checkpoint" if not isinstance(value, str | os.PathLike):
            return "a path"
        case "cluster" if not (isinstance(value, str) or hasattr(value, "submit")):
            return "a Dask client or the address of a scheduler"
        case "cancel" if not hasattr(value, "is_set"):
            return "a threading.Event"
        case "progress" if not callable(value):
            return "a function"
    return None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _memory_share() -> int:
    """Three quarters of what is free, or of what a container allows."""
    import psutil

    free = int(psutil.virtual_memory().available)
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        try:
            with open(path) as file:
                free = min(free, int(file.read()))
        except (OSError, ValueError):  # no such controller, or "max"
            continue
    return free * 3 // 4
