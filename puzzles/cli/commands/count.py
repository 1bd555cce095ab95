"""`dlx count`."""

import json
import warnings
from typing import Any

import click

import dlx
from dlx.runtime import UpTo
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.questions import check_question
from puzzles.cli.source import Source
from puzzles.files.spelling import digits
from puzzles.formats import Subject

_QUICK_SECONDS = 0.5


@click.command()
@flags.source
@flags.up_to
@click.option(
    "--by", metavar="PIECE", help="Print 'k count' for each number k of this piece's or set's copies."
)
@click.option(
    "--by-set", is_flag=True, help="Print 'count pieces' for each choice of pieces that has a tiling."
)
@click.option("--by-level", is_flag=True, help="With --separable: print 'level count'.")
@click.option(
    "--without-each",
    metavar="A..B",
    multiple=True,
    help="Print a count for each cell left open: a range of labels, or all. Repeatable. "
    "With --by-set: the sets for which every choice has a tiling.",
)
@flags.as_json
@flags.settings
def count(source: Source, up_to: UpTo, as_json: bool, settings: dlx.Settings, **by: Any) -> None:
    """Print the number of solutions."""
    asked = [f"--{name.replace('_', '-')}" for name, value in by.items() if value not in (None, False, ())]
    if asked:
        from puzzles.cli.commands import tables

        if by["by"] is not None and up_to:
            asked.append("--up-to")
        if by["by_set"] and by["without_each"]:
            asked.remove("--without-each")
        if len(asked) > 1:
            raise click.UsageError(f"Give {asked[0]} or {asked[1]}, not both.")
        table = {
            "--by": tables.by_copies(by["by"]),
            "--by-set": tables.by_set(by["without_each"], up_to),
            "--by-level": tables.by_level(up_to),
            "--without-each": tables.without_each(by["without_each"], up_to),
        }
        tables.print_table(table[asked[0]], source, as_json, settings)
        return
    invocation = Invocation(settings)
    try:
        with invocation.watched() as watched:
            subject = source.load()
            check_question(subject, up_to)
            total = subject.count(up_to, **watched)
    except dlx.Stopped as stop:
        if as_json:
            print(_json(invocation.statistics, count=None, complete=False, found=digits(stop.found)))
        raise
    if as_json:
        print(
            _json(_warm(invocation.statistics, subject, up_to, settings), count=digits(total), complete=True)
        )
    else:
        print(digits(total))
    if total == 0:
        invocation.say_why_none(subject)


def _warm(
    cold: dlx.Progress | None, subject: Subject, up_to: UpTo, settings: dlx.Settings
) -> dlx.Progress | None:
    """Most of a quick count's time goes to loading code, so its figures are those of a second run."""
    if cold is None or cold.seconds > _QUICK_SECONDS or "checkpoint" in settings or "cluster" in settings:
        return cold
    from puzzles.showing.comparing import afresh

    reports = [cold]
    own: dlx.Settings = {**settings, "time_limit": cold.seconds, "progress": reports.append}
    try:
        with warnings.catch_warnings(action="ignore"):  # the first run has given them
            afresh(subject).count(up_to, **own)
    except dlx.Stopped:
        return cold
    return reports[-1]


def _json(last: dlx.Progress | None, **result: object) -> str:
    engine, nodes, seconds = (last.engine, last.nodes, last.seconds) if last else (None, 0, 0.0)
    return json.dumps({**result, "engine": engine, "nodes": nodes, "seconds": round(seconds, 4)})
