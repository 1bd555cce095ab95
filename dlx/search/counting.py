"""Counting solutions, and by Burnside's lemma their classes."""

import logging
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from dlx.search.driving import rounds
from dlx.search.keeper import Keeper
from dlx.search.ledger import Ledger, Term
from dlx.search.methods import Job
from dlx.search.planning import Planner
from dlx.search.pool import SLICE, Workforce
from dlx.search.run import Run
from dlx.search.space import Ground, Space
from dlx.search.sweeping import matrix_to_sweep, swept, worth_sweeping
from dlx.symmetry import Group, Symmetry, orbit_matrix

log = logging.getLogger("dlx")


def count(space: Space, run: Run, classes: bool = False) -> int:
    run.check()
    if not classes and run.checkpoint is None and (found := sprint(space, run)) is not None:
        return found
    group = space.group(whole=True) if classes else None
    with Keeper(space, run, "count", group, Ledger(_terms(group))) as keeper:
        for index, term in enumerate(keeper.ledger.terms):
            if not term.finished:
                part = space if group is None or term.symmetry is None else _fixed(space, group, term, keeper)
                found = 0 if part is None else _TermCount(part, run, keeper, index).finish(classes)
                keeper.settle(index, Term(term.weight, term.symmetry, run.working, found))
        run.working = keeper.ledger.terms[-1].engine or run.working
    return keeper.ledger.found


def sprint(space: Space, run: Run) -> int | None:
    """The count, if it is so small a search that planning would cost more."""
    if run.engine == "frontier":
        return None
    method = space.methods.first(run.engine)
    cursor = method.borrow()
    cursor.start(space.task)
    finished = cursor.advance(SLICE // 2)
    found, nodes = cursor.found, cursor.nodes
    method.give_back(cursor)
    if not finished:
        return None
    run.working, run.nodes = method.engine, run.nodes + nodes
    log.debug("chose %s: the search is tiny", method.engine)
    return found


def _terms(group: Group | None) -> tuple[Term, ...]:
    """The number of classes is the mean number of solutions that a symmetry fixes. The identity comes last."""
    others = list(group.conjugacy_classes())[1:] if group else []
    return (*(Term(size, element.tolist()) for size, element in others), Term())


def _fixed(space: Space, group: Group, term: Term, keeper: Keeper) -> Space | None:
    rows = [row for row, items in enumerate(group.items.tolist()) if items == term.symmetry]
    if not rows:
        raise keeper.damage()
    orbits = orbit_matrix(space.matrix, Symmetry(group.items[rows[0]], group.options[rows[0]]), space.task)
    return None if orbits is None else Space(Ground(orbits[0]), orbits[1])


class _TermCount:
    """One term of the ledger, from wherever it stands. Once begun, it goes on in the way that it began."""

    def __init__(self, space: Space, run: Run, keeper: Keeper, index: int) -> None:
        self._space, self._run, self._keeper, self._index = space, run, keeper, index
        self._term = keeper.ledger.terms[index]
        keeper.require_fit(self._term, space.matrix)

    def finish(self, classes: bool) -> int:
        space, run, term = self._space, self._run, self._term
        run.fraction = 0.0
        if term.jobs:
            return self._search(Planner(space.methods, term.jobs, run))
        if (classes or run.checkpoint is not None) and (found := sprint(space, run)) is not None:
            return found
        if run.engine == "frontier" or (term.layers and run.engine != "auto"):
            found = self._sweep(None)
            assert found is not None
            return found
        planner = Planner(space.methods, [Job(space.task)], run, space.group())
        work = planner.best.work
        if run.engine == "auto" and (term.layers or worth_sweeping(space, work)):
            found = self._sweep(work)
            if found is not None:
                return found
        return self._search(planner)

    def _sweep(self, search_work: float | None) -> int | None:
        from dlx.engines.frontier import Sweep

        run, term = self._run, self._term
        smaller = matrix_to_sweep(self._space)
        if smaller is None:
            return 0
        symmetries = list(np.asarray(self._space.group().items))
        sweep = Sweep(smaller[0], symmetries, threads=run.threads, memory_limit=run.memory_limit)
        if term.layers:
            sweep.restore(term.layers)
        pause = partial(
            self._keeper.pause, self._index, lambda: replace(term, engine="frontier", layers=sweep.snapshot())
        )
        if not swept(sweep, run, search_work, pause):
            self._keeper.settle(self._index, Term(term.weight, term.symmetry))
            return None
        if run.cluster is not None:
            log.info("the frontier engine was the quickest, and it stays on one machine")
        return sweep.count

    def _search(self, planner: Planner) -> int:
        term, ledger = self._term, self._keeper.ledger

        def state(workforce: Workforce, with_jobs: bool = True) -> Term:
            jobs = workforce.open_jobs() if with_jobs else []
            return Term(
                term.weight, term.symmetry, self._run.working, term.found + workforce.tally.found, jobs
            )

        found = term.found
        with closing(rounds(planner.settle(), self._run)) as search:
            for workforce in search:
                found = term.found + workforce.tally.found
                self._run.found = ledger.replacing(self._index, state(workforce, with_jobs=False)).found
                self._keeper.pause(self._index, partial(state, workforce))
        return found
