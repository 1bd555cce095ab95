"""The named sets of pieces, grown cell by cell: polyominoes, polycubes, polyhexes and polyiamonds."""

from functools import cache
from math import prod

import numpy as np

from puzzles.geometry.drawing import read_drawing
from puzzles.geometry.lattice import CUBE, HEX, SQUARE, TRIANGLE, Cells, Lattice

ONE_SIDED = "one-sided-"

_FAMILIES = (
    (SQUARE, 1, "monominoes dominoes trominoes tetrominoes pentominoes hexominoes heptominoes octominoes"),
    (CUBE, 3, "tricubes tetracubes pentacubes hexacubes"),
    (HEX, 3, "trihexes tetrahexes pentahexes hexahexes"),
    (TRIANGLE, 2, "diamonds triamonds tetriamonds pentiamonds hexiamonds heptiamonds"),
)
_SIZES = {
    name: (lattice, size)
    for lattice, smallest, family in _FAMILIES
    for size, name in enumerate(family.split(), smallest)
}

SETS: dict[str, Lattice] = {name: lattice for name, (lattice, _) in _SIZES.items()} | {"soma": CUBE}
SETS |= {ONE_SIDED + name: lattice for name, lattice in SETS.items() if lattice.dimensions == 2}

# Which generated shape has which customary letter, and how it lies when it may not move.
_LETTERS = {
    "trominoes": "I=### L=#./##",
    "tetrominoes": "I=#### O=##/## T=###/.#. S=.##/##. L=#./#./##",
    "pentominoes": "F=.##/##./.#. I=##### L=#./#./#./## N=##../.### P=##/##/#. T=###/.#./.#. U=#.#/### "
    "V=#../#../### W=#../##./.## X=.#./###/.#. Y=..#./#### Z=##./.#./.##",
    "soma": "V=#./## L=#./#./## T=###/.#. Z=##./.## A=#./##//../.# B=#./##//#./.. P=#./##//../#.",
}


def names(lattice: str) -> list[str]:
    """The sets that can be used on a lattice. Polyominoes go on cubes as well, one cube thick."""
    homes = (lattice, SQUARE.name) if lattice == CUBE.name else (lattice,)
    return [name for home in homes for name in SETS if SETS[name].name == home]


def smallest(name: str) -> int:
    """The number of cells of a set's first member, without generating it."""
    return _SIZES[name.removeprefix(ONE_SIDED).replace("soma", "tricubes")][1]


@cache
def members(name: str) -> dict[str, Cells]:
    """The shapes of a set on its own lattice, by their names."""
    lattice = SETS[name]
    if name == "soma":
        solids = [cells for family in ("tricubes", "tetracubes") for cells in members(family).values()]
        return _lettered(name, [cells for cells in solids if not _is_box(cells)])
    if name.startswith(ONE_SIDED):
        return _with_twins(members(name.removeprefix(ONE_SIDED)), lattice)
    shapes = _free_shapes(*_SIZES[name])
    if name in _LETTERS:
        return _lettered(name, shapes)
    numbered = {str(number): cells for number, cells in enumerate(shapes, 1)}
    return _with_twins(numbered, lattice) if lattice == CUBE else numbered


@cache
def _free_shapes(lattice: Lattice, size: int) -> list[Cells]:
    """One of each connected shape of that size, mirror images being the same, in the order of numbering."""
    if size == 1:
        return [((0,) * lattice.dimensions,)]
    grown = {
        tuple(sorted((*cells, neighbour)))
        for cells in _free_shapes(lattice, size - 1)
        for cell in cells
        for neighbour in lattice.neighbours(cell)
        if neighbour not in cells
    }
    return [cells for _, cells in sorted({_smallest(lattice, cells) for cells in grown})]


def _smallest(lattice: Lattice, cells: Cells) -> tuple[Cells, Cells]:
    """The smallest sorted cell list of the shape as it would be drawn, and as it lies on the lattice."""
    images = lattice.transform(np.array(cells), lattice.symmetries("free"))
    drawings = images - images.min(axis=1, keepdims=True)
    pairs = zip(drawings.tolist(), images.tolist(), strict=True)
    drawn, lying = min((sorted(drawing), sorted(image)) for drawing, image in pairs)
    return tuple(map(tuple, drawn)), tuple(map(tuple, lying))


def _is_box(cells: Cells) -> bool:
    return len(cells) == prod(max(axis) + 1 for axis in zip(*cells, strict=True))


def _lettered(name: str, shapes: list[Cells]) -> dict[str, Cells]:
    lattice = SETS[name]
    moves = lattice.usual_moves
    pairs = (pair.split("=") for pair in _LETTERS[name].split())
    drawn = {letter: read_drawing(drawing, lattice, may_be_optional=False).cells for letter, drawing in pairs}
    letters = {min(lattice.orientations(cells, moves)): letter for letter, cells in drawn.items()}
    found = {letters[min(lattice.orientations(cells, moves))] for cells in shapes}
    return {letter: cells for letter, cells in drawn.items() if letter in found}


def _with_twins(shapes: dict[str, Cells], lattice: Lattice) -> dict[str, Cells]:
    """The shapes, each followed by its mirror image where no turning gives that."""
    both = {}
    for name, cells in shapes.items():
        both[name] = cells
        turned = lattice.orientations(cells, "one-sided")
        if mirrored := lattice.orientations(cells, "free")[len(turned) :]:
            both[name + "'"] = mirrored[0]
    return both
