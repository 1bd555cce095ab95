"""`dlx export`."""

from pathlib import PurePath

import click

import dlx
from puzzles import formats, render
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.paths import check_distinct, check_output
from puzzles.cli.source import Source
from puzzles.cli.terminal import say
from puzzles.packing import Packing

_TO_MAKE = (".stl", ".3mf", ".svg")
_TO_DRAW = (".png", ".pdf", ".html")


@click.command()
@flags.source
@click.option("-o", "--output", metavar="FILE", required=True, help="Its ending names the format.")
@flags.sizes
@click.option("--tray", is_flag=True, help="With .stl, .3mf or .svg: also make a tray that holds the pieces.")
@flags.time_limit
def export(
    source: Source, output: str, sizes: dict[str, float], tray: bool, time_limit: float | None
) -> None:
    """Write a problem as .dlx, .csv, .tsv, .npy, .toml or .xmpuzzle, or its pieces as .stl, .3mf or .svg.

    A .png, .pdf or .html file gets a picture of the unsolved puzzle.
    """
    ending, known = PurePath(output).suffix.lower(), [*formats.ENDINGS, *_TO_MAKE, *_TO_DRAW]
    to_make = ending in _TO_MAKE
    if ending not in known:
        raise dlx.InputError(f"{output}: the ending names no format; use one of {', '.join(known)}")
    if (sizes or tray) and not to_make:
        raise click.UsageError(f"--cell, --clearance and --tray go with {', '.join(_TO_MAKE)}.")
    with Invocation({"time_limit": time_limit}).watched():
        subject = source.load()
        check_distinct(source.files(), output=output)
        if ending not in formats.ENDINGS:
            check_output(output)
        if ending in _TO_DRAW:
            if isinstance(subject, dlx.Problem):
                raise dlx.InputError(f"{output}: a bare matrix has no picture")
            name = subject.puzzle.name if isinstance(subject, Packing) else None
            render.save([subject], output, name or "Puzzle" * (ending == ".html"))
            return
        if not to_make:
            subject.write(output)
            return
        if not isinstance(subject, Packing):
            raise dlx.InputError(f"{output}: only a packing has pieces to make, and SOURCE is not one")
        from puzzles.fabrication import write_pieces

        for warning in write_pieces(subject.puzzle, output, tray=tray, **sizes):
            say(f"dlx: warning: {warning}")
