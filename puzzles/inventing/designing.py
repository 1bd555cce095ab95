"""`design`: the public face of inventing."""

from collections.abc import Callable
from typing import Unpack

import dlx
from puzzles.checks import boolean, located
from puzzles.conflicts import PuzzleDriver
from puzzles.inventing.judging import Invention
from puzzles.inventing.notebook import Notebook
from puzzles.inventing.request import Request
from puzzles.inventing.walking import find_puzzle
from puzzles.model import Puzzle
from puzzles.packing import Packing

_DEFAULT_SECONDS = 60


def design(
    board: object,
    cut: int,
    holes: int = 0,
    highest_level: bool = False,
    *,
    lattice: str | None = None,
    **settings: Unpack[dlx.Settings],
) -> Packing:
    """Cut the board, less `holes` cells, into `cut` different pieces that go together in only one way.

    The pieces are connected, none has under a third of their mean size, and a solid comes apart. With
    `highest_level` it goes on until the time limit, 60 s by default, and gives the puzzle that takes the most
    moves to part. If it is stopped in another way, that puzzle is in `Stopped.partial`.
    """
    return invent(Request.read(board, lattice, cut, holes), highest_level, settings).packing


def invent(
    request: Request,
    highest_level: bool,
    settings: dlx.Settings,
    on_better: Callable[[Invention], object] = lambda _: None,
) -> Invention:
    """As `design`. `on_better` is given each puzzle that is the best so far."""
    with located("highest_level"):
        goal = ["highest_level"] if boolean(highest_level) else []
    if settings.get("time_limit") is None:
        settings = {**settings, "time_limit": _DEFAULT_SECONDS}
    with PuzzleDriver(settings, "design", *goal, *Puzzle(request.board, ()).features) as run:
        notebook = Notebook(request, run, on_better)
        try:
            request.require_possible()
            notebook.resume()
            if notebook.best is None:
                find_puzzle(notebook)
            if highest_level:
                from puzzles.inventing.annealing import raise_level

                raise_level(notebook)
        except dlx.Stopped as stop:
            is_on_time = run.time_limit is not None and run.seconds >= run.time_limit and not run.cancelled
            if notebook.best is None or not is_on_time:
                raise _unfinished(stop, notebook) from None
    assert notebook.best is not None
    return notebook.best


def _unfinished(stop: dlx.Stopped, notebook: Notebook) -> dlx.Stopped:
    """The stop may come from the count of some cut, whose figures would mean nothing to the caller."""
    unfinished = dlx.Stopped(str(stop), notebook.run.found)
    if notebook.best is None:
        unfinished.add_note(
            "No cut with one solution was found, though that is not proved impossible. "
            "Fewer pieces make it easier, since large pieces fit in fewer ways."
        )
    else:
        unfinished.partial = notebook.best.packing
    return unfinished
