"""A size with an N in it, and the pieces to lay on each of its boards."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from math import prod
from typing import Any, cast

import numpy as np

import dlx
from dlx.runtime import UpTo
from puzzles.checks import shown
from puzzles.compile.fitting import matrix_bytes
from puzzles.compile.rules import RULES
from puzzles.conflicts import checked_up_to
from puzzles.geometry import Integers
from puzzles.packing import Packing

_SIDE = r"([Nn]|[0-9]{1,18})"
_SIZE = re.compile(rf"\s*{_SIDE} *[xX×] *{_SIDE}(?: *[xX×] *{_SIDE})?\s*")
_LONGEST_PERIOD = 4  # of any lattice, in rows or columns


class Family:
    """`keywords` are the other arguments of `Packing`, and the settings of a search."""

    def __init__(self, board: object, pieces: object, up_to: UpTo, keywords: Mapping[str, Any]) -> None:
        size = _SIZE.fullmatch(board) if isinstance(board, str) else None
        if not size or "n" not in size[0].lower():
            raise dlx.InputError(f"board: expected a size with an N, such as 4xN or NxN, got {shown(board)}")
        self.up_to = checked_up_to(up_to)
        self._sides = [int(side) if side.isdigit() else None for side in size.groups() if side]
        if 0 in self._sides:
            raise dlx.InputError(f"board: the size {shown(board)} has no cell")
        self._pieces = list(pieces) if isinstance(pieces, Iterator) else pieces
        named = dlx.Settings.__optional_keys__
        self.settings = cast(dlx.Settings, {key: keywords[key] for key in keywords if key in named})
        self._keys = {key: keywords[key] for key in keywords if key not in named}
        if self._keys.get("placed"):
            raise dlx.InputError("placed: a family has no one board to lay pieces on")
        self.puzzle = self.packing(2 * _LONGEST_PERIOD).puzzle  # for all that does not depend on N

    def packing(self, n: int) -> Packing:
        return Packing("x".join(map(str, self._sides_at(n))), self._pieces, **self._keys)

    def entries_at(self, n: int) -> int:
        """About those of the nth board's matrix."""
        ways = [way.cells for piece in self.puzzle.pieces for way in piece.orientations]
        return prod(self._sides_at(n)) * sum(map(len, ways))

    def bytes_at(self, n: int) -> int:
        """About what the nth board takes: its matrix, and as much again for an engine's tables."""
        return 2 * matrix_bytes(self.entries_at(n), prod(self._sides_at(n)))

    def _sides_at(self, n: int) -> list[int]:
        return [n if side is None else side for side in self._sides]

    @property
    def grows_one_way(self) -> bool:
        return self._sides.count(None) == 1

    @property
    def width(self) -> int:
        """The longest side that is not N."""
        return max(self._sides_at(1))

    @property
    def section(self) -> int:
        """How many cells each N adds, if the board grows one way."""
        return prod(self._sides_at(1))

    @property
    def is_strip(self) -> bool:
        """Whether each board's tilings are those of a longer one's placements that lie within it."""
        puzzle = self.puzzle
        ends_are_free = puzzle.wrap is None or (puzzle.wrap == "cylinder" and self._sides[-1] is not None)
        is_plain = not (puzzle.board.colors or puzzle.symmetric or puzzle.lattice.hub)
        is_local = puzzle.goal in ("tile", "fit") and all(RULES[rule].is_local for rule in puzzle.rules)
        return self.grows_one_way and not self.up_to and ends_are_free and is_local and is_plain

    @property
    def concatenates(self) -> bool:
        """Whether tilings laid end to end always make a tiling."""
        unlimited = all(piece.low == 0 and piece.high in (0, None) for piece in self.puzzle.pieces)
        return self.is_strip and unlimited and not self.puzzle.rules

    def sections(self, cells: Integers, n: int) -> Integers:
        """Something for each cell of the nth board, in their order, arranged by what each N adds."""
        by_rank = cells.reshape(*self._sides_at(n), -1)
        across = np.argsort([-(1 << 62 if side is None else side) for side in self._sides], kind="stable")
        return by_rank.transpose(*across, -1).reshape(n, self.section, -1)

    @cached_property
    def period(self) -> int | None:
        """After how many sections the lattice repeats."""
        sections = self.sections(self.puzzle.board.array, 2 * _LONGEST_PERIOD)
        for period in range(1, _LONGEST_PERIOD + 1):
            steps = np.unique((sections[period:] - sections[:-period]).reshape(-1, sections.shape[2]), axis=0)
            if len(steps) == 1 and self.puzzle.lattice.is_translation(tuple(steps[0].tolist())):
                return period
        return None
