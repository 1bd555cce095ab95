"""A clock that stands still while kernels are compiled, so that a first run keeps its whole time limit."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

IMPORTED_AT = time.time()  # files changed after this may differ from the modules in memory

_reading: tuple[float, float | None] = (0.0, None)  # seconds left out so far; when the present pause began
_pauses = 0
_lock = threading.Lock()


def now() -> float:
    paused_for, paused_at = _reading
    return (time.perf_counter() if paused_at is None else paused_at) - paused_for


def is_paused() -> bool:
    return _reading[1] is not None


@contextmanager
def paused() -> Iterator[None]:
    """Pauses may overlap, on any threads."""
    global _reading, _pauses
    with _lock:
        _pauses += 1
        if _pauses == 1:
            _reading = (_reading[0], time.perf_counter())
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if not _pauses:
                _reading = (time.perf_counter() - now(), None)


def _unpause() -> None:
    """In a forked process, the threads that would have ended the pauses are gone."""
    global _reading, _pauses, _lock
    _reading, _pauses, _lock = (time.perf_counter() - now(), None), 0, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unpause)
