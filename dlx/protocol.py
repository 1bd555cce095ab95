"""What is asked of the attempts, and what they give back.

A `Request` and a `SpaceAttempt` suit any space of solutions. For a matrix they are a `Question`, and the
`EngineAttempt`s that an `Engine` makes at it.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.model.matrix import Array, Matrix
from dlx.runtime import TUNING, Run, Snapshot, Tally
from dlx.scheduling import Attempt
from dlx.subproblem import Subproblem


class Verb(Enum):
    """What an attempt has when it ends."""

    COUNT = "count"  # `found`
    FIRST = "solve"  # one solution in `batches`, or none if there is none
    LIST = "list"  # every solution has passed through `batches`, once
    SAMPLE = "sample"  # `draws` independent uniform solutions in `batches`, or none if there is none
    CHEAPEST = "find the cheapest"


@dataclass(eq=False)
class Request:
    verb: Verb
    run: Run
    draws: int = 0
    seed: int = 0
    resumed: Snapshot | None = None  # where a checkpoint stood; an attempt that cannot use it starts afresh
    has_solution: bool = False  # whether an attempt has met one
    partial: Array | None = None  # for FIRST, one row: the most that an attempt has covered without a clash

    @property
    def lists(self) -> bool:
        """Whether a search must write its solutions down."""
        return self.verb in (Verb.FIRST, Verb.LIST)

    def chance(self) -> random.Random:
        """Each attempt draws from its own, so that the answer does not depend on how they took turns."""
        return random.Random(str(self.seed))  # as a number, it would lose its sign

    def about(self, subproblem: Subproblem) -> "Question":
        """The same request, for a matrix."""
        return Question(self.verb, self.run, self.draws, self.seed, self.resumed, subproblem=subproblem)


@dataclass(eq=False)
class Question(Request):
    subproblem: Subproblem = field(kw_only=True)
    discovered: bool = False  # whether symmetries have been looked for
    dead: tuple[int, ...] = ()  # options that an attempt has proved to be in no solution

    @property
    def matrix(self) -> Matrix:
        return self.subproblem.matrix

    @cached_property
    def group(self) -> Group:
        """Symmetries for speed: those that were given, until an attempt calls `discover`."""
        return self.subproblem.group()

    def discover(self) -> None:
        found = self.subproblem.prepared.discovered_group.keeping(self.subproblem.task)
        if len(found) > 1:
            self.group = found
        self.discovered = True


class SpaceAttempt(Attempt):
    """An attempt at a request, in a space of any kind."""

    resumes = False  # whether it goes on from `question.resumed`
    splits = False  # whether its snapshot is a list of open tasks, which any search can take over
    streams = False  # whether it lists any number of solutions, bit by bit, though it does not split

    def __init__(self, name: str, question: Request, set_up: int = 0) -> None:
        super().__init__(name, set_up)
        self.question = question
        self.batches: list[Array] = []  # solutions as rows: -1 as padding, then the options, ascending

    @property
    def kernels(self) -> str | None:
        """The package of the kernels that it needs."""
        return None

    def __str__(self) -> str:
        return self.name

    def tally(self) -> Tally:
        """Until it has ended, the counts are lower bounds."""
        return Tally(self.found)

    def snapshot(self) -> Snapshot | None:
        """Where it stands, for a checkpoint. None if nothing is worth keeping."""
        return None


class EngineAttempt(SpaceAttempt):
    """An engine at work on a matrix."""

    question: Question

    @property
    def kernels(self) -> str | None:
        return f"dlx.engines.{self.engine}"

    @property
    def uninterruptible(self) -> bool:
        entries = len(self.question.matrix.items)
        setting_up = entries > TUNING.huge_matrix and self.work < TUNING.set_up_per_entry * entries
        return setting_up or self.next_cost >= TUNING.long_step

    @property
    def set_up_bytes(self) -> int:
        """Sweeps, clauses and simplifying rearrange the whole matrix. A search asks for each cursor."""
        matrix = self.question.matrix
        return 0 if self.splits else 150 * len(matrix.items) + 1000 * matrix.item_count

    def deliver(self, solutions: Sequence[Iterable[int]], numbers: Array | None = None) -> None:
        """Add a batch. With the `numbers` of `Subproblem.restricted`, they are solutions of that matrix."""
        rows = [list(solution) for solution in solutions]
        width = max(map(len, rows), default=0)
        if rows:
            batch = np.array([[-1] * (width - len(row)) + row for row in rows], np.int32)
            self.batches.append(np.sort(batch, axis=1) if numbers is None else self.restored(batch, numbers))

    def restored(self, rows: Array, numbers: Array) -> Array:
        """Solutions of the matrix that `Subproblem.restricted` gave with these `numbers`, as a batch."""
        chosen = np.tile(np.array(self.question.subproblem.task.chosen, np.int32), (len(rows), 1))
        return np.sort(np.hstack([np.append(numbers, -1).astype(np.int32)[rows], chosen]), axis=1)


class Engine(ABC):
    """Each folder of `dlx.engines` that the registry names has an `engine.py` with one, as `ENGINE`.

    That module is imported under `auto`, so it leaves its heavier imports to `steps`.
    """

    name: str
    verbs: frozenset[Verb]

    def refusal(self, matrix: Matrix) -> str | None:
        """Why it does not take this matrix, as far as a quick look can tell."""
        return None

    @abstractmethod
    def attempts(self, question: Question) -> list[EngineAttempt]:
        """Under `auto` it may offer none, where it plainly cannot win."""
