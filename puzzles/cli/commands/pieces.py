"""`dlx pieces`."""

import click

from puzzles import render
from puzzles.cli import flags
from puzzles.cli.output import write_lines
from puzzles.cli.paths import check_results, ending_of
from puzzles.cli.terminal import color_console, draw
from puzzles.geometry import SQUARE, sets


@click.command()
@click.argument("name", metavar="[SET]", required=False)
@flags.output("Write a picture (.svg, .png, .pdf, .html), or text (.txt).")
def pieces(name: str | None, output: str | None) -> None:
    """List the sets of pieces, or draw the members of one with their names."""
    if name is None:
        if output is not None:
            raise click.UsageError("-o draws one set: name it.")
        _list_sets()
        return
    lattice = sets.SETS.get(name.partition(".")[0].strip().lower(), SQUARE)
    family, members = sets.lookup(name, lattice)
    patches = [render.Patch(member, shape.cells) for member, shape in members.items()]
    copies = {member: str(count) for member, count in sets.COPIES.get(family, {}).items()}
    sheet = render.Sheet([render.tray(lattice, patches, list(members), copies)])
    check_results(output)
    if output is None:
        draw(sheet, color_console())
    elif ending_of(output) == ".txt":
        write_lines([str(sheet)], output)
    else:
        render.save([sheet], output, name)


def _list_sets() -> None:
    width = max(map(len, sets.SETS))
    for name, lattice in sets.SETS.items():
        size = sets.smallest(name)
        largest = max(map(len, sets.members(name).values())) if name in sets.MIXED else size
        sizes = f"{size} {'or' if largest == size + 1 else 'to'} {largest}" if largest > size else size
        print(f"{name:{width}}  {sizes} {lattice.noun}{'s' * (size > 1)} each")
