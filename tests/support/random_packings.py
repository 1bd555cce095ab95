"""Seeded small packings of every lattice, goal and kind of moves, about half of them solvable."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

from puzzles.geometry.lattice import MOVES
from puzzles.geometry.lattices import LATTICES
from puzzles.geometry.orientations import Orientation, images, ways_to_lie
from puzzles.geometry.shape import Shape
from puzzles.model.placement import Placement
from puzzles.model.puzzle import Piece, Puzzle
from puzzles.packing import Packing


def blob(rng, lattice, size):
    cells = [lattice.first_cell]
    while len(cells) < size:
        if (cell := rng.choice(lattice.neighbours(rng.choice(cells)))) not in cells:
            cells.append(cell)
    return cells


def board_cells(rng, lattice, size):
    """A blob; often a symmetric one, and sometimes in islands."""
    tries = 20 if size < 12 and rng.random() < 0.5 else 1
    for _ in range(tries):
        cells = blob(rng, lattice, size)
        turned = images(lattice, Orientation(tuple(cells)))
        if len(set(turned)) < len(turned):
            break
    if tries == 1 and rng.random() < 0.4:
        cells = rng.sample(cells, max(size - rng.randint(1, 2), 1))
    return sorted(cells)


def cut(rng, lattice, cells, largest):
    """The cells in parts, now and then in a part that is not connected."""
    left, parts = sorted(cells), []
    while left:
        part = [left.pop(0)]
        for _ in range(rng.randint(1, largest - 1)):
            beside = {neighbour for cell in part for neighbour in lattice.neighbours(cell)}
            near = [cell for cell in left if cell in beside or rng.random() < 0.02]
            if near:
                part.append(rng.choice(near))
                left.remove(part[-1])
        parts.append(tuple(sorted(part)))
    return parts


@cache
def least_orientation(lattice, cells, moves):
    return min(ways_to_lie(lattice, cells, moves))


def solvable_puzzle(rng, size, largest=4, hubs=False):
    """A puzzle that was made by cutting up its board."""
    lattice = rng.choice([each for each in LATTICES.values() if bool(each.hub) == hubs])
    cells = board_cells(rng, lattice, size)
    goal = rng.choice(["tile", "tile", "tile", "fit", "most"])
    optional = rng.sample(cells, rng.choice([0, 0, 0, 1, min(3, len(cells))]))
    may_be_empty = optional if goal == "tile" else rng.sample(cells, min(3, len(cells)))
    empty = [cell for cell in may_be_empty if rng.random() < 0.6][: len(cells) - 1]
    parts = cut(rng, lattice, set(cells) - set(empty), largest)
    moves, mixed, merged = rng.choice(MOVES), rng.random() < 0.2, len(parts) > 3 or rng.random() < 0.5
    entries = {}
    for number, part in enumerate(parts):
        own = rng.choice(MOVES) if mixed else moves
        shape = least_orientation(lattice, ways_to_lie(lattice, part, "fixed")[0], own)
        entries.setdefault((shape, own, 0 if merged else number), []).append(part)
    pieces, laid = [], []
    for number, ((shape, own, _), copies) in enumerate(entries.items()):
        n = len(copies)
        low, high = rng.choice([(n, n)] * 6 + [(0, n), (n - 1, n + 1), (0, None), (n, None)])
        pieces.append(Piece(f"p{number}", lattice, shape, own, low, high))
        laid += [Placement(pieces[-1].name, part) for part in copies]
    placed = rng.sample(laid, 1) if rng.random() < 0.2 else []
    max_holes = len(empty) if goal != "most" and rng.random() < 0.1 else None
    return Puzzle(Shape.of(lattice, cells, optional), tuple(pieces), goal, tuple(placed), max_holes=max_holes)


def disturbed(rng, puzzle):
    """The puzzle with one change that may leave it without a solution."""
    lattice, pieces = puzzle.lattice, list(puzzle.pieces)
    k = rng.randrange(len(pieces))
    change = rng.choice(["shape", "shape", "shape", "count", "moves", "twin", "colors"])
    if change == "shape":
        cells = ways_to_lie(lattice, blob(rng, lattice, len(pieces[k].cells)), "fixed")[0]
        pieces[k] = replace(pieces[k], cells=cells)
    elif change == "count":
        low = rng.randint(0, 2)
        pieces[k] = replace(pieces[k], low=low, high=low + rng.randint(0, 1))
    elif change == "moves":
        pieces = [replace(piece, moves=rng.choice(MOVES[1:])) for piece in pieces]
    elif change == "twin":
        pieces[k] = replace(pieces[k], moves="one-sided", low=0)
        pieces.append(replace(pieces[k], name="twin", cells=pieces[k].images[-1].cells))
    else:
        pieces[k] = replace(pieces[k], colors=(1, *(rng.randint(0, 2) for _ in pieces[k].cells[1:])))
        colors = {cell: rng.randint(1, 2) for cell in puzzle.board.cells if rng.random() < 0.15}
        puzzle = replace(puzzle, board=replace(puzzle.board, colors=colors), color_pairs=frozenset({(1, 1)}))
    return replace(puzzle, pieces=tuple(pieces), placed=())


@cache
def _random_puzzle(seed, sizes, hubs):
    """With the cells to leave open. A puzzle cannot change, so the tests share it and its orientations."""
    rng = random.Random(seed)
    puzzle = solvable_puzzle(rng, rng.randint(*sizes), hubs=hubs)
    if rng.random() < 0.5:
        puzzle = disturbed(rng, puzzle)
    taken = {cell for placement in puzzle.placed for cell in placement.cells}
    free = [cell for cell in puzzle.board.cells if cell not in taken]
    return puzzle, [rng.choice(free)] if len(free) > 1 and rng.random() < 0.1 else []


def random_packing(seed, sizes=(4, 9), hubs=False):
    puzzle, left_open = _random_puzzle(seed, sizes, hubs)
    return Packing.of(puzzle).without(left_open) if left_open else Packing.of(puzzle)


def as_sets(tilings):
    """Tilings in a form that ignores order, but not repeats."""
    return Counter(frozenset(tiling.placements) for tiling in tilings)
