"""`dlx sample`."""

from collections.abc import Iterator

import click

import dlx
from dlx import limits
from puzzles.cli import flags
from puzzles.cli.delivery import deliver
from puzzles.cli.flags import Destination
from puzzles.cli.invocation import Invocation
from puzzles.cli.program import Status
from puzzles.cli.records import Record
from puzzles.cli.source import Source
from puzzles.formats import Subject


@click.command()
@flags.source
@click.option("--limit", type=click.IntRange(1), metavar="N", default=1, help="Draw N solutions.")
@flags.destination
@flags.settings
def sample(source: Source, limit: int, destination: Destination, settings: dlx.Settings) -> Status:
    """Print solutions drawn at random, each as likely as any other."""

    def search(subject: Subject, watched: dlx.Settings) -> Iterator[Record]:
        for written, solution in enumerate(subject.sample(limit, **watched)):
            try:
                limits.check()  # writing a long list takes time too
            except dlx.Stopped as stop:
                raise dlx.Stopped(str(stop), written) from None
            yield Record(solution)

    return deliver(source, search, limit, destination, Invocation(settings))
