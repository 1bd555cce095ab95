"""One call's limits, shared among its steps: building, trial searches, and the search proper."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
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
    with _limits_of(settings) or nullcontext():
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
    inner: dlx.Settings = {**settings, "time_limit": None}
    if (in_force := _limits_of(settings)) is None:
        yield from search(inner)
        return
    with in_force:
        for value in search(inner):
            with in_force.suspended():
                yield value


def check_settings(settings: dlx.Settings) -> None:
    """Now, and not after a long preparation."""
    validate(settings)
    if (engine := settings.get("engine")) not in (None, "naive", *NAMES):
        with located("engine"):
            one_of(engine, NAMES)


def checked_up_to(up_to: UpTo) -> UpTo:
    with located("up_to"):
        return None if up_to is None else one_of(up_to, ("rotation", "symmetry"))


def _limits_of(settings: dlx.Settings) -> limits.Limits | None:
    bounds = settings.get("time_limit"), settings.get("cancel"), settings.get("memory_limit")
    return None if bounds == (None, None, None) else limits.Limits(*bounds)


def for_trial(settings: dlx.Settings, seconds: float = math.inf) -> dlx.Settings:
    """For a search on the side. The engine, checkpoint, cluster and progress are meant for the main one."""
    aside: dlx.Settings = {"engine": None, "checkpoint": None, "cluster": None, "progress": None}
    return {**settings, **aside, "time_limit": None if seconds == math.inf else seconds}
