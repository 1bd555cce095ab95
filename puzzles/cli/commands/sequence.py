"""`dlx sequence`."""

import io
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import click

import dlx
from dlx.runtime import UpTo
from puzzles import families
from puzzles.cli import flags
from puzzles.cli.growing import GrowingFile
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import JSON_ENDINGS
from puzzles.cli.paths import check_results, ending_of
from puzzles.cli.source import Source
from puzzles.cli.terminal import bar
from puzzles.files.spelling import digits


@click.command()
@flags.shaping
@click.option("--from", "start", type=click.IntRange(0), metavar="N", help="The first N. The default is 1.")
@click.option(
    "--to", type=click.IntRange(0), metavar="N", help="The last N. Without it, go on until stopped."
)
@click.option("--recurrence", is_flag=True, help="Print the least recurrence and the generating function.")
@flags.output("Write a b-file, or JSON lines (.jsonl).")
@flags.up_to
@flags.as_json
@flags.settings
def sequence(
    source: Source,
    start: int | None,
    to: int | None,
    recurrence: bool,
    output: str | None,
    up_to: UpTo,
    as_json: bool,
    settings: dlx.Settings,
) -> None:
    """Print the counts of boards such as 4xN or NxN, as lines "n count"."""
    if source.board is None or not source.pieces:
        raise click.UsageError("Give --board, as a size with an N such as 4xN, and --pieces.")
    if recurrence and (start, to) != (None, None):
        raise click.UsageError("--recurrence takes as many terms as it needs; leave out --from and --to.")
    start = 1 if start is None else start
    if to is not None and to < start:
        raise click.UsageError(f"--to {to} is less than the first N, which is {start}.")
    check_results(output, source.files())
    as_json = as_json or ending_of(output) in JSON_ENDINGS
    with Invocation(settings).watched() as watched:
        keywords: dict[str, Any] = {**source.keys(), **watched, "up_to": up_to}
        if recurrence:
            found = families.recurrence(source.board, **keywords)
            _write([_recurrence_json(found) if as_json else str(found)], output)
            return
        with closing(families.sequence(source.board, to=to, start=start, **keywords)) as terms:
            _write(_lines(terms, as_json), output)


def _lines(terms: Iterable[tuple[int, int]], as_json: bool) -> Iterator[str]:
    for n, count in terms:
        yield json.dumps({"n": n, "count": digits(count)}) if as_json else f"{n} {digits(count)}"


def _write(lines: Iterable[str], path: str | None) -> None:
    """Each line whole and at once, ended by LF as the OEIS wants."""
    if path is not None:
        with GrowingFile(path) as file:
            for line in lines:
                file.write(line + "\n")
                file.flush()
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")
    for line in lines:
        bar.hide()
        print(line + "\n", end="", flush=True)


def _recurrence_json(found: families.Recurrence) -> str:
    lists = {key: list(map(digits, getattr(found, key))) for key in ("signature", "numerator", "denominator")}
    return json.dumps({**lists, "start": found.start, "proved": found.proved, "checked_to": found.checked_to})
