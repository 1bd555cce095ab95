"""Reading BurrTools' `.xmpuzzle` files: gzipped XML with shapes, and problems made of them."""

import gzip
import html
import io
import re
import zlib
from collections import Counter
from math import prod
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from dlx import InputError, limits
from dlx.formats import MAX_ENTRIES, decode
from puzzles.checks import integer, located, shown
from puzzles.files.burrtools.grids import cells_at, lattice_of_grid
from puzzles.files.entries import HEAVIEST, MOST_COPIES, Entry, check_supply, named, unique
from puzzles.geometry import Lattice, Shape
from puzzles.geometry.forms import MOST_PIECE_CELLS, most_board_cells
from puzzles.model import Piece, Puzzle, StoredCounts

MOST_BYTES = 64 << 20  # unpacked
MOST_COLORS = 63
_SOLVED = "2"  # the state of a problem whose search has ended

_STRANGER = re.compile(r"[^_#+0-9\s]|\A\s*[0-9]")
_COLORED = re.compile(r"[0-9]+")
_DECLARATION = re.compile(r"\A\s*<\?xml[^>\n]*\?>")  # it names an encoding, but the text is decoded already
_COMMENT_TEXT = re.compile(rb"(<comment\b[^<>]*>)([^<]*)")  # BurrTools lets control characters into it
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def problems(data: bytes, name: str) -> list[str]:
    """The names of the problems in a file, empty where one has none."""
    with located(name):
        return [problem.get("name", "") for problem in _root(data).iterfind("problems/problem")]


def read(data: bytes, name: str, problem: int | None = None, max_entries: int = MAX_ENTRIES) -> Puzzle:
    """The problem of that number, from 1. A file of one problem needs no number."""
    with located(name):
        root = _root(data)
        grid = root.find("gridType")
        lattice = lattice_of_grid(0 if grid is None else _number(grid, "type", default=0))
        found = root.findall("problems/problem")
        number = _chosen(found, problem)
        with located(f"problem {number}"):
            return _read_problem(found[number - 1], root, lattice, max_entries)


def _root(data: bytes) -> Element:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"the gzip data is damaged or cut short ({error})") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"unpacked, it is larger than the limit of {MOST_BYTES >> 20} MiB")
    text = decode(_COMMENT_TEXT.sub(_without_text, data), "its XML")
    try:
        root: Element = ElementTree.fromstring(
            _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
        )
    except ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are refused") from None
    if root.tag != "puzzle":
        raise InputError(f"not a BurrTools file: its outermost element is {shown(root.tag)}, not 'puzzle'")
    if _number(root, "version", default=1) not in (1, 2):
        raise InputError(f"version {root.get('version')} of the format is unknown; 1 and 2 can be read")
    _restore_comment(root, data)
    return root


def _restore_comment(root: Element, data: bytes) -> None:
    """Its text is read apart from the XML, so that nothing in it can spoil the puzzle."""
    element, found = root.find("comment"), _COMMENT_TEXT.search(data)
    if element is not None and found and found[2].strip():
        text = html.unescape(decode(_CONTROL.sub(b"", found[2]), "its comment"))
        element.text = text + (element.text or "").lstrip("\n")


def _without_text(comment: re.Match[bytes]) -> bytes:
    """The lines must keep their numbers, for the messages."""
    return comment[1] + b"\n" * comment[0].count(b"\n", len(comment[1]))


def _chosen(found: list[Element], problem: int | None) -> int:
    if not found:
        raise InputError("it has no problem, only shapes; set one up on BurrTools' Puzzle tab")
    if problem is None and len(found) == 1:
        return 1
    if problem is not None and problem in range(1, len(found) + 1):
        return problem
    titles = "".join(f"\n  {number}: {shown(each.get('name', ''))}" for number, each in enumerate(found, 1))
    cause = f"it has {len(found)} problems" if problem is None else f"it has no problem {problem}"
    raise InputError(f"{cause}; choose one with --problem N:{titles}")


def _number(
    element: Element, key: str, default: int | None = None, low: int = 0, high: int | None = None
) -> int:
    value = element.get(key)
    if value is None and default is not None:
        return default
    with located(f"{key!r} of <{element.tag}>"):
        if value is None:
            raise InputError("it is missing")
        return integer(int(value) if re.fullmatch(r"\s*-?[0-9]{1,20}\s*", value) else value, low, high)


def _read_problem(problem: Element, root: Element, lattice: Lattice, max_entries: int) -> Puzzle:
    voxels = root.findall("shapes/voxel")
    result = problem.find("result")
    target = -1 if result is None else _number(result, "id", low=-1)
    if target not in range(len(voxels)):
        raise InputError("it has no result shape to fill")
    board = _read_voxel(voxels, target, lattice, most_board_cells(max_entries))
    pieces = _read_pieces(problem, voxels, lattice)
    pairs = frozenset(
        (_number(pair, "piece") + 1, _number(pair, "result") + 1) for pair in problem.iterfind("bitmap/pair")
    )
    # Without ranges the volume settles the number of holes, and BurrTools ignores the limit.
    max_holes = _number(problem, "maxHoles", default=len(board))
    limited = max_holes < len(board.optional) and any(piece.low != piece.high for piece in pieces)
    counts = _remarks(problem, "assemblies", "solutions")
    hues = (_remarks(color, "red", "green", "blue") for color in root.iterfind("colors/color"))
    return Puzzle(
        board,
        pieces,
        name=problem.get("name") or None,
        comment=(root.findtext("comment") or "").strip() or None,
        separable=problem.get("separable") == "true",
        max_holes=max_holes if limited else None,
        color_pairs=pairs,
        hues={k: (rgb[0], rgb[1], rgb[2]) for k, rgb in enumerate(hues, 1) if rgb and max(rgb) < 256},
        stored=StoredCounts(*counts) if counts and problem.get("state") == _SOLVED else None,
    )


def _remarks(element: Element, *keys: str) -> list[int] | None:
    """Numbers on which the puzzle does not depend, so that a fault in them is no reason to refuse it."""
    try:
        return [_number(element, key) for key in keys]
    except InputError:
        return None


def _read_pieces(problem: Element, voxels: list[Element], lattice: Lattice) -> tuple[Piece, ...]:
    entries: list[Entry] = []
    taken: Counter[str] = Counter()
    cells = 0
    for entry in problem.iterfind("shapes/shape"):
        number = _number(entry, "id")
        if number >= len(voxels):
            raise InputError(
                f"it uses shape {number}, but the file has only {len(voxels)} shapes, numbered from 0"
            )
        shape = _read_voxel(voxels, number, lattice, MOST_PIECE_CELLS)
        with located(f"shape {number}"):
            if shape.optional:
                raise InputError("a piece has '+' cells, which only the result can have")
            low, high = _read_count(entry)
            groups = _read_groups(entry, high)
            weight = _weight(voxels[number])
        lying = shape.lying_on(lattice)
        name = voxels[number].get("name", "").strip()
        name = name and unique(name, taken)
        piece = Piece(
            name, lattice, lying.cells, "one-sided", low, high, lying.colors, *groups, weight=weight
        )
        entries.append(Entry(piece))
        check_supply(len(entries), cells := cells + len(shape))
    if not entries:
        raise InputError("it has no pieces")
    return named(entries)


def _weight(voxel: Element) -> int:
    """The puzzle does not depend on it, so a fault in it is no reason to refuse the file."""
    try:
        return _number(voxel, "weight", default=1, low=-HEAVIEST, high=HEAVIEST)
    except InputError:
        return 1


def _read_count(entry: Element) -> tuple[int, int]:
    if "min" in entry.attrib or "max" in entry.attrib:
        low = _number(entry, "min", high=MOST_COPIES)
        return low, _number(entry, "max", low=low, high=MOST_COPIES)
    count = _number(entry, "count", default=1, high=MOST_COPIES)
    return count, count


def _read_groups(entry: Element, copies: int) -> tuple[int, tuple[tuple[int, int], ...]]:
    """The group of all the copies, or else how many of them may belong to each of several."""
    shares = Counter({_number(entry, "group", default=0): copies})
    for child in entry.iterfind("group"):
        shares[_number(child, "group")] = min(_number(child, "count"), copies)
    shared = tuple(sorted((group, count) for group, count in shares.items() if group and count))
    return (shared[0][0], ()) if len(shared) == 1 and shared[0][1] == copies else (0, shared)


def _read_voxel(voxels: list[Element], number: int, lattice: Lattice, most_cells: int) -> Shape:
    limits.check()
    voxel = voxels[number]
    with located(f"shape {number}"):
        _number(voxel, "type", default=0, high=0)
        sides = [_number(voxel, axis) for axis in "zyx"]
        text = voxel.text or ""
        if stranger := _STRANGER.search(text):
            raise InputError(f"character {stranger.end()} of its cells is an unexpected {stranger[0][-1]!r}")
        if not 0 < (count := text.count("#") + text.count("+")) <= most_cells:
            raise InputError(
                f"it has {count:,} cells, over the limit of {most_cells:,}" if count else "it has no cell"
            )
        text = "".join(text.split())
        marks = np.frombuffer(_COLORED.sub("", text).encode(), dtype=np.uint8)
        if len(marks) != prod(sides):
            raise InputError(f"its sides make {prod(sides):,} positions, but it lists {len(marks):,}")
        filled = marks != ord("_")
        cells = cells_at(np.argwhere(filled.reshape(sides)), lattice)
        optional = frozenset(map(tuple, cells[marks[filled] == ord("+")].tolist()))
        colors = zip(cells.tolist(), _colors(text), strict=True) if _COLORED.search(text) else ()
        in_order = cells[np.lexsort(cells.T[::-1])]
        return Shape(lattice, in_order, optional, {tuple(cell): color for cell, color in colors if color})


def _colors(text: str) -> list[int]:
    """The color of each cell that is not empty."""
    colors = re.findall(r"[#+]([0-9]*)", text)
    for digits in set(colors):
        if len(digits) > 2 or int(digits or 0) > MOST_COLORS:
            raise InputError(f"the color {shown(digits)} is not one of 1 to {MOST_COLORS}")
    return [int(digits or 0) for digits in colors]
