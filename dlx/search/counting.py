"""Counting solutions, and by Burnside's lemma their classes."""

import logging
from contextlib import closing
from functools import partial

from dlx.search.driving import rounds
from dlx.search.keeper import Keeper
from dlx.search.ledger import Ledger, Term
from dlx.search.planning import Planner
from dlx.search.pool import SLICE, Workforce
from dlx.search.run import Run
from dlx.search.space import Ground, Space
from dlx.search.sprint import sprint
from dlx.search.survey import Survey
from dlx.search.sweeping import matrix_to_sweep, swept, worth_sweeping
from dlx.symmetry import Group, Symmetry, orbit_matrix

log = logging.getLogger("dlx")

_SURPRISE = 10


def count(space: Space, run: Run, classes: bool = False) -> int:
    sprinted = run.checkpoint is None and not classes
    if run.checkpoint is None:  # with one, the first report must wait until it is read
        run.check()
    if sprinted and (finish := sprint(space, run)):
        return finish.found
    group = space.group(whole=True) if classes else None
    with Keeper(space, run, "count", group, Ledger(_terms(group))) as keeper:
        for index, term in enumerate(keeper.ledger.terms):
            if not term.finished:
                part = space if group is None or term.symmetry is None else _fixed(space, group, term, keeper)
                found = 0 if part is None else _TermCount(part, run, keeper, index).count(sprinted)
                keeper.settle(index, Term(term.weight, term.symmetry, run.working, found))
        run.working = keeper.ledger.terms[-1].engine or run.working
    return keeper.ledger.found


def _terms(group: Group | None) -> tuple[Term, ...]:
    """There are as many classes as a symmetry fixes solutions, on average. The identity comes last."""
    others = list(group.conjugacy_classes())[1:] if group else []
    return (*(Term(size, element.tolist()) for size, element in others), Term())


def _fixed(space: Space, group: Group, term: Term, keeper: Keeper) -> Space | None:
    rows = [row for row, items in enumerate(group.items.tolist()) if items == term.symmetry]
    if not rows:
        raise keeper.damage()
    orbits = orbit_matrix(space.matrix, Symmetry(group.items[rows[0]], group.options[rows[0]]), space.task)
    return None if orbits is None else Space(Ground(orbits[0]), orbits[1])


class _TermCount:
    """One term of the ledger, from wherever it stands. Resumed, it goes on in the way that it began."""

    def __init__(self, space: Space, run: Run, keeper: Keeper, index: int) -> None:
        self._space, self._run, self._keeper, self._index = space, run, keeper, index
        self._term = keeper.ledger.terms[index]
        self._work_done = 0
        keeper.require_fit(self._term, space.matrix)

    def count(self, sprinted: bool) -> int:
        space, run = self._space, self._run
        run.fraction, resumed_search = 0.0, bool(self._term.jobs)
        if not resumed_search:
            if not sprinted and (finish := sprint(space, run)):
                return finish.found
            if run.engine == "frontier" or (self._term.layers and run.engine != "auto"):
                found = self._sweep(None)
                assert found is not None
                return found
        while True:
            planner = Planner(space, run, self._term.jobs)
            work = max(planner.work, self._work_done)
            if not resumed_search and (self._term.layers or worth_sweeping(run, work)):
                found = self._sweep(work)
                if found is not None:
                    return found
            found = self._search(planner.settle())
            if found is not None:
                return found

    def _sweep(self, search_work: float | None) -> int | None:
        """None if a search of so much work is the better way."""
        from dlx.engines.frontier import Sweep

        run, term = self._run, self._term
        smaller = matrix_to_sweep(self._space)
        if smaller is None:
            return 0
        symmetries = list(self._space.group().items)
        sweep = Sweep(smaller[0], symmetries, threads=run.threads, memory_limit=run.memory_limit)
        if term.layers:
            sweep.restore(term.layers)

        def state() -> Term:
            return Term(term.weight, term.symmetry, "frontier", layers=sweep.snapshot())

        if not swept(sweep, run, search_work, partial(self._keeper.pause, self._index, state)):
            self._term = term if term.jobs else Term(term.weight, term.symmetry)
            self._keeper.settle(self._index, self._term)
            return None
        if run.cluster is not None:
            log.info("the frontier engine is the quickest here, and it stays on one machine")
        return sweep.count

    def _search(self, plan: Survey) -> int | None:
        """None if it turns out so much larger than was thought that the rest should be planned anew."""
        term, run, ledger = self._term, self._run, self._keeper.ledger
        surprise = _SURPRISE * (plan.work + self._work_done + 2 * SLICE)

        def state(workforce: Workforce, with_jobs: bool = True) -> Term:
            jobs = workforce.open_jobs() if with_jobs else []
            return Term(term.weight, term.symmetry, run.working, term.found + workforce.tally.found, jobs)

        with closing(rounds(plan, run)) as search:
            for workforce in search:
                run.found = ledger.replacing(self._index, state(workforce, with_jobs=False)).found
                self._keeper.pause(self._index, partial(state, workforce))
                if workforce.tally.work > surprise and (now := state(workforce)).jobs:
                    self._term, self._work_done = now, self._work_done + workforce.tally.work
                    return None
        return term.found + workforce.tally.found
