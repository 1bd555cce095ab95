"""What stands in for the problem of a puzzle that a proof has settled."""

from collections.abc import Iterator
from typing import Any, Unpack

import dlx


class Impossible(dlx.Problem):
    """A problem with no solution, which says so without waiting for the engines to load.

    Its verbs still check their settings and report their end. A checkpoint or a cluster is left to dlx.
    """

    def __init__(self) -> None:
        super().__init__([], primary=["an item that nothing covers"])

    def count(self, up_to: str | None = None, **settings: Unpack[dlx.Settings]) -> int:
        return 0 if self._ends_at_once(settings) else super().count(up_to, **settings)

    def solve(self, **settings: Unpack[dlx.Settings]) -> tuple[Any, ...] | None:
        return None if self._ends_at_once(settings) else super().solve(**settings)

    def solutions(
        self, limit: int | None = None, up_to: str | None = None, **settings: Unpack[dlx.Settings]
    ) -> Iterator[tuple[Any, ...]]:
        search = super().solutions(limit, up_to, **settings)
        return iter(()) if self._ends_at_once(settings) else search

    def estimate(self, **settings: Unpack[dlx.Settings]) -> dlx.Estimate:
        if self._ends_at_once(settings):
            return dlx.Estimate(0, 0, 0, 0.0, 0.0, settings.get("engine") or "auto")
        return super().estimate(**settings)

    def check_settings(self, settings: dlx.Settings) -> None:
        super().solutions(**settings)  # which is lazy in all but its checks

    def _ends_at_once(self, settings: dlx.Settings) -> bool:
        self.check_settings(settings)
        if settings.get("checkpoint") is not None or settings.get("cluster") is not None:
            return False
        if progress := settings.get("progress"):
            progress(dlx.Progress(settings.get("engine") or "auto", 0, 0, 1.0, 0.0))
        return True
