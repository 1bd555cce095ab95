"""Challenges: some pieces of a tiling, which leave only one way to lay the rest.

From each of several tilings, one piece after another is lifted, and stays off if the tiling is still the only
one. Each stage is a candidate. The cards are those nearest to an even rise of the grades.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

import dlx
from dlx import adapters
from dlx.components import connected_parts
from dlx.runtime import Run
from puzzles.budget import for_trial, limited
from puzzles.geometry import Cell
from puzzles.model import Placement
from puzzles.packing.solver import PackingSolver

MOST_CARDS = 1000
_TILINGS_PER_CARD, _LEAST_TILINGS = 2, 20
_PATIENCE = 50  # tilings in a row that give no new candidate

Placements = tuple[Placement, ...]


class Card(NamedTuple):
    placed: Placements
    solution: Placements
    grade: int  # the pieces to lay, plus the guesses


class _Candidate(NamedTuple):
    flaws: int  # one if its open cells lie in parts, and two if it leaves a single piece to lay
    card: Card


def challenges(solver: PackingSolver, cards: int, settings: dlx.Settings) -> list[Card]:
    """Fewer, if no more are found."""
    with limited(settings) as inner, Run(inner) as run:
        run.refuse("challenges", "checkpoint", "cluster")
        dealer = _Dealer(solver, run)
        try:
            dealer.gather(cards)
        except dlx.Stopped as stop:
            stop.partial = dealer.choose(cards)
            stop.found = len(stop.partial)
            raise
        run.found = min(cards, len(dealer.candidates))
        return dealer.choose(cards)


class _Dealer:
    def __init__(self, solver: PackingSolver, run: Run) -> None:
        self._solver, self._puzzle, self._run = solver, solver.puzzle, run
        self._settings: dlx.Settings = {
            **for_trial(run.settings),
            "engine": run.engine,
            "threads": run.threads,
        }
        self._chance = random.Random(str(run.seed))
        self.candidates: dict[tuple[int, ...], _Candidate] = {}  # one of each class

    def gather(self, cards: int) -> None:
        self._problem = self._solver.prepared("symmetry", self._settings)
        wanted, fruitful = max(_TILINGS_PER_CARD * cards, _LEAST_TILINGS), 0
        for drawn in count():
            sound = sum(not each.flaws for each in self.candidates.values())
            if (drawn >= wanted and sound >= cards) or drawn > fruitful + _PATIENCE:
                return
            self._run.fraction, known = 0.99 * min(drawn / wanted, 1), len(self.candidates)
            self._settings["seed"] = self._chance.getrandbits(62) + 1
            if (tiling := self._problem.solve(**self._settings)) is None:
                return
            # Once the connected ones seem to run out, pieces are also lifted anywhere.
            self._lift_from(tiling, anywhere=drawn >= wanted and drawn % 2 == 0)
            fruitful = drawn if len(self.candidates) > known else fruitful

    def _lift_from(self, tiling: Placements, anywhere: bool) -> None:
        laid, untried = set(tiling), [each for each in tiling if each not in self._puzzle.placed]
        self._chance.shuffle(untried)
        empty = set(self._puzzle.board.cells).difference(*(each.cells for each in tiling))
        around = {other for cell in empty for other in self._puzzle.neighbours(cell)}
        while near := [each for each in untried if anywhere or not around or around.intersection(each.cells)]:
            lifted = set(adapters.orbit(self._problem, near[0]))
            untried = [each for each in untried if each not in lifted]
            rest = tuple(each for each in tiling if each in laid - lifted)
            if lifted.isdisjoint(self._puzzle.placed) and self._is_unique(rest):
                laid = set(rest)
                empty = set(self._puzzle.board.cells).difference(*(each.cells for each in rest))
                around = {other for cell in empty for other in self._puzzle.neighbours(cell)}
                self._note(rest, tiling, empty)

    def _is_unique(self, placed: Placements) -> bool:
        return len(list(self._problem.given(placed).solutions(2, **self._settings))) == 1

    def _note(self, placed: Placements, tiling: Placements, empty: set[Cell]) -> None:
        if (key := adapters.least_image(self._problem, placed)) not in self.candidates:
            to_lay = len(tiling) - len(placed)
            flaws = (not self._hang_together(empty)) + 2 * (to_lay == 1)
            grade = to_lay + adapters.guesses(self._problem.given(placed))
            self.candidates[key] = _Candidate(flaws, Card(placed, tiling, grade))

    def _hang_together(self, cells: set[Cell]) -> bool:
        return len(connected_parts(cells, self._puzzle.neighbours)) <= 1

    def choose(self, cards: int) -> list[Card]:
        """Flawed candidates only make up the number."""
        ranked = sorted(self.candidates.values(), key=lambda each: each.flaws)
        worst = ranked[min(cards, len(ranked)) - 1].flaws if ranked else 0
        better = [card for flaws, card in ranked if flaws < worst]
        rest = [card for flaws, card in ranked if flaws == worst]
        return sorted([*better, *_spread(rest, cards - len(better))], key=lambda card: card.grade)


def _spread(pool: Sequence[Card], number: int) -> Iterator[Card]:
    """Grades that rise by one factor. As far as it can, no card gives away the answer to another."""
    left, uses, grades = list(pool), Counter[int](), [card.grade for card in pool]
    tilings = {id(card): hash(frozenset(card.solution)) for card in pool}
    for aim in np.geomspace(max(grades), min(grades), min(number, len(pool))) if pool else ():
        card = min(left, key=lambda card: (uses[tilings[id(card)]], max(card.grade / aim, aim / card.grade)))
        left.remove(card)
        uses[tilings[id(card)]] += 1
        yield card
