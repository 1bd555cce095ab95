"""The time limit, the memory limit and `cancel`, which any loop obeys by calling `check()`.

Code that is about to take much memory calls `require_memory` first, so that it fails before and not after.

Limits are in force within a `with` block, and they nest: the outer ones hold in the inner block too.
"""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from typing import Self, TypeVar

from dlx.clock import Clock
from dlx.errors import Stopped
from dlx.memory import MemoryMeter, OutOfMemory, megabytes

Result = TypeVar("Result")

_POLL_SECONDS = 0.02
_LONG_CALL = 1 << 20
# Shares of the memory limit. What grows as it works, such as a cache, may fill the first. What does not fit
# in the second fails, and a run can go on without that. Only at the whole limit is the run stopped.
_GROWING_SHARE, _REQUIRED_SHARE = 0.85, 0.95
_PLENTY = 1 << 62

_in_force: ContextVar["Limits | None"] = ContextVar("limits", default=None)


def check() -> None:
    """Raise Stopped if the limits in force say so. It is cheap enough to call every millisecond."""
    if (limits := _in_force.get()) is not None:
        limits.check()


def clock() -> Clock:
    """The clock of the limits in force."""
    limits = _in_force.get()
    return Clock() if limits is None else limits.clock


def _meter() -> MemoryMeter | None:
    limits = _in_force.get()
    return None if limits is None else limits.memory


def memory_left() -> int:
    """The bytes by which layers and caches may yet grow."""
    meter = _meter()
    return _PLENTY if meter is None else meter.left(_GROWING_SHARE)


def require_memory(size: int, what: str) -> None:
    """Raise OutOfMemory unless the memory limit has room for so many more bytes."""
    meter = _meter()
    if meter is None or meter.has_room(size, _REQUIRED_SHARE):
        return
    left = meter.left(_REQUIRED_SHARE)
    limit = f"the memory limit of {megabytes(meter.limit)}"
    if left <= 0:
        raise OutOfMemory(f"{what} has reached {limit}")
    raise OutOfMemory(f"{what} needs about {megabytes(size)}, and {limit} leaves {megabytes(left)}")


def loading_code() -> AbstractContextManager[None]:
    """The memory that large libraries and kernels take, once in a process, is not counted against a call."""
    meter = _meter()
    return nullcontext() if meter is None else meter.held.paused()


def waited_for(call: Callable[[], Result], timeout: float = math.inf, daemon: bool = True) -> Result:
    """The result of a call that cannot check the limits itself, such as a huge sort or a call to Dask.

    It runs on a thread of its own, which is left behind on a stop, on Ctrl-C, or with a TimeoutError after
    `timeout` seconds. So it must change nothing that is used afterwards. Unless it is a `daemon`, Python
    waits for it on the way out.
    """
    results: list[Result] = []
    errors: list[BaseException] = []

    def attend() -> None:
        try:
            results.append(call())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=copy_context().run, args=[attend], daemon=daemon)
    thread.start()
    now = clock().now
    end = now() + timeout
    thread.join(_POLL_SECONDS)
    while thread.is_alive():
        check()
        if now() > end:
            raise TimeoutError(f"it was silent for {timeout:g} s")
        thread.join(_POLL_SECONDS)
    if errors:
        raise errors.pop()
    return results[0]


def interruptible(call: Callable[[], Result], size: int) -> Result:
    """As `waited_for` if the call handles over a million numbers, and else at once."""
    return waited_for(call) if size > _LONG_CALL else call()


class Limits:
    """The clock starts when they are made. Of nested memory limits, the outermost is the one measured."""

    def __init__(
        self,
        time_limit: float | None = None,
        cancel: threading.Event | None = None,
        memory_limit: int | None = None,
    ) -> None:
        self.time_limit, self.cancel = time_limit, cancel
        self.found = 0  # the solutions so far, which a stop reports
        self.outer = _in_force.get()
        self.clock = clock()
        self._began = self.clock.now()
        self.memory = _meter()
        self._own_meter: MemoryMeter | None = None
        if self.memory is None and memory_limit is not None:
            self.memory = self._own_meter = MemoryMeter(int(memory_limit))

    def __enter__(self) -> Self:
        self._before = _in_force.get()
        _in_force.set(self)
        if self._own_meter is not None:
            self._own_meter.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        _in_force.set(self._before)
        if self._own_meter is not None:
            self._own_meter.stop()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """For a generator as it yields: its limits must not bind its caller, who may be on another thread."""
        _in_force.set(self._before)
        try:
            with nullcontext() if self.memory is None else self.memory.held.paused():
                yield
        finally:
            Limits.__enter__(self)

    @property
    def seconds(self) -> float:
        return self.clock.now() - self._began

    @property
    def seconds_left(self) -> float:
        own = math.inf if self.time_limit is None else max(self.time_limit - self.seconds, 0.0)
        return own if self.outer is None else min(own, self.outer.seconds_left)

    @property
    def cancelled(self) -> bool:
        own = self.cancel is not None and self.cancel.is_set()
        return own or (self.outer is not None and self.outer.cancelled)

    @property
    def binding(self) -> bool:
        """Whether a check can stop a caller who is slow."""
        own = self.time_limit is not None or self.cancel is not None
        return own or (self.outer is not None and self.outer.binding)

    def check(self, early: float = 0) -> None:
        """Raise Stopped if it is cancelled, or past its memory, or within `early` seconds of its time."""
        if self.memory is not None and self.memory.is_exceeded():
            raise Stopped(f"the memory limit of {megabytes(self.memory.limit)} was reached", self.found)
        limits: Limits | None = self
        while limits is not None:
            limits._heartbeat()
            if limits.cancel is not None and limits.cancel.is_set():
                raise Stopped("the run was cancelled", self.found)
            if limits.time_limit is not None and limits.seconds + early >= limits.time_limit:
                raise Stopped(f"the time limit of {float(limits.time_limit):g} s was reached", self.found)
            limits = limits.outer

    def _heartbeat(self) -> None:
        """Called at each check, of these limits or of any within them."""
