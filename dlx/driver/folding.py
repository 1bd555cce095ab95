"""A fold over the solutions of a space, or over their classes."""

from contextlib import suppress

from dlx.driver.choosing import chosen
from dlx.driver.driver import Driver
from dlx.driver.questions import begin
from dlx.driver.result import Result
from dlx.errors import Stopped
from dlx.folds import COUNT, Batch, Fold
from dlx.portfolio.portfolio import Portfolio
from dlx.runtime import BurnsideTerm, LayerLost, Snapshot, Tally
from dlx.spaces import Request, Searchable, Space, Symmetries, Verb

_MOST_LOSSES = 5  # of a sweep's layer on a cluster


def folded(searchable: Searchable, fold: Fold, run: Driver) -> Result[Tally]:
    """Stopped, it has the tally of the solutions that were met by then."""
    space, finished = chosen(searchable, Verb.COUNT, run)
    symmetries = space.symmetries(fold)
    if space.filter or (space.classes and not (fold.is_additive and symmetries.has_kept_spaces)):
        from dlx.driver.stream import Stream

        result = Stream(space, symmetries, run).folded(fold)
    else:
        known = Snapshot(finished.engine, finished.found) if finished and fold is COUNT else Snapshot()
        result = _Terms(space, symmetries, fold, run).averaged(known)
    run.found = result.value.found
    return result if result.stop else result.map(fold.completed)


class _Terms:
    """Folds the solutions that one symmetry of each conjugacy class keeps, and last of all every solution."""

    def __init__(self, space: Space, symmetries: Symmetries, fold: Fold, run: Driver) -> None:
        self._space, self._symmetries, self._fold, self._run = space, symmetries, fold, run
        self._checkpointer = run.checkpointer
        self._under_way: tuple[int, Portfolio] | None = None

    def averaged(self, identity: Snapshot) -> Result[Tally]:
        run, checkpointer = self._run, self._checkpointer
        terms = [BurnsideTerm(size, code) for size, code in self._symmetries.conjugacy_classes()]
        terms.append(BurnsideTerm(snapshot=identity))
        begin(run, lambda: self._fold.name, self._space, self._symmetries, terms)
        try:
            for _ in range(_MOST_LOSSES):
                with suppress(LayerLost):
                    return self._finished()
                checkpointer.fall_back()
            return self._finished()
        except Stopped as stop:
            return Result(self._tally_so_far(), stop)

    def _finished(self) -> Result[Tally]:
        run, checkpointer = self._run, self._checkpointer
        for index, (_, symmetry, start) in enumerate(checkpointer.state.terms):
            if not start.finished:
                run.check()
                tally = self._term(index, symmetry, start)
                self._under_way = None
                checkpointer.note(index, Snapshot(run.working).with_tally(tally))
                run.found = checkpointer.state.found
        run.working = checkpointer.state.terms[-1].snapshot.engine or run.working
        checkpointer.save_if_due()
        return Result(checkpointer.state.tally)

    def _term(self, index: int, symmetry: list[int] | None, start: Snapshot) -> Tally:
        run, fold = self._run, self._fold
        kept = (self._space, fold) if symmetry is None else self._symmetries.kept_by(symmetry, fold)
        if kept is None:
            return Tally()
        space, fold = kept
        if space.resuming(start) is None:
            raise self._checkpointer.damage()
        if not start.tasks and (tally := _first_try(space, fold, run)) is not None:
            return tally
        portfolio = space.portfolio(Request(Verb.COUNT, run, seed=run.seed, resumed=start), fold)
        # The solutions that a symmetry keeps are so few that they do not move the progress bar.
        return self._worked_out(index, portfolio, shows_progress=symmetry is None)

    def _worked_out(self, index: int, portfolio: Portfolio, shows_progress: bool) -> Tally:
        run, checkpointer, found = self._run, self._checkpointer, 0
        self._under_way = index, portfolio

        def pause() -> None:
            nonlocal found
            if portfolio.found > found:
                found = portfolio.found
                run.found = checkpointer.state.replacing(index, Snapshot(found=found)).found
            if shows_progress and run.report_due:
                run.fraction = portfolio.fraction
            checkpointer.pause(index, portfolio.snapshot)

        try:
            return portfolio.finish(pause).tally()
        except Stopped:
            checkpointer.note_for_later(index, portfolio.snapshot)
            raise

    def _tally_so_far(self) -> Tally:
        """The term under way counts as far as its furthest attempt has come."""
        state = self._checkpointer.state
        if self._under_way is not None:
            index, portfolio = self._under_way
            attempts = [account.attempt for account in portfolio.accounts if not account.left_behind]
            if furthest := max(attempts, key=lambda attempt: attempt.found, default=None):
                state = state.replacing(index, Snapshot().with_tally(furthest.tally()))
        return state.tally


def _first_try(space: Space, fold: Fold, run: Driver) -> Tally | None:
    if (finish := space.first_try(run, Verb.COUNT if fold is COUNT else Verb.LIST)) is None:
        return None
    if finish.rows is None:
        return Tally(finish.found)
    accumulator = fold.accumulator()
    accumulator.add(Batch.of(finish.rows))
    return accumulator.tally()
