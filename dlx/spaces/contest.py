"""Several spaces that hold the same solutions, such as a box by its skyline and by its matrix."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from dlx.errors import InputError
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Request, SpaceAttempt, Verb
from dlx.runtime import Refusal, Steps
from dlx.scheduling import Kind
from dlx.spaces.space import Space


class Way(NamedTuple):
    """A space that is built only when it is needed. Building may be refused, with an InputError."""

    name: str
    build: Callable[[], Space]
    set_up: int = 0  # about the work of building it
    size: int = 0  # and its bytes
    competes: bool = True  # if not, it serves only to finish a checkpoint that was made in it
    kind: Kind = Kind.COMPOUND  # or that of its only attempt
    has_all: bool = True  # if it has only some of the solutions, it can give a first one, and proves nothing


class Contender(SpaceAttempt):
    """All the attempts of one space as a single attempt, at a plain count or at a first solution."""

    def __init__(self, way: Way, request: Request) -> None:
        super().__init__(way.name, request, way.set_up)
        self.way, self.kind = way, way.kind
        self.space: Space | None = None
        self.portfolio: Portfolio | None = None

    def steps(self) -> Steps[None]:
        yield from self._search()
        if not (self.found or self.way.has_all):
            raise Refusal(self.name, "there is no solution of this kind")

    def _search(self) -> Steps[None]:
        request = replace(self.question)  # what its attempts find out about their space is for them alone
        self.reserve(self.way.size)
        try:
            space = self.way.build()
        except InputError as error:
            raise Refusal(self.name, str(error)) from None
        self.space = space.shuffled(request.seed) if request.verb is Verb.FIRST else space
        self.work = self.next_cost
        yield  # setting up the first try takes about as long again
        self.work, self.next_cost = self.work + self.next_cost, 0
        if finish := self.space.first_try(request.run, request.verb):
            self.found, self.engine = finish.found, request.run.working
            self.batches = [] if finish.rows is None else [finish.rows]
            return
        self.portfolio = portfolio = self.space.portfolio(request)
        for _ in self.delegate(portfolio):
            self.found = portfolio.found
            yield
        assert portfolio.winner is not None
        self.batches = portfolio.winner.batches

    @property
    def work_left(self) -> float | None:
        return self.portfolio.work_left if self.portfolio else math.inf

    @property
    def at_least(self) -> bool:
        return self.portfolio is None or self.portfolio.at_least

    @property
    def errs_either_way(self) -> bool:
        return self.portfolio is not None and self.portfolio.errs_either_way

    @property
    def fraction(self) -> float:
        return self.portfolio.fraction if self.portfolio and self.portfolio.accounts else 0.0


class Contest(NamedTuple):
    """The driver lets the ways take turns, and goes on in the one that wins. The first is quick to build."""

    ways: Sequence[Way]

    @property
    def rivals(self) -> list[Way]:
        return [way for way in self.ways if way.competes]

    def portfolio(self, request: Request) -> Portfolio:
        portfolio = Portfolio(request, [Contender(way, request) for way in self.rivals])
        portfolio.enter_all()
        return portfolio


Searchable = Space | Contest
