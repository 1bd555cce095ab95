"""Choosing the engine, the order and the item to hold.

Candidates are compared by surveys, in work and not on a clock, so the choice repeats. A candidate is
tried only if setting it up is cheap beside the best search known so far, and so is each further survey.
"""

import logging
from collections.abc import Sequence

from dlx.search.holding import held, items_to_hold
from dlx.search.methods import Job, Method
from dlx.search.run import Run
from dlx.search.space import Space
from dlx.search.survey import Survey

log = logging.getLogger("dlx")

_GLANCE = 500_000  # the work of a first survey
_WORTH_SCANNING = 4_000_000
_SHARE = 0.04  # of the search, for a closer look at the candidates
_MOST_LOOKING = 300_000_000
_ENDLESS = 1e16  # work beyond which candidates are not told apart
_LEFT_BY_CACHE = 0.6  # of the work of scan, as a rule; a survey cannot use the cache
_WORTH_DISCOVERY = 3_000  # for each entry
_HOLDS = 4
_MARGIN = 6  # how far behind a candidate may be at first glance


def _cost(survey: Survey) -> float:
    return min(survey.work, _ENDLESS) * (_LEFT_BY_CACHE if survey.method.engine == "scan" else 1)


class Planner:
    """`best` is the survey of the method and the jobs to run."""

    def __init__(
        self, space: Space, run: Run, jobs: Sequence[Job] | None = None, listing: bool = False
    ) -> None:
        """Without jobs, it plans to count the whole space, with the help of its symmetries."""
        self._space, self._methods, self._run, self._listing = space, space.methods, run, listing
        self._jobs = jobs or [Job(space.task)]
        self._tried: dict[Survey, int | None] = {}
        self.group = None if jobs else space.group()
        self._find_holds()
        if run.engine in ("auto", "frontier"):
            self._try(self._methods.general[0], self._hold)
            self._try_others()
        else:
            self._try(self._methods.named(run.engine)[0], self._hold)

    def _find_holds(self) -> None:
        self._holds = (
            items_to_hold(self._methods.matrix, self._space.task, self.group)[:_HOLDS] if self.group else []
        )
        self._hold = self._holds[0] if self._holds else None

    def _discover_symmetry(self) -> None:
        ground = self._space.ground
        worth = self.best.work > _WORTH_DISCOVERY * (len(ground.matrix.items) + 10_000)
        if worth and self.group and not ground.generators and self._run.engine == "auto":
            self.group = ground.discovered_group(self._run.check).keeping(self._space.task)
            log.debug(f"found {len(self.group)} symmetries")
            self._find_holds()
            for method in [survey.method for survey in self._contenders()] if self._holds else []:
                self._try(method, self._hold)

    def _contenders(self) -> list[Survey]:
        field = sorted(self._tried, key=_cost)
        return [survey for survey in field if _cost(survey) <= _MARGIN * _cost(field[0])]

    @property
    def best(self) -> Survey:
        return min(self._tried, key=_cost)

    def _try_others(self) -> None:
        entries = len(self._methods.matrix.items)
        for method in self._methods.general[1:]:
            if self.best.work > 200 * entries:
                self._try(method, self._hold)
        if self.best.work > _WORTH_SCANNING + 400 * entries:
            self._try_scan(0)

    def _try_scan(self, rank: int) -> None:
        if self._methods.may_scan and rank < len(self._methods.orders):
            course, method = self._methods.scan(self._methods.orders[rank])
            if not course.refusal() and self.best.work > 2 * course.table_bytes:
                self._try(method, self._hold)

    def _try(self, method: Method, hold: int | None) -> None:
        jobs = self._jobs
        if hold is not None:
            assert self.group is not None
            jobs = held(self._methods.matrix, jobs[0], self.group, hold, method.order, again=True)
        survey = Survey(method, jobs, self._run.seed, self._listing)
        survey.extend(_GLANCE + 20 * len(self._methods.matrix.items), self._run.check, _ENDLESS)
        self._tried[survey] = hold

    def settle(self, most_work: int = _MOST_LOOKING) -> Survey:
        """Widen the field as far as the search is worth, and knock out the worse half until one is left."""
        self._discover_symmetry()
        budget = min(self.best.work * _SHARE, most_work)
        if 8 * _GLANCE < budget and self.best.work < _ENDLESS:
            # Where most nodes lead to solutions, all orders have one tree, and the narrowest caches best.
            if self._run.engine in ("auto", "scan") and self.best.nodes > 1000 * self.best.found:
                for rank in range(1, 1 + int(budget / 30 / _GLANCE)):
                    self._try_scan(rank)
            self._try_holds()
        field = self._contenders()
        rounds = (len(field) - 1).bit_length()
        while len(field) > 1 and (share := int(budget / rounds / len(field))) > _GLANCE:
            for survey in field:
                survey.extend(share, self._run.check, _ENDLESS)
            field = sorted(field, key=_cost)[: (len(field) + 1) // 2]
        self._explain(field[0])
        return field[0]

    def _try_holds(self) -> None:
        method = self.best.method
        for hold in [*self._holds[1:], None] if self._holds else []:
            self._try(method, hold)

    def _explain(self, chosen: Survey) -> None:
        if log.isEnabledFor(logging.DEBUG):
            for survey, hold in self._tried.items():
                holding = "" if hold is None else f", holding item {hold} in {len(survey.jobs)} ways"
                verdict = "chose" if survey is chosen else "considered"
                log.debug(
                    f"{verdict} {survey.method.engine}{holding}: about {_cost(survey) / 1e9:.2g} s of work"
                )
