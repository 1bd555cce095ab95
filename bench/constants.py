"""Finding the numbers in the source of the solvers, and sorting them by what they are for.

    python bench/constants.py [SORT]

prints how many there are of each sort, or lists those of one sort. A number steers, unless a rule here
says otherwise.
"""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = {
    "dlx": "analysis beams costs driver engines portfolio queries repair runtime scheduling search transform",
    "puzzles": "boxes disassembly holes packing proofs",
}


class Sort(Enum):
    LAYOUT = "layout"  # formats, indices, codes, hashes, mathematics and the tolerances that proofs rely on
    LIMIT = "limit"  # what the manual promises, sizes in memory, and the timing of protocols
    STEERING = "steering"  # prices of work and heuristics, which decide only how long an answer takes


# Patterns for `path:name`. A number without a name of its own goes by that of its function.
_LAYOUT = [
    r"/(arrays|lanes|vectors|primes|path|format_1|checkpoint_file|units|meeting|scaling)\.py",
    r"frontier/kernels/(tables|records\.py:[a-z_]+$)",
    r"join/kernels/(reading|sifting|building\.py:[a-z_]+$)",
    # Codes and stand-ins for infinity.
    r":_?(NO_\w+|NONE|NOWHERE|NEVER|UNLIMITED|DEAD|FULL|WORST|COVERED|MATCHED|CLOSED|OPTIONAL)$",
    r":(MISSING|FINISHED|_LARGEST_POPULATION)$|halves\.py:_MANY$|threads\.py:round$",
    # Hashes, and the fields of words.
    r":(_ODD|_OTHER_ODD|_SCATTER|_JITTER_BITS|_?mixed|_hash|fingerprints|as_share|_empty|modulus)$",
    r":_?(LIMB|FIELD|HALF|SLOT|BLOCK|WIDEST_SCOPE|SUPPORT_LANES|TABLE_BYTES|most_ways|LONGEST)$",
    r":(score_of|_learn_branch_size|_layer|_bricks)$|(symmetry|links/cursor)\.py:__init__$",
    # Floating point.
    r":_?(ROUNDING|UNDERFLOW|TIE|DEAREST|TRUSTED_\w+|TOLERANCE|WHOLE|FRACTION|HEAVIEST)$",
    r":(_note|_visit|_upper_quartile)$|belief\.py:_(LEAST|MOST)$",
]
_LIMIT = [
    r"(?i:bytes|seconds|memory)",
    r"/(cluster|bar|machine|cards|staging|explaining|estimate)\.py",
    # The largest problem that something takes.
    r":_?(MAX|MOST)_(CELLS|ENTRIES|OPTIONS|LEVELS|CARDS|PIECES|SPAN|THREADS|LOSSES)$|bits/cursor\.py:_MOST",
    r":_MOST_(WORDS|EDGES|CLAUSES|IN_COUNTER|NUMBERS|CHOICES)$|:(most_terms|LARGEST_STEP|rival_solutions)$",
    # Memory.
    r":(_HEADROOM|_LAYERS_IN_PARTS|_TABLES_SHARE|_SLOTS_SHARE|take|read|_metered_call)$|stepper\.py:__init__$",
    # Promises, defaults and reports of progress.
    r":(FLOOR|saving_share|remote_job|challenges|fraction|_ALMOST_DONE|_follow|finish)$",
]
_PLAIN = {0, 1, 2}
_BITWISE = ast.LShift | ast.RShift | ast.BitAnd | ast.BitOr | ast.BitXor | ast.Mod | ast.Pow
_SIZE_IN_MEMORY = re.compile(r"_claim|require_memory|require_room|reserve|hold")
_SHAPES = re.compile(r"zeros|empty|range|round|shift_right|wrapping_\w+|getrandbits|reshape|int$")
_WORD_SIZES = {8, 32, 63, 64, 255, 256, 512, 1e9}
_LAID_OUT = r"^puzzles|engines|analysis|program"  # here 3 and 4 are axes, lanes, or the bytes of a number


class Constant(NamedTuple):
    path: str
    name: str  # its own, or that of its function
    node: ast.expr
    is_named: bool
    sort: Sort

    def __str__(self) -> str:
        value = ast.unparse(self.node)
        return f"{self.path}:{self.name}" + (
            f" = {value}" if self.is_named else f":{self.node.lineno} {value}"
        )

    @property
    def module(self) -> str:
        return self.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    @property
    def is_compiled(self) -> bool:
        return bool(re.search(r"^from dlx\.native\.jit import", (ROOT / self.path).read_text(), re.MULTILINE))


@cache
def inventory() -> list[Constant]:
    folders = (ROOT / package / name for package, names in FOLDERS.items() for name in names.split())
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return [each for file in files for each in _constants(file.relative_to(ROOT).as_posix())]


def _constants(path: str) -> Iterator[Constant]:
    tree = ast.parse((ROOT / path).read_text())
    for name, node in _named(tree.body):
        yield Constant(path, name, node, True, _sort_by_name(path, name))
    for function in _functions(tree.body):
        for node, around in _numbers(function, []):
            if abs(value_of(node)) not in _PLAIN:
                sort = _sort_by_use(path, node, around) or _sort_by_name(path, function.name)
                yield Constant(path, function.name, node, False, sort)


def _named(body: list[ast.stmt]) -> Iterator[tuple[str, ast.expr]]:
    """The numbers and tuples of numbers that are assigned in a module, or in its `Tuning` or `Sizes`."""
    for statement in body:
        match statement:
            case ast.ClassDef(name="Tuning" | "Sizes"):
                yield from _named(statement.body)
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                pairs = zip(map(ast.unparse, names), values, strict=True)
                yield from (pair for pair in pairs if _is_numbers(pair[1]))
            case ast.Assign([ast.Name(name), *_], value) | ast.AnnAssign(ast.Name(name), value=value):
                if value is not None and _is_numbers(value):
                    yield name, value


def _functions(body: list[ast.stmt]) -> Iterator[ast.FunctionDef]:
    for statement in body:
        if isinstance(statement, ast.FunctionDef):
            yield statement
        elif isinstance(statement, ast.ClassDef):
            yield from _functions(statement.body)


def _numbers(node: ast.AST, around: list[ast.AST]) -> Iterator[tuple[ast.expr, list[ast.AST]]]:
    """The largest expressions that are just a number, each with the nodes around it, the nearest first."""
    if isinstance(node, ast.expr) and _is_number(node):
        yield node, around
    else:
        for child in ast.iter_child_nodes(node):
            yield from _numbers(child, [node, *around])


def _is_numbers(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple):
        return bool(node.elts) and all(map(_is_numbers, node.elts))
    return _is_number(node)


def _is_number(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value):
            return type(value) in (int, float)
        case ast.UnaryOp(operand=operand):
            return _is_number(operand)
        case ast.BinOp(left, _, right):
            return _is_number(left) and _is_number(right)
    return False


def value_of(node: ast.expr) -> float:
    value: float = eval(ast.unparse(node))
    return value


def _sort_by_name(path: str, name: str) -> Sort:
    for patterns, sort in (_LAYOUT, Sort.LAYOUT), (_LIMIT, Sort.LIMIT):
        if any(re.search(pattern, f"{path}:{name}") for pattern in patterns):
            return sort
    return Sort.STEERING


def _sort_by_use(path: str, node: ast.expr, around: list[ast.AST]) -> Sort | None:
    """For a number without a name."""
    calls = [ast.unparse(each.func) for each in around if isinstance(each, ast.Call)]
    if any(map(_SIZE_IN_MEMORY.search, calls)):
        return Sort.LIMIT
    is_bitwise = isinstance(around[0], ast.BinOp | ast.AugAssign) and isinstance(around[0].op, _BITWISE)
    is_index = any(isinstance(each, ast.Subscript) for each in around)
    is_shape = bool(calls and _SHAPES.search(calls[0]))
    value = abs(value_of(node))
    is_size = value in _WORD_SIZES or (value in (3, 4) and re.search(_LAID_OUT, path))
    if is_bitwise or is_index or is_shape or is_size or not 1e-8 < value < 1 << 31:
        return Sort.LAYOUT
    return None


def main() -> None:
    if sys.argv[1:]:
        print(*(each for each in inventory() if each.sort is Sort(sys.argv[1])), sep="\n")
        return
    counts = Counter((each.sort, each.is_named) for each in inventory())
    for sort in Sort:
        print(f"{sort.value}: {counts[sort, True]} with a name, and {counts[sort, False]} without")


if __name__ == "__main__":
    main()
