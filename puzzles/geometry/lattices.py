"""The lattices. Everything else reads them as data, so a further one needs only its entry here."""

from dataclasses import replace
from functools import cache
from itertools import permutations, product
from math import sqrt

import numpy as np

from puzzles.geometry.congruence import Floats
from puzzles.geometry.lattice import BurrToolsGrid, CellKind, Lattice, Strips

FILLED = "#Xx*1■█"


def _rotations_first(matrices: Floats) -> Floats:
    return matrices[np.argsort(np.linalg.det(matrices) < 0, kind="stable")]


def _box_turnings(dimensions: int) -> Floats:
    """Every way to permute and reverse the axes."""
    orders = np.eye(dimensions)[list(permutations(range(dimensions)))]
    signs = np.array(list(product((1, -1), repeat=dimensions)))
    return _rotations_first((orders[:, None] * signs[:, None]).reshape(-1, dimensions, dimensions))


@cache
def square_turnings() -> Floats:
    return _box_turnings(2)


@cache
def cube_turnings() -> Floats:
    return _box_turnings(3)


@cache
def hexagon_turnings() -> Floats:
    """The powers of a sixth of a turn, and each of them after a mirroring."""
    angles = np.arange(6) * np.pi / 3
    turns = np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
    return np.concatenate([turns, turns * (1, -1)])


@cache
def _prism_turnings() -> Floats:
    """Those of a hexagon, with and without turning it over."""
    matrices = np.zeros((2, 12, 3, 3))
    matrices[..., 0, 0] = [[1], [-1]]
    matrices[..., 1:, 1:] = hexagon_turnings()
    return _rotations_first(matrices.reshape(-1, 3, 3))


@cache
def _sphere_turnings() -> Floats:
    """Those of a cube whose edges run along the diagonals of a layer."""
    eighth = np.array([[sqrt(2), 0, 0], [0, 1, 1], [0, -1, 1]]) / sqrt(2)
    turnings: Floats = eighth @ cube_turnings() @ eighth.T
    return turnings


def _sets(smallest: int, names: str) -> tuple[tuple[str, int], ...]:
    return tuple((name, size) for size, name in enumerate(names.split(), smallest))


def _stacked(flat: Lattice, name: str, *steps: tuple[int, int, int]) -> Lattice:
    """Layers of a flat lattice. The steps lead to a cell's neighbours in the layers below and above."""
    kinds = (
        kind._replace(cell=(0, *kind.cell), steps=(*((0, *step) for step in kind.steps), *steps))
        for kind in flat.kinds
    )
    strips = (Strips((1, 0, 0)), *(each._replace(weights=(0, *each.weights)) for each in flat.strips))
    basis = ((1, 0, 0), *((0, *vector) for vector in flat.basis))
    return replace(flat, name=name, basis=basis, kinds=tuple(kinds), strips=strips, flat=flat, sets=())


SQUARE = Lattice(
    "square",
    basis=((1, 0), (0, 1)),
    kinds=(CellKind((0, 0), FILLED, ((-1, 0), (0, 1), (1, 0), (0, -1)), ((0, 0), (1, 0), (1, 1), (0, 1))),),
    turnings=square_turnings,
    strips=(Strips((1, 0)), Strips((0, 1))),
    noun="square",
    sets=_sets(1, "monominoes dominoes trominoes tetrominoes pentominoes hexominoes heptominoes octominoes"),
)

# Hexagons lie where row + column is even, so that a drawing has a space between neighbours.
HEX = Lattice(
    "hex",
    basis=((1, 1), (0, 2)),
    kinds=(
        CellKind(
            (0, 0),
            FILLED,
            steps=((-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)),
            corners=((1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1)),
        ),
    ),
    turnings=hexagon_turnings,
    pitch=(1, 3),
    unit=(sqrt(3) / 2, 0.5),
    noun="hexagon",
    drawing_rule="hexagons have a space between them, and every other row is shifted by one",
    cells_rule="as in a drawing, neighbours in a row are 2 columns apart, and rows are shifted by 1",
    sets=_sets(3, "trihexes tetrahexes pentahexes hexahexes"),
)

TRIANGLE = Lattice(
    "triangle",
    basis=((1, 1), (0, 2)),
    kinds=(
        CellKind((0, 0), "^", steps=((0, 1), (1, 0), (0, -1)), corners=((1, 0), (2, 1), (0, 1))),
        CellKind((0, 1), "vV", steps=((-1, 0), (0, 1), (0, -1)), corners=((0, 0), (2, 0), (1, 1))),
    ),
    turnings=hexagon_turnings,
    unit=(0.5, sqrt(3) / 2),
    strips=(Strips((1, 0)), Strips((1, 1), 0, 2), Strips((-1, 1), 1, 2)),
    noun="triangle",
    drawing_rule="'^' and 'v' take turns along every row and every column",
    sets=_sets(2, "diamonds triamonds tetriamonds pentiamonds hexiamonds heptiamonds"),
)

# A square is four quarters around a hub, and a column parts it from the next.
_N, _E, _S, _W = (0, 1), (1, 2), (2, 1), (1, 0)
_HALVES = {"p◤": (_N, _W), "q◥": (_N, _E), "b◣": (_W, _S), "d◢": (_E, _S)}
ABOLO = Lattice(
    "abolo",
    basis=((3, 0), (0, 4)),
    kinds=(
        CellKind(_N, "#", steps=((-1, 0), (1, 1), (1, -1)), corners=((-3, 0), (9, 0), (3, 6))),
        CellKind(_E, "#", steps=((0, 2), (1, -1), (-1, -1)), corners=((6, -4), (6, 8), (0, 2))),
        CellKind(_S, "#", steps=((1, 0), (-1, -1), (-1, 1)), corners=((9, 4), (-3, 4), (3, -2))),
        CellKind(_W, "#", steps=((0, -2), (-1, 1), (1, 1)), corners=((0, 8), (0, -4), (6, 2))),
    ),
    turnings=square_turnings,
    pitch=(3, 4),
    unit=(1 / 12, 1 / 12),
    noun="quarter",
    drawing_rule="a square is '#', and a half 'p', 'q', 'b' or 'd'; or draw the quarters around a '+'",
    cells_rule="the quarters of a square are [0, 1], [1, 0], [1, 2] and [2, 1], and squares lie 3 by 4 apart",
    sets=_sets(1, "monaboloes diaboloes triaboloes tetraboloes pentaboloes"),
    atoms=tuple(_HALVES.values()),
    hub=(1, 1),
    blocks=(("#", (_N, _W, _E, _S)), *((mark, half) for marks, half in _HALVES.items() for mark in marks)),
)

_DIAGONALS = ((-1, -1), (-1, 1), (1, 1), (1, -1))
STICK = Lattice(
    "stick",
    basis=((2, 0), (0, 2)),
    kinds=(
        CellKind((0, 1), "-", (*_DIAGONALS, (0, -2), (0, 2)), corners=((-3, -1), (3, -1), (3, 1), (-3, 1))),
        CellKind((1, 0), "|", (*_DIAGONALS, (-2, 0), (2, 0)), corners=((-1, -3), (1, -3), (1, 3), (-1, 3))),
    ),
    turnings=square_turnings,
    pitch=(4, 4),
    unit=(1 / 8, 1 / 8),
    noun="stick",
    drawing_rule="points are '+', two rows and columns apart, with '-' and '|' between them",
    cells_rule="as in a drawing, row + column is odd for all sticks",
    sets=_sets(1, "monosticks disticks tristicks tetrasticks"),
    hub=(0, 0),
    has_bars=True,
    blocks=(("#", ((0, 1), (1, 0), (1, 2), (2, 1))),),
)

_AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))

CUBE = replace(
    _stacked(SQUARE, "cube", (-1, 0, 0), (1, 0, 0)),
    turnings=cube_turnings,
    slides=_AXES,
    noun="cube",
    sets=_sets(3, "tricubes tetracubes pentacubes hexacubes"),
    burrtools=BurrToolsGrid(0, _AXES),
)

PRISM = replace(
    _stacked(TRIANGLE, "prism", (-1, 0, 0), (1, 0, 0)),
    turnings=_prism_turnings,
    slides=((1, 0, 0), (0, 0, 2), (0, 1, 1), (0, 1, -1)),
    noun="prism",
    burrtools=BurrToolsGrid(1, _AXES, phase=1),
)

# Each ball rests in the hollow between four of the layer before.
_HOLLOW = list(product((0, 1), repeat=2))
SPHERE = replace(
    _stacked(SQUARE, "sphere", *((-1, r, c) for r, c in _HOLLOW), *((1, -r, -c) for r, c in _HOLLOW)),
    turnings=_sphere_turnings,
    rise=(0.5, 0.5, sqrt(0.5)),
    balls=True,
    strips=(),
    noun="ball",
    burrtools=BurrToolsGrid(2, ((1, 1, 0), (0, 1, -1), (0, 1, 1))),
)

LATTICES = {lattice.name: lattice for lattice in (SQUARE, CUBE, HEX, TRIANGLE, SPHERE, PRISM, ABOLO, STICK)}


def usual_lattice(dimensions: int) -> Lattice:
    """What a puzzle lies on unless it says otherwise."""
    return SQUARE if dimensions == 2 else CUBE


def layered(flat: Lattice) -> Lattice | None:
    """The first lattice that has such layers."""
    return next((each for each in LATTICES.values() if each.flat == flat.with_phase(0)), None)
