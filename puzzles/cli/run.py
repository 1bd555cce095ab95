"""One search from the command line: its progress, its interruption, and the reason when it finds nothing."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

import dlx
from puzzles.cli.program import on_signals
from puzzles.cli.terminal import bar, say
from puzzles.explain import why_none
from puzzles.formats import Subject


class Run:
    """Follows a search that is made inside `watched()`. `latest` is its last report."""

    def __init__(
        self, settings: dlx.Settings, listener: Callable[[dlx.Progress], None] | None = None
    ) -> None:
        self.latest: dlx.Progress | None = None
        self._settings = settings
        self._listener = listener
        self._cancel = threading.Event()

    @contextmanager
    def watched(self) -> Iterator[dlx.Settings]:
        """The settings to search with."""
        settings: dlx.Settings = {**self._settings, "progress": self._hear}
        if settings.get("checkpoint"):
            settings["cancel"] = self._cancel
        bar.reset()
        try:
            with on_signals(self._interrupt):
                yield settings
        except dlx.Stopped as stop:
            raise self._with_advice(KeyboardInterrupt() if self._cancel.is_set() else stop) from None
        except KeyboardInterrupt as interrupt:
            raise self._with_advice(interrupt) from None
        finally:
            bar.hide()

    def _hear(self, progress: dlx.Progress) -> None:
        self.latest = progress
        if self._listener:
            self._listener(progress)
        bar.update(progress)

    def _interrupt(self, _number: int, _frame: FrameType | None) -> None:
        """Ask a search with state to save to stop at a point of its choosing. A second signal insists."""
        if self._settings.get("checkpoint") and self.latest and not self._cancel.is_set():
            self._cancel.set()
        else:
            raise KeyboardInterrupt

    def _with_advice(self, cause: BaseException) -> BaseException:
        checkpoint = self._settings.get("checkpoint")
        if checkpoint and os.path.exists(checkpoint):
            cause.add_note(f"The same command goes on from the checkpoint {checkpoint}.")
        return cause


def say_why_none(subject: Subject) -> None:
    sys.stdout.flush()  # the answer comes first, and does not wait for the hints
    say(str(why_none(subject)))
