"""What goes into a file for a 3D printer: the pieces side by side, or as they lie in a solution."""

from collections.abc import Sequence

import numpy as np
from manifold3d import Manifold

from dlx import limits
from puzzles.fabrication import solids, stock
from puzzles.fabrication.meshes import Item, Mesh
from puzzles.fabrication.plate import laid_out
from puzzles.fabrication.request import Sizes
from puzzles.geometry import Cells
from puzzles.model import Placement, Puzzle
from puzzles.render import palette, space


def side_by_side(puzzle: Puzzle, numbers: Sequence[int], sizes: Sizes, tray: bool) -> list[Item]:
    """So many copies of each piece, and perhaps the tray, each resting on the bed."""
    lattice, meshes = puzzle.lattice, []
    for index, (piece, number) in enumerate(zip(puzzle.pieces, numbers, strict=True)):
        cells, _ = space.at_origin(lattice, stock.on_the_bed(piece).cells)
        meshes += [
            _mesh(piece.name, palette.piece_color(index), solids.piece(lattice, cells, sizes))
        ] * number
    if tray:
        cells, _ = space.at_origin(lattice, [*puzzle.board.cells, *puzzle.left_open])
        meshes.append(_mesh("tray", palette.UNUSED, solids.tray(lattice, cells, sizes)))
    bounds = {mesh: (mesh.points.min(axis=0), mesh.points.max(axis=0)) for mesh in set(meshes)}
    shifts, _ = laid_out([(*bounds[mesh][0][:2], *bounds[mesh][1][:2]) for mesh in meshes], sizes)
    return [(mesh, (x, y, -bounds[mesh][0][2])) for mesh, (x, y) in zip(meshes, shifts, strict=True)]


def in_place(puzzle: Puzzle, placements: Sequence[Placement], sizes: Sizes) -> list[Item]:
    """The pieces as they lie, with the least corner of them all at the origin."""
    lattice = puzzle.lattice
    colors = {piece.name: palette.piece_color(index) for index, piece in enumerate(puzzle.pieces)}
    _, home = space.at_origin(lattice, puzzle.board.cells)
    made: dict[tuple[str, Cells], Mesh] = {}
    items = []
    for placement in placements:
        limits.check()
        name, (cells, step) = placement.piece, space.at_origin(lattice, placement.cells)
        if (name, cells) not in made:
            made[name, cells] = _mesh(name, colors[name], solids.piece(lattice, cells, sizes))
        within = tuple(at - start for at, start in zip(step, home, strict=True))
        items.append((made[name, cells], space.plus((0, 0, 0), space.shift(lattice, within), sizes.cell)))
    x, y, z = np.min([mesh.points.min(axis=0) + shift for mesh, shift in items], axis=0)
    return [(mesh, space.plus(shift, (x, y, z), -1)) for mesh, shift in items]


def _mesh(name: str, color: str, solid: Manifold) -> Mesh:
    mesh = solid.to_mesh64()
    return Mesh(name, color, np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts, dtype=np.int64))
