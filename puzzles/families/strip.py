"""The terms of a strip, from one sweep along a long board."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from dlx import InputError
from dlx.arithmetic import ceil_div
from dlx.queries.prefixes import PrefixCounts
from dlx.runtime import Refusal, Run, Steps
from dlx.scheduling import Attempt, Kind
from puzzles.families.family import Family

_FIRST_LENGTH = 64  # where no end is in sight
_FIRST_ENTRIES = 1 << 21  # a matrix of this size is built before anyone misses the first term
_GROWTH = 4


class Strip(Attempt):
    """When a board turns out too short, a longer one is swept from the start."""

    kind = Kind.SWEEP

    def __init__(self, family: Family, last: int | None, run: Run, *, with_states: bool = False) -> None:
        super().__init__("sweep")
        self._family, self._last, self._run, self._with_states = family, last, run, with_states
        self.n, self.count = 0, 1  # the latest term
        self.gains = 1  # the term for 0
        self.states = [1]  # at the end of each section, as far as that is known for a strip without end
        self.sweep_work = 0  # of the sweep under way

    def steps(self) -> Steps[None]:
        """Yields every few milliseconds, and at each term."""
        family = self._family
        ways = [way.cells for piece in family.puzzle.pieces for way in piece.orientations]
        reach = max((int(np.ptp(cells, axis=0).max()) + 1 for cells in ways), default=0)
        for length in self._lengths():
            try:
                packing = family.packing(length)
                problem = packing.problem
            except InputError as reason:  # the long board passes max_entries
                raise Refusal("frontier", str(reason)) from None
            cells = packing.puzzle.board.cells
            numbers = family.sections(np.arange(len(cells)), length)[:, :, 0].tolist()
            attempt = PrefixCounts(problem.space, [[cells[k] for k in own] for own in numbers], self._run)
            with closing(self.delegate(attempt)) as steps:
                for _ in steps:
                    sweep, self.sweep_work = attempt.sweep, attempt.sweep.work
                    self._run.working, self._run.nodes = attempt.engine, max(self._run.nodes, attempt.nodes)
                    if sweep.parts > self.n and sweep.count is not None:
                        self.n, self.count = sweep.parts, sweep.count
                    if self._with_states and sweep.parts == len(self.states) <= length - reach:
                        self.states.append(sweep.states())
                    yield

    def _lengths(self) -> Iterator[int]:
        length = self._last or _FIRST_LENGTH
        while length > _FIRST_LENGTH and self._family.entries_at(length) > _FIRST_ENTRIES:
            length = ceil_div(length, _GROWTH)
        while self._last is None:  # these boards are ours, not the user's, so they count toward the limit
            self._run.require_room(self._family.bytes_at(length), f"the board for N = {length}")
            yield length
            fitting = self._run.memory_limit // self._family.bytes_at(1)
            length = min(length * _GROWTH, fitting) if fitting > length else length * _GROWTH
        while length < self._last:
            yield length
            length *= _GROWTH
        yield self._last
