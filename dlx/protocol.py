"""What every engine is to the race: given a `Question`, an `Engine` makes `Attempt`s at it."""

from __future__ import annotations

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.errors import InputError, Stopped
from dlx.model.matrix import Array, Matrix
from dlx.runtime.run import Run
from dlx.runtime.state import Snapshot
from dlx.runtime.threads import Steps
from dlx.subproblem import Subproblem


class Verb(Enum):
    """What an attempt has when it ends."""

    COUNT = "count"  # `found`
    FIRST = "solve"  # one solution in `batches`, or none if there is none
    LIST = "list"  # every solution has passed through `batches`, once
    SAMPLE = "sample"  # `draws` independent uniform solutions in `batches`, or none if there is none
    CHEAPEST = "find the cheapest"


@dataclass(eq=False)
class Question:
    verb: Verb
    subproblem: Subproblem
    run: Run
    draws: int = 0
    seed: int = 0
    resumed: Snapshot | None = None  # where a checkpoint stood; an engine that cannot use it starts afresh
    notes: dict[type, Any] = field(default_factory=dict)  # what attempts of one kind tell each other
    discovered: bool = False  # whether symmetries have been looked for

    @property
    def lists(self) -> bool:
        """Whether a search must write its solutions down."""
        return self.verb in (Verb.FIRST, Verb.LIST)

    @property
    def matrix(self) -> Matrix:
        return self.subproblem.matrix

    @cached_property
    def group(self) -> Group:
        """Symmetries for speed: those that were given, until an attempt calls `discover`."""
        return self.subproblem.group()

    def discover(self) -> None:
        found = self.subproblem.prepared.discovered_group.keeping(self.subproblem.task)
        self.group, self.discovered = found if len(found) > 1 else self.group, True

    def chance(self) -> random.Random:
        """Each attempt draws from its own, so that the answer does not depend on how they took turns."""
        return random.Random(str(self.seed))  # as a number, it would lose its sign


class Refusal(InputError):
    """An engine cannot take a question. That ends its attempt, and the run only if there is no other."""

    def __init__(self, engine: str, reason: str) -> None:
        super().__init__(f"the {engine} engine cannot take this: {reason}")


class OutOfMemory(Stopped):
    """An attempt would pass the memory limit. That too ends the run only if there is no other attempt."""


class Attempt(ABC):
    """An engine at work on a question. Making one must cost nothing: all set-up belongs in `steps`.

    Work is in nominal nanoseconds, counted and not timed, so that it repeats; what several threads do at
    once counts as one thread's share. Where the race may go by the clock, it measures what a unit costs.
    """

    # An attempt that may end at any moment, whatever its forecast, is taken to need no more than this many
    # times what it has had so far. It thus gets about 1/patience of the time that a slower rival would take.
    patience = math.inf
    least_race = 0  # it does not start if a rival can be trusted to end within so much
    saves = False  # whether `snapshot` can keep its progress
    resumes = False  # whether it goes on from `question.resumed`

    def __init__(self, engine: str, question: Question, set_up: int = 0) -> None:
        self.engine, self.question = engine, question
        self.work = self.nodes = self.found = 0
        self.next_cost = set_up  # the work of the next step, where that is long; the race saves up for it
        self.batches: list[Array] = []  # solutions as rows: -1 as padding, then the options, ascending
        # What it may use. The race sets these before each turn.
        self.threads, self.memory_limit, self.on_cluster = 1, 1 << 62, False

    def __str__(self) -> str:
        return self.engine

    @abstractmethod
    def steps(self) -> Steps[None]:
        """Do the work, adding to `work` and yielding every millisecond or so, and return when it is done.

        No thread runs across a yield. It may be closed at any yield, and may raise Refusal or OutOfMemory.
        """

    @property
    def work_left(self) -> float:
        """The forecast; infinite if there is none."""
        return math.inf

    @property
    def at_least(self) -> bool:
        """Whether the forecast is no more than a lower bound."""
        return True

    @property
    def guessing(self) -> bool:
        """Whether the forecast may be wrong by any factor."""
        return False

    @property
    def fraction(self) -> float:
        """About how much of its work is done."""
        return self.work / (self.work + self.work_left + 1)

    @property
    def bytes(self) -> int:
        """The memory that it holds, if that grows as it works."""
        return 0

    def snapshot(self) -> Snapshot | None:
        """Where it stands, for a checkpoint. None if nothing is worth keeping."""
        return None

    def deliver(self, solutions: Sequence[Iterable[int]], numbers: Array | None = None) -> None:
        """Add a batch. With the `numbers` of `Subproblem.restricted`, they are solutions of that matrix."""
        rows = [list(solution) for solution in solutions]
        width = max(map(len, rows), default=0)
        batch = np.array([[-1] * (width - len(row)) + row for row in rows], np.int32).reshape(
            len(rows), width
        )
        if numbers is not None:
            chosen = np.tile(np.array(self.question.subproblem.task.chosen, np.int32), (len(rows), 1))
            batch = np.hstack([np.append(numbers, -1).astype(np.int32)[batch], chosen])
        if rows:
            self.batches.append(np.sort(batch, axis=1))


class Engine(ABC):
    """Each folder of `dlx.engines` that the registry names has an `engine.py` with one, as `ENGINE`.

    That module is imported for every race, so it leaves its heavier imports to `steps`.
    """

    name: str
    verbs: frozenset[Verb]
    splits = False  # whether its work falls into tasks, which a cluster can take

    def refusal(self, matrix: Matrix) -> str | None:
        """Why it does not take this matrix, as far as a glance can tell."""
        return None

    @abstractmethod
    def attempts(self, question: Question) -> list[Attempt]:
        """Under `auto` it may offer none, where it plainly cannot win."""
