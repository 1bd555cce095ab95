"""The counts of a family's boards, one after another."""

import itertools
from collections.abc import Generator
from contextlib import closing
from typing import Any

import dlx
from dlx.runtime import LayerLost, OutOfMemory, Refusal, Run, UpTo
from dlx.scheduling import Attempt, Retrying, Scheduler
from puzzles.checks import integer, located
from puzzles.conflicts import PuzzleDriver
from puzzles.families.family import Family
from puzzles.families.strip import Strip


def sequence(
    board: str, pieces: object, to: int | None = None, *, start: int = 1, up_to: UpTo = None, **keywords: Any
) -> Generator[tuple[int, int], None, None]:
    """(n, count) for each n from `start` up to and including `to`, or without end, as they become known.

    `board` is a size with an N, such as "4xN". The keywords are those of `Packing` and of its `count`.

    >>> list(sequence("2xN", "dominoes:any", to=4))
    [(1, 1), (2, 2), (3, 3), (4, 5)]
    """
    with located("start"):
        start = integer(start, 0)
    with located("to"):
        to = None if to is None else integer(to, start)
    family = Family(board, pieces, up_to, keywords)
    PuzzleDriver(family.settings, "sequence")  # which refuses wrong settings at once
    if to:
        family.packing(to)  # which refuses a board that is too large
    return _stream(family, start, to)


def _stream(family: Family, start: int, last: int | None) -> Generator[tuple[int, int], None, None]:
    with PuzzleDriver(family.settings, "sequence") as run, closing(Terms(family, last, run)) as terms:
        for n in itertools.count(start) if last is None else range(start, last + 1):
            try:
                count = terms.at(n)
            except dlx.Stopped as stop:
                stop.found = run.found  # terms, and not the tilings of one unfinished count
                raise
            run.found += 1
            run.fraction = (n - start + 1) / (last - start + 1) if last else 0.0
            yield from run.lend([(n, count)])


class Terms:
    """One sweep of a strip takes turns with counts of each board, which suit wide boards and few pieces.

    Each term is a gain for the attempt that gave it, so that one leads.
    """

    def __init__(self, family: Family, last: int | None, run: Run, *, with_states: bool = False) -> None:
        self._family, self._last, self._run = family, last, run
        self.strip = Strip(family, last, run, with_states=with_states)
        self._counts = Retrying("counts", self._try_counting)
        self._last_giver: Attempt = self.strip
        self._is_sweep_alone = with_states or run.engine == "frontier"
        self._wanted, self._counted_term = 0, (0, 1)
        sweeps = family.is_strip and run.engine in ("auto", "frontier")
        attempts: list[Attempt] = [self.strip] if self._is_sweep_alone else [self.strip, self._counts]
        self._scheduler = Scheduler(attempts if sweeps else [], run.clock.now)
        self._scheduler.threads, self._scheduler.memory_limit = run.threads, run.memory_limit
        self._scheduler.enter_all()
        self._steps = self._scheduler.steps()

    @property
    def is_swept(self) -> bool:
        return any(account.attempt is self.strip for account in self._scheduler.accounts)

    def close(self) -> None:
        self._steps.close()
        self._scheduler.withdraw(self.strip)

    def at(self, n: int) -> int:
        """Ask in ascending order. The board without cells has one tiling."""
        self._run.check()
        self._wanted = n
        while n not in (self.strip.n, self._counted_term[0]):
            if not self.is_swept:
                return self._counted(n)
            self.strip.on_cluster = self._last_giver is self.strip
            try:
                next(self._steps)
            except (OutOfMemory, Refusal, LayerLost):  # the boards are then counted one by one
                self.close()
            self._run.check()
        by_sweep = n == self.strip.n
        self._last_giver = self.strip if by_sweep else self._counts
        self._last_giver.gains += 1
        return self.strip.count if by_sweep else self._counted_term[1]

    def _try_counting(self) -> bool:
        self._counted_term = self._wanted, self._counted(self._wanted)
        return False

    def _counted(self, n: int) -> int:
        family, run = self._family, self._run
        if self._last is None:
            run.require_room(family.bytes_at(n), f"the board for N = {n}")
        room = max(run.memory_limit - self.strip.bytes, 1)
        own: dlx.Settings = {"time_limit": None, "memory_limit": room, "cancel": None, "progress": None}
        own["cluster"] = run.client
        count = family.packing(n).count(family.up_to, **(family.settings | own))
        if run.inner:
            run.working, run.nodes = run.inner.engine, run.nodes + run.inner.nodes
        return count
