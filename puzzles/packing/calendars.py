"""The sets of pieces that have a tiling for every choice of open cells, as a calendar needs for its dates.

A count by set for one choice sifts out many sets at once, and is repeated for as long as that pays. Each set
that is left meets the choices by itself, the hardest first, and is dropped at its first impossible one.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import dlx
from dlx.driver import Driver, Result
from dlx.queries.open_items import Choice, choices_of, counter_of_choices
from dlx.runtime import UpTo
from puzzles.packing import open_cells
from puzzles.packing.sets import count_by_set
from puzzles.packing.spaces import PuzzleSpaces

Names = tuple[str, ...]


def hardest_by_set(
    spaces: PuzzleSpaces, given: Sequence[object], up_to: UpTo, separable: bool, run: Driver
) -> Result[dict[Names, int]]:
    """For each set, the count of its hardest choice; the smallest first. Stopped, it has some of the sets."""
    counts: dict[Names, int] = {}
    stop = None
    try:
        for names, count in _Calendar(spaces, given, up_to, separable, run).working_sets():
            counts[names] = count
            run.found = len(counts)
    except dlx.Stopped as cause:
        stop = cause
    place = {piece.name: number for number, piece in enumerate(spaces.puzzle.pieces)}
    order = sorted(counts, key=lambda names: (counts[names], [place[name] for name in names]))
    return Result({names: counts[names] for names in order}, stop)


class _Calendar:
    def __init__(
        self, spaces: PuzzleSpaces, given: Sequence[object], up_to: UpTo, separable: bool, run: Driver
    ) -> None:
        self.spaces, self.up_to, self.separable, self.run = spaces, up_to, separable, run
        _, self.groups = open_cells.read_groups(spaces, given)
        self.choices = choices_of(self.groups, run)  # the hardest first, as far as that is known
        if not self.choices:
            raise dlx.InputError("the groups leave no way to choose a different cell from each")
        random.Random(0).shuffle(self.choices)  # neighbours rule out much the same sets
        self.cells = {choice: open_cells.cells_of(self.groups, choice) for choice in self.choices}

    def working_sets(self) -> Iterator[tuple[Names, int]]:
        clock, sieves = self.run.clock, list(self.choices)
        left = list(self._sets_for(sieves.pop(), []))
        candidates = len(left)
        sifted_out, seconds_sifting, quickest_set = 0, 0.0, math.inf
        while left:
            began, names = clock.now(), left.pop()
            fewest = self._count_of_hardest(names)
            quickest_set = min(quickest_set, clock.now() - began)
            if fewest:
                yield names, fewest
            if left and sieves and seconds_sifting <= sifted_out * quickest_set:
                began, passing = clock.now(), self._sets_for(sieves.pop(), left)
                before, left = len(left), [names for names in left if names in passing]
                sifted_out += before - len(left)
                seconds_sifting += clock.now() - began
            self.run.fraction = 1 - len(left) / candidates

    def _sets_for(self, choice: Choice, left: Sequence[Names]) -> Collection[Names]:
        """Those with a tiling for this choice, separable or not. Pieces that none of `left` has stay out."""
        puzzle, cells = self.spaces.puzzle, self.cells[choice]
        if (count := open_cells.evident_count(puzzle, cells)) is not None:
            return [()] if count else []
        in_use = set().union(*left)
        pieces = tuple(piece for piece in puzzle.pieces if piece.name in in_use) or puzzle.pieces
        spaces = PuzzleSpaces(replace(puzzle.without(cells), pieces=pieces), self.spaces.max_entries)
        with self.run.aside() as part:
            sets = count_by_set(spaces, None, False, part)
        if sets.stop is not None:
            raise sets.stop
        return sets.value

    def _count_of_hardest(self, names: Names) -> int:
        """No count need go beyond the smallest so far. The batches grow, since most sets fail early."""
        counts = _CountsOfSet(self, names)
        hardest = self.choices[0]
        [fewest] = counts.of([hardest], None)
        done = 1
        while fewest and (batch := self.choices[done : 4 * done]):
            for choice, count in zip(batch, counts.of(batch, fewest), strict=True):
                if count < fewest:
                    fewest, hardest = count, choice
            done += len(batch)
        self.choices.remove(hardest)
        self.choices.insert(0, hardest)
        return fewest


class _CountsOfSet:
    def __init__(self, calendar: _Calendar, names: Names) -> None:
        self._calendar = calendar
        self._spaces = PuzzleSpaces(
            calendar.spaces.puzzle.with_set(Counter(names)), calendar.spaces.max_entries
        )
        self._is_own_puzzle = open_cells.own_puzzle_test(self._spaces, calendar.up_to, calendar.separable)

    def of(self, choices: Sequence[Choice], limit: int | None) -> list[int]:
        """A count that reaches the limit may be given as the limit."""
        calendar = self._calendar
        together = [choice for choice in choices if not self._is_own_puzzle(calendar.cells[choice])]
        counts = dict(zip(together, self._counter(together, limit), strict=True)) if together else {}
        for choice in choices:
            if choice not in counts:
                counts[choice] = open_cells.count_without(
                    self._spaces, calendar.cells[choice], calendar.up_to, calendar.separable, calendar.run
                )
        return [counts[choice] for choice in choices]

    @cached_property
    def _counter(self) -> Callable[[Iterable[Choice], int | None], Iterator[int]]:
        groups = self._calendar.groups
        return counter_of_choices(open_cells.leaving_open(self._spaces, groups), groups, self._calendar.run)
