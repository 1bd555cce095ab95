"""One call's limits, shared among its steps: building, trial searches, and the search proper."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from typing import TypeVar

import dlx
from dlx import limits
from dlx.engines.registry import NAMES
from dlx.runtime.settings import UpTo, validate
from puzzles.checks import integer, located, one_of

Value = TypeVar("Value")


@contextmanager
def limited(settings: dlx.Settings) -> Iterator[dlx.Settings]:
    """Put the limits in force. Gives the settings for a search within them."""
    check_settings(settings)
    with _limits_of(settings):
        yield {**settings, "time_limit": None}


def listed_within(
    settings: dlx.Settings, limit: int | None, search: Callable[[dlx.Settings], Iterator[Value]]
) -> Iterator[Value]:
    """As `limited`, for a lazy search. Its clock starts with it, and its limits do not bind the caller."""
    check_settings(settings)
    if limit is not None:
        with located("limit"):
            integer(limit, 0)
    return _listed(settings, search)


def _listed(settings: dlx.Settings, search: Callable[[dlx.Settings], Iterator[Value]]) -> Iterator[Value]:
    in_force = _limits_of(settings)
    with in_force:
        values = search({**settings, "time_limit": None})
    if isinstance(in_force, nullcontext):
        yield from values
        return
    while True:
        with in_force:
            taken = list(islice(values, 1))
        if not taken:
            return
        yield taken[0]


def check_settings(settings: dlx.Settings) -> None:
    """Now, and not after a long preparation."""
    validate(settings)
    if (engine := settings.get("engine")) not in (None, "naive", *NAMES):
        with located("engine"):
            one_of(engine, NAMES)


def checked_up_to(up_to: UpTo) -> UpTo:
    with located("up_to"):
        return None if up_to is None else one_of(up_to, ("rotation", "symmetry"))


def _limits_of(settings: dlx.Settings) -> AbstractContextManager[object]:
    time_limit, cancel = settings.get("time_limit"), settings.get("cancel")
    return nullcontext() if time_limit is None and cancel is None else limits.Limits(time_limit, cancel)


def for_trial(settings: dlx.Settings, seconds: float = math.inf) -> dlx.Settings:
    """For a search on the side. The engine, checkpoint, cluster and progress are meant for the main one."""
    aside: dlx.Settings = {"engine": None, "checkpoint": None, "cluster": None, "progress": None}
    return {**settings, **aside, "time_limit": None if seconds == math.inf else seconds}
