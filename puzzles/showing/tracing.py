"""One search of a puzzle or a matrix, step by step, in the user's own names."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import dlx
from dlx.driver import Driver
from dlx.queries.trace import Kind, Recorder, Step
from puzzles import formats
from puzzles.conflicts import PuzzleDriver
from puzzles.model import Placement, Puzzle
from puzzles.naive.search import NaiveSearch, Stack
from puzzles.packing import Packing
from puzzles.showing.comparing import features_of

USUAL_STEPS = 500
SEARCHES = {"links": "Dancing Links", "naive": "naive backtracking"}


class Filler(NamedTuple):
    """The label of an option that the matrix adds, where only so many secondary items may stay uncovered."""

    item: Hashable


class Trace:
    """The first steps of a search. `complete` says whether the search ended with them."""

    def __init__(self, subject: formats.Subject, steps: int, settings: dlx.Settings) -> None:
        self.puzzle = subject.puzzle if isinstance(subject, Packing) else None
        self.engine = "links" if settings.get("engine") in (None, "auto") else str(settings["engine"])
        with PuzzleDriver({**settings, "engine": self.engine}, "trace", *features_of(subject)) as run:
            space = (subject if isinstance(subject, dlx.Problem) else subject.problem).space
            self._recorder = Recorder(space)
            self.matrix, self.statement = self._recorder.matrix, space.statement
            self.items = space.statement.item_names
            self.labels = list(map(self._label, range(self.matrix.option_count)))
            self.steps = self._recorded(steps + 1, run)
        self.complete = len(self.steps) <= steps
        del self.steps[steps:]

    def _label(self, option: int) -> Any:
        number = int(self._recorder.numbers[option])
        if number < len(self.statement):
            return self.statement.entries.labels[number]
        return Filler(self.items[self.matrix.items[self.matrix.starts[option]]])

    def _recorded(self, most: int, run: Driver) -> list[Step]:
        run.require_room(most * (self.matrix.option_count // 2 + 200), "the steps")
        if self.engine == "links":
            return list(islice(self._recorder.by_links(), most))
        if self.puzzle is None:
            return list(islice(self._recorder.by_naive(), most))
        search = _WatchedSearch(self.puzzle, run, self._recorder, self.labels, self.items)
        return search.first_steps(most)

    def with_depths(self) -> Iterator[tuple[Step, int]]:
        """The depth is the number of options in place before a `try`, and after any other step."""
        depth = 0
        for step in self.steps:
            depth -= step.kind == "undo"
            yield step, depth
            depth += step.kind == "try"


class _Full(Exception):
    """Enough steps are recorded."""


class _WatchedSearch(NaiveSearch):
    """The backtracker of packings, which notes what it does.

    It may lay a piece where the matrix has no option, as a rule strikes some. Those are added to `labels`.
    """

    def __init__(
        self, puzzle: Puzzle, run: Driver, recorder: Recorder, labels: list[Any], items: list[Hashable]
    ) -> None:
        super().__init__(puzzle, run, memo=False, skip_symmetric=False)
        self._recorder, self._labels, self._items = recorder, labels, items
        self._options = {label: option for option, label in enumerate(labels)}
        self._steps: list[Step] = []
        self._most: int | None = None  # until the recording begins

    def first_steps(self, most: int) -> list[Step]:
        tilings = self.tilings(listing=True)  # under the goal "most", this has made a first pass
        self._most = most
        with suppress(_Full):
            for _ in tilings:
                self._note("solution")
        return self._steps

    def _lay_each(self, supply: Stack, start: int) -> Iterator[int]:
        if self._most is None:
            yield from super()._lay_each(supply, start)
            return
        piece = self._items.index(supply.name)
        self._note("choose", piece)
        for spot in super()._lay_each(supply, start):
            option = self._option(self.laid[-1])
            self._note("try", piece, option)
            yield spot
            if self._steps[-1].kind == "try":
                self._note("dead end")
            self._note("undo", option=option)
        if self._steps[-1].kind == "choose":
            self._note("dead end", piece)

    def _option(self, placement: Placement) -> int:
        if placement not in self._options:
            self._options[placement] = len(self._labels)
            self._labels.append(placement)
        return self._options[placement]

    def _note(self, kind: Kind, item: int | None = None, option: int | None = None) -> None:
        if len(self._steps) == self._most:
            raise _Full
        laid = self.laid[len(self.puzzle.placed) : -1 if kind == "undo" else None]
        chosen = [each for each in map(self._option, laid) if each < self._recorder.matrix.option_count]
        self._steps.append(Step(kind, self._recorder.alive(chosen), item, option))
