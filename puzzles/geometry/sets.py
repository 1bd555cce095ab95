"""The named sets of pieces: every connected shape of one size on a lattice, and a few others."""

import re
from functools import cache
from itertools import product
from operator import sub

import numpy as np

from dlx import InputError
from puzzles.checks import advice, one_of, shown
from puzzles.geometry.batches import batches
from puzzles.geometry.drawing import read_drawing
from puzzles.geometry.lattice import Cells, Integers, Lattice, moved
from puzzles.geometry.lattices import LATTICES
from puzzles.geometry.orientations import Orientation, ways_to_lie
from puzzles.geometry.shape import Shape

ONE_SIDED = "one-sided-"

MIXED = {
    "soma": ("cube", 3),
    "notchable": ("cube", 14),
    "tangram": ("abolo", 1),
}  # the lattice, and the least size
COPIES = {"tangram": {"L": 2, "S": 2}}

_SIZES = {name: size for lattice in LATTICES.values() for name, size in lattice.sets}
_SIZES |= {name: size for name, (_, size) in MIXED.items()}
SETS = {name: lattice for lattice in LATTICES.values() for name, _ in lattice.sets}
SETS |= {name: LATTICES[home] for name, (home, _) in MIXED.items()}
SETS |= {
    ONE_SIDED + name: lattice
    for name, lattice in SETS.items()
    if lattice.dimensions == 2 and name not in MIXED
}

# The members with customary letters, as they lie when they may not move.
_LETTERS = {
    "trominoes": "I=### L=#./##",
    "tetrominoes": "I=#### O=##/## T=###/.#. S=.##/##. L=#./#./##",
    "pentominoes": "F=.##/##./.#. I=##### L=#./#./#./## N=##../.### P=##/##/#. T=###/.#./.#. U=#.#/### "
    "V=#../#../### W=#../##./.## X=.#./###/.#. Y=..#./#### Z=##./.#./.##",
    "soma": "V=#./## L=#./#./## T=###/.#. Z=##./.## A=#./##//../.# B=#./##//#./.. P=#./##//../#.",
    "tangram": "L=b./#b M=db S=b Q=# P=dp",
}
_MIRROR_IMAGES = {"tetrominoes": "J=.#/.#/## Z=##./.##"}  # which have letters of their own in Tetris
_GREATER = re.compile(r"(one-sided-)?(hept|oct|non|enne|dec|undec|hendec|dodec)[aio]?(.+)")


def names(lattice: str) -> list[str]:
    """The sets that can be used on a lattice. Those of its layers go on it as well, one layer thick."""
    homes = dict.fromkeys([LATTICES[lattice], LATTICES[lattice].layer])
    return [name for home in homes for name in SETS if SETS[name] == home]


def smallest(name: str) -> int:
    """The number of cells of a set's first member, without generating it."""
    atoms = SETS[name].atoms
    return _SIZES[name.removeprefix(ONE_SIDED)] * (len(atoms[0]) if atoms else 1)


def lookup(text: str, lattice: Lattice) -> tuple[str, dict[str, Orientation]]:
    """The set that `text` names or takes one member of, and those shapes on a board's lattice, by name."""
    word, dot, member = text.partition(".")
    family = _family(word)
    home = SETS[family]
    if family not in names(lattice.name):
        raise InputError(f'the {family} need lattice = "{home.name}", but the lattice is {lattice.name}')
    shapes = members(family)
    if dot:
        name = member.strip().upper()
        known = shapes | _drawn(_MIRROR_IMAGES.get(family.removeprefix(ONE_SIDED), ""), home)
        if name not in known:
            raise InputError(f"the {family} have no member {shown(member)}; {advice(None, known)}")
        shapes = {name: known[name]}
    if lattice == home:
        return family, {name: Orientation(cells) for name, cells in shapes.items()}
    return family, {name: Shape.of(home, cells).lying_on(lattice) for name, cells in shapes.items()}


def _family(word: str) -> str:
    spelt = word.strip().lower()
    if spelt not in SETS and (greater := _GREATER.fullmatch(spelt)):
        for lattice in LATTICES.values():
            if lattice.sets and (last := lattice.sets[-1])[0].endswith(greater[3]) and len(greater[3]) > 3:
                raise InputError(
                    f"there is no set {shown(word)}: the sets end at the {last[0]}, of {last[1]} cells; "
                    "draw larger pieces"
                )
    return one_of(word, SETS)


@cache
def members(name: str) -> dict[str, Cells]:
    """The shapes of a set on its own lattice, next to the origin, by their names."""
    lattice = SETS[name]
    if name.startswith(ONE_SIDED):
        return _with_twins(members(name.removeprefix(ONE_SIDED)), lattice)
    if name in _LETTERS:
        return _drawn(_LETTERS[name], lattice)
    shapes = _notchable(lattice) if name == "notchable" else connected_shapes(lattice, _SIZES[name]).tolist()
    numbered = {str(number): tuple(map(tuple, cells)) for number, cells in enumerate(shapes, 1)}
    return numbered if lattice.usual_moves == "free" else _with_twins(numbered, lattice)


def _notchable(lattice: Lattice) -> list[Cells]:
    """The sticks of a six-piece burr that a saw can cut, the lightest first, less their mirror twins."""
    square = list(product(range(2), repeat=2))
    halves = [[cell for cell in square if cell[axis] == side] for axis, side in square]
    rectangles = [square, *halves, *([cell] for cell in square)]
    shallow = [each for each in rectangles if {(0, 0), (0, 1)} <= set(each)]  # where only the top may go
    sticks = set()
    for sections in product([square], shallow, rectangles, rectangles, shallow, [square]):
        cells = [(*cell, along) for along, section in enumerate(sections) for cell in section]
        if len(lattice.parts(cells)) == 1:
            sticks.add(min(way for way in ways_to_lie(lattice, cells, "free") if way[-1] == (1, 1, 5)))
    return sorted(sticks, key=lambda cells: (len(cells), cells))


def _drawn(letters: str, lattice: Lattice) -> dict[str, Cells]:
    pairs = (pair.split("=") for pair in letters.split())
    return {
        letter: read_drawing(drawing, lattice, False).lying_on(lattice).cells for letter, drawing in pairs
    }


@cache
def connected_shapes(lattice: Lattice, size: int) -> Integers:
    """One of each connected shape of that size, mirror images being the same, in the order of numbering."""
    atoms = grown = list(lattice.atoms) or [(kind.cell,) for kind in lattice.kinds]
    if size > 1:
        smaller = [tuple(map(tuple, cells)) for cells in connected_shapes(lattice, size - 1).tolist()]
        grown = [(*cells, *atom) for cells in smaller for atom in _beside(lattice, cells, atoms)]
    size = len(grown[0])
    sides = (2 * size * len(lattice.shifts),) * lattice.dimensions
    keys = set()
    for batch in batches(len(grown), size * len(lattice.symmetries("free"))):
        keys.update(_smallest(lattice, np.array(grown[batch]), sides))
    return np.stack(np.unravel_index([key[size:] for key in sorted(keys)], sides), axis=-1)


def _beside(lattice: Lattice, cells: Cells, atoms: list[Cells]) -> set[Cells]:
    """The atoms that touch a shape from outside."""
    outside = {other for cell in cells for other in lattice.neighbours(cell)}.difference(cells)
    if not lattice.atoms:
        return {(cell,) for cell in outside}
    steps = ((atom, tuple(map(sub, cell, own))) for cell in outside for atom in atoms for own in atom)
    laid = {tuple(moved(own, step) for own in atom) for atom, step in steps if lattice.is_translation(step)}
    return {atom for atom in laid if set(atom).isdisjoint(cells)}


def _smallest(lattice: Lattice, shapes: Integers, sides: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Of each shape, its least sorted cells as drawn and then as on the lattice, by their places in a box."""
    lying = lattice.transform(shapes, lattice.symmetries("free"))
    both = lying - lying.min(axis=2, keepdims=True), lying
    keys = np.concatenate([np.sort(np.ravel_multi_index(tuple(each.T), sides).T) for each in both], axis=2)
    least = np.lexsort(keys.transpose(2, 0, 1)[::-1])[:, 0]
    return list(map(tuple, keys[np.arange(len(keys)), least].tolist()))


def _with_twins(shapes: dict[str, Cells], lattice: Lattice) -> dict[str, Cells]:
    """The shapes, each followed by its mirror image where no turning gives that."""
    both = {}
    for name, cells in shapes.items():
        both[name] = cells
        turned = ways_to_lie(lattice, cells, "one-sided")
        if mirrored := ways_to_lie(lattice, cells, "free")[len(turned) :]:
            both[name + "'"] = mirrored[0]
    return both
