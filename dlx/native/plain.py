"""The plain way to a kernel: `numba.njit` in this process, with numba's own calling and caching."""

import importlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import FunctionType
from typing import Any

import numba
import numpy as np

from dlx import limits
from dlx.native import jit
from dlx.native.cache import announce_compiling
from dlx.native.keys import digest_of
from dlx.native.request import KernelRequest


def load(request: KernelRequest, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """Compiled for arguments like these, off the clock. Its constants are arguments like the others."""
    with limits.clock().paused():
        function = _dispatcher(request.module, request.function)
        types = tuple(map(numba.typeof, (*request.constants, *_widened(arguments))))
        with numba.core.event.install_listener("numba:compile", _Announcer()):
            limits.waited_for(partial(function.compile, types), daemon=False)
    return lambda *others: function(*request.constants, *_widened(others))


class _Announcer(numba.core.event.Listener):  # type: ignore[misc]
    def on_start(self, event: object) -> None:
        announce_compiling()

    def on_end(self, event: object) -> None:
        pass


@cache
def _dispatcher(module: str, name: str) -> Any:
    """Numba's cache watches only the kernel's own file, so a digest of the others goes into its name."""
    written = getattr(importlib.import_module(module), name).py_func
    function = FunctionType(written.__code__, written.__globals__)
    with suppress(OSError, RuntimeError):  # without source files or a folder to write, nothing is cached
        function.__qualname__ = f"{name}_{digest_of(module).hex()[:32]}"
        return numba.njit(cache=True, **jit.OPTIONS)(function)
    return numba.njit(**jit.OPTIONS)(function)


def _widened(value: Any) -> Any:
    """Numbers get the types that they have on the quick way."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_widened, value))
    is_narrow = isinstance(value, np.integer | np.floating) and not isinstance(value, np.uint64)
    return value.item() if is_narrow else value
