"""The verbs for a box. The skyline search takes turns with the engines, if there can be a matrix."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

import numpy as np

import dlx
from dlx.adapters import MatrixAttempt, question_without_matrix
from dlx.errors import NotThisWay
from dlx.limits import Limits
from dlx.model.matrix import Task
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import SpaceAttempt, Verb
from dlx.runtime import BurnsideTerm, Run, RunState, Snapshot, UpTo, WeightedTask
from dlx.runtime.checkpointer import Checkpointer
from dlx.scheduling import policy
from dlx.verbs.count import counted
from puzzles.boxes.box import Box, Motion
from puzzles.boxes.search import SkylineSearch, plans_for
from puzzles.compile.fitting import matrix_bytes
from puzzles.model import Placement

_BUILDING_PER_ENTRY = 150  # nominal nanoseconds
_TRIAL_SECONDS = 1.0

Placements = tuple[Placement, ...]


class BoxSolver:
    """A verb raises NotThisWay, before it has given anything, where the matrix had better answer alone."""

    def __init__(self, box: Box, problem: Callable[[UpTo], dlx.Problem] | None) -> None:
        self._box, self._problem = box, problem

    def count(self, up_to: UpTo, settings: dlx.Settings) -> int:
        with Run(settings, all_cores=True) as run:
            if run.cluster is not None:
                run.connect()
            rival = None if self._has_chosen(Verb.COUNT, run) else self._rival(Verb.COUNT, up_to, run)
            classes = _conjugacy_classes(list(self._box.motions(up_to == "rotation"))[: None if up_to else 1])
            terms = tuple(BurnsideTerm(size, motion and motion.code) for size, motion in classes)
            checkpointer = Checkpointer(run, RunState(terms))
            with checkpointer.opened(self._fingerprint, f"count by skyline, up to {up_to}"):
                self._require_fit(checkpointer, terms)
                for index, (_, motion) in enumerate(classes):
                    if (start := checkpointer.state.terms[index].snapshot).finished:
                        continue
                    question = question_without_matrix(Verb.COUNT, run, start)
                    search = SkylineSearch(self._box, question, plans_for(self._box, not motion), motion)
                    winner = counted(_portfolio(search, None if motion else rival), checkpointer, index)
                    if winner is rival:
                        run.found = rival.classes() if up_to else rival.found
                        return run.found
                    checkpointer.note(index, Snapshot(run.working, winner.found))
            run.found, run.working = checkpointer.state.answer, "skyline"
        return run.found

    def solve(self, settings: dlx.Settings) -> Placements | None:
        with Run(settings) as run:
            run.refuse("solve", "checkpoint", "cluster")
            box = replace(self._box, seed=run.seed)
            winner = self._contest(Verb.FIRST, run, box).finish()
            run.found = int(bool(winner.batches))
        if not winner.batches:
            return None
        if isinstance(winner, MatrixAttempt):
            return winner.solution()
        return _placements(box.turned(plans_for(box, False)[0].axes))(winner.batches[0][0].tolist())

    def solutions(self, limit: int | None, up_to: UpTo, settings: dlx.Settings) -> Iterator[Placements]:
        with Run(settings) as run:
            if run.cluster is not None:
                run.connect()
            self._has_chosen(Verb.FIRST, run)
            checkpointer = Checkpointer(run, RunState((BurnsideTerm(),)))
            with checkpointer.opened(self._fingerprint, f"solutions by skyline, up to {up_to}"):
                self._require_fit(checkpointer, (BurnsideTerm(),))
                yield from self._listed(limit, up_to, run, checkpointer)

    def _listed(
        self, limit: int | None, up_to: UpTo, run: Run, checkpointer: Checkpointer
    ) -> Iterator[Placements]:
        start = checkpointer.state.terms[0].snapshot
        run.found = start.found
        if start.finished or (limit is not None and start.found >= limit):
            return
        # A held brick leaves at least one tiling of each class under all the motions, not under rotations.
        plans = plans_for(self._box, holds=up_to == "symmetry")
        search = SkylineSearch(self._box, question_without_matrix(Verb.LIST, run, start), plans)
        box, portfolio = self._box.turned(search.chosen.axes), _portfolio(search)
        ready: list[tuple[int, ...]] = []
        placements, motions = (
            _placements(box),
            list(box.motions(up_to == "rotation"))[1 : None if up_to else 1],
        )

        def snapshot() -> Snapshot | None:
            """The tilings that are not yet listed are tasks again."""
            tasks = tuple(WeightedTask(Task(row)) for row in ready)
            at = search.snapshot()
            return at and replace(at, found=run.found, tasks=tasks + at.tasks)

        with closing(portfolio.reported_steps()) as steps:
            for _ in steps:
                rows = (tuple(row[row >= 0].tolist()) for batch in search.batches for row in batch)
                ready = [row for row in rows if box.comes_first(row, motions, search.chosen.held)]
                search.batches.clear()
                listed, wanted = run.found, len(ready) if limit is None else limit - run.found
                given, ready = ready[:wanted], ready[wanted:]
                yield from run.watched(map(placements, given))
                run.found, run.fraction = listed + len(given), search.fraction
                if run.found == limit:
                    return checkpointer.note(0, snapshot() if run.checkpoint else None)
                checkpointer.pause(0, snapshot)
        return checkpointer.note(0, Snapshot(run.working, run.found))

    def _rival(self, verb: Verb, up_to: UpTo, run: Run) -> MatrixAttempt | None:
        if (problem := self._problem) is None:
            return None
        entries = self._box.entries
        size = matrix_bytes(entries, int(np.prod(self._box.sizes)))
        return MatrixAttempt(verb, run, lambda: problem(up_to), _BUILDING_PER_ENTRY * entries, size)

    def _contest(self, verb: Verb, run: Run, box: Box) -> Portfolio:
        search = SkylineSearch(box, question_without_matrix(verb, run), plans_for(box, verb is Verb.COUNT))
        return _portfolio(search, self._rival(verb, None, run))

    def _has_chosen(self, verb: Verb, run: Run) -> bool:
        """A listing, a checkpoint and a cluster each serve one of the two ways, which a trial chooses.

        Returns whether it has chosen the skyline, rather than leave it open.
        """
        if verb is Verb.COUNT and run.checkpoint is None and run.cluster is None:
            return False
        if self._problem is None or (run.checkpoint is not None and os.path.exists(run.checkpoint)):
            return True
        with Run({"threads": run.threads, "memory_limit": run.memory_limit}) as trial:
            portfolio = self._contest(verb, trial, self._box)
            seconds = None if verb is Verb.FIRST and run.checkpoint is None else _TRIAL_SECONDS
            with suppress(dlx.Stopped), Limits(seconds) as brief:
                portfolio.finish(brief.check)
        if run.checkpoint is None:
            run.check()
        leader = portfolio.leader if portfolio.leader and policy.is_sure(portfolio.leader) else None
        if isinstance(portfolio.winner or (leader and leader.attempt), MatrixAttempt):
            raise NotThisWay("the matrix is quicker")
        return True

    def _fingerprint(self) -> str:
        box = self._box
        facts = box.sizes, [brick[1:] for brick in box.bricks], list(map(tuple, box.laid)), len(box.origin)
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def _require_fit(self, checkpointer: Checkpointer, terms: tuple[BurnsideTerm, ...]) -> None:
        """Kernels do not check their indices, so those from a file are checked here."""
        box, stored = self._box, checkpointer.state.terms
        if [term[:2] for term in stored] != [term[:2] for term in terms]:
            raise checkpointer.damage()
        held = {plan.held for holds in (False, True) for plan in plans_for(box, holds)}
        plans = [[*axes, brick] for axes in permutations(range(3)) for brick in held]
        for at in (term.snapshot for term in stored if term.snapshot.tasks or term.snapshot.layers):
            plan = (at.layers or {}).get("plan", np.zeros(0)).tolist()
            if plan not in plans:
                raise checkpointer.damage()
            turned = box.turned(plan[:3])
            if not all(turned.is_option(k) for task, _ in at.tasks for k in task.chosen + task.excluded):
                raise checkpointer.damage()


def _portfolio(search: SkylineSearch, rival: SpaceAttempt | None = None) -> Portfolio:
    portfolio = Portfolio(search.question, filter(None, [search, rival]))
    portfolio.enter_all()
    return portfolio


def _placements(box: Box) -> Callable[[Iterable[int]], Placements]:
    placement = lru_cache(1 << 10)(box.placement)
    return lambda row: tuple(sorted(filter(None, (placement(option) for option in row if option >= 0))))


def _conjugacy_classes(motions: list[Motion]) -> list[tuple[int, Motion | None]]:
    """The size and a member of each, for Burnside's lemma. The identity comes first, as None."""
    classes: dict[bytes, list[Motion]] = {}
    matrices = np.array([motion.matrix for motion in motions])
    for motion, matrix in zip(motions[1:], matrices[1:], strict=True):
        conjugates = matrices @ matrix @ matrices.transpose(0, 2, 1)
        classes.setdefault(min(each.tobytes() for each in conjugates), []).append(motion)
    return [(1, None), *((len(members), members[0]) for members in classes.values())]
