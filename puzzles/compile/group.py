"""The symmetries of a puzzle: the motions that keep both the board and the list of pieces."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from dlx import InputError, limits
from puzzles.compile.motions import OpenBoard, WrappedBoard
from puzzles.compile.placements import Placements
from puzzles.geometry.congruence import Askew, is_whole
from puzzles.geometry.lattice import Integers, Lattice
from puzzles.geometry.orientations import Orientation, in_order, orientations
from puzzles.model import MOTIONS, Piece, Puzzle

Ways = frozenset[Orientation]


class PuzzleSymmetry(NamedTuple):
    turning: int | None  # its number among the lattice's symmetries; None if it does not keep the lattice
    is_rotation: bool
    cells: Integers  # the number of the cell to which each cell of the board goes
    pieces: tuple[int, ...]  # likewise


def turning_called(lattice: Lattice, motion: str) -> int | None:
    """The number of one of the MOTIONS among the lattice's symmetries; None if it is not one of them."""
    matrix = np.eye(lattice.dimensions)
    matrix[-2:, -2:] = MOTIONS[motion]
    return lattice.symmetry_of(matrix.tolist())


class PuzzleGroup:
    """The symmetries of a puzzle before any piece is laid, the identity first.

    Of a wrapped board, `symmetries` has one for each turning; each may be followed by any of `shift_count`
    shifts. With `keep_groups`, a piece goes only to one in the same groups, as taking apart requires.
    A symmetry must keep the placements that are `kept`, and under `symmetric` the powers of `motion`.
    """

    def __init__(self, puzzle: Puzzle, keep_groups: bool = False, kept: Placements | None = None) -> None:
        self._puzzle, self._keep_groups = puzzle, keep_groups
        self._unmoved = tuple(range(len(puzzle.pieces)))
        marked = puzzle.board, puzzle.values
        board = WrappedBoard(*marked, puzzle.seams) if puzzle.seams else OpenBoard(*marked)
        # For each motion of the board that changes some piece: if it is a rotation, and what each becomes.
        self.changes: set[tuple[bool, tuple[Ways, ...]]] = set()
        self.symmetries = list(self._turnings(board))
        self.shift_count = 1
        self._further: list[PuzzleSymmetry] = []  # generators that are no turnings of the lattice
        if isinstance(board, WrappedBoard):
            self.shift_count = len(board.shifts)
            self._further = [
                PuzzleSymmetry(0, True, cells, self._unmoved) for cells in board.shift_generators()
            ]
        else:
            self._further = list(self._askew(board))
            self.symmetries += self._further
        self._is_narrowed = kept is not None or bool(puzzle.symmetric)
        if self._is_narrowed:
            self._narrow(list(board.every_shift()) if isinstance(board, WrappedBoard) else [], kept)

    def _narrow(self, shifts: list[Integers], kept: Placements | None) -> None:
        every = [each._replace(cells=shift[each.cells]) for each in self.symmetries for shift in shifts]
        self.symmetries, self.shift_count = every or self.symmetries, 1
        if kept is not None:
            spots = {
                (piece, frozenset(zip(cells, own.orientations[way].colors or repeat(0), strict=False)))
                for piece, own in enumerate(kept.pieces)
                for cells, way in zip(kept.cells[piece].tolist(), kept.ways[piece].tolist(), strict=True)
            }
            self.symmetries = [each for each in self.symmetries if _keeps(each, spots)]
        if self._puzzle.symmetric:
            self.motion = self._motion(self._puzzle.symmetric)
            cells = self.motion.cells
            powers = cells, np.argsort(cells)
            self.symmetries = [
                each
                for each in self.symmetries
                if any((each.cells[cells] == power[each.cells]).all() for power in powers)
            ]

    def _motion(self, name: str) -> PuzzleSymmetry:
        turning = turning_called(self._puzzle.lattice, name)
        board = OpenBoard(self._puzzle.board, self._puzzle.values)
        cells = dict(board.turnings()).get(-1 if turning is None else turning)
        for each in self.symmetries:
            if each.turning == turning and cells is not None and (each.cells == cells).all():
                return each
        what = "lattice" if turning is None else "board" if cells is None else "pieces, joins and placements"
        raise InputError(f"symmetric: a {name} must keep the {what}, and here it does not")

    def generators(self, rotations_only: bool) -> list[PuzzleSymmetry]:
        """A few symmetries of which all the others, or all the rotations, are products."""
        if self._is_narrowed:
            return _generating([each for each in self.symmetries if each.is_rotation or not rotations_only])
        lattice = self._puzzle.lattice
        generators: list[PuzzleSymmetry] = []
        turnings: list[int] = []
        reached = [0]
        for symmetry in self.symmetries:
            if symmetry.turning is None or symmetry.turning in reached:
                continue
            if symmetry.is_rotation or not rotations_only:
                generators.append(symmetry)
                turnings.append(symmetry.turning)
                for element in reached:  # which grows until it is closed
                    products = {lattice.products[element][turning] for turning in turnings}
                    reached += products.difference(reached)
        return generators + [each for each in self._further if each.is_rotation or not rotations_only]

    def _turnings(self, board: OpenBoard | WrappedBoard) -> Iterator[PuzzleSymmetry]:
        rotations = self._puzzle.lattice.symmetries("one-sided")
        for number, cells in board.turnings():
            if (pieces := self._piece_images(partial(_ways_after, number), number in rotations)) is not None:
                yield PuzzleSymmetry(number, number in rotations, cells, pieces)

    def _askew(self, board: OpenBoard) -> Iterator[PuzzleSymmetry]:
        seen = {(each.is_rotation, each.cells.tobytes(), each.pieces) for each in self.symmetries}
        for motion, cells in board.askew():
            pieces = self._piece_images(partial(_ways_askew, motion), motion.is_rotation)
            if pieces is not None and (key := (motion.is_rotation, cells.tobytes(), pieces)) not in seen:
                seen.add(key)
                yield PuzzleSymmetry(None, motion.is_rotation, cells, pieces)

    def _piece_images(self, ways_after: Callable[[Piece], Ways], is_rotation: bool) -> tuple[int, ...] | None:
        """The piece that each piece becomes, or None if the list of pieces is not kept.

        Among pieces with the same role the k-th goes to the k-th, which makes it an action of the group.
        """
        pieces = self._puzzle.pieces
        limits.check()
        turned = list(map(ways_after, pieces))
        if all(ways is piece.orientation_set for ways, piece in zip(turned, pieces, strict=True)):
            return self._unmoved
        if turned != [piece.orientation_set for piece in pieces]:
            self.changes.add((is_rotation, tuple(turned)))
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for index in reversed(self._unmoved):
            waiting[self._role(pieces[index], pieces[index].orientation_set)].append(index)
        images = []
        for piece, ways in zip(pieces, turned, strict=True):
            if not (partners := waiting[self._role(piece, ways)]):
                return None
            images.append(partners.pop())
        return tuple(images)

    def _role(self, piece: Piece, ways: Ways) -> Hashable:
        """All that a puzzle asks of a piece but its name."""
        groups = self._keep_groups and frozenset(piece.groups.items())
        return ways, self._puzzle.copies(piece), piece.value or 0, groups


def _keeps(symmetry: PuzzleSymmetry, spots: set[tuple[int, frozenset[tuple[int, int]]]]) -> bool:
    limits.check()
    image = symmetry.cells.tolist()
    return all(
        (symmetry.pieces[piece], frozenset((image[cell], color) for cell, color in spot)) in spots
        for piece, spot in spots
    )


def _generating(symmetries: list[PuzzleSymmetry]) -> list[PuzzleSymmetry]:
    """Each that is no product of those before it. The first is the identity."""
    actions = [np.append(each.cells, np.add(each.pieces, len(each.cells))) for each in symmetries]
    chosen, reached, seen = list[int](), actions[:1], {actions[0].tobytes()}
    for number, action in enumerate(actions):
        if action.tobytes() not in seen:
            chosen.append(number)
            for element in reached:  # which grows until it is closed
                limits.check()
                products = {(own := actions[k][element]).tobytes(): own for k in chosen}
                reached += [own for key, own in products.items() if key not in seen]
                seen.update(products)
    return [symmetries[number] for number in chosen]


def _ways_after(symmetry: int, piece: Piece) -> Ways:
    if symmetry in piece.lattice.symmetries(piece.moves):
        return piece.orientation_set
    if piece.moves == "fixed":
        return frozenset([piece.images[symmetry]])
    if piece.images[symmetry] in piece.orientation_set:  # it is its own mirror image
        return piece.orientation_set
    return frozenset(orientations(piece.lattice, piece.images[-1], piece.moves))


def _ways_askew(motion: Askew, piece: Piece) -> Ways:
    if piece.moves != "fixed":  # then all rotations do the same to it, and so do all mirrorings
        return _ways_after(0 if motion.is_rotation else len(piece.images) - 1, piece)
    turned = (np.array(piece.cells) - piece.cells[0]) @ motion.matrix
    if not is_whole(turned).all():
        return frozenset()
    return frozenset(in_order(piece.lattice.slid(np.rint(turned).astype(np.int64)[None]), piece.colors))
