"""The keyword arguments that all the verbs share."""

import numbers
import os
import threading
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypedDict

from dlx.errors import InputError
from dlx.model.arguments import whole

_MOST_THREADS = 1024

UpTo = Literal["rotation", "symmetry"] | None


class Progress(NamedTuple):
    engine: str
    found: int
    nodes: int
    fraction: float  # of the estimated work
    seconds: float


class Settings(TypedDict, total=False):
    """The keyword arguments that all the verbs share. None means the default."""

    engine: str | None
    threads: int | None
    seed: int | None
    time_limit: float | None  # in seconds
    memory_limit: int | None  # in bytes
    checkpoint: str | os.PathLike[str] | None
    cluster: Any
    cancel: threading.Event | None
    progress: Callable[[Progress], object] | bool | None  # True draws a bar


def validate(settings: Settings) -> None:
    """All but the name of the engine, which is for the registry to know."""
    for name, value in settings.items():
        if name not in Settings.__optional_keys__:
            from difflib import get_close_matches

            near = get_close_matches(name, Settings.__optional_keys__, 1)
            raise TypeError(f"unknown setting {name!r}" + (f"; did you mean {near[0]!r}?" if near else ""))
        if value is not None and (expected := _expectation(name, value)):
            raise InputError(f"{name}: expected {expected}, got {value!r}")


def _expectation(name: str, value: Any) -> str | None:
    """What the setting should have been, if it is wrong."""
    match name:
        case "threads" if whole(value, name, 1) > _MOST_THREADS:
            return f"at most {_MOST_THREADS}"
        case "seed" if not isinstance(value, numbers.Integral):
            return "a whole number"
        case "time_limit" if not (isinstance(value, numbers.Real) and float(value) >= 0):
            return "a number of seconds"
        case "memory_limit" if not (isinstance(value, numbers.Real) and 1 <= float(value) < 1 << 63):
            return "a number of bytes"
        case "checkpoint" if not isinstance(value, str | os.PathLike):
            return "a path"
        case "cluster" if not (isinstance(value, str) or hasattr(value, "submit")):
            return "a Dask client or the address of a scheduler"
        case "cancel" if not hasattr(value, "is_set"):
            return "a threading.Event"
        case "progress" if not (callable(value) or isinstance(value, bool)):
            return "a function, or True for a bar"
    return None
