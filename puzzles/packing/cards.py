"""Challenges: some pieces of a tiling, which leave only one way to lay the rest.

From each of several tilings, one piece after another is lifted, and stays off if the tiling is still the only
one. The stages are the candidates. The cards are those nearest to an even rise of the grades.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

import dlx
from dlx.components import connected_parts
from dlx.driver import Driver, Result
from dlx.queries.each import count_up_to
from dlx.queries.first import first_solution
from dlx.queries.guesses import guesses
from dlx.queries.listing import batches
from puzzles.disassembly.assembly import comes_apart
from puzzles.geometry import Cell
from puzzles.model import Placement
from puzzles.packing.spaces import PuzzleSpaces

MOST_CARDS = 1000
_TILINGS_PER_CARD, _LEAST_TILINGS = 2, 20
_PATIENCE = 50  # tilings in a row that give no candidate of any use
_STAGE_GROWTH = 1.05  # from one candidate to the next of a tiling, the pieces to lay grow by at least this

Placements = tuple[Placement, ...]


class Card(NamedTuple):
    placed: Placements
    solution: Placements
    grade: int  # the pieces to lay, plus the guesses


class _Candidate(NamedTuple):
    flaws: int  # one if its open cells lie in parts, and two if it leaves a single piece to lay
    card: Card


def challenges(spaces: PuzzleSpaces, cards: int, run: Driver) -> Result[list[Card]]:
    """Fewer, if no more are found."""
    dealer, stop = _Dealer(spaces, run), None
    try:
        dealer.gather(cards)
    except dlx.Stopped as cause:
        stop = cause
    chosen = dealer.choose(cards)
    run.found = len(chosen)
    if stop is not None:
        stop.found = len(chosen)
    return Result(chosen, stop)


class _Dealer:
    def __init__(self, spaces: PuzzleSpaces, run: Driver) -> None:
        self._spaces, self._puzzle, self._run = spaces, spaces.puzzle, run
        self._chance = random.Random(str(run.seed))
        self._separable: list[Placements] | None = None  # some assemblies, once a random one has been locked
        self._candidates: dict[tuple[int, ...], _Candidate] = {}  # one of each class

    def gather(self, cards: int) -> None:
        self._space = self._spaces.matrix(self._run, "symmetry").view()
        wanted = max(_TILINGS_PER_CARD * cards, _LEAST_TILINGS)
        fruitful = 0  # the last tiling that brought the cards nearer
        for drawn in count():
            sound, in_all = before = self._supply(cards)
            if (drawn >= wanted and sound >= cards) or drawn > fruitful + _PATIENCE:
                return
            self._run.fraction = 0.99 * min(drawn / wanted, 1)
            if (tiling := self._random_tiling(wanted)) is None:
                return
            # If the connected ones seem to run out too soon, pieces are also lifted anywhere.
            self._lift_from(tiling, anywhere=drawn >= wanted and in_all < cards and drawn % 2 == 0)
            if self._supply(cards) != before:
                fruitful = drawn

    def _supply(self, cards: int) -> tuple[int, int]:
        """The candidates without a flaw; and all that have more than one piece to lay, up to enough."""
        flaws = Counter(each.flaws for each in self._candidates.values())
        return flaws[0], min(flaws[0] + flaws[1], cards)

    def _random_tiling(self, wanted: int) -> Placements | None:
        """One that can be put together, where that can be tested."""
        with self._run.aside(seed=self._chance.getrandbits(62) + 1) as own:
            tiling = first_solution(self._space, own)
        if tiling is None:
            return None
        placements: Placements = tiling.placements
        if not self._puzzle.can_be_taken_apart or comes_apart(self._puzzle, placements, {}):
            return placements
        if self._separable is None:
            with self._run.aside(engine="auto") as own:
                found = batches(self._spaces.matrix(own, "symmetry", separable=True), own, wanted)
                self._separable = [each for space, rows in found for each in space.labels(rows)]
        return self._chance.choice(self._separable) if self._separable else None

    def _lift_from(self, tiling: Placements, anywhere: bool) -> None:
        laid: dict[int, list[Placement]] = {}  # by option, which under `symmetric` has several placements
        for placement in tiling:
            (option,) = self._space.options([placement])
            laid.setdefault(option, []).append(placement)
        cells = {option: {cell for each in own for cell in each.cells} for option, own in laid.items()}
        given = set(self._space.options(self._puzzle.placed))
        untried = [option for option in laid if option not in given]
        self._chance.shuffle(untried)
        around = self._around(self._empty_cells(tiling))
        lifted = noted = 0
        while untried:
            near = (each for each in untried if anywhere or not around or not around.isdisjoint(cells[each]))
            if (option := next(near, -1)) < 0:
                break
            untried.remove(option)
            if count_up_to(2, self._space.holding(laid.keys() - {option}), self._run) > 1:
                continue
            lifted += len(laid.pop(option))
            around |= self._around(cells[option])
            if lifted >= _STAGE_GROWTH * noted:
                noted = lifted
                self._note(laid, tiling)
        if lifted > noted:
            self._note(laid, tiling)

    def _empty_cells(self, placements: Placements) -> set[Cell]:
        return set(self._puzzle.board.cells).difference(*(each.cells for each in placements))

    def _around(self, cells: set[Cell]) -> set[Cell]:
        return {other for cell in cells for other in self._puzzle.neighbours(cell)}

    def _note(self, laid: dict[int, list[Placement]], tiling: Placements) -> None:
        if (key := self._space.least_image(list(laid))) in self._candidates:
            return
        kept = {placement for own in laid.values() for placement in own}
        placed = tuple(each for each in tiling if each in kept)
        to_lay = len(tiling) - len(placed)
        flaws = (not self._hang_together(self._empty_cells(placed))) + 2 * (to_lay == 1)
        grade = to_lay + guesses(self._space.holding(laid))
        self._candidates[key] = _Candidate(flaws, Card(placed, tiling, grade))

    def _hang_together(self, cells: set[Cell]) -> bool:
        return len(connected_parts(cells, self._puzzle.neighbours)) <= 1

    def choose(self, cards: int) -> list[Card]:
        """Flawed candidates are used only when there are too few others."""
        ranked = sorted(self._candidates.values(), key=lambda each: each.flaws)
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
