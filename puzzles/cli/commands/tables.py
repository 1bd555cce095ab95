"""The flags of `dlx count` that print many counts. Those of a stopped run are lower bounds, marked with +."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import click

import dlx
from dlx.runtime import UpTo
from puzzles.checks import advice, shown
from puzzles.cli.invocation import Invocation
from puzzles.cli.piece_sets import spelt_set
from puzzles.cli.questions import is_separable, packing_for_flag, packing_or_matrix
from puzzles.cli.source import Source
from puzzles.cli.terminal import harmless, rounded, say
from puzzles.files.spelling import cell_text, digits
from puzzles.formats import Subject
from puzzles.model import Puzzle
from puzzles.packing import Packing

Counts = Mapping[Any, int]


class Table(NamedTuple):
    counts: Callable[[Subject, dlx.Settings], Counts]
    field: str  # for a key, in JSON
    line: Callable[[Any, str], str]  # from a key and its count
    summary: Callable[[Counts], str] | None = None
    if_empty: str | None = None  # by default, why the puzzle has no solution


def print_table(table: Table, source: Source, as_json: bool, settings: dlx.Settings) -> None:
    def show(counts: Counts, is_complete: bool) -> None:
        more, mark = ({}, "") if is_complete else ({"complete": False}, "+")
        for key, count in counts.items():
            if as_json:
                print(json.dumps({table.field: key, "count": digits(count), **more}))
            else:
                print(harmless(table.line(key, digits(count) + mark)))

    invocation = Invocation(settings, has_partial_result=True)
    with invocation.showing_partial(show) as watched:
        subject = source.load()
        counts = table.counts(subject, watched)
    show(counts, True)
    if table.summary:
        sys.stdout.flush()
        say(table.summary(counts))
    elif not counts and table.if_empty:
        say(table.if_empty)
    elif not counts:
        invocation.say_why_none(subject)


def by_copies(name: str) -> Table:
    def counts(subject: Subject, settings: dlx.Settings) -> Counts:
        """In a bare matrix, an item takes the place of the piece."""
        subject = packing_or_matrix(subject, "--by")
        if isinstance(subject, Packing):
            return subject.count_by(name, **settings)
        if name not in map(str, subject.primary + subject.secondary):
            raise dlx.InputError(f"--by: the matrix has no item {name!r}")
        return subject.count_by([sum(map(times, option)) for option in subject.options.values()], **settings)

    def times(entry: object) -> int:
        if str(entry.item if isinstance(entry, dlx.Colored | dlx.Amount) else entry) != name:
            return 0
        return entry.k if isinstance(entry, dlx.Amount) else 1

    return Table(counts, "k", "{} {}".format)


def by_level(up_to: UpTo) -> Table:
    def counts(subject: Subject, settings: dlx.Settings) -> Counts:
        if not is_separable(subject):
            raise click.UsageError("--by-level goes with --separable.")
        return packing_for_flag(subject, "--by-level").count_by_level(up_to, **settings)

    return Table(counts, "level", "{} {}".format)


def by_set(ranges: Sequence[str], up_to: UpTo) -> Table:
    def counts(subject: Subject, settings: dlx.Settings) -> Counts:
        packing = packing_for_flag(subject, "--by-set")
        groups = [_in_range(packing.puzzle, text) for text in ranges]
        return packing.count_by_set(up_to, without_each=groups or None, **settings)

    none = "No set of pieces has a tiling for every choice of open cells." if ranges else None
    return Table(counts, "pieces", lambda names, count: f"{count} {spelt_set(names)}", if_empty=none)


def without_each(ranges: Sequence[str], up_to: UpTo) -> Table:
    def counts(subject: Subject, settings: dlx.Settings) -> Counts:
        packing = packing_for_flag(subject, "--without-each")
        groups = [_in_range(packing.puzzle, text) for text in ranges]
        return packing.count_without_each(*groups, up_to=up_to, **settings)

    return Table(counts, "without", lambda cells, count: f"{count} {_spelt(cells)}", _extremes)


def _in_range(puzzle: Puzzle, text: str) -> list[Any]:
    """All cells; or the labels from one to another, in reading order; or one label."""
    labels = list(dict.fromkeys(label for _, label in sorted(puzzle.labels.items())))
    if text.strip().lower() == "all":
        return list(puzzle.board.cells)
    if not labels:
        raise dlx.InputError(f"--without-each: this board has no labels, so use 'all', not {shown(text)}")
    ends = [text] if puzzle.labelled(text) else text.split("..", 1)
    places = []
    for end in ends:
        if not (cells := puzzle.labelled(end)):
            raise dlx.InputError(f"--without-each: no cell has the label {shown(end)}; {advice(end, labels)}")
        places.append(labels.index(puzzle.labels[cells[0]]))
    if places[0] > places[-1]:
        raise dlx.InputError(f"--without-each: the range {shown(text)} runs backwards")
    within = labels[places[0] : places[-1] + 1]
    return [label for label in within if puzzle.left_open.isdisjoint(puzzle.labelled(label))]


def _spelt(cells: Sequence[Any]) -> str:
    return " ".join(cell if isinstance(cell, str) else cell_text(cell) for cell in cells)


def _extremes(counts: Counts) -> str:
    possible = {cells: count for cells, count in counts.items() if count}
    none = f"{len(counts) - len(possible):,} of {len(counts):,} have none."
    if not possible:
        return none
    fewest, most = (end(possible, key=possible.__getitem__) for end in (min, max))
    ends = [f"{rounded(counts[cells])} ({_spelt(cells)})" for cells in (fewest, most)]
    return f"Fewest: {ends[0]}. Most: {ends[1]}. {none}"
