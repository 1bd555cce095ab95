"""Words, numbers and the progress bar, as a person sees them. Rich loads only for a terminal."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from dlx.runtime.bar import Bar
from dlx.wording import duration as duration, rounded as rounded
from puzzles import render

if TYPE_CHECKING:
    from rich.console import Console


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


bar = Bar()  # there is one standard error, and whoever writes to it must be able to hide the bar
