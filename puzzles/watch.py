"""Time limits, cancelling and progress, for work that is done here and not by an engine of dlx."""

from __future__ import annotations

import dlx
from dlx.clock import now

REPORT_SECONDS = 0.25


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
        if self.limit is not None and not self.limit >= 0:
            raise dlx.InputError(f"time_limit is a number of seconds, 0 or more, not {self.limit!r}")
        self.start = self.reported = now()

    @property
    def seconds(self) -> float:
        return now() - self.start

    def check(self) -> None:
        """Raise `dlx.Stopped` if the run is to end, and report progress when it is due."""
        self.check_cancel()
        if self.limit is not None and self.seconds >= self.limit:
            raise self.out_of_time()
        self._report_if_due()

    def out_of_time(self) -> dlx.Stopped:
        return dlx.Stopped(f"stopped at the time limit of {self.limit:g} s", self.found)

    def check_cancel(self) -> None:
        cancel = self.settings.get("cancel")
        if cancel is not None and cancel.is_set():
            raise dlx.Stopped("the search was cancelled", self.found)

    def report(self) -> None:
        self.reported = now()
        if progress := self.settings.get("progress"):
            progress(dlx.Progress(self.engine, self.found, self.nodes, self.fraction, self.seconds))

    def finish(self) -> None:
        self.fraction = 1.0
        self.report()

    def rest(self, share: float = 1.0, at_most: float | None = None) -> dlx.Settings:
        """The settings for one step of the run, which gets that share of the time left, and reports to it."""
        self.check()
        settings: dlx.Settings = {**self.settings, "progress": lambda _: self._report_if_due()}
        if self.limit is not None:
            settings["time_limit"] = max(share * (self.limit - self.seconds), 1e-3)
        if at_most is not None:
            settings["time_limit"] = min(at_most, settings.get("time_limit") or at_most)
        return settings

    def _report_if_due(self) -> None:
        if now() - self.reported >= REPORT_SECONDS:
            self.report()
