"""Counting solutions, and by Burnside's lemma their classes."""

from contextlib import suppress

from dlx import limits
from dlx.analysis.symmetry import Group, Symmetry, orbit_matrix
from dlx.engines import registry
from dlx.errors import Stopped
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.first_try import first_try
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Question, SpaceAttempt, Verb
from dlx.runtime import BurnsideTerm, LayerLost, Run, RunState, Snapshot
from dlx.runtime.checkpointer import Checkpointer
from dlx.subproblem import PreparedMatrix, Subproblem

_MOST_LOSSES = 5


def count(subproblem: Subproblem, run: Run, classes: bool = False, total: int | None = None) -> int:
    """The `total` of all solutions, if that is known, spares the classes their largest term."""
    for _ in range(_MOST_LOSSES):
        with suppress(LayerLost):
            return _count(subproblem, run, classes, total)
    return _count(subproblem, run, classes, total)


def _count(subproblem: Subproblem, run: Run, classes: bool, total: int | None) -> int:
    tried = run.checkpoint is None and not classes
    if run.checkpoint is None:  # with one, the first report must wait until it is read
        run.check()
    if tried and (finish := first_try(subproblem, run, Verb.COUNT)):
        return finish.found
    group = subproblem.group(whole=True) if classes else None
    images = None if group is None else group.items
    checkpointer = Checkpointer(
        run, RunState(_terms(group, Snapshot() if total is None else Snapshot(run.working, total)))
    )
    with checkpointer.opened(subproblem.fingerprint, "count", images):
        for index in range(len(checkpointer.state.terms)):
            if not checkpointer.state.terms[index].snapshot.finished:
                run.check()
                symmetry = checkpointer.state.terms[index].symmetry
                part = (
                    subproblem if symmetry is None else _fixed_by(symmetry, subproblem, group, checkpointer)
                )
                found = 0 if part is None else _count_term(part, run, checkpointer, index, tried)
                checkpointer.note(index, Snapshot(run.working, found))
                run.found = checkpointer.state.found
        run.working = checkpointer.state.terms[-1].snapshot.engine or run.working
    return checkpointer.state.answer


def _terms(group: Group | None, identity: Snapshot) -> tuple[BurnsideTerm, ...]:
    """There are as many classes as a symmetry fixes solutions, on average. The identity comes last."""
    others = list(group.conjugacy_classes())[1:] if group else []
    return (
        *(BurnsideTerm(size, element.tolist()) for size, element in others),
        BurnsideTerm(snapshot=identity),
    )


def _fixed_by(
    images: list[int], whole: Subproblem, group: Group | None, checkpointer: Checkpointer
) -> Subproblem | None:
    row = None if group is None else group.index(images)
    if group is None or row is None:
        raise checkpointer.damage()
    matrix, symmetry = whole.prepared.stated, Symmetry(group.items[row], group.options[row])
    orbits = limits.interruptible(lambda: orbit_matrix(matrix, symmetry, whole.task), len(matrix.items))
    return None if orbits is None else Subproblem.of(PreparedMatrix(orbits.matrix), orbits.task)


def _count_term(part: Subproblem, run: Run, checkpointer: Checkpointer, index: int, tried: bool) -> int:
    question = Question(
        Verb.COUNT, run, seed=run.seed, resumed=checkpointer.state.terms[index].snapshot, subproblem=part
    )
    assert question.resumed is not None
    checkpointer.require_fit(question.resumed, part.matrix)
    if not (tried or question.resumed.tasks) and (finish := first_try(part, run, Verb.COUNT)):
        return finish.found
    return counted(_resuming(portfolio_for(question), question), checkpointer, index).found


def counted(portfolio: Portfolio, checkpointer: Checkpointer, index: int) -> SpaceAttempt:
    """The winner at one term of a count. Meanwhile the progress is reported and saved."""
    run = portfolio.question.run
    # The solutions that a symmetry fixes are so few that they do not move the progress bar.
    shows_progress, found = checkpointer.state.terms[index].symmetry is None, 0

    def pause() -> None:
        nonlocal found
        if portfolio.found > found:
            found = portfolio.found
            run.found = checkpointer.state.replacing(index, Snapshot(found=found)).found
        if shows_progress and run.report_due:
            run.fraction = portfolio.fraction
        checkpointer.pause(index, portfolio.snapshot)

    try:
        return portfolio.finish(pause)
    except Stopped:
        checkpointer.note(index, portfolio.snapshot() if run.checkpoint else None)
        raise


def _resuming(portfolio: Portfolio, question: Question) -> Portfolio:
    """If the named engine can use nothing of the checkpoint, the engines that can go on in its place."""
    resumed = question.resumed
    if resumed is None or not (resumed.tasks or resumed.layers):
        return portfolio
    if any(attempt.resumes for attempt in portfolio.enter_all()):
        return portfolio
    if able := [attempt for attempt in registry.attempts(question, "auto") if attempt.resumes]:
        portfolio = Portfolio(question, able)
        portfolio.enter_all()
    return portfolio
