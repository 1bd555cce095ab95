"""A process that compiles kernels, as its parent sees it."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

from dlx import limits
from dlx.native.keys import key_of
from dlx.native.request import KernelRequest, MachineCode, Unavailable
from dlx.native.sources import read, sources_of
from dlx.native.target import Target
from dlx.runtime import TUNING

# What Ctrl-C means is for the parent to say.
if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
else:
    _APART: dict[str, Any] = {"start_new_session": True}


class CompilerProcess:
    """A child that runs `dlx.native.child`, and compiles one kernel at a time."""

    def __init__(self, target: Target) -> None:
        # In a program that embeds Python or is frozen, it is that program, which must not be started again.
        if getattr(sys, "frozen", False) or "python" not in os.path.basename(sys.executable or "").lower():
            raise Unavailable(f"sys.executable, {sys.executable!r}, is no Python")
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
            **_APART,
        )
        self._has_greeted = False

    def compile(self, request: KernelRequest) -> MachineCode:
        assert self._process.stdin
        if not self._has_greeted:
            try:
                limits.waited_for(self._answer, TUNING.greeting_seconds)
            except TimeoutError:
                self.kill()
                raise Unavailable(f"sys.executable, {sys.executable!r}, does not answer") from None
            self._has_greeted = True
        sources = {name: tuple(source) for name, source in sources_of(request.module).items()}
        message = memoryview(pickle.dumps((sources, key_of(request), (*request[:-1], tuple(request.target)))))
        with suppress(OSError):  # then it has died, and its output tells why
            while message:
                message = message[self._process.stdin.write(message) :]
        if isinstance(answer := self._answer(), str):
            raise Unavailable(f"{request.module}.{request.function} does not compile:\n{answer}")
        return MachineCode(*answer)

    def _answer(self) -> Any:
        assert self._process.stdout
        output = b""
        while not output.endswith(b"\nEND\n"):
            if not (more := self._process.stdout.read(1 << 16)):
                said = output.decode(errors="replace")[-2000:]
                raise Unavailable(f"the compiling process ended with status {self.kill()}\n{said}".strip())
            output += more
        return pickle.loads(bytes.fromhex(output.split(b"\n")[-3].decode()))

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> int:
        self._process.kill()
        return self._process.wait()

    def end(self) -> None:
        self.kill()
        self._close_pipes()

    def disown(self) -> None:
        """After a fork: the process is the parent's."""
        self._close_pipes()
        self._process.returncode = 0

    def _close_pipes(self) -> None:
        for pipe in (self._process.stdin, self._process.stdout):
            if pipe is not None:
                pipe.close()
