"""`dlx frequencies`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import dlx
from dlx.formats import replacing
from puzzles import render
from puzzles.cli import flags
from puzzles.cli.flags import Destination
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import JSON_ENDINGS, output_for
from puzzles.cli.paths import check_distinct
from puzzles.cli.questions import packing_for_flag
from puzzles.cli.source import Source
from puzzles.files.spelling import digits, option_text
from puzzles.geometry import Cell
from puzzles.packing import Packing


@click.command()
@flags.source
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write text, JSON lines (.jsonl), or a heat map (.svg, .png, .html).",
)
@click.option("--cells", is_flag=True, help="For each cell, the solutions in which it is covered.")
@flags.as_json
@flags.settings
def frequencies(
    source: Source, output: str | None, cells: bool, as_json: bool, settings: dlx.Settings
) -> None:
    """Print how many solutions have each option, or cover each cell."""
    invocation, path = Invocation(settings), None if output == "-" else output
    ending = Path(path or "").suffix.lower()
    with invocation.watched() as watched:
        subject = source.load()
        if not isinstance(subject, Packing | dlx.Problem):
            raise dlx.InputError("frequencies need a packing or a matrix, and SOURCE is a hole filling")
        check_distinct(source.files(), output=path)
        if ending in (".stl", ".3mf"):
            raise dlx.InputError(f"{path}: frequencies are written as text, JSON lines or a picture")
        output_for(subject, Destination(path, as_json, None, {}), 1, None)  # for what it refuses
        counts: dict[Any, int] = (
            packing_for_flag(subject, "--cells").cell_frequencies(**watched)
            if cells
            else subject.frequencies(**watched)
        )
        total = invocation.statistics.found if invocation.statistics else 0
    as_json = as_json or ending in JSON_ENDINGS
    lines = _cell_lines(counts, as_json) if cells else _lines(subject, counts, as_json)
    if path is None:
        sys.stdout.writelines(lines)
    elif isinstance(subject, Packing) and ending in render.ENDINGS:
        heat_map = render.CellHeatMap if cells else render.HeatMap
        render.save([heat_map(subject.puzzle, counts, total)], path)
    else:
        with replacing(path) as file:
            file.writelines(line.encode() for line in lines)
    if not total:
        invocation.say_why_none(subject)


def _cell_lines(counts: dict[Cell, int], as_json: bool) -> Iterator[str]:
    for cell, count in counts.items():
        if as_json:
            yield json.dumps({"cell": cell, "count": digits(count)}) + "\n"
        else:
            yield f"{digits(count)} {','.join(map(str, cell))}\n"


def _lines(subject: Packing | dlx.Problem, counts: dict[Any, int], as_json: bool) -> Iterator[str]:
    for label, count in counts.items():
        if as_json:
            told = (
                {"piece": label.piece, "cells": label.cells}
                if isinstance(subject, Packing)
                else {"option": label}
            )
            yield json.dumps({**told, "count": digits(count)}) + "\n"
        elif isinstance(subject, Packing):
            cells = " ".join(",".join(map(str, cell)) for cell in label.cells)
            yield f"{digits(count)} {render.printable(label.piece)} {cells}\n"
        else:
            yield f"{digits(count)} {option_text(subject, label)}\n"
