"""Listing solutions in batches, or one of each class, in constant memory."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.errors import Stopped
from dlx.model.matrix import Array
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.first_try import first_try
from dlx.portfolio.listing import Listing
from dlx.protocol import Question, Verb
from dlx.runtime import BurnsideTerm, Run, RunState, Snapshot, WeightedTask
from dlx.runtime.checkpointer import Checkpointer
from dlx.search.holding import held, items_to_hold
from dlx.subproblem import Subproblem
from dlx.transform.restrict import residue


def batches(
    subproblem: Subproblem, run: Run, classes: bool = False, limit: int | None = None
) -> Generator[Array, None, None]:
    """Rows as Cursor.solutions gives them. A checkpoint accounts for a batch once the next is asked for."""
    if run.checkpoint is None:
        run.check()
        if (not classes or subproblem.starved) and (finish := first_try(subproblem, run, Verb.LIST)):
            if finish.rows is not None:
                yield finish.rows[:limit]
                run.found = len(finish.rows[:limit])
            return
    group = subproblem.group(whole=True) if classes else None
    images = None if group is None else group.items
    checkpointer = Checkpointer(run, fresh_state(subproblem, run, group))
    with checkpointer.opened(subproblem.fingerprint, "solutions", images):
        yield from _listed(subproblem, run, group, limit, checkpointer)


def fresh_state(subproblem: Subproblem, run: Run, group: Group | None) -> RunState:
    """For classes an item is held, which leaves at least one solution of each."""
    matrix, tasks = subproblem.matrix, [WeightedTask(subproblem.task)]
    options: tuple[int, ...] = ()
    if group is not None and (items := items_to_hold(matrix, subproblem.task, group)):
        tasks = [
            WeightedTask(task) for task, _ in held(matrix, tasks[0], group, items[0], matrix.order, False)
        ]
        options = tuple(task.chosen[-1] for task, _ in tasks)
    return RunState((BurnsideTerm(snapshot=Snapshot(run.engine, tasks=tuple(tasks))),), options)


def preferred_options(subproblem: Subproblem, checkpointer: Checkpointer) -> Array:
    """For Group.least_images, from a state that may have been read from a file."""
    options = checkpointer.state.held
    checkpointer.require_fit(checkpointer.state.terms[0].snapshot, subproblem.matrix)
    preferred = np.full(subproblem.matrix.option_count, not options)
    if max(options, default=-1) >= len(preferred):
        raise checkpointer.damage()
    preferred[list(options)] = True
    return preferred


def _listed(
    subproblem: Subproblem, run: Run, group: Group | None, limit: int | None, checkpointer: Checkpointer
) -> Iterator[Array]:
    preferred, start = preferred_options(subproblem, checkpointer), checkpointer.state.terms[0].snapshot
    run.found = listed = start.found
    run.fraction = start.fraction
    run.check()
    if start.finished or (limit is not None and listed >= limit):
        return
    listing = Listing(
        portfolio_for(Question(Verb.LIST, run, seed=run.seed, resumed=start, subproblem=subproblem))
    )
    ready: list[Array] = []  # the solutions that are in no open task, and not yet listed

    def snapshot() -> Snapshot | None:
        at = listing.snapshot()
        return at and replace(at, found=listed, tasks=(*_as_tasks(subproblem, ready), *at.tasks))

    with closing(listing.rounds()) as rounds:
        try:
            for found in rounds:
                ready += found
                while ready and listed != limit:
                    rows = ready[0] if group is None else ready[0][group.least_images(ready[0], preferred)]
                    wanted = len(rows) if limit is None else limit - listed
                    rows, ready[:1] = rows[:wanted], [rows[wanted:]] if wanted < len(rows) else []
                    yield rows
                    run.found = listed = listed + len(rows)
                if listed == limit:
                    return checkpointer.note(0, snapshot() if run.checkpoint else None)
                checkpointer.pause(0, snapshot)
        except Stopped:
            checkpointer.note(0, snapshot() if run.checkpoint else None)
            raise
    return checkpointer.note(0, Snapshot(run.working, listed))


def _as_tasks(subproblem: Subproblem, batches: list[Array]) -> Iterator[WeightedTask]:
    """For each solution, a task that has no other."""
    for row in (row for batch in batches for row in batch):
        task = subproblem.task._replace(chosen=tuple(row[row >= 0].tolist()))
        left = residue(subproblem.prepared.stated, task)
        assert left is not None
        yield WeightedTask(task.narrowed(excluded=tuple(np.flatnonzero(left.alive).tolist())))
