"""One call of a verb, from the check of its settings to the last save of its checkpoint."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from dlx.driver.conflicts import CONFLICTS, LONG_RUNS, Conflict, require_compatible
from dlx.engines.registry import BASELINE, NAMES
from dlx.errors import InputError
from dlx.runtime import Run
from dlx.runtime.checkpointer import Checkpointer
from dlx.runtime.settings import Settings

# By default these verbs use one thread, so that what they find repeats from run to run.
_ONE_THREAD = {"solve", "solutions", "batches", "cheapest", "clues", "conflict", "challenges", "explain"}


class Driver(Run):
    """The run in which queries are answered.

    Making one refuses features that do not go together. Entering it puts the limits in force, connects to the
    cluster, and opens the checkpoint.
    """

    engines: Sequence[str] = (*NAMES, BASELINE)
    conflicts: Sequence[Conflict] = CONFLICTS
    _opened: ExitStack | None = None

    def __init__(self, settings: Settings, *features: str) -> None:
        """The first of the `features` is the verb."""
        super().__init__(settings, all_cores=bool(features) and features[0] not in _ONE_THREAD)
        self.features = {*features, *(name for name in LONG_RUNS if settings.get(name) is not None)}
        if self.engine != "auto":
            if self.engine not in self.engines:
                raise InputError(f"engine: expected one of {', '.join(self.engines)}, got {self.engine!r}")
            self.features.add(f"the {self.engine} engine")
        require_compatible(self.features, self.conflicts)

    @cached_property
    def checkpointer(self) -> Checkpointer:
        return Checkpointer(self)

    def __enter__(self) -> Self:
        super().__enter__()
        if self.features.isdisjoint(LONG_RUNS):
            return self
        with ExitStack() as opened:
            opened.push(super().__exit__)
            if self.cluster is not None:  # one that does not answer is an error, however small the search
                self.connect()
                opened.callback(self.results.close)  # after the last save of the checkpoint
            if self.checkpoint is not None:
                opened.enter_context(self.checkpointer.opened())
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        if self._opened is None:
            super().__exit__(*failure)
        else:
            self._opened.__exit__(*failure)

    def aside(self, **changes: Any) -> Self:
        """For a search on the side. It has this run's means, but not its checkpoint, cluster or progress."""
        settings: Any = {"engine": self.engine, "seed": self.seed, "threads": self.threads, **changes}
        inner = type(self)(settings)
        inner.memory_limit = self.memory_limit
        return inner

    def part(self) -> Self:
        """For one of several questions. It shares the checkpoint and the cluster, but not the progress."""
        inner = self.aside()
        inner.checkpoint, inner.checkpointer = self.checkpoint, self.checkpointer
        inner.cluster = inner.client = self.client
        inner.results = self.results
        inner.features |= self.features.difference(LONG_RUNS)
        return inner
