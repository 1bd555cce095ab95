"""Where a count or a listing stands, as plain data that is never changed."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dlx.model.matrix import Array, Task


class WeightedTask(NamedTuple):
    """A task, each of whose solutions stands for `weight` solutions."""

    task: Task
    weight: int = 1


class StreamedRows(ABC):
    """Rows of 64-bit words that lie in a file or on a cluster, and only pass through this machine."""

    shape: tuple[int, int]

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def nbytes(self) -> int:
        return 8 * self.shape[0] * self.shape[1]

    @abstractmethod
    def slices(self) -> Iterator[Array]: ...


@dataclass(frozen=True)
class Snapshot:
    """The answer is `found` plus what the `tasks` hold; or else what a sweep makes of the `layers`.

    It may have both, and either will do. With neither, it is finished if it has an engine, else not begun.
    """

    engine: str | None = None
    found: int = 0
    tasks: tuple[WeightedTask, ...] = ()
    layers: dict[str, Any] | None = None  # arrays and streamed rows
    fraction: float = 0.0  # of the work that is done, for the progress bar

    @property
    def finished(self) -> bool:
        return self.engine is not None and not self.tasks and self.layers is None


class BurnsideTerm(NamedTuple):
    """The solutions that one symmetry fixes, or all solutions."""

    weight: int = 1
    symmetry: list[int] | None = None  # the image of each item
    snapshot: Snapshot = Snapshot()


@dataclass(frozen=True)
class RunState:
    """The answer is the mean of the terms' counts, by their weights."""

    terms: tuple[BurnsideTerm, ...]
    held: tuple[int, ...] = ()  # in a listing of classes, the options of which each one listed has one

    @property
    def found(self) -> int:
        """So far."""
        return self._mean()[0]

    @property
    def answer(self) -> int:
        mean, remainder = self._mean()
        if remainder:
            raise RuntimeError("internal error: Burnside's sum does not divide by the size of the group")
        return mean

    def _mean(self) -> tuple[int, int]:
        total = sum(term.weight * term.snapshot.found for term in self.terms)
        return divmod(total, sum(term.weight for term in self.terms))

    def replacing(self, index: int, snapshot: Snapshot) -> "RunState":
        terms = list(self.terms)
        terms[index] = terms[index]._replace(snapshot=snapshot)
        return replace(self, terms=tuple(terms))
