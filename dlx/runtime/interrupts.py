"""Holding Ctrl-C back for a moment. Raised inside the machinery of threads, it can lose track of one."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from dlx import limits


@contextmanager
def deferred_interrupt() -> Iterator[None]:
    """Deliver Ctrl-C at the end of the block; but at once if it is pressed twice, or during compiling."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    pending, clock = False, limits.clock()

    def hold(number: int, frame: FrameType | None) -> None:
        nonlocal pending
        pending = not (pending or clock.is_paused)
        if not pending:
            handler(number, frame)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pending:
            handler(signal.SIGINT, None)
