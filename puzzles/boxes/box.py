"""A puzzle as a box and bricks: three lengths each, in place of cells."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations, product
from math import prod
from typing import NamedTuple

import numpy as np

from puzzles.geometry import Cell, Cells, Integers
from puzzles.model import Placement, Puzzle

_SMALLEST = 8  # cells of the largest piece; with fewer, the cells describe a state as briefly as a skyline
_MOST_NUMBERS = 1 << 27  # on the stack of a search


class Brick(NamedTuple):
    name: str | None  # None for the single cells that stand for empty ones
    ways: tuple[Cell, ...]  # its lengths along the box's axes, for each way in which it may lie
    low: int
    high: int | None


class Spot(NamedTuple):
    brick: int
    corner: Cell
    lengths: Cell


class Motion(NamedTuple):
    """Axis a of the image is axis `sources[a]`, backwards if `flips[a]`."""

    sources: Cell
    flips: Cell
    bricks: tuple[int, ...]  # what each becomes

    @property
    def matrix(self) -> Integers:
        return np.diag(1 - 2 * np.array(self.flips))[:, np.argsort(self.sources)]

    @property
    def code(self) -> list[int]:
        """As a checkpoint has it."""
        return [*self.sources, *self.flips]

    @property
    def faces(self) -> list[int]:
        """As a permutation: the face of the box that comes to lie on each, two for each axis."""
        pairs = zip(self.sources, self.flips, strict=True)
        return [2 * source + (side ^ flip) for source, flip in pairs for side in (0, 1)]

    def turned(self, axes: Cell) -> Motion:
        sources = tuple(axes.index(self.sources[axis]) for axis in axes)
        return Motion(sources, _taken(self.flips, axes), self.bricks)

    def image(self, spot: Spot, sizes: Cell) -> Spot:
        corner = [
            size - spot.corner[source] - spot.lengths[source] if flip else spot.corner[source]
            for source, flip, size in zip(self.sources, self.flips, sizes, strict=True)
        ]
        return Spot(self.bricks[spot.brick], tuple(corner), _taken(spot.lengths, self.sources))


@dataclass(frozen=True)
class Box:
    """The axes are x, y and z, and a search fills it along z. A flat puzzle has a made-up one of length 1."""

    sizes: Cell
    bricks: tuple[Brick, ...]
    laid: tuple[Spot, ...]
    origin: Cell  # on the board
    axes: Cell = (0, 1, 2)  # which of layer, row and column each is
    seed: int = 0  # any other shuffles the order in which the ways are tried

    @classmethod
    def of(cls, puzzle: Puzzle, smallest: int = _SMALLEST) -> Box | None:
        """None unless the board and the pieces are all boxes, and nothing else is asked of a tiling."""
        board, pieces = puzzle.board, puzzle.pieces
        if max(len(piece.cells) for piece in pieces) < smallest or not puzzle.lattice.is_rectilinear:
            return None
        if not puzzle.is_plain or puzzle.goal == "most" or (puzzle.goal == "tile" and board.optional):
            return None
        sizes, shapes = _lengths(board.array), [_lengths(np.array(piece.cells)) for piece in pieces]
        if prod(sizes) > len(board) or any(
            prod(a) > len(b.cells) for a, b in zip(shapes, pieces, strict=True)
        ):
            return None
        turnings = [order for order in permutations(range(3)) if puzzle.lattice.flat or order[0] == 0]
        bricks = []
        for piece, lengths in zip(pieces, shapes, strict=True):
            ways = {lengths} if piece.moves == "fixed" else {_taken(lengths, order) for order in turnings}
            bricks.append(Brick(piece.name, tuple(sorted(ways)), piece.low, piece.high))
        if puzzle.goal == "fit":
            bricks.append(Brick(None, ((1, 1, 1),), 0, None))
        origin, names = tuple(board.array[0].tolist()), [piece.name for piece in pieces]
        laid = [
            Spot(
                names.index(each.piece), _padded(np.subtract(each.cells[0], origin), 0), _lengths(each.cells)
            )
            for each in puzzle.placed
        ]
        box = cls(sizes, tuple(bricks), tuple(sorted(laid)), origin)
        return (
            box if box.options < 1 << 31 and box.depth * 2 * prod(sorted(sizes)[:2]) < _MOST_NUMBERS else None
        )

    def turned(self, axes: Sequence[int]) -> Box:
        """With these of its axes as x, y and z."""
        bricks = [each._replace(ways=tuple(_taken(way, axes) for way in each.ways)) for each in self.bricks]
        laid = [Spot(brick, _taken(corner, axes), _taken(own, axes)) for brick, corner, own in self.laid]
        sizes, axes = _taken(self.sizes, axes), _taken(self.axes, axes)
        return replace(self, sizes=sizes, bricks=tuple(bricks), laid=tuple(laid), axes=axes)

    @cached_property
    def ways(self) -> list[tuple[int, Cell]]:
        """Each brick in each way that fits, the largest first."""
        every = [(k, way) for k, brick in enumerate(self.bricks) if brick.high != 0 for way in brick.ways]
        fitting = [(k, way) for k, way in every if all(np.less_equal(way, self.sizes))]
        chance = random.Random(str(self.seed))
        noise = {each: chance.uniform(1, 4) if self.seed else 1 for each in fitting}
        return sorted(fitting, key=lambda each: (-prod(each[1]) * noise[each], each))

    @cached_property
    def depth(self) -> int:
        """No tiling has more bricks."""
        room, count = prod(self.sizes), 0
        spare = room - sum(brick.low * prod(brick.ways[0]) for brick in self.bricks)
        for brick in sorted(self.bricks, key=lambda brick: prod(brick.ways[0])):
            more = max(
                min(spare // prod(brick.ways[0]), room if brick.high is None else brick.high - brick.low), 0
            )
            count, spare = count + brick.low + more, spare - more * prod(brick.ways[0])
        return min(count, room)

    @property
    def options(self) -> int:
        """No option has this number, or a higher one."""
        return 3 * prod(self.sizes) * len(self.ways)

    @property
    def entries(self) -> int:
        """Of the puzzle's matrix."""
        named = [way for k, way in self.ways if self.bricks[k].name is not None]
        return sum(prod((np.subtract(self.sizes, way) + 1).tolist()) * (prod(way) + 1) for way in named)

    def motions(self, rotations_only: bool = False) -> Iterator[Motion]:
        """Those that take tilings to tilings, the identity first. Not all need make classes."""
        made_up = [axis for axis in range(3) if len(self.origin) == 2 and self.axes[axis] == 0]
        for sources in permutations(range(3)):
            if _taken(self.sizes, sources) != self.sizes or (bricks := self._brick_images(sources)) is None:
                continue
            for flips in product((0, 1), repeat=3):
                motion = Motion(sources, flips, bricks)
                if any(sources[axis] != axis or flips[axis] for axis in made_up):
                    continue
                keeps_laid = {motion.image(spot, self.sizes) for spot in self.laid} == set(self.laid)
                if keeps_laid and not (rotations_only and np.linalg.det(motion.matrix) < 0):
                    yield motion

    def _brick_images(self, sources: Cell) -> tuple[int, ...] | None:
        """As in `PuzzleGroup`, among bricks with the same role the k-th goes to the k-th."""
        waiting = defaultdict(list)
        for index, (name, ways, low, high) in reversed(list(enumerate(self.bricks))):
            waiting[name is None, frozenset(ways), low, high].append(index)
        images = []
        for name, ways, low, high in self.bricks:
            if not (
                partners := waiting[name is None, frozenset(_taken(w, sources) for w in ways), low, high]
            ):
                return None
            images.append(partners.pop())
        return tuple(images)

    # An option is a corner and a way. The rows of the floor lie end to end, with a wall before each.

    @property
    def floor(self) -> int:
        return (self.sizes[0] + 1) * self.sizes[1] + 1

    def option(self, spot: Spot) -> int:
        x, y, z = spot.corner
        corner = z * self.floor + y * (self.sizes[0] + 1) + x + 1
        return corner * len(self.ways) + self.ways.index((spot.brick, spot.lengths))

    def spot(self, option: int) -> Spot:
        corner, way = divmod(option, len(self.ways))
        z, place = divmod(corner, self.floor)
        y, x = divmod(place - 1, self.sizes[0] + 1)
        return Spot(self.ways[way][0], (x, y, z), self.ways[way][1])

    def is_option(self, option: int) -> bool:
        _, corner, _ = self.spot(option) if self.ways else (0, (-1, 0, 0), 0)
        return all(0 <= start < size for start, size in zip(corner, self.sizes, strict=True))

    def comes_first(self, options: Sequence[int], motions: list[Motion], held: int) -> bool:
        """Whether a tiling is the least of its images in which the held brick lies as it does."""
        spots = sorted(map(self.spot, options)) if motions else []
        kept = [spot for spot in spots if spot.brick == held]
        images = (sorted(motion.image(spot, self.sizes) for spot in spots) for motion in motions)
        return not any(image < spots and all(spot in image for spot in kept) for image in images)

    def placement(self, option: int) -> Placement | None:
        """None for an empty cell."""
        brick, corner, lengths = self.spot(option)
        if (name := self.bricks[brick].name) is None:
            return None
        axes = np.argsort(self.axes)[-len(self.origin) :].tolist()
        starts = [start + corner[axis] for start, axis in zip(self.origin, axes, strict=True)]
        spans = (range(start, start + lengths[axis]) for start, axis in zip(starts, axes, strict=True))
        return Placement(name, tuple(product(*spans)))


def _lengths(cells: Integers | Cells) -> Cell:
    return _padded(np.ptp(cells, axis=0) + 1, 1)


def _padded(values: Integers, filling: int) -> Cell:
    return (filling, *values.tolist())[-3:]


def _taken(values: Cell, order: Sequence[int]) -> Cell:
    return tuple(values[axis] for axis in order)
