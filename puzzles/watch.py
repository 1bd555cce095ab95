"""Time limits, cancelling and progress, for work that is done here and not by an engine of dlx."""

from __future__ import annotations

from math import inf
from numbers import Real
from time import monotonic

import dlx

REPORT_SECONDS = 0.25
PAUSE_SECONDS = 0.1  # where a search is this far behind the wall clock, kernels were loaded or compiled


class Watch:
    """The clock and the counters of one run. The worker calls `check` often, and `finish` at the end."""

    def __init__(self, engine: str, settings: dlx.Settings) -> None:
        if unknown := settings.keys() - dlx.Settings.__annotations__.keys():
            raise TypeError(f"unknown setting {min(unknown)!r}")
        self.engine = engine
        self.settings = settings
        self.found = 0
        self.nodes = 0
        self.fraction = 0.0
        self.limit = settings.get("time_limit")
        if self.limit is not None and not (isinstance(self.limit, Real) and self.limit >= 0):
            raise dlx.InputError(f"time_limit: expected a number of seconds, got {self.limit!r}")
        self.start = self.reported = monotonic()

    @property
    def seconds(self) -> float:
        return monotonic() - self.start

    @property
    def left(self) -> float:
        """The seconds that the run may still take."""
        return inf if self.limit is None else max(self.limit - self.seconds, 0.0)

    def stay_local(self, reason: str) -> None:
        """Refuse the settings that only a search of dlx can honour."""
        for name in "checkpoint", "cluster":
            if self.settings.get(name) is not None:
                raise dlx.InputError(f"{reason}, and cannot use a {name}")

    def check(self) -> None:
        """Raise `dlx.Stopped` if the run is to end, and report progress when it is due."""
        self.check_cancel()
        if not self.left:
            raise self.out_of_time()
        self._report_if_due()

    def out_of_time(self) -> dlx.Stopped:
        return dlx.Stopped(f"stopped at the time limit of {self.limit:g} s", self.found)

    def check_cancel(self) -> None:
        cancel = self.settings.get("cancel")
        if cancel is not None and cancel.is_set():
            raise dlx.Stopped("the search was cancelled", self.found)

    def report(self) -> None:
        self.reported = monotonic()
        if progress := self.settings.get("progress"):
            progress(dlx.Progress(self.engine, self.found, self.nodes, self.fraction, self.seconds))

    def finish(self) -> None:
        self.fraction = 1.0
        self.report()

    def rest(self, share: float = 1.0, at_most: float = inf) -> dlx.Settings:
        """The settings for one step of the run, which gets that share of the time left, and reports to it."""
        self.check()
        seconds = min(share * self.left, at_most)
        began = self.seconds

        def follow(step: dlx.Progress) -> None:
            if (pause := self.seconds - began - step.seconds) > PAUSE_SECONDS:
                self.start += pause  # as in dlx, compiling does not count toward the limit
            self._report_if_due()

        return {**self.settings, "time_limit": None if seconds == inf else seconds, "progress": follow}

    def aside(self, share: float = 1.0, at_most: float = inf) -> dlx.Settings:
        """As `rest`, for a trial search. The engine, checkpoint and cluster are meant for the main one."""
        return {**self.rest(share, at_most), "engine": None, "checkpoint": None, "cluster": None}

    def _report_if_due(self) -> None:
        if monotonic() - self.reported >= REPORT_SECONDS:
            self.report()


class Prelude(Watch):
    """The watch on what must be worked out before a search can start. It shares that search's time limit.

    It reports nothing, since the first report of a resumed run must be the checkpoint's.
    """

    def __init__(self, settings: dlx.Settings) -> None:
        super().__init__("prelude", {**settings, "progress": None})
        self._progress = settings.get("progress")

    def hand_over(self) -> dlx.Settings:
        """The caller's settings, with the time that is left."""
        return {**self.rest(), "progress": self._progress}
