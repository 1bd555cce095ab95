"""`dlx count`."""

import json

import click

import dlx
from dlx.runtime.settings import UpTo
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.questions import question
from puzzles.cli.source import Source
from puzzles.files.spelling import digits


@click.command()
@flags.source
@flags.up_to
@flags.separable
@click.option(
    "--by", metavar="PIECE", help="Print 'k count' for each number k of this piece's or set's copies."
)
@flags.as_json
@flags.settings
def count(
    source: Source, up_to: UpTo, separable: bool, by: str | None, as_json: bool, settings: dlx.Settings
) -> None:
    """Print the number of solutions."""
    if by is not None:
        if separable:
            raise click.UsageError("Give --by or --separable, not both.")
        from puzzles.cli.commands.count_by import count_by

        count_by(source, by, up_to, as_json, settings)
        return
    invocation = Invocation(settings, separable=separable)
    try:
        with invocation.watched() as watched:
            subject = source.load()
            total = subject.count(**question(subject, up_to, separable), **watched)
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
