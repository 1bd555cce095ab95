"""`dlx design`."""

import json

import click

import dlx
from puzzles import inventing
from puzzles.cli import flags
from puzzles.cli.exporting import Export, refuse_making_flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.paths import check_distinct, check_writable
from puzzles.cli.source import Source
from puzzles.cli.terminal import say
from puzzles.files.writing import for_people
from puzzles.packing import Packing


@click.command()
@flags.bare_board
@click.option("--cut", type=int, metavar="N", required=True, help="The number of pieces.")
@click.option("--holes", type=int, metavar="H", default=0, help="Leave this many cells empty.")
@click.option("--highest-level", is_flag=True, help="Seek the most moves to free the first piece.")
@flags.output("Write any format of `dlx export`.")
@flags.as_json
@flags.sizes
@flags.tray
@flags.local_settings
def design(
    source: Source,
    cut: int,
    holes: int,
    highest_level: bool,
    output: str | None,
    as_json: bool,
    sizes: dict[str, float],
    tray: bool,
    settings: dlx.Settings,
) -> None:
    """Cut a shape into different pieces that go together in only one way, and print the puzzle file.

    The time limit is 60 s by default. --highest-level uses all of it, and gives the best that it has found.
    """
    check_distinct(source.files(), output=output, checkpoint=settings.get("checkpoint"))
    if output is None:
        refuse_making_flags(sizes, tray)
        file = None
    elif as_json:
        raise click.UsageError("--json prints the puzzle, so it does not go with -o.")
    else:
        file = Export(output, sizes, tray)
        check_writable(output)

    # The search keeps its own time, since reaching the limit is how --highest-level ends.
    invocation = Invocation({**settings, "time_limit": None}, has_partial_result=highest_level)
    note = "The puzzle is the best so far, and has one solution. A higher level is not proved impossible."
    with (
        invocation.showing_partial(lambda best, _: _deliver(best, file, as_json), note) as watched,
        source.bare_board() as board,
    ):
        watched["time_limit"] = settings.get("time_limit")
        packing = inventing.design(board, cut, holes, highest_level, lattice=source.lattice, **watched)
    _deliver(packing, file, as_json)


def _deliver(packing: Packing, file: Export | None, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(for_people(packing.puzzle)))
        return
    if file is None:
        print(packing.to_toml(), end="")
        return
    try:
        file.write(packing)
    except (dlx.InputError, OSError):
        say("The file cannot be written. So that the puzzle is not lost, it goes to standard output.")
        _deliver(packing, None)
        raise
