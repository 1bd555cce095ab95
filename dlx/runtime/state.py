"""Where a question stands, as plain data that is never changed."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from dlx.arithmetic import ceil_div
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


class Tally(NamedTuple):
    """What a fold has made of `found` solutions."""

    found: int = 0
    counts: Mapping[int, int] = {}  # by key
    witness: tuple[int, ...] = ()  # a solution with the greatest key, if the fold keeps one

    def merged(self, other: "Tally") -> "Tally":
        """The tally of the solutions of both."""
        counts = Counter(self.counts)
        counts.update(other.counts)
        is_greater = not self.counts or (other.counts and max(other.counts) > max(self.counts))
        return Tally(self.found + other.found, counts, other.witness if is_greater else self.witness)


class Shares(NamedTuple):
    """How far a join has come. It goes through its shares once for each modulus that it needs."""

    plan: str = ""  # names the diagram and its division into shares
    done: int = 0  # shares of the last pass
    totals: tuple[int, ...] = (0,)  # for each pass
    is_reduced: bool = False  # whether the totals hold only modulo their moduli


@dataclass(frozen=True)
class Snapshot:
    """The answer is the `tally` plus what `tasks` and `queues` hold; or what a sweep makes of `layers`; or
    what a join makes of `shares`.

    It may have several, and any will do. With none, it is finished if it has an engine, else not begun.
    """

    engine: str | None = None
    found: int = 0
    tasks: tuple[WeightedTask, ...] = ()
    layers: dict[str, Any] | None = None  # arrays and streamed rows
    fraction: float = 0.0  # of the work that is done, for the progress bar
    plan: tuple[int, ...] = ()  # the choices of a space that give the tasks their meaning
    counts: Mapping[int, int] = field(default_factory=dict)
    witness: tuple[int, ...] = ()
    queues: Mapping[str, Array] = field(default_factory=dict)  # solutions that are met, and not yet tallied
    settled: Mapping[int, int] = field(default_factory=dict)  # final counts, from counting key by key
    shares: Shares | None = None

    @property
    def finished(self) -> bool:
        return self.engine is not None and not (self.tasks or self.queues or self.layers or self.shares)

    @property
    def tally(self) -> Tally:
        return Tally(self.found, self.counts, self.witness)

    def with_tally(self, tally: Tally) -> "Snapshot":
        return replace(self, found=tally.found, counts=tally.counts, witness=tally.witness)

    def options(self) -> set[int]:
        """All those that its tasks and solutions name."""
        named = set(self.witness)
        for task, _ in self.tasks:
            named.update(task.chosen, task.excluded)
        for rows in self.queues.values():
            named.update(rows[rows != -1].tolist())
        return named


class BurnsideTerm(NamedTuple):
    """The solutions that one symmetry keeps, or all solutions."""

    weight: int = 1  # how many symmetries are conjugate to this one
    symmetry: list[int] | None = None  # in the space's own code; None for the identity
    snapshot: Snapshot = Snapshot()


@dataclass(frozen=True)
class QuestionState:
    """By Burnside's lemma, the number of classes is the mean of the terms' counts, by their weights.

    A question without symmetries has one term.
    """

    terms: tuple[BurnsideTerm, ...]
    problem: str = ""  # the fingerprint of the space
    question: str = ""
    label: str = ""  # by which a later run knows a finished count again, without building its space

    @property
    def finished(self) -> bool:
        return all(term.snapshot.finished for term in self.terms)

    @property
    def found(self) -> int:
        """So far."""
        return sum(term.weight * term.snapshot.found for term in self.terms) // self._order

    @property
    def tally(self) -> Tally:
        """Until it is finished, the counts are lower bounds."""
        if len(self.terms) == 1:
            return self.terms[0].snapshot.tally
        found, sums = 0, Counter[int]()
        for weight, _, snapshot in self.terms:
            found += weight * snapshot.found
            sums.update({key: weight * count for key, count in snapshot.counts.items()})
        if self.finished and any(total % self._order for total in (found, *sums.values())):
            raise RuntimeError("internal error: Burnside's sum does not divide by the size of the group")
        return Tally(self.found, {key: ceil_div(total, self._order) for key, total in sums.items()})

    @property
    def _order(self) -> int:
        return sum(term.weight for term in self.terms)

    def replacing(self, index: int, snapshot: Snapshot) -> "QuestionState":
        terms = list(self.terms)
        terms[index] = terms[index]._replace(snapshot=snapshot)
        return replace(self, terms=tuple(terms))
