"""Between the cells of a lattice and the positions (z, y, x) in the box of a BurrTools shape."""

from itertools import product

import numpy as np

from dlx import InputError
from puzzles.geometry import LATTICES, Integers, Lattice, Shape
from puzzles.geometry.congruence import is_whole

_OTHER_GRIDS = {3: "rhombic tetrahedra", 4: "tetrahedra and octahedra"}


def lattice_of_grid(grid_type: int) -> Lattice:
    known = {each.burrtools: each for each in LATTICES.values() if each.burrtools}
    for grid, lattice in known.items():
        if grid.type == grid_type:
            return lattice.with_phase(grid.phase)
    readable = ", ".join(f"{lattice.name}s" for lattice in known.values())
    name = _OTHER_GRIDS.get(grid_type, f"type {grid_type}")
    raise InputError(f"its grid is of {name}; only these can be read: {readable}")


def _matrix(lattice: Lattice) -> Integers:
    assert lattice.burrtools is not None
    return np.array(lattice.burrtools.matrix)


def cells_at(positions: Integers, lattice: Lattice) -> Integers:
    """The cells at these positions, in their order, and slid so that no coordinate is negative."""
    exact = positions @ np.linalg.inv(_matrix(lattice))
    if not (whole := is_whole(exact)).all():
        z, y, x = positions[whole.argmin()].tolist()
        raise InputError(f"it has a cell at x={x}, y={y}, z={z}, where its grid has no {lattice.noun}")
    cells = np.rint(exact).astype(np.int64)
    return cells if np.array_equal(cells, positions) else lattice.slid(cells)


def positions_of(shape: Shape, lattice: Lattice) -> Integers:
    """The positions of a shape's cells, in their order, as near to the origin as the grid allows."""
    matrix = _matrix(lattice)
    positions: Integers = shape.moved_to(lattice) @ matrix
    corners = positions.min(axis=0) - np.array(list(product(range(2), repeat=3)))
    steps = corners @ np.linalg.inv(matrix) @ np.linalg.inv(lattice.basis)
    near: Integers = positions - corners[is_whole(steps).argmax()]
    return near
