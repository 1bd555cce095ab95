"""One call of a verb: its settings, its limits, and its reports of progress."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from dlx.errors import Stopped
from dlx.limits import Limits, loading_code
from dlx.memory import too_large
from dlx.runtime import machine
from dlx.runtime.settings import Progress, Settings, validate
from dlx.runtime.tuning import TUNING

Value = TypeVar("Value")


class Run(Limits):
    """Whoever does the work keeps `working`, `found`, `nodes` and `fraction` up to date, and calls `check`.

    A run begun within another obeys that one's limits too, and leaves its final statistics there as `inner`.
    """

    def __init__(self, settings: Settings, *, all_cores: bool = False) -> None:
        if settings:
            validate(settings)
        super().__init__(settings.get("time_limit"), settings.get("cancel"), settings.get("memory_limit"))
        self.settings, self._all_cores = settings, all_cores
        self.engine = self.working = settings.get("engine") or "auto"
        self.seed = int(settings.get("seed") or 0)
        self.checkpoint, self.cluster = settings.get("checkpoint"), settings.get("cluster")
        progress = settings.get("progress")
        self.progress: Callable[[Progress], object] | None = progress if callable(progress) else None
        self._bar = None
        if progress is True:
            from dlx.runtime.bar import new_bar

            self._bar = new_bar()
            self.progress = self._bar.update
        self.nodes, self.fraction = 0, 0.0
        self.inner: Progress | None = None
        self.client: Any = None  # of the cluster, once it is connected
        self.results: Any = None  # the `Results` that it keeps
        # With a checkpoint, the first report must be the one that says how far the file had got.
        self._reported, self._shown = self._began if self.checkpoint is None else math.inf, 0.0
        self._thread = threading.get_ident()

    def __exit__(self, kind: type[BaseException] | None, error: object = None, *_: object) -> None:
        super().__exit__(kind)
        if self.client is not None and self.client is not self.cluster:
            from dlx.runtime.cluster import dismissed

            dismissed(self.client.close)
        if isinstance(error, Stopped) and not error.found:  # it came from a place that does not know
            error.found = self.found
        if kind is None:
            self.fraction = 1.0
            self.report()
        if self._bar is not None:
            self._bar.hide()
        outer = self.outer
        while outer is not None and not isinstance(outer, Run):
            outer = outer.outer
        if outer is not None:
            outer.inner = self.statistics

    def connect(self) -> None:
        from dlx.runtime.cluster import Results, connect

        with loading_code():
            self.client, self.results = connect(self.cluster), Results()

    @cached_property
    def threads(self) -> int:
        return int(self.settings.get("threads") or (machine.cores() if self._all_cores else 1))

    @cached_property
    def memory_limit(self) -> int:
        return int(self.settings.get("memory_limit") or machine.free_memory() * 3 // 4)

    @property
    def statistics(self) -> Progress:
        self._shown = max(self._shown, self.fraction)  # a bar never goes back
        return Progress(self.working, self.found, self.nodes, self._shown, self.seconds)

    @property
    def report_due(self) -> bool:
        return self.progress is not None and self.clock.now() - self._reported >= TUNING.report_seconds

    def require_room(self, size: int, what: str) -> None:
        """For what is kept outside the engines, such as the solutions to hand back."""
        if size > TUNING.negligible_bytes and size > self.memory_limit:
            raise too_large(what, size, self.memory_limit)

    def report(self) -> None:
        if self.progress is not None:
            self._reported = math.inf  # the callback may start runs of its own, whose checks lead here
            try:
                self.progress(self.statistics)
            finally:
                self._reported = self.clock.now()

    def _heartbeat(self) -> None:
        if self.report_due and threading.get_ident() == self._thread:
            self.report()

    def lend(self, values: Iterable[Value]) -> Iterator[Value]:
        """For a generator within this run: `yield from` this, and its limits do not bind the caller."""
        with self.suspended():
            yield from values
        self._thread = threading.get_ident()

    def watched(self, solutions: Iterable[Value]) -> Iterator[Value]:
        """As `lend`, with the limits checked between the solutions, since the caller may be slow."""
        # A checkpoint must account for whole batches.
        return self.lend(
            self._one_by_one(solutions) if self.binding and self.checkpoint is None else solutions
        )

    def _one_by_one(self, solutions: Iterable[Value]) -> Iterator[Value]:
        for solution in solutions:
            self.check()
            yield solution
            self.found += 1
