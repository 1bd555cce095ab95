"""The motions that take a board to itself, with its optional cells, its colors, its values and its seams."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from dlx import limits
from puzzles.geometry import Cell, Integers, Seams, Shape
from puzzles.geometry.batches import batches
from puzzles.geometry.congruence import Askew, askew_images


def _marks(board: Shape, values: Mapping[Cell, float]) -> Integers:
    """For each cell, a number from 1 that a motion must keep."""
    marks = np.ones(len(board), dtype=np.int64)
    if board.optional or board.colors:
        for batch in batches(len(board)):
            cells = board.cells[batch]
            marks[batch] += [2 * board.colors.get(cell, 0) + (cell in board.optional) for cell in cells]
    if values:
        kinds: dict[tuple[int, float], int] = {}
        pairs = zip(marks.tolist(), map(values.__getitem__, board.cells), strict=True)
        marks[:] = [kinds.setdefault(pair, len(kinds) + 1) for pair in pairs]
    return marks


class OpenBoard:
    """Each motion is given as the number of the cell to which each cell goes."""

    def __init__(self, board: Shape, values: Mapping[Cell, float]) -> None:
        self._board, self._marks = board, _marks(board, values)
        self._home = board.lattice.slid(board.array)

    def turnings(self) -> Iterator[tuple[int, Integers]]:
        """The symmetries of the lattice that keep the board."""
        lattice, total = self._board.lattice, self._home.sum(axis=0)
        every = lattice.symmetries("free")
        for batch in batches(len(every), self._home.size):
            images = lattice.transform(self._home, every[batch])
            for k in np.flatnonzero((images.sum(axis=1) == total).all(axis=1)).tolist():
                if (cells := self._matched(images[k])) is not None:
                    yield every[batch][k], cells

    def askew(self) -> Iterator[tuple[Askew, Integers]]:
        """On a lattice of balls, the further motions that keep the board but not the lattice."""
        lattice = self._board.lattice
        if not lattice.balls:
            return
        for motion in askew_images(self._home, lattice.axes):
            if (cells := self._matched(lattice.slid(motion.cells))) is not None:
                yield motion, cells

    def _matched(self, image: Integers) -> Integers | None:
        limits.check()
        sources = np.lexsort(image.T[::-1])
        limits.check()
        if not np.array_equal(image[sources], self._home) or (self._marks[sources] != self._marks).any():
            return None
        cells = np.empty_like(sources)
        cells[sources] = np.arange(len(sources))
        return cells


class WrappedBoard:
    """A motion is a turning followed by a shift around the board. Correlation tries all shifts at once."""

    def __init__(self, board: Shape, values: Mapping[Cell, float], seams: Seams) -> None:
        self._lattice, self._seams, self._marks = board.lattice, seams, _marks(board, values)
        self._home = board.lattice.slid(board.array)
        self._open = np.array(seams.sizes) == 0
        self._sides = tuple(np.where(self._open, self._home.max(axis=0) + 1, seams.sizes).tolist())
        self._numbers = self._boxed(self._home, np.arange(len(board)))
        self._box = self._boxed(self._home, self._marks)

    def turnings(self) -> Iterator[tuple[int, Integers]]:
        """The symmetries of the lattice that keep the board, each with one of the shifts that it may take."""
        periods = np.array(self._seams.periods)
        for number in self._lattice.symmetries("free"):
            limits.check()
            if self._seams.reduced(self._lattice.turned_steps(periods, number)).any():
                continue
            image = self._lattice.transform(self._home, [number])[0]
            if (image.max(axis=0) >= self._sides)[self._open].any():
                continue
            if len(steps := self._steps_home(image)):
                yield number, self._cells(image + steps[0])

    @cached_property
    def shifts(self) -> Integers:
        """The steps that take the board to itself, sorted."""
        return self._steps_home(self._home)

    def shift_generators(self) -> list[Integers]:
        """For each axis, the least shift that moves along it but along none before it."""
        leading = [(self.shifts[:, axis] > 0) & ~self.shifts[:, :axis].any(axis=1) for axis in (-2, -1)]
        return [self._cells(self._home + self.shifts[mask.argmax()]) for mask in leading if mask.any()]

    def every_shift(self) -> Iterator[Integers]:
        return (self._cells(self._home + step) for step in self.shifts)

    def _steps_home(self, image: Integers) -> Integers:
        """The translations around the board that lay the image on the board, mark on equal mark."""
        box, axes = self._boxed(image, self._marks), tuple(np.flatnonzero(~self._open).tolist())
        spectrum = np.fft.fftn(self._box, axes=axes) * np.fft.fftn(box, axes=axes).conj()
        overlaps = np.fft.ifftn(
            spectrum.sum(axis=tuple(np.flatnonzero(self._open)), keepdims=True), axes=axes
        )
        # The sum of products is a whole number, and reaches the sum of squares only where all marks agree.
        steps = np.argwhere(overlaps.real > int((self._marks**2).sum()) - 0.5)
        translations: Integers = steps[self._lattice.classes(steps) == 0]
        return translations

    def _boxed(self, cells: Integers, values: Integers) -> Integers:
        box = np.zeros(self._sides, dtype=np.int64)
        box[tuple(self._seams.reduced(cells).T)] = values
        return box

    def _cells(self, image: Integers) -> Integers:
        cells: Integers = self._numbers[tuple(self._seams.reduced(image).T)]
        return cells
