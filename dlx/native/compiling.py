"""The processes that compile kernels, as the process that wants the kernels sees them."""

import atexit
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from dlx import clock, limits
from dlx.native import cache
from dlx.native.request import KernelRequest, MachineCode
from dlx.native.sources import read, sources_of
from dlx.native.target import Target
from dlx.runtime.machine import cores

_MOST_PROCESSES = 3  # each takes 150 MB
_IDLE_SECONDS = 20  # after which a process is ended
_POLL_SECONDS = 0.02
_LONGEST_WAIT_SECONDS = 60  # for another process, which may have been suspended


class CompilerProcess:
    """A child that runs `dlx.native.child`, and compiles one kernel at a time."""

    def __init__(self, target: Target) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        search_path = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", read("dlx.native.child").text.decode(), *search_path],
            bufsize=0,  # so that a forked copy has nothing to flush
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=os.path.dirname(__file__),  # numba reads settings from a file in the working directory
            env=inherited | target.environment | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # what Ctrl-C means is for the parent to say
        )

    def compile(self, request: KernelRequest) -> MachineCode:
        assert self._process.stdin and self._process.stdout
        sources = {name: tuple(source) for name, source in sources_of(request.module).items()}
        message = memoryview(pickle.dumps((sources, request.key(), (*request[:-1], tuple(request.target)))))
        with suppress(OSError):  # then it has died, and its output tells why
            while message:
                message = message[self._process.stdin.write(message) :]
        output = b""
        while not output.endswith(b"\nEND\n") and (more := self._process.stdout.read(1 << 16)):
            output += more
        name = f"{request.module}.{request.function}"
        if not output.endswith(b"\nEND\n"):
            said = output.decode(errors="replace")[-2000:]
            raise RuntimeError(
                f"the process compiling {name} ended with status {self.kill()}\n{said}".strip()
            )
        answer = pickle.loads(bytes.fromhex(output.split(b"\n")[-3].decode()))
        if isinstance(answer, str):
            raise RuntimeError(f"{name} does not compile:\n{answer}")
        return MachineCode(*answer)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> int:
        self._process.kill()
        return self._process.wait()

    def end(self) -> int:
        self.close_pipes()
        return self.kill()

    def close_pipes(self) -> None:
        for pipe in (self._process.stdin, self._process.stdout):
            if pipe is not None:
                pipe.close()

    def disown(self) -> None:
        """After a fork: the process is the parent's."""
        self.close_pipes()
        self._process.returncode = 0


class Compilation:
    def __init__(self, request: KernelRequest) -> None:
        self.request, self.key = request, request.key()
        self.done = threading.Event()
        self.outcome: MachineCode | Exception | None = None  # it stays None if the compilation is abandoned
        self.process: CompilerProcess | None = None


class CompilerPool:
    """A queue of compilations, and a thread for each process that works on them."""

    def __init__(self) -> None:
        self.announced = False
        self._changed = threading.Condition()
        self._compilations: dict[str, Compilation] = {}
        self._queue: list[Compilation] = []
        self._threads = self._idle = 0
        self.processes: set[CompilerProcess] = set()

    def start(self, request: KernelRequest) -> Compilation:
        with self._changed:
            announce, self.announced = not self.announced, True
            compilation = self._compilations.get(request.key())
            if compilation is None:
                compilation = self._compilations[request.key()] = Compilation(request)
                self._queue.append(compilation)
                if len(self._queue) > self._idle and self._threads < min(cores(), _MOST_PROCESSES):
                    threading.Thread(target=self._serve, name="dlx-compiler", daemon=True).start()
                    self._threads += 1
                self._changed.notify()
        if announce:
            logging.getLogger("dlx").info("compiling kernels; later runs will find them cached")
        return compilation

    def abandon(self, compilation: Compilation) -> None:
        with self._changed:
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
                        with self._changed:
                            if compilation.done.is_set():
                                continue
                            process = compilation.process = self._living(process, compilation.request.target)
                        outcome = process.compile(compilation.request)
                        cache.store(compilation.key, outcome)
            except Exception as error:
                outcome = error
            with self._changed:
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
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._queue, _IDLE_SECONDS)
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
    with clock.paused():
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
    os.register_at_fork(after_in_child=_forget_processes)
