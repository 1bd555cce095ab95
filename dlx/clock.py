"""A clock that stands still while kernels are compiled, so that a first run keeps its whole time limit."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Gauge:
    """A reading, such as the time or the memory held, less what it has gained during pauses."""

    def __init__(self, read: Callable[[], float]) -> None:
        self._read = read
        self._state: tuple[float, float | None] = (0, None)  # what is left out; the reading at this pause
        self._pauses = 0
        self._lock = threading.RLock()  # the collector may close a paused generator at any moment

    def now(self) -> float:
        left_out, paused_at = self._state
        return (self._read() if paused_at is None else paused_at) - left_out

    @property
    def is_paused(self) -> bool:
        return self._state[1] is not None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Pauses may overlap, on any threads."""
        with self._lock:
            self._pauses += 1
            if self._pauses == 1:
                self._state = (self._state[0], self._read())
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                left_out, paused_at = self._state
                if not self._pauses and paused_at is not None:
                    self._state = (left_out + max(self._read() - paused_at, 0), None)


class Clock(Gauge):
    """One call's own, shared by its threads. What other calls compile does not stop it."""

    def __init__(self) -> None:
        super().__init__(time.perf_counter)
