"""`dlx trace`."""

import json
from collections.abc import Iterator

import click

import dlx
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import write_lines
from puzzles.cli.paths import check_results, ending_of
from puzzles.cli.source import Source
from puzzles.cli.terminal import say
from puzzles.showing import page
from puzzles.showing.narration import Narrator
from puzzles.showing.tracing import SEARCHES, USUAL_STEPS, Trace


@click.command()
@flags.source
@click.option(
    "--engine", type=flags.one_of(*SEARCHES), default="links", show_default=True, help="The search."
)
@click.option(
    "--steps", type=click.IntRange(1), default=USUAL_STEPS, show_default=True, metavar="N", help="How many."
)
@flags.output("Write a page to step through (.html), or .jsonl.")
@flags.as_json
@flags.time_limit
def trace(
    source: Source, engine: str, steps: int, output: str | None, as_json: bool, time_limit: float | None
) -> None:
    """Show the first steps of the search, with a sentence for each."""
    ending = ending_of(output)
    if output is not None and ending not in (".html", ".jsonl"):
        raise dlx.InputError(f"{output}: the name of a trace ends in .html or .jsonl")
    if ending == ".html" and steps > page.MOST_STEPS:
        raise dlx.InputError(
            f"{output}: a page takes at most {page.MOST_STEPS} steps; .jsonl takes any number"
        )
    check_results(output, source.files())
    with Invocation({"time_limit": time_limit}).watched() as settings:
        subject = source.load()
        recorded = Trace(subject, steps, {**settings, "engine": engine})
        if ending == ".html":
            lines = [page.html(recorded, f"{source.title(subject)}, by {SEARCHES[engine]}")]
        else:
            lines = list(_lines(recorded, as_json or ending == ".jsonl"))
    write_lines(lines, output)
    if not recorded.complete:
        say(f"dlx: note: the search goes on after these {steps} steps; --steps N records more.")


def _lines(recorded: Trace, as_json: bool) -> Iterator[str]:
    for record in Narrator(recorded).records():
        yield json.dumps(record) if as_json else "  " * record["depth"] + record["says"]
