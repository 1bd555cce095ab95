"""The progress bar. Rich loads only for a terminal."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING, Any

from dlx.runtime.settings import Progress
from dlx.wording import duration, rounded

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live


class Bar:
    """One line on standard error: the share of the work that is done, the solutions, and the time left."""

    delay = 1.0  # seconds; a quick run shows no bar

    def __init__(self) -> None:
        self._live: Live | None = None
        self.reset()

    def reset(self) -> None:
        self._quiet_since = monotonic()
        self._first: tuple[float, float] | None = None  # the time and fraction from which the pace is taken

    def update(self, progress: Progress, shows_found: bool = True) -> None:
        now = monotonic()
        if self._first is None or progress.fraction < self._first[1]:
            self._first = now, progress.fraction
        if now - self._quiet_since < self.delay:
            return
        elapsed, done = now - self._first[0], progress.fraction - self._first[1]
        left = (
            duration(max(1, round(elapsed * (1 - progress.fraction) / done))) if done > 0 else "unknown time"
        )
        found = f"{rounded(progress.found)} found, " if shows_found else ""
        percent = int(1000 * progress.fraction) / 10  # rounded down, so that 100% means done
        ending = f"{left} left" if progress.fraction < 1 else duration(progress.seconds)
        self._show(progress.fraction, f"{percent:5.1f}%  {found}{ending}")

    def _show(self, fraction: float, figures: str) -> None:
        if not sys.stderr.isatty():
            return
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
        self._live.update(_bar_line(fraction, figures), refresh=True)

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
    line.add_row(Text("["), ProgressBar(1, fraction), Text(f"] {figures}", no_wrap=True))
    return line


class NotebookBar(Bar):
    """An output of the cell, which is redrawn in place and stays. It needs no widgets."""

    _output: Any = None

    def _show(self, fraction: float, figures: str) -> None:
        shown = {
            "text/html": f'<progress value="{fraction:.4f}"></progress> {figures}',
            "text/plain": figures,
        }
        if self._output is None:
            self._output = sys.modules["IPython.display"].display(shown, raw=True, display_id=True)
        else:
            self._output.update(shown, raw=True)


def new_bar() -> Bar:
    """For `progress=True`."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    bar = NotebookBar() if hasattr(shell, "kernel") else Bar()
    bar.delay = 0.0
    return bar
