"""The count, share by share, and modulo as many numbers as it takes."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import reduce
from typing import Any

from dlx.engines.join.effort import Effort
from dlx.engines.join.halves import Halves
from dlx.engines.join.joining import Joiner, Outcome
from dlx.engines.join.pace import Pace
from dlx.engines.join.sizes import SIZES
from dlx.runtime import Shares, Steps


def moduli() -> Iterator[int]:
    """No two have a common factor."""
    product = 1
    for number in range(SIZES.modulus, 1, -1):
        if math.gcd(number, product) == 1:
            product *= number
            yield number
    raise RuntimeError("internal error: the moduli are used up")


class Counting:
    """As a rule no number of ways reaches the first modulus, and then one pass gives the count itself."""

    def __init__(self, halves: Halves, effort: Effort, start: Shares, client: Any = None) -> None:
        self._halves, self._effort, self._client = halves, effort, client
        self.state = start

    def count(self) -> Steps[int]:
        count, product = 0, 1
        for number, modulus in enumerate(moduli()):
            if number == len(self.state.totals):
                self.state = self.state._replace(done=0, totals=(*self.state.totals, 0))
            if number == len(self.state.totals) - 1:
                yield from self._pass(modulus, product)
            total = self.state.totals[number]
            if not self.state.is_reduced:
                return total
            count += product * ((total - count) * pow(product, -1, modulus) % modulus)
            product *= modulus
            if product > self._halves.bound:
                break
        return count

    def _pass(self, modulus: int, product: int) -> Steps[None]:
        halves, effort = self._halves, self._effort
        joiner = Joiner(halves, modulus, effort)
        yield from joiner.make_tables(effort)
        pace = Pace()
        with ExitStack() as stack:
            cluster = None
            while self.state.done < halves.shares:
                left = range(self.state.done, halves.shares)
                if cluster is None and effort.attempt.on_cluster and pace.shares:
                    from dlx.engines.join.cluster import ClusterJoin

                    cluster = stack.enter_context(closing(ClusterJoin(self._client, joiner, effort)))
                if cluster is None:
                    jobs = pace.jobs(left, effort.threads)
                    outcomes = yield from effort.each([joiner.counted(halves.pairs_in(job)) for job in jobs])
                    effort.spend(sum(outcome.work for outcome in outcomes), len(jobs))
                else:
                    jobs, outcomes = yield from cluster.next_outcomes(left, pace)
                shares, outcome = sum(map(len, jobs)), reduce(Outcome.plus, outcomes)
                self._enter(shares, outcome)
                pace.note(shares, outcome.work)
                passes = math.log(halves.bound // product + 2, modulus) if self.state.is_reduced else 1
                effort.forecast(pace, math.ceil(passes) * halves.shares - self.state.done)
                yield

    def _enter(self, shares: int, outcome: Outcome) -> None:
        plan, done, (*earlier, total), is_reduced = self.state
        self.state = Shares(
            plan, done + shares, (*earlier, total + outcome.found), is_reduced or outcome.is_reduced
        )
        self._effort.attempt.nodes += outcome.visits
        # A reduced number of ways is never more than the true one, so each total is a lower bound.
        self._effort.attempt.found = max(self.state.totals)
