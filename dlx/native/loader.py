"""The quick way to a kernel: machine code from the cache or a compiling process, linked into this one.

It leans on numba's internals. Where it is untested or fails, kernels run the `plain` way.
"""

import ctypes
import os
import struct
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from dlx.errors import InputError
from dlx.native import cache as disk
from dlx.native.keys import key_of, numba_version
from dlx.native.request import LINKED, KernelRequest, MachineCode, Unavailable, link_check, symbol
from dlx.native.signature import packing
from dlx.native.target import is_set

_TESTED_NUMBA = ("0.62.", "0.68.")

# A kernel takes its context, and returns 0 unless it raised an exception.
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)


class LoadedKernel(NamedTuple):
    run: Callable[[Any], int]  # given the context; ctypes releases the GIL meanwhile
    results: Callable[[Any], tuple[Any, ...]]  # read from the context
    returns_one: bool


_loaded: dict[str, LoadedKernel] = {}
_failures: list[Exception] = []  # after the first, the quick way is given up
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def load(request: KernelRequest) -> LoadedKernel | None:
    """None if it must run the plain way."""
    _require_executable_memory()
    if not _is_quick():
        return None
    try:
        return _load(request)
    except (Unavailable, OSError) as failure:
        _failures.append(failure)
        if failure is _failures[0]:
            warning = f"kernels now run by plain numba.njit, which is slower to start: {failure}"
            warnings.warn(warning, stacklevel=1)
        return None


def prefetch(request: KernelRequest) -> None:
    """Have the kernel compiled in the background, unless it is cached."""
    with suppress(Unavailable, OSError):  # `load` will say so
        if _is_quick() and (key := _key(request)) not in _loaded and disk.fetch(key) is None:
            from dlx.native.compiling import start

            start(request)


def _is_quick() -> bool:
    if is_set("NUMBA_DISABLE_JIT"):
        raise InputError("NUMBA_DISABLE_JIT is set, but the engines run only as compiled code: unset it")
    way = os.environ.get("DLX_KERNELS", "").strip().lower()
    if way not in ("", "numba"):
        raise InputError(f"DLX_KERNELS: expected numba, or nothing, got {way!r}")
    return not way and not _failures


def _key(request: KernelRequest) -> str:
    if not numba_version().startswith(_TESTED_NUMBA):
        raise Unavailable(f"the quick way is not tested with numba {numba_version()}")
    return key_of(request)


def _load(request: KernelRequest) -> LoadedKernel:
    key = _key(request)
    if key not in _loaded:
        code = disk.fetch(key)
        if code is None:
            from dlx.native.compiling import compiled

            code = compiled(request)
        with _lock:
            if key not in _loaded:
                _loaded[key] = _link(key, code)
    return _loaded[key]


def _link(key: str, code: MachineCode) -> LoadedKernel:
    import llvmlite.binding as llvm

    linker = _linker()
    linker.add_object_file(llvm.ObjectFileRef.from_data(code.binary))
    linker.finalize_object()
    address, check = map(linker.get_global_value_address, (symbol(key), link_check(key)))
    # If one outside symbol is missing, LLVM resolves none, and does not say so.
    if not (
        address and check and ctypes.c_void_p.from_address(check).value == llvm.address_of_symbol(LINKED)
    ):
        raise Unavailable(f"LLVM could not link {symbol(key)}")
    results = struct.Struct("=" + packing(code.results.strip("()")))
    return LoadedKernel(_PROTOTYPE(address), results.unpack_from, len(code.results) == 1)


@cache
def _require_executable_memory() -> None:
    import llvmlite.binding as llvm

    try:
        llvm.check_jit_execution()
    except OSError:
        raise InputError(
            "this system denies executable memory, which the engines need; allow it for this program "
            "(SELinux's execmem, systemd's MemoryDenyWriteExecute, or macOS's hardened runtime)"
        ) from None


@cache
def _linker() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(linker))  # a daemon thread may be in a kernel as Python exits
    llvm.add_symbol(LINKED, id(linker))
    return linker
