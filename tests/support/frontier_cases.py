"""Matrices for the tests of the frontier engine and the ordering, and an independent oracle."""

import itertools
from collections import Counter

import numpy as np
from remembering import remembered

from dlx.model.matrix import Matrix

DOMINO = ["##"]
TETROMINOES = ["####", "##/##", "###/.#.", "##./.##", "###/#.."]
PENTOMINOES = [
    *(".##/##./.#.", "#####", "####/#...", "###./..##", "###/##.", "###/.#./.#."),
    *("###/#.#", "###/#../#..", "##./.##/..#", ".#./###/.#.", "####/.#..", "##./.#./.##"),
]


def matrix_of(options, bounds, order=None):
    """Each option is a list of items, or of (item, color, amount)."""
    entries = [entry if isinstance(entry, tuple) else (entry, 0, 1) for option in options for entry in option]
    items, colors, amounts = np.array(entries, np.int64).reshape(-1, 3).T
    low, high = np.array(bounds, np.int64).reshape(-1, 2).T
    starts = np.cumsum([0, *map(len, options)])
    return Matrix.build(starts, items, low, high, colors=colors, amounts=amounts, order=order)


def box(*sides):
    return list(itertools.product(*map(range, sides)))


def turns(dimensions):
    """Every rotation and reflection, as a function of a cell."""
    for axes in itertools.permutations(range(dimensions)):
        for signs in itertools.product((1, -1), repeat=dimensions):
            yield lambda cell, axes=axes, signs=signs: [s * cell[a] for a, s in zip(axes, signs, strict=True)]


def at_origin(cells):
    return [tuple(cell) for cell in (np.array(cells) - np.min(cells, axis=0)).tolist()]


def tiling(cells, drawings, copies=None, rng=None):
    """The matrix, the number of each cell's item, and the symmetries. With `rng` the matrix is shuffled."""
    size = len(cells) + (len(drawings) if copies else 0)
    numbers = rng.sample(range(size), size) if rng else list(range(size))
    item = dict(zip(cells, numbers, strict=False))
    options = []
    for piece, drawing in enumerate(drawings):
        rows = drawing.split("/")
        shape = [(r, c, 0) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
        for form in sorted({tuple(sorted(at_origin([*map(turn, shape)]))) for turn in turns(len(cells[0]))}):
            for cell in cells:
                own = [item.get(tuple(map(lambda a, b, c: a + b - c, cell, part, form[0]))) for part in form]
                if None not in own:
                    options.append([*own, numbers[len(cells) + piece]] if copies else own)
    if rng:
        rng.shuffle(options)
    bounds = np.ones((size, 2), np.int64)
    bounds[numbers[len(cells) :]] = copies or 1
    symmetries = []
    for turn in turns(len(cells[0])):
        images = at_origin([*map(turn, cells)])
        if set(images) == set(cells):
            symmetries.append(np.arange(size))
            symmetries[-1][numbers[: len(cells)]] = [item[image] for image in images]
    return matrix_of(options, bounds), item, symmetries


def random_options(rng, items, count, reach=None):
    """Options and bounds of every kind. An option's items lie within `reach` of each other."""
    kinds = [(1, 1), (1, 1), (0, 1), (0, 1), (0, 1), (0, 2), (2, 2), (1, 3), (1, 99), (0, 99), (0, 0)]
    if rng.random() < 0.3:
        kinds = kinds[:4]
    bounds = [rng.choice(kinds) for _ in range(items)]
    palettes = [rng.choice([0, 0, 1, 2, 4]) for _ in range(items)]
    options = []
    for _ in range(count):
        first = rng.randrange(items)
        near = range(max(0, first - (reach or items)), min(items, first + (reach or items)))
        others = sorted(set(rng.choices(near, k=rng.randrange(3))) - {first})
        colors = [0, *(rng.randint(0, palettes[other]) for other in others)]
        amounts = [1 if color else rng.choice([1] * 8 + [2, 3]) for color in colors]
        options.append(list(zip([first, *others], colors, amounts, strict=True)))
    return options, bounds


def is_solution(options, bounds, chosen):
    entries = [entry if isinstance(entry, tuple) else (entry, 0, 1) for k in chosen for entry in options[k]]
    used = Counter(item for item, _, _ in {entry for entry in entries if entry[1]})
    for item, color, amount in entries:
        used[item] += 0 if color else amount
    return all(low <= used[item] <= high for item, (low, high) in enumerate(bounds))


@remembered
def brute_force(options, bounds):
    """Every solution, by growing the sets of options that pass no upper bound."""
    ceilings = [(0, high) for _, high in bounds]
    sets = [()]
    for option in range(len(options)):
        sets += [(*chosen, option) for chosen in sets if is_solution(options, ceilings, (*chosen, option))]
    return [chosen for chosen in sets if is_solution(options, bounds, chosen)]
