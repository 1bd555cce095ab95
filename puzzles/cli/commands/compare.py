"""`dlx compare`."""

import json

import click

import dlx
from puzzles import render
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.paths import check_results, ending_of
from puzzles.cli.program import Status
from puzzles.cli.source import Source
from puzzles.cli.terminal import bar
from puzzles.files.spelling import digits
from puzzles.showing import chart, comparing

_WIDTHS = (14, 18, 22, 15, 15)


@click.command()
@flags.source
@click.option(
    "--engine",
    "methods",
    type=flags.one_of(*comparing.METHODS),
    multiple=True,
    help=f"A method to time. Repeatable. By default: {', '.join(comparing.USUAL_METHODS)}.",
)
@click.option("--time-limit", type=flags.TIME, metavar="TIME", help="For each method. The default is 10 s.")
@flags.output("Also draw a chart: .svg, .png, .pdf or .html.")
@flags.as_json
@flags.means
def compare(
    source: Source,
    methods: tuple[str, ...],
    time_limit: float | None,
    output: str | None,
    as_json: bool,
    settings: dlx.Settings,
) -> Status:
    """Count by naive backtracking and by Dancing Links, and compare their nodes and times."""
    if output is not None and ending_of(output) not in render.ENDINGS:
        raise dlx.InputError(f"{output}: the name of a chart ends in one of {', '.join(render.ENDINGS)}")
    check_results(output, source.files())
    rows: list[comparing.Row] = []
    with Invocation(settings).watched() as watched:
        subject = source.load()
        for row in comparing.rows(subject, methods, {**watched, "time_limit": time_limit}):
            bar.hide()
            if not (rows or as_json):
                print(_line(chart.HEADINGS))
            rows.append(row)
            print(_json(row) if as_json else _line(chart.cells(row, rows[0])), flush=True)
    if output is not None:
        title = source.title(subject)
        render.save_scene(chart.chart(rows, title), output, title)
    return Status.ANSWERED if any(row.complete for row in rows) else Status.STOPPED


def _line(cells: tuple[str, ...]) -> str:
    method, *figures = cells
    return " ".join([method.ljust(_WIDTHS[0]), *map(str.rjust, figures, _WIDTHS[1:])])


def _json(row: comparing.Row) -> str:
    found = {"count": digits(row.found)} if row.complete else {"count": None, "found": digits(row.found)}
    figures = {"nodes": row.nodes, "seconds": round(row.seconds, 6), "speedup": float(f"{row.speedup:.4g}")}
    return json.dumps({"method": row.method, **found, **figures, "complete": row.complete})
