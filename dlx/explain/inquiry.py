"""A report that grows for as long as time lasts."""

import math
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from dlx import limits
from dlx.driver import Driver
from dlx.errors import Stopped
from dlx.explain.forced import Solution, forced
from dlx.explain.report import Report
from dlx.queries.listing import solutions
from dlx.queries.minimal import conflicting_items
from dlx.runtime.settings import Settings
from dlx.spaces import StatedSpace

SEARCH_SECONDS = 10.0
COMPARED = 32  # solutions that are listed to clear most options of being forced


class Inquiry:
    """Ask within `while_time_lasts()`. A limit leaves `report` as far as it got; only `cancel` raises."""

    driver = Driver
    report = Report("unknown")

    def __init__(self, settings: Settings, seconds: float = SEARCH_SECONDS) -> None:
        limit = settings.get("time_limit")
        self._run = self.driver({**settings, "time_limit": seconds if limit is None else limit}, "explain")
        self._run.working = "explain"

    @contextmanager
    def while_time_lasts(self) -> Iterator[None]:
        with self._run:
            try:
                yield
            except Stopped:
                if self._run.cancelled:
                    raise

    @property
    def seconds_left(self) -> float:
        return self._run.seconds_left

    def settings(self, seconds: float = math.inf) -> Settings:
        """For one of its searches."""
        limits.check()
        return {
            **self._run.settings,
            "time_limit": None if seconds == math.inf else seconds,
            "progress": None,
        }

    def search(self, seconds: float = math.inf, verb: str = "solve") -> Driver:
        """The run for one of its searches."""
        return self.driver(self.settings(seconds), verb)

    def conclude(self, **findings: Any) -> None:
        self.report = replace(self.report, **findings)

    def add_facts(self, facts: Iterable[tuple[str, str]]) -> None:
        for fact in facts:
            self.conclude(facts=(*self.report.facts, fact))

    def add_hint(self, hint: str) -> None:
        self.conclude(hints=(*self.report.hints, hint))

    def find_conflict(self, space: StatedSpace) -> None:
        with self.search(verb="conflict") as run:
            self.conclude(conflict=conflicting_items(space, run))

    def compare(self, space: StatedSpace, first: Solution, suspects: Iterable[Hashable]) -> None:
        """Is there only one solution, and which of the `suspects` are in every one?

        `first` is a solution, perhaps without the options that only do the problem's bookkeeping.
        """
        left, listed = list(suspects), 0
        for solution in map(set, solutions(self.search, lambda _: space, COMPARED)):
            listed += 1
            if listed > 1 or not solution.issuperset(first):
                self.conclude(unique=False)
            left = [label for label in left if label in solution]
            if self.report.unique is False and not left:
                break
        if listed == COMPARED and left:
            left = forced(space, left, self.search)
        self.conclude(unique=self.report.unique is None, forced=tuple(left))
