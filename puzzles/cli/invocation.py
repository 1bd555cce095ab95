"""One command's work: its limits, its progress, its interruption, and the reason when it finds nothing."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import dlx
from dlx.runtime import Run
from puzzles.cli.program import on_signals
from puzzles.cli.questions import is_separable
from puzzles.cli.terminal import bar, rounded, say
from puzzles.formats import Subject
from puzzles.packing import Packing

_ASSEMBLY_SECONDS = 2.0


class Invocation:
    """Load and search within `watched()`, so that one time limit covers both."""

    def __init__(
        self,
        settings: dlx.Settings,
        *,
        has_partial_result: bool = False,
        unfinished: str = "Unfinished: {found} found so far.",
    ) -> None:
        self._unfinished = unfinished
        self.listener: Callable[[dlx.Progress], None] | None = None
        self._settings = settings
        self.has_partial_result = has_partial_result or bool(settings.get("checkpoint"))
        self._cancel = threading.Event()
        self._run = Run(
            {
                "time_limit": settings.get("time_limit"),
                "memory_limit": settings.get("memory_limit"),
                "cancel": self._cancel,
            }
        )
        self._under_way = False

    @property
    def statistics(self) -> dlx.Progress | None:
        """Those of the last search, whether it ended or was stopped. None if none was begun."""
        return self._run.inner

    @contextmanager
    def watched(self) -> Iterator[dlx.Settings]:
        """The settings to search with."""
        bar.reset()
        try:
            with on_signals(self._interrupt), self._run:
                yield {**self._settings, "time_limit": None, "progress": self._hear}
        except dlx.Stopped as stop:
            notes = getattr(stop, "__notes__", [])  # in which a search may say how far it has come
            cause: BaseException = stop
            if self._cancel.is_set():
                cause = KeyboardInterrupt()
                cause.__notes__ = notes
            elif not notes:
                stop.add_note(self._unfinished.format(found=rounded(stop.found)))
            raise self._with_advice(cause) from None
        except KeyboardInterrupt as interrupt:
            raise self._with_advice(interrupt) from None
        finally:
            bar.hide()

    @contextmanager
    def showing_partial(
        self, show: Callable[[Any, bool], None], note: str = "What is shown is incomplete."
    ) -> Iterator[dlx.Settings]:
        """As `watched`. What a stopped search has so far is shown, once the limits no longer hold."""
        partial = None
        try:
            with self.watched() as settings:
                try:
                    yield settings
                except dlx.Stopped as stop:
                    partial = stop.partial
                    raise
        except (dlx.Stopped, KeyboardInterrupt) as cause:
            if partial:
                show(partial, False)
                cause.add_note(note)
            raise

    def say_why_none(self, subject: Subject) -> None:
        """In what is left of the time."""
        from puzzles.explain import why_none

        sys.stdout.flush()  # the answer comes first, and does not wait for the hints
        with self._run:
            say(self._why_none_comes_apart(subject) or str(why_none(subject)))

    def _why_none_comes_apart(self, subject: Subject) -> str | None:
        """None if the reason is that there is no assembly at all."""
        if not isinstance(subject, Packing) or not is_separable(subject):
            return None
        try:
            if subject.solve(separable=False, time_limit=_ASSEMBLY_SECONDS) is None:
                return None
        except dlx.Stopped:
            return "No solution. A complete search found no assembly that comes apart by sliding."
        return "No solution. The pieces fit, but no assembly comes apart by sliding; turns are not tried."

    def _hear(self, progress: dlx.Progress) -> None:
        self._under_way = True
        if self.listener:
            self.listener(progress)
        bar.update(progress)

    def _interrupt(self, _number: int, _frame: FrameType | None) -> None:
        """Let a search with something to save stop at a point of its choosing. A second signal insists."""
        if not self.has_partial_result or not self._under_way or self._cancel.is_set():
            raise KeyboardInterrupt
        self._cancel.set()

    def _with_advice(self, cause: BaseException) -> BaseException:
        checkpoint = self._settings.get("checkpoint")
        if checkpoint and os.path.exists(checkpoint):
            cause.add_note(f"The same command goes on from the checkpoint {checkpoint}.")
        return cause
