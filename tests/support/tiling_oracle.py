"""Tilings by brute force, in plain Euclidean geometry. It shares no code and no table with `puzzles`.

A cell is a set of points, a piece is placed by trying every subset of the board, and symmetries are rotations
and reflections of real coordinates.
"""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
from remembering import remembered

HEIGHT = math.sqrt(3) / 2
GRAIN = 1000 * math.pi  # irrational, so that no coordinate is rounded from a tie


@dataclass
class Entry:
    name: str
    cells: dict  # cell -> color, 0 for none
    moves: str
    low: int
    high: int | None


@dataclass
class Case:
    lattice: str
    board: dict  # cell -> color
    entries: list
    goal: str = "tile"
    optional: set = field(default_factory=set)
    phase: int = 0  # of the board; the pieces have their hexagons and upward triangles on even cells
    pairs: set = field(default_factory=set)
    max_holes: int | None = None


def points(lattice, cell, phase):
    if lattice in ("square", "cube"):
        return [cell]
    if lattice == "prism":
        return [(cell[0] + up, *corner) for corner in points("triangle", cell[1:], phase) for up in (0, 1)]
    row, column = cell
    if lattice == "hex":
        return [(row * HEIGHT, column / 2)]
    apex, base = (row, row + 1) if (row + column) % 2 == phase else (row + 1, row)
    return [(apex * HEIGHT, column / 2), (base * HEIGHT, (column - 1) / 2), (base * HEIGHT, (column + 1) / 2)]


@cache
def motions(lattice, moves):
    if lattice == "cube":
        every = [np.eye(3)[list(p)] * s for p in permutations(range(3)) for s in product((1, -1), repeat=3)]
    elif lattice == "prism":
        every = [
            np.diag([sign, 0.0, 0.0]) + np.pad(m, (1, 0)) for sign in (1, -1) for m in motions("hex", "free")
        ]
    else:
        turns = 4 if lattice == "square" else 6
        angles = [2 * math.pi * k / turns for k in range(turns)]
        rotations = [np.array([[math.cos(a), -math.sin(a)], [math.sin(a), math.cos(a)]]) for a in angles]
        every = [rotation * sign for rotation in rotations for sign in ((1, 1), (1, -1))]
    if moves == "fixed":
        return every[:1]
    return [matrix for matrix in every if moves == "free" or np.linalg.det(matrix) > 0]


def spots(lattice, cells, phase, matrix):
    """Where each cell comes to lie, seen from the shape's centre of gravity."""
    corners = np.array([points(lattice, cell, phase) for cell in cells], dtype=float)
    turned = np.rint((corners - corners.mean(axis=(0, 1))) @ matrix.T * GRAIN).astype(int)
    return [frozenset(map(tuple, cell)) for cell in turned.tolist()]


@cache
def spots_as_they_lie(lattice, cells, phase):
    return spots(lattice, cells, phase, motions(lattice, "fixed")[0])


def looks(case, entry, then=None):
    """Every way in which the entry may lie, after the motion `then`."""
    rows = None if then is None else tuple(map(tuple, then))
    return _looks(case.lattice, tuple(entry.cells), tuple(entry.cells.values()), entry.moves, rows)


@cache
def _looks(lattice, cells, colors, moves, then):
    matrices = [matrix if then is None else then @ matrix for matrix in motions(lattice, moves)]
    return frozenset(frozenset(zip(spots(lattice, cells, 0, m), colors, strict=True)) for m in matrices)


def placements(case, entry):
    """Each placement as (name, set of (cell, the piece's color there))."""
    ways = [dict(look) for look in looks(case, entry)]
    for cells in combinations(sorted(case.board), len(entry.cells)):
        here = spots_as_they_lie(case.lattice, cells, case.phase)
        for way in (way for way in ways if way.keys() == set(here)):
            colors = [way[spot] for spot in here]
            meeting = zip(colors, map(case.board.get, cells), strict=True)
            if all(0 in pair or pair in case.pairs for pair in meeting):
                yield entry.name, frozenset(zip(cells, colors, strict=True))


def copies(case, entry):
    return (0 if case.goal == "most" else entry.low), entry.high


@remembered
def tilings(case, placed=frozenset()):
    options = [option for entry in case.entries for option in placements(case, entry)]
    covers = {option: {cell for cell, _ in option[1]} for option in options}
    ranges = {entry.name: copies(case, entry) for entry in case.entries}

    def extend(free, chosen, empty):
        used = Counter(name for name, _ in chosen)
        if any(high is not None and used[name] > high for name, (_, high) in ranges.items()):
            return
        if not free:
            if all(used[name] >= low for name, (low, _) in ranges.items()) and placed <= chosen:
                yield chosen, empty
            return
        cell = min(free)
        for option in options:
            if cell in covers[option] and covers[option] <= free:
                yield from extend(free - covers[option], chosen | {option}, empty)
        if case.goal != "tile" or cell in case.optional:
            yield from extend(free - {cell}, chosen, empty + 1)

    found = list(extend(set(case.board), frozenset(), 0))
    most_empty = min(empty for _, empty in found) if case.goal == "most" else case.max_holes
    return {tiling for tiling, empty in found if most_empty is None or empty <= most_empty}


@remembered
def symmetries(case, up_to):
    """Each symmetry of the puzzle, as where it takes the cells and the pieces' names."""
    found = []
    marks = {cell: (color, cell in case.optional) for cell, color in case.board.items()}
    home = dict(zip(spots_as_they_lie(case.lattice, tuple(case.board), case.phase), case.board, strict=True))
    for matrix in motions(case.lattice, "free" if up_to == "symmetry" else "one-sided"):
        turned = spots(case.lattice, case.board, case.phase, matrix)
        cells = {cell: home.get(spot) for cell, spot in zip(case.board, turned, strict=True)}
        if any(marks.get(image) != marks[cell] for cell, image in cells.items()):
            continue
        free = {entry.name: (looks(case, entry), copies(case, entry)) for entry in case.entries}
        names = {}
        for entry in case.entries:
            role = looks(case, entry, matrix), copies(case, entry)
            names[entry.name] = next((name for name in free if free[name] == role), None)
            free.pop(names[entry.name], None)
        if not free:
            found.append((cells, names))
    return found


def classes(case, up_to, placed=frozenset()):
    """The tilings, grouped into classes under the symmetries that keep the placed pieces."""

    def moved(tiling, cells, names):
        return frozenset((names[name], frozenset((cells[c], tint) for c, tint in on)) for name, on in tiling)

    group = [symmetry for symmetry in symmetries(case, up_to) if moved(placed, *symmetry) == placed]
    return {frozenset(moved(tiling, *symmetry) for symmetry in group) for tiling in tilings(case, placed)}


def plain(placements):
    """Placements of `puzzles`, in the terms of this module."""
    return frozenset(
        (laid.piece, frozenset(zip(laid.cells, laid._colors or [0] * len(laid.cells), strict=True)))
        for laid in placements
    )


BOARDS = {
    "square": [list(np.ndindex(sides)) for sides in ((2, 2), (2, 3), (3, 3), (2, 4), (4, 2), (1, 5))],
    "cube": [list(np.ndindex(sides)) for sides in ((2, 2, 2), (1, 2, 3), (3, 1, 3), (1, 1, 4), (2, 2, 1))],
    "hex": [
        [(0, 2), (0, 4), (1, 1), (1, 3), (1, 5), (2, 2), (2, 4)],
        [(0, 2), (1, 1), (1, 3), (2, 0), (2, 2), (2, 4)],
        [(row, 2 * rank + row) for row in range(2) for rank in range(4)],
    ],
    "triangle": [
        [(row, column) for row in range(2) for column in range(3)],
        [(row, column) for row in range(3) for column in range(2 - row, 3 + row)],
        [(row, column) for row in range(2) for column in range(1 - row, 5 - row)],
    ],
}
PRISM_BOARDS = [list(np.ndindex(sides)) for sides in ((2, 1, 3), (2, 1, 4), (1, 2, 3), (3, 1, 2), (2, 2, 2))]


def random_case(seed, lattice=None):
    """A small puzzle that is often symmetric and often solvable: its pieces are cut from its board."""
    rng = random.Random(seed)
    lattice = lattice or rng.choice(sorted(BOARDS))
    cells = list(rng.choice(BOARDS.get(lattice, PRISM_BOARDS)))
    if rng.random() < 0.2:
        cells.remove(rng.choice(cells))
    usual = rng.choice(["free", "one-sided", "one-sided", "fixed"])
    entries = []
    for name in "ABC"[: rng.randint(1, 3)]:
        start = rng.choice(cells)
        nearest = sorted(cells, key=lambda cell: math.dist(cell, start) + 2 * rng.random())
        low, high = rng.choice(
            [(1, 1), (1, 1), (0, 1), (0, 2), (2, 2), (0, None), (0, None), (1, None), (0, 0)]
        )
        moves = usual if rng.random() < 0.8 else rng.choice(["free", "one-sided", "fixed"])
        shape = nearest[: rng.choice([1, 2, 2, 3, 3, 4])]
        entries.append(Entry(name, dict.fromkeys(shape, 0), moves, low, high))
        if rng.random() < 0.3:  # a mirror twin or a congruent entry
            sign = rng.choice([-1, -1, 1])
            entries.append(Entry(name + "2", {(*c[:-1], sign * c[-1]): 0 for c in shape}, moves, low, high))
    phase = rng.randint(0, 1) if lattice in ("hex", "triangle", "prism") else 0
    board = [(*cell[:-1], cell[-1] + phase) for cell in cells]
    optional = set(rng.sample(board, rng.choice([0, 0, 0, 1, 2])))
    goal = rng.choice(["tile", "tile", "tile", "fit", "most"])
    return Case(lattice, dict.fromkeys(board, 0), entries, goal, optional, phase)


def twin_case(seed):
    """A symmetric board with room to spare, and pieces that a mirroring or a turn may exchange."""
    rng = random.Random(seed)
    lattice = sorted(BOARDS)[seed % 4]
    cells = list(rng.choice([board for board in BOARDS[lattice] if 6 <= len(board) <= 9]))
    shape = rng.sample(cells, rng.choice([3, 4]))
    moves = rng.choice(["one-sided", "one-sided", "fixed"])
    high = rng.choice([1, 2, None])
    entries = [
        Entry(name, {(*cell[:-1], sign * cell[-1]): 0 for cell in shape}, moves, 0, high)
        for name, sign in zip(
            "ABCD", rng.choice([(1, -1), (1, -1), (1, 1, -1, -1), (1, 1, -1)]), strict=False
        )
    ]
    return Case(lattice, dict.fromkeys(cells, 0), entries, rng.choice(["fit", "most"]))


def arguments(case):
    """The case as the arguments of a `Packing`."""

    def mark(cell):
        if cell not in case.board or cell in case.optional:
            return "?" if cell in case.board else "."
        return "^v"[(sum(cell[-2:]) + case.phase) % 2] if case.lattice in ("triangle", "prism") else "#"

    sides = [max(axis) + 1 for axis in zip(*case.board, strict=True)]
    marks = np.array([mark(cell) for cell in np.ndindex(*sides)]).reshape(-1, *sides[-2:])
    pieces = [
        {
            "name": entry.name,
            "shape": {"cells": list(entry.cells)},
            "moves": entry.moves,
            "count": f"{entry.low}..{'any' if entry.high is None else entry.high}",
        }
        for entry in case.entries
    ]
    board = "\n\n".join("\n".join(map("".join, layer)) for layer in marks)
    return {"board": board, "pieces": pieces, "lattice": case.lattice, "goal": case.goal}
