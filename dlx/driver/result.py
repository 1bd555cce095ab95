"""An answer, or as much of it as a stopped run has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dlx.errors import Stopped

Value = TypeVar("Value")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Result(Generic[Value]):
    """Each layer converts the value with `map`, whether it is complete or not. A verb ends with `answer`."""

    value: Value
    stop: Stopped | None = None  # what cut the run short, if anything did
    bound: float | None = None  # of a stopped search for the best: no solution is better than this

    def map(self, convert: Callable[[Value], Other]) -> "Result[Other]":
        return Result(convert(self.value), self.stop, self.bound)

    def answer(self) -> Value:
        """The complete value. Else it raises Stopped, with what there is as `partial`."""
        if self.stop is not None:
            self.stop.partial = self.value
            raise self.stop
        return self.value

    def best(self: "Result[list[tuple[float, Any]]]") -> list[tuple[float, Any]]:
        """The proved ranking. Else it raises Stopped, with what there is as `best`."""
        if self.stop is not None:
            self.stop.best, self.stop.bound = self.value, self.bound
            raise self.stop
        return self.value

    def complete(self) -> Value:
        """The complete value. Else it raises Stopped, and what there is is of no use."""
        if self.stop is not None:
            raise self.stop
        return self.value
