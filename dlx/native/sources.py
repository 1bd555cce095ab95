"""The source text from which a kernel is compiled.

A process reads each file once. That very text goes into the cache key and to the compiling process, which
imports nothing of the project from disk. So no key can ever stand for other code than it was made from.

A file that has changed since its package was imported is refused, because the Python in this process may
lay out its arrays for the kernel as it was before.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from dlx.errors import InputError

_IMPORT = re.compile(rb"\n(?:from ([\w.]+) import (\([^)]*|.*)|import ([\w.]+))")
_COMPILER = "dlx.native.compiler"


class SourceFile(NamedTuple):
    path: str
    text: bytes


class _Found(NamedTuple):
    path: str
    stamp: tuple[int, int] | None  # its size and when it was written, if it is there


def note_files(module: str) -> None:
    """Note how the sources of a kernel in this module look now, while its callers are being imported."""
    for name in (_COMPILER, module):
        _modules_beside(name)


@cache
def sources_of(module: str) -> dict[str, SourceFile]:
    """The module, the compiler, and all of their packages that they import at the top level, by name."""
    sources: dict[str, SourceFile] = {}
    pending = [module, _COMPILER]
    while pending:
        name = pending.pop()
        if name not in sources:
            sources[name] = read(name)
            pending += _imports(name)
    return dict(sorted(sources.items()))


@cache
def read(module: str) -> SourceFile:
    found = _modules_beside(module).get(module)
    if found is None or found.stamp is None:
        raise FileNotFoundError(f"{module} has no source file")
    with suppress(FileNotFoundError), open(found.path, "rb") as file:
        text = file.read()
        if _stamp(found.path) == found.stamp:
            return SourceFile(found.path, text)
    raise InputError(f"{found.path} has changed since this program started: start it again")


@cache
def _imports(module: str) -> list[str]:
    """The modules of `dlx`, and of its own package, that this one imports."""
    names = []
    for origin, members, whole in _IMPORT.findall(b"\n" + read(module).text):
        name = (origin or whole).decode()
        if name.partition(".")[0] not in ("dlx", module.partition(".")[0]):
            continue
        if whole:
            names.append(name)
        for member in re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", members.decode())):
            submodule = f"{name}.{member}"
            names.append(submodule if submodule in _modules_beside(name) else name)
    return names


def _modules_beside(module: str) -> dict[str, _Found]:
    return _modules_of(module.partition(".")[0])


@cache
def _modules_of(package: str) -> dict[str, _Found]:
    """The files of a top-level package or module, as they were when first asked for."""
    spec = find_spec(package)
    if spec is None or spec.origin is None or not spec.origin.endswith(".py"):
        return {}
    if spec.submodule_search_locations is None:
        return {package: _Found(spec.origin, _stamp(spec.origin))}
    paths = _walk(package, os.path.dirname(spec.origin))
    return {name: _Found(path, _stamp(path)) for name, path in paths}


def _walk(package: str, folder: str) -> Iterator[tuple[str, str]]:
    """The name and the path of each module. A zipped package has none."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name == "__init__.py":
                yield package, entry.path
            elif entry.name.endswith(".py"):
                yield f"{package}.{entry.name.removesuffix('.py')}", entry.path
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _walk(f"{package}.{entry.name}", entry.path)


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
