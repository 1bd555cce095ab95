"""`dlx export`."""

import click

from puzzles.cli import flags
from puzzles.cli.exporting import Export
from puzzles.cli.invocation import Invocation
from puzzles.cli.paths import check_distinct
from puzzles.cli.source import Source


@click.command()
@flags.source
@click.option("-o", "--output", metavar="FILE", required=True, help="Its ending names the format.")
@flags.sizes
@flags.tray
@flags.time_limit
def export(
    source: Source, output: str, sizes: dict[str, float], tray: bool, time_limit: float | None
) -> None:
    """Write a problem as .dlx, .csv, .tsv, .npy, .toml or .xmpuzzle, or its pieces as .stl, .3mf or .svg.

    A .png, .pdf or .html file gets a picture of the unsolved puzzle.
    """
    file = Export(output, sizes, tray)
    with Invocation({"time_limit": time_limit}, unfinished="Unfinished: nothing was written.").watched():
        subject = source.load()
        check_distinct(source.files(), output=output)
        file.write(subject)
