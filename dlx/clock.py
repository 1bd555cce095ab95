"""A clock that stands still while kernels are compiled, so that a first run keeps its whole time limit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    """One call's own, shared by its threads. What other calls compile does not stop it."""

    def __init__(self) -> None:
        self._reading: tuple[float, float | None] = (0.0, None)  # seconds left out; when this pause began
        self._pauses = 0
        self._lock = threading.Lock()

    def now(self) -> float:
        paused_for, paused_at = self._reading
        return (time.perf_counter() if paused_at is None else paused_at) - paused_for

    @property
    def is_paused(self) -> bool:
        return self._reading[1] is not None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Pauses may overlap, on any threads."""
        with self._lock:
            self._pauses += 1
            if self._pauses == 1:
                self._reading = (self._reading[0], time.perf_counter())
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._reading = (time.perf_counter() - self.now(), None)
