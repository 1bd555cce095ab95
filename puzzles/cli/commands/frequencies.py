"""`dlx frequencies`."""

import json
from typing import Any

import click

import dlx
from puzzles import render
from puzzles.cli import flags
from puzzles.cli.flags import Destination
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import JSON_ENDINGS, output_for, write_lines
from puzzles.cli.paths import check_results, ending_of
from puzzles.cli.questions import packing_for_flag, packing_or_matrix
from puzzles.cli.source import Source
from puzzles.files.spelling import cell_text, digits, option_text
from puzzles.model import Placement, as_data
from puzzles.packing import Packing


@click.command()
@flags.source
@flags.output("Write text, JSON lines (.jsonl), or a heat map (.svg, .png, .html).")
@click.option("--cells", is_flag=True, help="For each cell, the solutions in which it is covered.")
@flags.as_json
@flags.settings
def frequencies(
    source: Source, output: str | None, cells: bool, as_json: bool, settings: dlx.Settings
) -> None:
    """Print how many solutions have each option, or cover each cell."""
    invocation, ending = Invocation(settings), ending_of(output)
    with invocation.watched() as watched:
        subject = packing_or_matrix(source.load(), "frequencies")
        check_results(output, source.files(), settings.get("checkpoint"))
        if ending in (".stl", ".3mf"):
            raise dlx.InputError(f"{output}: frequencies are written as text, JSON lines or a picture")
        output_for(subject, Destination(output, as_json, None, {}), 1, None)  # for what it refuses
        counts: dict[Any, int] = (
            packing_for_flag(subject, "--cells").cell_frequencies(**watched)
            if cells
            else subject.frequencies(**watched)
        )
        total = invocation.statistics.found if invocation.statistics else 0
    as_json = as_json or ending in JSON_ENDINGS
    if output is not None and isinstance(subject, Packing) and ending in render.ENDINGS:
        heat_map = render.CellHeatMap if cells else render.HeatMap
        render.save([heat_map(subject.puzzle, counts, total)], output)
    elif as_json:
        rows = ({**_fields(subject, key), "count": digits(count)} for key, count in counts.items())
        write_lines(map(json.dumps, rows), output)
    else:
        write_lines((f"{digits(count)} {_words(subject, key)}" for key, count in counts.items()), output)
    if not total:
        invocation.say_why_none(subject)


def _fields(subject: Packing | dlx.Problem, key: Any) -> dict[str, object]:
    """The key is an option's label, a placement or a cell."""
    if isinstance(subject, dlx.Problem):
        return {"option": key}
    return as_data(key) if isinstance(key, Placement) else {"cell": key}


def _words(subject: Packing | dlx.Problem, key: Any) -> str:
    if isinstance(subject, dlx.Problem):
        return option_text(subject, key)
    if isinstance(key, Placement):
        return " ".join([render.printable(key.piece), *map(cell_text, key.cells)])
    return cell_text(key)
