"""Kernels as Python sees them."""

import ctypes
import struct
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from dlx import limits
from dlx.native import loader, sources
from dlx.native.request import KernelRequest
from dlx.native.signature import INT, RESULT_WORDS, Kind, flatten, packing
from dlx.native.target import current_target

_Kinds = tuple[Kind, ...]
_Version = tuple[loader.LoadedKernel, struct.Struct, Any]  # with the layout and the type of its context

_varying: list[tuple["Kernel", Callable[[], Iterable[tuple[int | bool, ...]]]]] = []


class Kernel:
    """A function marked `@kernel`, by its module and name. Only the compiling process imports that module.

    The `constants` are its first arguments, and are folded into the code. The others may be numbers,
    contiguous arrays, the record of an array of one, and tuples of all these, named or not. It is compiled
    for their types when first called, or found in the cache, and it runs without the GIL.
    """

    def __init__(self, module: str, function: str, *constants: int | bool) -> None:
        sources.note_files(module)
        self._name = module, function
        self._constants = tuple(c.item() if hasattr(c, "item") else c for c in constants)
        self._versions: dict[_Kinds, _Version | None] = {}  # None where it runs the plain way
        self._plain: dict[_Kinds, Callable[..., Any]] = {}
        self._specialized: dict[tuple[int | bool, ...], Kernel] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (*self._name, *self._constants)

    def __call__(self, *arguments: Any) -> Any:
        words: list[Any] = []
        kinds = flatten(arguments, words)
        if (version := self._version(kinds)) is None:
            return self._plain_version(kinds, arguments)(*arguments)
        loaded, layout, new_context = version
        context = new_context()
        layout.pack_into(context, 8 * RESULT_WORDS, *words)
        if loaded.run(context):
            raise self._failure()
        return loaded.results(context)[0] if loaded.returns_one else loaded.results(context) or None

    def specialized(self, *constants: int | bool) -> "Kernel":
        """The kernel with its next arguments as constants too."""
        if constants not in self._specialized:
            self._specialized[constants] = Kernel(*self._name, *self._constants, *constants)
        return self._specialized[constants]

    def varying(self, variants: Callable[[], Iterable[tuple[int | bool, ...]]]) -> "Kernel":
        """The same kernel, with a note of all the constants that it is specialized for."""
        _varying.append((self, variants))
        return self

    def bind(self, *arguments: Any) -> "BoundKernel":
        """The kernel with its first arguments laid out once, for calls that give only the rest."""
        return BoundKernel(self, arguments)

    def prefetch(self, *arguments: Any) -> None:
        """Begin to compile for arguments of these types, so that kernels needed together compile together."""
        kinds = flatten(arguments, [])
        if kinds not in self._versions:
            loader.prefetch(self._request(kinds))

    def _request(self, kinds: _Kinds) -> KernelRequest:
        return KernelRequest(*self._name, self._constants, kinds, current_target())

    def _version(self, kinds: _Kinds) -> _Version | None:
        if kinds not in self._versions:
            layout = struct.Struct("=" + packing(kinds))
            new_context = ctypes.c_int64 * (RESULT_WORDS + layout.size // 8)
            with limits.loading_code():
                loaded = loader.load(self._request(kinds))
            self._versions[kinds] = loaded and (loaded, layout, new_context)
        return self._versions[kinds]

    def _plain_version(self, kinds: _Kinds, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        if kinds not in self._plain:
            with limits.loading_code():
                from dlx.native import plain

                self._plain[kinds] = plain.load(self._request(kinds), arguments)
        return self._plain[kinds]

    def _failure(self) -> Exception:
        name = ".".join(self._name)
        if current_target().checks_bounds:
            return IndexError(f"an index is out of bounds in {name}")
        return RuntimeError(f"{name} raised an exception")


def other_variants() -> list[Callable[[], object]]:
    """Begin to compile each variant of the kernels that have run. Each of the calls waits for one."""
    waits: list[Callable[[], object]] = []
    for kernel, variants in _varying:
        met = {kinds for each in kernel._specialized.values() for kinds, own in each._versions.items() if own}
        for variant in [kernel.specialized(*constants) for constants in variants()]:
            for kinds in met.difference(variant._versions):
                loader.prefetch(variant._request(kinds))
                waits.append(partial(variant._version, kinds))
    return waits


class BoundKernel:
    """A kernel with a context of its own, so for one thread at a time. It keeps its arguments alive."""

    def __init__(self, kernel: Kernel, arguments: tuple[Any, ...]) -> None:
        self._kernel, self._arguments = kernel, arguments
        self._words: list[Any] = []
        self._kinds = flatten(arguments, self._words)
        self._offset = 8 * (RESULT_WORDS + len(self._words))
        self._other_kinds: _Kinds | None = None
        self._pack: Callable[..., None]

    def __reduce__(self) -> tuple[Any, ...]:
        return BoundKernel, (self._kernel, self._arguments)  # a copy must not keep the addresses

    def __call__(self, *others: Any) -> Any:
        words: Any = others
        if len(others) == 1 and type(others[0]) is int:  # as a search is given its budget
            kinds: _Kinds = (INT,)
        else:
            kinds = flatten(others, words := [])
        if kinds != self._other_kinds:
            if (version := self._kernel._version(self._kinds + kinds)) is None:
                arguments = self._arguments + others
                return self._kernel._plain_version(self._kinds + kinds, arguments)(*arguments)
            self._lay_out(version, kinds, words)
        loaded, context = self._loaded, self._context
        self._pack(context, self._offset, *words)
        if loaded.run(context):
            raise self._kernel._failure()
        return loaded.results(context)[0] if loaded.returns_one else loaded.results(context) or None

    def prefetch(self, *others: Any) -> None:
        self._kernel.prefetch(*self._arguments, *others)

    def _lay_out(self, version: _Version, kinds: _Kinds, words: Any) -> None:
        loaded, layout, new_context = version
        self._other_kinds = None  # until the rest agrees with it, whenever Ctrl-C comes
        self._loaded, self._context = loaded, new_context()
        layout.pack_into(self._context, 8 * RESULT_WORDS, *self._words, *words)
        self._pack = struct.Struct("=" + packing(kinds)).pack_into
        self._other_kinds = kinds
