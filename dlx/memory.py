"""Measuring the memory that a call adds to its process."""

import gc
import mmap
import sys
import threading
import time
from contextlib import suppress
from typing import ClassVar
from weakref import WeakSet

from dlx.clock import Gauge
from dlx.errors import Stopped

LEAST_LIMIT = 32 << 20  # Python's own growth would hide a smaller amount
_SECONDS_BETWEEN_READINGS = 0.002
_TIDYING_SHARE = 0.1  # of the time, at most


class OutOfMemory(Stopped):
    """Something would pass the memory limit. If it is one attempt of several, the run goes on without it."""


def too_large(what: str, size: int, limit: int) -> OutOfMemory:
    return OutOfMemory(f"{what} needs about {megabytes(size)}, past the memory limit of {megabytes(limit)}")


def megabytes(size: int) -> str:
    decimals = 1 if size < 2**20 else 0
    return f"{size / 2**20:,.{decimals}f} MB"


def process_bytes() -> int:
    """The memory that this process holds. On Linux that leaves out mapped files, such as libraries."""
    if sys.platform == "linux":  # importing psutil takes as long as a small count
        with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as file:
            _, resident, shared, *_ = file.read(200).split()
            return (int(resident) - int(shared)) * mmap.PAGESIZE
    import psutil

    return int(psutil.Process().memory_info().rss)


def _return_unused() -> None:
    """Garbage, and the freed blocks that glibc keeps, make the process look larger than it is."""
    gc.collect()
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # the C library is another
            ctypes.CDLL(None).malloc_trim(0)


class MemoryMeter:
    """How much the process has grown during one call, and how much more it may.

    The system cannot tell which thread has taken memory. So calls that run side by side, as in a server,
    are measured together against the sum of their limits.
    """

    _running: ClassVar[WeakSet["MemoryMeter"]] = WeakSet()
    _lock = threading.RLock()

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = Gauge(process_bytes)  # what the process gains while this is paused is not the call's
        self._before = self.held.now()
        self._next_reading = self._next_tidying = 0.0

    def start(self) -> None:
        with self._lock:
            self._running.add(self)

    def stop(self) -> None:
        with self._lock:
            self._running.discard(self)

    def left(self, share: float = 1) -> int:
        """The bytes that the call may yet take, if it is to stay within this share of the limit."""
        with self._lock:
            allowed = sum(max(meter.limit, LEAST_LIMIT) for meter in {self, *self._running})
        return int(share * allowed - (self.held.now() - self._before))

    def has_room(self, size: int, share: float = 1) -> bool:
        if size <= self.left(share):
            return True
        began = time.perf_counter()
        if size and began < self._next_tidying:  # whoever asks for more can as a rule do without
            return False
        _return_unused()
        self._next_tidying = began + (time.perf_counter() - began) / _TIDYING_SHARE
        return size <= self.left(share)

    def is_exceeded(self) -> bool:
        """Cheap enough for any loop: it takes a reading only now and then."""
        if (now := time.perf_counter()) < self._next_reading:
            return False
        self._next_reading = now + _SECONDS_BETWEEN_READINGS
        return not self.has_room(0)
