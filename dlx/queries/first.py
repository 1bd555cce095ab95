"""One solution."""

from contextlib import closing
from typing import Any

from dlx.driver import Driver
from dlx.driver.choosing import chosen, leave_fullest
from dlx.errors import Stopped
from dlx.folds import COUNT
from dlx.spaces import Array, Request, Searchable, Space, Verb

_SEEDED_TRIES = 8  # at a solution that passes a filter, after which the seed no longer chooses


def first_solution(searchable: Searchable, run: Driver) -> Any:
    """As the space presents it, or None if there is none."""
    run.check()
    space, finished = chosen(searchable, Verb.FIRST, run)
    if finished is not None:
        assert finished.space is not None
        space, batches = finished.space, finished.batches
    elif space.filter is not None:
        space, batches = _first_that_passes(space, run)
    else:
        space, batches = _first(space, run.seed, run)
    run.found = int(bool(batches))
    return next(iter(space.solutions(batches[0][:1]))) if batches else None


def _first(space: Space, seed: int, run: Driver) -> tuple[Space, list[Array]]:
    """The space in which it has searched, and the rows that it has found there."""
    space = space.shuffled(seed)
    if finish := space.first_try(run, Verb.FIRST):
        return space, [] if finish.rows is None else [finish.rows]
    portfolio = space.portfolio(Request(Verb.FIRST, run, seed=seed))
    try:
        return space, portfolio.finish().batches
    except Stopped as stop:
        leave_fullest(stop, [(space, portfolio)])
        raise


def _first_that_passes(space: Space, run: Driver) -> tuple[Space, list[Array]]:
    """Finding one solution can be far quicker than beginning to list them, and often any will pass."""
    from dlx.driver.stream import Stream

    assert space.filter is not None
    for attempt in range(1 if run.settings.get("seed") is None else _SEEDED_TRIES):
        searched, batches = _first(space, run.seed * _SEEDED_TRIES + attempt, run)
        if not batches or space.filter.passes(*searched.labels(batches[0][:1])):
            return searched, batches
    stream = Stream(space, space.symmetries(COUNT), run)
    with closing(stream.batches(limit=1)) as passed:
        return space, list(passed)
