"""In which of a contest's spaces a query is answered."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from dlx.driver.driver import Driver
from dlx.errors import InputError, Stopped
from dlx.limits import Limits
from dlx.portfolio.portfolio import Portfolio
from dlx.runtime import OutOfMemory, Run
from dlx.scheduling import policy
from dlx.spaces import Contender, Contest, Request, Searchable, Space, Verb

_TRIAL_SECONDS = 1.0


class Choice(NamedTuple):
    space: Space
    finished: Contender | None = None  # if the space has already answered, in the contest


def chosen(searchable: Searchable, verb: Verb, run: Driver) -> Choice:
    """The ways race to a plain count, or to a first solution.

    A checkpoint and a cluster each serve only one space, so with those a short trial decides.
    """
    if isinstance(searchable, Space):
        return Choice(searchable)
    if run.checkpoint is not None and (stored := run.checkpointer.upcoming):
        return Choice(_with_fingerprint(searchable, stored.problem))
    first, *others = searchable.rivals
    if not others:
        return Choice(first.build())
    if run.checkpoint is None and run.cluster is None:
        return _raced(searchable, verb, run, shows_count=not first.build().classes)
    with run.aside() as trial:
        return _tried(searchable, verb, trial)


def _with_fingerprint(contest: Contest, fingerprint: str) -> Space:
    """The space in which a checkpoint was made. If there is none, the first, which then refuses it."""
    for way in contest.ways:
        with suppress(InputError, OutOfMemory):
            if (space := way.build()).fingerprint() == fingerprint:
                return space
    return contest.ways[0].build()


def _raced(contest: Contest, verb: Verb, run: Run, shows_count: bool) -> Choice:
    portfolio = contest.portfolio(Request(verb, run, seed=run.seed))

    def pause() -> None:
        if verb is Verb.COUNT and run.report_due:
            run.fraction = portfolio.fraction
        if verb is Verb.COUNT and shows_count:
            run.found = portfolio.found
        run.check()

    contenders = [each for each in portfolio.enter_all() if isinstance(each, Contender)]
    try:
        winner = portfolio.finish(pause)
    except Stopped as stop:
        leave_fullest(
            stop, [(each.space, each.portfolio) for each in contenders if each.space and each.portfolio]
        )
        raise
    assert isinstance(winner, Contender)
    return Choice(winner.way.build(), winner)


def leave_fullest(stop: Stopped, searched: Iterable[tuple[Space, Portfolio]]) -> None:
    """Set `stop.best` to the partial solution that has the most options, paired with their number."""
    for space, portfolio in searched:
        if (row := portfolio.question.partial) is not None:
            ((labels,), (partial,)) = space.labels(row), space.solutions(row)
            if not stop.best or len(labels) > stop.best[0][0]:
                stop.best = [(len(labels), partial)]


def _tried(contest: Contest, verb: Verb, trial: Run) -> Choice:
    """A stop only ends the trial. The caller meets it again, once it has a checkpoint to leave behind."""
    portfolio = contest.portfolio(Request(verb, trial))
    with suppress(Stopped), Limits(_TRIAL_SECONDS) as brief:
        portfolio.finish(brief.check)
    leader = portfolio.leader
    best = portfolio.winner or (leader.attempt if leader and policy.is_sure(leader) else None)
    return Choice((best.way if isinstance(best, Contender) else contest.ways[0]).build())
