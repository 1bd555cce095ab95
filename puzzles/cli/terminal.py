"""Words, numbers and the progress bar, as a person sees them. Rich loads only for a terminal."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from decimal import Decimal
from time import monotonic
from typing import TYPE_CHECKING

import dlx
from puzzles import render

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.live import Live

BAR_DELAY = 1.0  # seconds; a quick run shows no bar

_SPANS = (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


def rounded(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"{Decimal(number):.3g}"


def duration(seconds: float) -> str:
    for unit, length in _SPANS:
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.2g} s"


def harmless(text: str) -> str:
    """The lines of `text`, with anything that could steer a terminal made visible."""
    return "\n".join(map(render.printable, text.split("\n")))


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    bar.hide()
    with suppress(OSError):
        print(harmless(message), file=sys.stderr, flush=True)


def color_console() -> Console | None:
    """A console on standard output, if that is a terminal where color is possible and wanted."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        return None
    from rich.console import Console

    console = Console(soft_wrap=True)
    return console if console.color_system else None


def draw(drawable: render.Drawable, console: Console | None, color_by: str | None = None) -> None:
    if console:
        console.print(render.colored(drawable, color_by))
    else:
        print(drawable)


class Bar:
    """One line on standard error: the share of the work that is done, the solutions, and the time left."""

    def __init__(self) -> None:
        self._live: Live | None = None
        self.reset()

    def reset(self) -> None:
        self._quiet_since = monotonic()
        self._first: tuple[float, float] | None = None  # the time and fraction from which the pace is taken

    def update(self, progress: dlx.Progress, shows_found: bool = True) -> None:
        now = monotonic()
        if self._first is None or progress.fraction < self._first[1]:
            self._first = now, progress.fraction
        if now - self._quiet_since < BAR_DELAY or not sys.stderr.isatty():
            return
        elapsed, done = now - self._first[0], progress.fraction - self._first[1]
        left = (
            duration(max(1, round(elapsed * (1 - progress.fraction) / done))) if done > 0 else "unknown time"
        )
        found = f"{rounded(progress.found)} found, " if shows_found else ""
        self._show(_bar_line(progress.fraction, f"{found}{left} left"))

    def _show(self, line: RenderableType) -> None:
        if self._live is None:
            from rich.console import Console
            from rich.live import Live

            self._live = Live(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        self._live.update(line, refresh=True)

    def hide(self) -> None:
        """Make room for other output. The bar comes back after a quiet second."""
        self._quiet_since = monotonic()
        live, self._live = self._live, None
        if live:
            live.stop()


def _bar_line(fraction: float, figures: str) -> RenderableType:
    from rich.progress_bar import ProgressBar
    from rich.table import Column, Table
    from rich.text import Text

    line = Table.grid(Column(), Column(width=28))
    percent = int(1000 * fraction) / 10  # rounded down, so that 100% means done
    line.add_row(Text("["), ProgressBar(1, fraction), Text(f"] {percent:5.1f}%  {figures}", no_wrap=True))
    return line


bar = Bar()  # there is one standard error, and whoever writes to it must be able to hide the bar
