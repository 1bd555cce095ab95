"""The queue of kernels to compile, and the threads that hand them to compiling processes."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from dlx import limits
from dlx.native import cache
from dlx.native.keys import key_of
from dlx.native.process import CompilerProcess
from dlx.native.request import KernelRequest, MachineCode
from dlx.native.target import Target
from dlx.runtime.machine import cores

_MOST_PROCESSES = 3  # each takes 150 MB
_IDLE_SECONDS = 20  # after which a process is ended
_POLL_SECONDS = 0.02
_LONGEST_WAIT_SECONDS = 60  # for another process, which may have been suspended


class Compilation:
    def __init__(self, request: KernelRequest) -> None:
        self.request, self.key = request, key_of(request)
        self.done = threading.Event()
        self.outcome: MachineCode | Exception | None = None  # it stays None if the compilation is abandoned
        self.process: CompilerProcess | None = None


class CompilerPool:
    """A queue of compilations, and a thread for each process that works on them."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self._compilations: dict[str, Compilation] = {}
        self._queue: list[Compilation] = []
        self._threads = self._idle = 0
        self.processes: set[CompilerProcess] = set()

    def start(self, request: KernelRequest) -> Compilation:
        with self.changed:
            compilation = self._compilations.get(key_of(request))
            if compilation is None:
                compilation = self._compilations[key_of(request)] = Compilation(request)
                self._queue.append(compilation)
                if len(self._queue) > self._idle and self._threads < min(cores(), _MOST_PROCESSES):
                    threading.Thread(target=self._serve, name="dlx-compiler", daemon=True).start()
                    self._threads += 1
                self.changed.notify()
        cache.announce_compiling()
        return compilation

    def abandon(self, compilation: Compilation) -> None:
        with self.changed:
            if compilation in self._queue:
                self._queue.remove(compilation)
            if compilation.process is not None:
                compilation.process.kill()
            self._finish(compilation, None)

    def _finish(self, compilation: Compilation, outcome: MachineCode | Exception | None) -> None:
        if not compilation.done.is_set():
            compilation.outcome, compilation.process = outcome, None
            if not isinstance(outcome, MachineCode):  # whoever asks next tries again
                del self._compilations[compilation.key]
            compilation.done.set()

    def _serve(self) -> None:
        process = None
        outcome: MachineCode | Exception | None
        while compilation := self._next():
            try:
                with _reserved(compilation.key):
                    if (outcome := cache.fetch(compilation.key)) is None:
                        with self.changed:
                            if compilation.done.is_set():
                                continue
                            process = compilation.process = self._living(process, compilation.request.target)
                        outcome = process.compile(compilation.request)
                        cache.store(compilation.key, outcome)
            except Exception as error:
                outcome = error
            with self.changed:
                if compilation.done.is_set():  # abandoned, so the process is dying
                    self._retire(process)
                    process = None
                self._finish(compilation, outcome)
        self._retire(process)

    def _living(self, process: CompilerProcess | None, target: Target) -> CompilerProcess:
        if process is None or not process.is_alive:
            self._retire(process)
            process = CompilerProcess(target)
            self.processes.add(process)
        return process

    def _next(self) -> Compilation | None:
        with self.changed:
            self._idle += 1
            self.changed.wait_for(lambda: self._queue, _IDLE_SECONDS)
            self._idle -= 1
            if self._queue:
                return self._queue.pop(0)
            self._threads -= 1
            return None

    def _retire(self, process: CompilerProcess | None) -> None:
        if process is not None:
            self.processes.discard(process)
            process.end()


@contextmanager
def _reserved(key: str) -> Iterator[None]:
    """Wait until no other process is compiling this kernel, and keep the others waiting meanwhile."""
    with ExitStack() as stack:
        for folder in cache.folders():
            with suppress(OSError, NotImplementedError):  # a timeout is an OSError too
                stack.enter_context(FileLock(folder.with_suffix(".locks") / key, _LONGEST_WAIT_SECONDS))
                break
        yield


_pool = CompilerPool()


def start(request: KernelRequest) -> None:
    _pool.start(request)


def compiled(request: KernelRequest) -> MachineCode:
    """Wait for the kernel, off the clock. `cancel` and Ctrl-C end the wait and the compiling."""
    with limits.clock().paused():
        while True:
            compilation = _pool.start(request)
            try:
                while not compilation.done.wait(_POLL_SECONDS):
                    limits.check()
            except BaseException:
                _pool.abandon(compilation)
                raise
            if isinstance(compilation.outcome, Exception):
                raise compilation.outcome
            if compilation.outcome is not None:  # else another thread gave it up
                return compilation.outcome


@atexit.register
def _end_processes() -> None:
    for process in list(_pool.processes):
        process.kill()


def _forget_processes() -> None:
    global _pool
    for process in _pool.processes:
        process.disown()
    _pool = CompilerPool()


if hasattr(os, "register_at_fork"):
    # A fork in the midst of starting a process would hold a pipe for whose end the parent waits.
    os.register_at_fork(
        before=lambda: _pool.changed.acquire(),
        after_in_parent=lambda: _pool.changed.release(),
        after_in_child=_forget_processes,
    )
