"""`dlx count`."""

import json
from typing import Any

import click

import dlx
from dlx.runtime import UpTo
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.questions import check_question
from puzzles.cli.source import Source
from puzzles.files.spelling import digits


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
    help="Print a count for each cell left open: a range of labels, or all. Repeatable.",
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
        if len(asked) > 1:
            raise click.UsageError(f"Give {asked[0]} or {asked[1]}, not both.")
        table = {
            "--by": tables.by_copies(by["by"]),
            "--by-set": tables.by_set(up_to),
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
    print(_json(invocation.statistics, count=digits(total), complete=True) if as_json else digits(total))
    if total == 0:
        invocation.say_why_none(subject)


def _json(last: dlx.Progress | None, **result: object) -> str:
    engine, nodes, seconds = (last.engine, last.nodes, last.seconds) if last else (None, 0, 0.0)
    return json.dumps({**result, "engine": engine, "nodes": nodes, "seconds": round(seconds, 4)})
