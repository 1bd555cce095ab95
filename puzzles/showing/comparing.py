"""Counting one puzzle by several methods, on equal terms."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import dlx
from dlx import limits
from dlx.driver import Driver
from dlx.errors import warn
from dlx.queries.count import count
from dlx.spaces import Searchable
from puzzles import formats
from puzzles.checks import listed, located, one_of
from puzzles.conflicts import PuzzleDriver
from puzzles.naive.space import NaiveSpace
from puzzles.packing import Packing

# The switches of the backtracker for a packing.
_BACKTRACKERS = {"naive": {}, "naive+memo": {"memo": True}, "naive+symmetry": {"skip_symmetric": True}}
USUAL_METHODS = (*_BACKTRACKERS, "links", "auto")
METHODS = tuple(dict.fromkeys([*USUAL_METHODS, *PuzzleDriver.engines]))
SECONDS_FOR_EACH = 10.0

_WARMING_SECONDS = 0.5
_QUICK_SECONDS, _QUICK_RUNS = 0.05, 3  # so short a run is repeated, and its best time kept


@dataclass(frozen=True)
class Row:
    """One method's result. Unless it is `complete`, its figures are those that it had when it was stopped."""

    method: str
    found: int
    nodes: int
    seconds: float
    complete: bool
    speedup: float = 1.0  # the first row's seconds, divided by this one's

    @property
    def count(self) -> int | None:
        """The number of solutions, or None if it was stopped."""
        return self.found if self.complete else None


def compare(
    source: "formats.Subject | str | os.PathLike[str]",
    engine: str | Sequence[str] | None = None,
    **settings: Any,
) -> list[Row]:
    """Count by each method in turn, warm and on one thread. `time_limit` is for each, 10 s by default.

    `source` is a puzzle, a matrix, or what `load` takes. `engine` names the methods, if not the usual ones.
    """
    return list(
        rows(formats.load(source) if isinstance(source, str | os.PathLike) else source, engine, settings)
    )


def rows(subject: formats.Subject, engine: str | Sequence[str] | None, settings: Any) -> Iterator[Row]:
    """Each as soon as it is known."""
    with located("engine"):
        named = [engine] if isinstance(engine, str) else listed(engine or (), "names of methods")
        named = [one_of(each, METHODS) for each in named]
    for method in named or ["auto"]:  # which refuses what is wrong before the first row
        _driver(subject, method, settings)
    usual = [each for each in USUAL_METHODS if "+" not in each or isinstance(subject, Packing)]
    done: list[Row] = []
    for method in named or usual:
        try:
            row = _warm_row(subject, method, settings)
        except dlx.InputError as refusal:
            if named or method not in _BACKTRACKERS:
                raise
            warn(f"{method} is left out: {refusal}")
            continue
        done.append(replace(row, speedup=done[0].seconds / row.seconds if done else 1.0))
        _check_agreement(done)
        yield done[-1]


def _warm_row(subject: formats.Subject, method: str, settings: Any) -> Row:
    seconds = SECONDS_FOR_EACH if settings.get("time_limit") is None else settings["time_limit"]
    _timed(subject, method, {**settings, "time_limit": min(seconds, _WARMING_SECONDS), "progress": None})
    runs = [_timed(subject, method, {**settings, "time_limit": seconds})]
    while runs[0].complete and runs[0].seconds < _QUICK_SECONDS and len(runs) < _QUICK_RUNS:
        runs.append(_timed(subject, method, {**settings, "time_limit": seconds, "progress": None}))
    return min(runs, key=lambda row: (not row.complete, row.seconds))


def _timed(subject: formats.Subject, method: str, settings: Any) -> Row:
    """One run. It starts from the puzzle as it was stated, so building a matrix is part of its time."""
    run = _driver(subject, method, settings)
    try:
        with run:
            found = count(_searchable(afresh(subject), method, run), run)
    except dlx.Stopped as stop:
        limits.check()  # the caller's own limits end the whole comparison
        if run.cancelled:
            raise
        return Row(method, stop.found, run.nodes, run.seconds, complete=False)
    return Row(method, found, run.nodes, run.seconds, complete=True)


def _driver(subject: formats.Subject, method: str, settings: Any) -> Driver:
    own: Any = {**settings, "threads": settings.get("threads") or 1, "engine": method.partition("+")[0]}
    return PuzzleDriver(own, "compare", *features_of(subject))


def afresh(subject: formats.Subject) -> formats.Subject:
    """The same, less all that earlier searches have worked out."""
    if isinstance(subject, Packing):
        return Packing.of(subject.puzzle, subject.spaces.max_entries)
    if isinstance(subject, dlx.Problem):
        return dlx.Problem.over(subject.space.afresh())
    return type(subject)(subject.game_board, subject.table, subject.moves, subject.share)


def _searchable(subject: formats.Subject, method: str, run: Driver) -> Searchable:
    """Only `auto` is given the proofs and the symmetries."""
    if isinstance(subject, Packing) and method in _BACKTRACKERS:
        return NaiveSpace(subject.puzzle, None, **_BACKTRACKERS[method])
    if "+" in method:
        raise dlx.InputError(f"{method} needs a board and pieces; plain naive takes a matrix too")
    if isinstance(subject, Packing) and method == "auto":
        return subject.spaces.searchable(run)
    problem = subject if isinstance(subject, dlx.Problem) else subject.problem
    return problem.space.afresh(symmetries=method == "auto")


def features_of(subject: formats.Subject) -> list[str]:
    """For the table of conflicts."""
    if isinstance(subject, Packing):
        return subject.puzzle.default_features
    return ["symmetric"] if isinstance(subject, dlx.Problem) and subject.space.statement.is_symmetric else []


def _check_agreement(done: Sequence[Row]) -> None:
    for whole in filter(lambda row: row.complete, done):
        for other in done:
            if other.found > whole.found:
                raise RuntimeError(
                    f"{whole.method} counts {whole.found}, but {other.method} found {other.found}"
                )
