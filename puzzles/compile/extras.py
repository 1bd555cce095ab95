"""The items that follow the cells and the pieces: those for the colors of pieces, and those for the rules."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import gcd
from operator import sub
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from dlx import limits
from puzzles.compile.group import PuzzleSymmetry
from puzzles.compile.placements import Numbers
from puzzles.geometry.batches import checked
from puzzles.geometry.lattice import Cell, Cells, Integers, moved
from puzzles.model import Piece, Puzzle

Pair = tuple[int, int]  # the numbers of two neighbouring cells, the lower first


class ExtraItems(Protocol):
    """A family of items with the same bounds. They are numbered from 0."""

    bounds: tuple[int, int | None]

    @property
    def items(self) -> Sequence[Hashable]: ...

    def held(self, piece: int, cells: Numbers, ways: Numbers) -> Integers:
        """A row of items for each of these placements of one piece, with -1 for none."""

    def images(self, symmetry: PuzzleSymmetry) -> list[int]: ...


class Stain(NamedTuple):
    """An item that any number of options may cover: a piece's `color` lies on `cell`."""

    cell: Cell
    color: int


class Stains:
    """Where a colored piece can lie on the same cells in several ways, these items tell the ways apart, so
    that a symmetry knows which of them goes to which.
    """

    bounds: tuple[int, int | None] = (0, None)

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        colors = {color for piece in puzzle.pieces if self._needs(piece) for color in piece.colors}
        self._colors = sorted(colors - {0})
        self.items = [Stain(cell, color) for color, cell in product(self._colors, puzzle.board.cells)]

    def _needs(self, piece: Piece) -> bool:
        if not piece.colors or piece.high == 0:
            return False
        outlines = {way.cells for way in piece.orientations}
        return bool(self._puzzle.wrap) or len(outlines) < len(piece.orientations)

    def held(self, piece: int, cells: Numbers, ways: Numbers) -> Integers:
        if not self._needs(stained := self._puzzle.pieces[piece]):
            return np.empty((len(cells), 0), dtype=np.int64)
        colors = np.array([way.colors for way in stained.orientations])[ways]
        return np.where(colors, np.searchsorted(self._colors, colors) * len(self._puzzle.board) + cells, -1)

    def images(self, symmetry: PuzzleSymmetry) -> list[int]:
        firsts = np.arange(len(self._colors)) * len(symmetry.cells)
        images: list[int] = (firsts[:, None] + symmetry.cells).ravel().tolist()
        return images


class Contacts:
    """Which cells of the board touch. `beside[cell, k]` is the number of neighbour k, or -1."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        numbers = self.numbers = {cell: number for number, cell in enumerate(checked(puzzle.board.cells))}
        self.beside = np.full((len(numbers), puzzle.lattice.most_neighbours), -1)
        self.on_border = np.zeros(len(numbers), bool)
        for cell, number in numbers.items():
            limits.check()
            around = [-1 if other == cell else numbers.get(other, -1) for other in puzzle.neighbours(cell)]
            self.beside[number, : len(around)] = around
            self.on_border[number] = -1 in around and not numbers.keys() >= set(puzzle.neighbours(cell))

    def __iter__(self) -> Iterator[tuple[int, int, Pair]]:
        """Each contact from both of its sides: the cell, which of its neighbours, and the two as a pair."""
        for cell, row in enumerate(self.beside):
            limits.check()
            for k, other in enumerate(row.tolist()):
                if other >= 0:
                    yield cell, k, (min(cell, other), max(cell, other))

    def patterns(self, steps: Cells) -> Iterator[Cells]:
        """The translations of these steps that lead to as many different cells of the board."""
        puzzle = self.puzzle
        for cell in puzzle.board.cells:
            limits.check()
            step = tuple(map(sub, cell, moved(steps[0], puzzle.lattice.shifts[puzzle.lattice.phase])))
            cells = tuple(moved(cell, tuple(map(sub, other, steps[0]))) for other in steps)
            cells = tuple(map(puzzle.seams.folded, cells)) if puzzle.seams else cells
            if puzzle.lattice.is_translation(step) and len(self.numbers.keys() & cells) == len(steps):
                yield cells

    def inner(self, cells: Numbers) -> NDArray[np.bool_]:
        """By placement, cell and neighbour: whether that neighbour belongs to the placement too."""
        firsts = np.arange(len(cells))[:, None] * (len(self.beside) + 1)
        return np.isin(self.beside[cells] + firsts[..., None], cells + firsts)


@dataclass(frozen=True, order=True)  # as a tuple it would equal a cell
class GridLine:
    """An item that every tiling covers at least once: some piece crosses this inner line, or plane."""

    direction: int
    position: int


class GridLines:
    """A piece crosses a line where two of its cells touch across it."""

    bounds: tuple[int, int | None] = (1, None)

    def __init__(self, contacts: Contacts) -> None:
        self._contacts, puzzle = contacts, contacts.puzzle
        lattice, cells = puzzle.lattice, puzzle.board.cells
        # For each direction, the number of lines that go around a wrapped board; 0 if they do not.
        rounds = [gcd(*map(each._replace(offset=0).of_cell, puzzle.periods)) for each in lattice.strips]
        crossings: dict[GridLine, list[tuple[int, int, Pair]]] = defaultdict(list)
        for cell, k, pair in contacts:
            ends = cells[cell], lattice.neighbours(cells[cell])[k]
            for direction, (strips, count) in enumerate(zip(lattice.strips, rounds, strict=True)):
                low, high = sorted(map(strips.of_cell, ends))
                if low != high:
                    crossings[GridLine(direction, high % count if count else high)].append((cell, k, pair))
        self.items: list[GridLine] = []
        self._crossed = np.full_like(contacts.beside, -1)
        self._numbers: dict[frozenset[Pair], int] = {}  # on a narrow torus two lines can part the same cells
        for line in sorted(crossings) + _uncrossable(puzzle, rounds, set(crossings)):
            pairs = frozenset(pair for _, _, pair in crossings[line])
            if self._numbers.setdefault(pairs, len(self.items)) == len(self.items):
                self.items.append(line)
            for cell, k, _ in crossings[line]:
                self._crossed[cell, k] = self._numbers[pairs]

    def held(self, piece: int, cells: Numbers, ways: Numbers) -> Integers:
        return each_once(np.where(self._contacts.inner(cells), self._crossed[cells], -1))

    def images(self, symmetry: PuzzleSymmetry) -> list[int]:
        cells = symmetry.cells.tolist()
        return [self._numbers[frozenset(_image(pair, cells) for pair in pairs)] for pairs in self._numbers]


def _uncrossable(puzzle: Puzzle, rounds: list[int], crossable: set[GridLine]) -> list[GridLine]:
    """The first inner line across which no two cells touch, if there is one. It rules out every tiling."""
    for direction, (strips, count) in enumerate(zip(puzzle.lattice.strips, rounds, strict=True)):
        numbers = strips.of_cells(puzzle.board.array)
        for position in range(count) or range(int(numbers.min()) + 1, int(numbers.max()) + 1):
            if GridLine(direction, position) not in crossable:
                return [GridLine(direction, position)]
    return []


class Border(NamedTuple):
    """An item covered at most once: a copy of `piece` has one of these two cells, and not the other."""

    piece: str
    cell: Cell
    neighbour: Cell


class Borders:
    """Two copies of a piece that touch would both have the border between them."""

    bounds: tuple[int, int | None] = (0, 1)

    def __init__(self, contacts: Contacts) -> None:
        self._contacts, puzzle = contacts, contacts.puzzle
        self._numbers: dict[Pair, int] = {}
        self._borders = np.full_like(contacts.beside, -1)
        for cell, k, pair in contacts:
            self._borders[cell, k] = self._numbers.setdefault(pair, len(self._numbers))
        repeated = [index for index, piece in enumerate(puzzle.pieces) if piece.high not in (0, 1)]
        self._firsts = {index: rank * len(self._numbers) for rank, index in enumerate(repeated)}
        cells = puzzle.board.cells
        self.items: list[Border] = []
        for index in repeated:
            limits.check()
            self.items += [Border(puzzle.pieces[index].name, cells[a], cells[b]) for a, b in self._numbers]

    def held(self, piece: int, cells: Numbers, ways: Numbers) -> Integers:
        if piece not in self._firsts:
            return np.empty((len(cells), 0), dtype=np.int64)
        borders = each_once(np.where(self._contacts.inner(cells), -1, self._borders[cells]))
        return np.where(borders < 0, -1, borders + self._firsts[piece])

    def images(self, symmetry: PuzzleSymmetry) -> list[int]:
        cells = symmetry.cells.tolist()
        borders = [self._numbers[_image(pair, cells)] for pair in self._numbers]
        return [self._firsts[symmetry.pieces[piece]] + border for piece in self._firsts for border in borders]


@dataclass(frozen=True, order=True)
class Meeting:
    """An item for some cells that meet, which a rule keeps from being shared out in some way."""

    rule: str
    cells: Cells


class _Meetings:
    """A placement holds an item if `counts` says so of the cells that it has there, given as bits."""

    def __init__(
        self, contacts: Contacts, rule: str, groups: Iterable[Cells], counts: Callable[[int], bool], most: int
    ) -> None:
        self.bounds: tuple[int, int | None] = (0, most)
        distinct = {frozenset(map(contacts.numbers.__getitem__, cells)): cells for cells in groups}
        self.items = [Meeting(rule, cells) for cells in distinct.values()]
        self._numbers = {cells: number for number, cells in enumerate(distinct)}
        self._counts = np.array([bits > 0 and counts(bits) for bits in range(16)])
        shares: list[list[int]] = [[] for _ in contacts.numbers]  # for each cell, an item with its bit there
        for number, cells in enumerate(distinct.values()):
            for place, cell in enumerate(cells):
                shares[contacts.numbers[cell]].append(number << 4 | 1 << place)
        width = max(1, *map(len, shares))
        self._shares = np.array([own + [0] * (width - len(own)) for own in shares])

    def held(self, piece: int, cells: Numbers, ways: Numbers) -> Integers:
        shares = _sorted_rows(self._shares[cells])
        items, bits = shares >> 4, shares & 15
        for distance in 1, 2:  # so that the last share of each item has the bits of all four
            bits[:, distance:] |= bits[:, :-distance] * (items[:, distance:] == items[:, :-distance])
        return np.where(self._counts[bits] & (np.diff(items, append=-1) != 0), items, -1)

    def images(self, symmetry: PuzzleSymmetry) -> list[int]:
        image = symmetry.cells.tolist()
        return [self._numbers[frozenset(image[cell] for cell in cells)] for cells in self._numbers]


class Points:
    """Two pieces that touch would both have a point at which their cells meet."""

    bounds: tuple[int, int | None] = (0, 1)

    def __init__(self, contacts: Contacts) -> None:
        puzzle, numbers = contacts.puzzle, contacts.numbers
        self._numbers: dict[frozenset[int], int] = {}
        points: list[list[int]] = []  # of each cell
        for cell in checked(puzzle.board.cells):
            points.append([])
            for cells in puzzle.lattice.meetings(cell):
                folded = map(puzzle.seams.folded, cells) if puzzle.seams else cells
                if len(meeting := frozenset(numbers[each] for each in folded if each in numbers)) > 1:
                    points[-1].append(self._numbers.setdefault(meeting, len(self._numbers)))
        width = max(1, *map(len, points))
        self._points = np.array([own + [-1] * (width - len(own)) for own in points])
        board = puzzle.board.cells
        self.items = [Meeting("no-contact", tuple(board[k] for k in sorted(each))) for each in self._numbers]

    def held(self, piece: int, cells: Numbers, ways: Numbers) -> Integers:
        return each_once(self._points[cells])

    def images(self, symmetry: PuzzleSymmetry) -> list[int]:
        image = symmetry.cells.tolist()
        return [self._numbers[frozenset(image[cell] for cell in cells)] for cells in self._numbers]


def shared_sides(contacts: Contacts) -> ExtraItems:
    """Two pieces that touch would each have just one of two neighbours."""
    cells = contacts.puzzle.board.cells
    pairs = ((cells[a], cells[b]) for _, _, (a, b) in contacts)
    return _Meetings(contacts, "isolated", pairs, lambda bits: bits.bit_count() == 1, 1)


def crossroads(contacts: Contacts) -> ExtraItems:
    """Four pieces that meet would each have just one of the squares around a point."""
    squares = contacts.patterns(((0, 0), (0, 1), (1, 1), (1, 0)))
    return _Meetings(contacts, "no-crossroads", squares, lambda bits: bits.bit_count() == 1, 3)


def crossings(contacts: Contacts) -> ExtraItems:
    """Two pieces that cross would each have two opposite bars."""
    bars = contacts.patterns(contacts.puzzle.lattice.hub_cells)
    return _Meetings(contacts, "crossing", bars, lambda bits: bits & bits >> 2 > 0, 1)


def _image(pair: Pair, cells: list[int]) -> Pair:
    a, b = cells[pair[0]], cells[pair[1]]
    return min(a, b), max(a, b)


def each_once(items: NDArray[Any]) -> Integers:
    """A row for each placement, from its items by cell and neighbour."""
    rows = _sorted_rows(items)
    rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = -1
    return rows


def _sorted_rows(items: NDArray[Any]) -> Integers:
    return np.sort(items.reshape(len(items), items.shape[1] * items.shape[2]), axis=1)
