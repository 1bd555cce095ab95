"""The program of the compiling process. It imports the project from the sources that it is sent, alone.

It greets its parent, and then reads pickled requests. Each answer is a line of hexadecimal and a line "END",
so that whatever else gets printed does no harm. It ends with its input, even in the midst of compiling.
"""

import gc
import importlib
import linecache
import os
import pickle
import queue
import sys
import threading
import traceback
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, BinaryIO


class SentSources(MetaPathFinder, Loader):
    """A package whose own source was not sent is empty, which keeps its imports out of the cache key."""

    def __init__(self) -> None:
        self._sources: dict[str, tuple[str, bytes]] = {}

    def add(self, sources: dict[str, tuple[str, bytes]]) -> None:
        emptied = [name for name in sources if name in sys.modules and name not in self._sources]
        self._sources |= sources
        for name in emptied:
            self.exec_module(sys.modules[name])

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in self._sources or any(sent.startswith(name + ".") for sent in self._sources):
            return ModuleSpec(name, self, is_package=True)  # with no folder to look in for more
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self._sources:
            path, text = self._sources[module.__name__]
            module.__file__ = path
            linecache.cache[path] = len(text), None, text.decode().splitlines(keepends=True), path
            exec(compile(text, path, "exec", dont_inherit=True, optimize=0), vars(module))


def receive(parent: BinaryIO, requests: queue.SimpleQueue[Any]) -> None:
    try:
        while True:
            requests.put(pickle.load(parent))
    finally:
        os._exit(0)


def send(answer: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\n" + pickle.dumps(answer).hex().encode() + b"\nEND\n")
    sys.stdout.buffer.flush()


def main() -> None:
    # On Windows, a thread that waits for the standard input can keep libraries from loading.
    parent, requests = os.fdopen(os.dup(0), "rb"), queue.SimpleQueue[Any]()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=receive, args=[parent, requests], daemon=True).start()
    send(None)
    gc.disable()  # it finds little among numba's objects, and takes a tenth of the time
    sys.path[:] = sys.argv[1:]
    sys.modules["scipy"] = None  # type: ignore[assignment]  # numba would import it, for nothing
    finder = SentSources()
    sys.meta_path.insert(0, finder)
    while True:
        sources, key, request = requests.get()
        try:
            finder.add(sources)
            answer = importlib.import_module("dlx.native.compiler").answer(key, *request)
        except Exception as error:
            answer = "".join(traceback.format_exception_only(error))
        send(answer)
        gc.collect(0)


if __name__ == "__main__":
    main()
