"""The solutions, or one of each class, as they are found."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any

from dlx.driver import Driver
from dlx.driver.choosing import chosen
from dlx.driver.stream import Stream
from dlx.folds import COUNT
from dlx.model.arguments import whole
from dlx.spaces import Array, Request, Searchable, Space, Symmetries, Verb

_BY_IMAGES = "all solutions, from those"


def solutions(
    start: Callable[[], Driver], search: Callable[[Driver], Searchable], limit: int | None = None
) -> Iterator[Any]:
    """A lazy iterator. What is wrong is refused at once, but the run starts only with the iteration.

    So it takes a way to `start` the run, and a way to build what is to be searched within that.
    """
    limit = None if limit is None else whole(limit, "limit")
    start()
    return _solutions(start, search, limit)


def _solutions(
    start: Callable[[], Driver], search: Callable[[Driver], Searchable], limit: int | None
) -> Iterator[Any]:
    with start() as run, closing(batches(search(run), run, limit)) as found:
        for space, rows in found:
            yield from run.watched(space.solutions(rows))


def batches(
    searchable: Searchable, run: Driver, limit: int | None = None
) -> Generator[tuple[Space, Array], None, None]:
    """Rows, each time with the space that gives them their meaning."""
    space, _ = chosen(searchable, Verb.FIRST, run)
    if run.checkpoint is None and not (space.classes or space.filter):
        run.check()
        if finish := space.first_try(run, Verb.LIST):
            if finish.rows is not None and limit != 0:
                yield space, finish.rows[:limit]
                run.found = len(finish.rows[:limit])
            return
    images = _symmetries_for_images(space, run, limit)
    stream = Stream(space, images or space.symmetries(COUNT), run)
    with closing(stream.batches(limit, _BY_IMAGES if images else "solutions")) as found:
        for rows in found:
            yield stream.space, rows


def _symmetries_for_images(space: Space, run: Driver, limit: int | None) -> Symmetries | None:
    """The symmetries by which a listing makes solutions from others. A checkpoint goes on as it began."""
    stored = run.checkpointer.upcoming
    is_needed = stored is not None and stored.question.startswith(_BY_IMAGES)
    is_open = stored is None and limit is None
    if space.classes or space.filter or not (is_needed or is_open):
        return None
    return space.listing_symmetries(Request(Verb.LIST, run, seed=run.seed), is_needed)
