"""Changing one constant of the solvers at a time, without editing a file.

After `install`, the solvers are imported in a form in which each use of a steering constant calls `read`.
That counts the uses, and applies the change. A kernel is compiled from altered text instead.
"""

import ast
import builtins
import gc
import os
import sys
from collections import Counter
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from constants import ROOT, Constant, Sort, inventory, value_of

STEERING = [each for each in inventory() if each.sort is Sort.STEERING]
reads: Counter[int] = Counter()  # by the place of a constant in STEERING
_factors: dict[int, float] = {}
_set_aside: list[tuple[Any, dict[Any, Any]]] = []  # kernels, with their machine code


def install() -> None:
    assert "dlx" not in sys.modules
    vars(builtins)["_read_constant"] = read
    sys.meta_path.insert(0, _Finder)


def read(number: int, value: Any) -> Any:
    reads[number] += 1
    return _scaled(value, _factors[number]) if number in _factors else value


def alter(constant: Constant, factor: float) -> None:
    """For the rest of this process."""
    _factors[STEERING.index(constant)] = factor
    if constant.is_compiled:
        _alter_kernels(constant, factor)


def note_kernels() -> None:
    """Take the constants of the kernels that have been loaded as reached."""
    from dlx.native import sources

    modules = {
        name for kernel in _kernels() if kernel._versions for name in sources.sources_of(kernel._name[0])
    }
    reads.update(k for k, each in enumerate(STEERING) if each.module in modules and each.is_compiled)


def set_kernels_aside() -> None:
    """Each must be loaded again when it is next called."""
    for kernel in _kernels():
        _set_aside.append((kernel, kernel._versions))
        kernel._versions = {}


def reload_kernels() -> None:
    for kernel, versions in _set_aside:
        kernel._versions |= versions


def _kernels() -> list[Any]:
    from dlx.native.handle import Kernel

    gc.unfreeze()
    return [each for each in gc.get_objects() if type(each) is Kernel]


def _alter_kernels(constant: Constant, factor: float) -> None:
    from dlx.native import keys, sources

    read_source, node = sources.read, constant.node
    source = read_source(constant.module)
    lines = source.text.split(b"\n")
    line, value = lines[node.lineno - 1], _scaled(value_of(node), factor)
    lines[node.lineno - 1] = line[: node.col_offset] + repr(value).encode() + line[node.end_col_offset :]
    altered = source._replace(text=b"\n".join(lines))
    vars(sources)["read"] = lambda module: altered if module == constant.module else read_source(module)
    sources.sources_of.cache_clear()
    keys.digest_of.cache_clear()
    set_kernels_aside()


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, tuple):
        return tuple(_scaled(each, factor) for each in value)
    return round(value * factor) if isinstance(value, int) else value * factor


class _Rewriter(ast.NodeTransformer):
    """Wraps the uses of the constants in one file."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._unnamed = {
            _place(each.node): k for k, each in enumerate(STEERING) if each.path == path and not each.is_named
        }

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) and (number := self._number_of(node)) is not None:
            return ast.Call(ast.Name("_read_constant", ast.Load()), [ast.Constant(number), node], [])
        return self.generic_visit(node)

    def _number_of(self, node: ast.expr) -> int | None:
        match node:
            case ast.Name(name, ast.Load()) if name.isupper():
                return self._nearest(name)
            case ast.Attribute(ast.Name("TUNING" | "SIZES" | "policy" | "prices"), name, ast.Load()):
                return self._nearest(name)
        return self._unnamed.get(_place(node))

    def _nearest(self, name: str) -> int | None:
        """Of the constants of that name, the one that this file means."""
        named = [each for each in inventory() if each.is_named and each.name == name]
        if name.startswith("_"):
            named = [each for each in named if each.path == self._path]
        nearest = max(named, key=lambda each: len(os.path.commonpath([each.path, self._path])), default=None)
        return STEERING.index(nearest) if nearest in STEERING else None


def _place(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        path = Path(self.path).resolve()
        tree = _Rewriter(path.relative_to(ROOT).as_posix()).visit(ast.parse(path.read_text()))
        code: CodeType = compile(ast.fix_missing_locations(tree), self.path, "exec")
        return code


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] not in ("dlx", "puzzles") or not (spec := PathFinder.find_spec(name, path)):
            return None
        assert spec.origin is not None
        spec.loader = _Loader(name, spec.origin)
        return spec
