"""Solutions at random: a share, a pair, a set, and then link after link, each by its number of solutions."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from dlx.engines.join.arrays import LAST_LINK, MOST_OPTIONS, SET, SET_BITS
from dlx.engines.join.board import Unsuited
from dlx.engines.join.effort import Effort
from dlx.engines.join.halves import Halves
from dlx.engines.join.joining import Joiner, Outcome
from dlx.engines.join.pace import Pace
from dlx.engines.join.sizes import SIZES
from dlx.model.matrix import Array
from dlx.runtime import Steps

_PER_CALL = 60_000  # nominal nanoseconds


class Sampler:
    """It draws a solution in proportion to its weight."""

    def __init__(self, halves: Halves, effort: Effort, chance: random.Random) -> None:
        self._halves, self._effort, self._chance = halves, effort, chance
        self._joiner = Joiner(halves, SIZES.modulus, effort)

    def drawn(self, draws: int) -> Steps[list[list[int]]]:
        """Options of the matrix. There are none if there is no solution."""
        halves, effort = self._halves, self._effort
        yield from self._joiner.make_tables(effort)
        counts = yield from self._counts_of_shares(draws)
        if not any(counts):
            return []
        solutions: list[list[int]] = []
        began = effort.attempt.work
        for share, times in sorted(self._picked(counts, draws).items()):
            pairs = halves.pairs_in(range(share, share + 1))
            for pair in (yield from self._pairs_among(pairs, counts[share], times)):
                solutions.append((yield from self._through(pair)))
                per_draw = (effort.attempt.work - began) / len(solutions)
                effort.left = per_draw * (draws - len(solutions)) * effort.threads
        self._chance.shuffle(solutions)
        return solutions

    def _counts_of_shares(self, draws: int) -> Steps[list[int]]:
        halves, effort, pace = self._halves, self._effort, Pace()
        counts: list[int] = []
        while left := range(len(counts), halves.shares):
            shares = [share for job in pace.jobs(left, effort.threads) for share in job]
            outcomes = yield from effort.each(
                [self._joiner.counted(halves.pairs_in(range(k, k + 1))) for k in shares]
            )
            counts += (self._exact(outcome, len(shares)) for outcome in outcomes)
            pace.note(len(shares), sum(outcome.work for outcome in outcomes))
            effort.forecast(pace, len(left) - len(shares) + min(draws, halves.shares))
            effort.left = (effort.left or 0) + draws * effort.threads * _PER_CALL * 2 * halves.board.depth
        return counts

    def _exact(self, outcome: Outcome, jobs: int = 1) -> int:
        if outcome.is_reduced:
            raise Unsuited("it draws only where a half has fewer than 2**31 ways to use a set")
        self._effort.spend(outcome.work + _PER_CALL, jobs)
        return outcome.found

    def _picked(self, counts: Sequence[int], times: int = 1) -> Counter[int]:
        """Places, in proportion to their counts."""
        sums = list(accumulate(counts))
        return Counter(bisect_right(sums, self._chance.randrange(sums[-1])) for _ in range(times))

    def _pairs_among(self, pairs: Array, count: int, times: int) -> Steps[list[Array]]:
        """By halving."""
        if len(pairs) == 1:
            return [pairs[0]] * times
        parts = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
        first = self._exact((yield from self._joiner.counted(parts[0])))
        counts, chosen = (first, count - first), []
        for part, own in sorted(self._picked(counts, times).items()):
            chosen += yield from self._pairs_among(parts[part], counts[part], own)
        return chosen

    def _terms(self, node: int) -> Steps[Array]:
        terms, outcome = yield from self._joiner.terms_of(node)
        self._exact(outcome)
        return terms

    def _through(self, pair: Array) -> Steps[list[int]]:
        board, (first, second) = self._halves.board, pair.tolist()
        terms = yield from self._terms(first)
        others = yield from self._terms(second)
        sets, own, other = np.intersect1d(terms & SET, board.fields.full - (others & SET), True, True)
        (place,) = self._picked(((terms[own] >> SET_BITS) * (others[other] >> SET_BITS)).tolist())
        options = yield from self._path(first, int(sets[place]))
        options += yield from self._path(second, board.fields.full - int(sets[place]))
        return [number for number in board.numbers[options].tolist() if number >= 0]

    def _path(self, node: int, pieces: int) -> Steps[list[int]]:
        halves, options = self._halves, []
        while node not in halves.ends:
            steps, counts = [], []
            for link in self._links_of(node):
                option, other = link & MOST_OPTIONS - 1, link >> SET_BITS
                weight, gain = divmod(int(halves.board.gains[option]), 1 << SET_BITS)
                ways = 0
                if halves.board.holds(pieces, gain):
                    terms = yield from self._terms(other)
                    ways = int((terms[terms & SET == pieces - gain] >> SET_BITS).sum())
                steps.append((option, other, pieces - gain))
                counts.append(weight * ways)
            (place,) = self._picked(counts)
            option, node, pieces = steps[place]
            options.append(option)
        return options

    def _links_of(self, node: int) -> list[int]:
        place, links = int(self._halves.starts[node]), list[int]()
        while not (links and links[-1] & LAST_LINK):
            links.append(int(self._halves.links[place + len(links)]))
        return links
