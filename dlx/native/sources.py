"""The source text from which a kernel is compiled.

A process reads each file once. That very text goes into the cache key and to the compiling process, which
imports nothing of the project from disk. So no key can ever stand for other code than it was made from.
"""

import os
import re
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from dlx import imported
from dlx.errors import InputError

_IMPORT = re.compile(rb"\n(?:from ([\w.]+) import (\([^)]*|.*)|import ([\w.]+))")
_COMPILER = "dlx.native.compiler"


class SourceFile(NamedTuple):
    path: str
    text: bytes


@cache
def sources_of(module: str) -> dict[str, SourceFile]:
    """The module, the compiler, and all of their packages that they import at the top level, by name."""
    packages = {"dlx", module.partition(".")[0]}
    sources: dict[str, SourceFile] = {}
    pending = [module, _COMPILER]
    while pending:
        name = pending.pop()
        if name not in sources and name.partition(".")[0] in packages:
            sources[name] = read(name)
            pending += _imports(name)
    # A changed kernel must not be given arrays that were laid out by the code from before the change.
    if any(_was_touched(source.path) for source in sources.values()) and (path := imported.changed_file()):
        raise InputError(f"{path} has changed since this program started: start it again")
    return dict(sorted(sources.items()))


@cache
def read(module: str) -> SourceFile:
    path = _path(module)
    if path is None:
        raise FileNotFoundError(f"{module} has no source file")
    with open(path, "rb") as file:
        return SourceFile(path, file.read())


@cache
def _imports(module: str) -> list[str]:
    names = []
    for origin, members, whole in _IMPORT.findall(b"\n" + read(module).text):
        name = (origin or whole).decode()
        own = name.partition(".")[0] in ("dlx", module.partition(".")[0])
        if own and members and (_path(name) or "").endswith("__init__.py"):
            for member in re.findall(r"(\w+)(?: as \w+)?", re.sub("#.*", "", members.decode())):
                names.append(f"{name}.{member}" if _path(f"{name}.{member}") else name)
        else:
            names.append(name)
    return names


@cache
def _path(module: str) -> str | None:
    package, _, name = module.rpartition(".")
    if not package:
        spec = find_spec(module)
        return None if spec is None else spec.origin
    folder = os.path.dirname(_path(package) or "")
    if name + ".py" in _listing(folder):
        return os.path.join(folder, name + ".py")
    inner = os.path.join(folder, name, "__init__.py")
    return inner if name in _listing(folder) and os.path.isfile(inner) else None


@cache
def _listing(folder: str) -> list[str]:
    """Asking for a file by name would ignore its case, on some systems."""
    return os.listdir(folder) if folder else []


def _was_touched(path: str) -> bool:
    """Whether the file may have been written or removed since this process imported the project."""
    try:
        status = os.stat(path)
    except OSError:
        return True
    return max(status.st_mtime, status.st_ctime) > imported.STARTED_AT
