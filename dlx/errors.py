"""The ways in which a call can end without an answer."""

import warnings
from contextvars import ContextVar
from typing import Any

# Where a server wants the warnings about one request. The `warnings` module has one place for all threads.
warnings_wanted: ContextVar[list[str] | None] = ContextVar("warnings_wanted", default=None)


class InputError(ValueError):
    """The input is wrong. The message names the place and the cause."""


class Stopped(Exception):
    """A limit or `cancel` ended the run. `found` solutions were known by then, which is not the answer.

    From `cheapest`, `best` has the best (cost, solution) pairs so far, and none costs less than `bound`.
    Under a packing's goal "most", it has one pair (worth, tiling), and none is worth more than `bound`.
    From `solve`, it may have one pair: the size of the fullest partial solution, and that part.
    A verb that gives many counts, cards, clues or a conflict leaves in `partial` what it has so far.
    """

    def __init__(self, message: str, found: int = 0) -> None:
        super().__init__(message)
        self.found = found
        self.best: list[tuple[float, Any]] = []
        self.bound: float | None = None
        self.partial: Any = None


def warn(message: str, stacklevel: int = 1) -> None:
    """For input that is valid, and keeps its meaning, but is probably a slip."""
    if (wanted := warnings_wanted.get()) is None:
        warnings.warn(message, stacklevel=stacklevel + 1)
    else:
        wanted.append(message)
