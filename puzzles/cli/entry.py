"""The entry point, and the list of commands."""

from importlib import import_module

import click

from puzzles.cli.program import CommandGroup

# Each is the function of that name in the module of that name, in `puzzles.cli.commands`.
COMMANDS = (
    "count",
    "solve",
    "sample",
    "challenges",
    "design",
    "sequence",
    "frequencies",
    "fill",
    "estimate",
    "explain",
    "compare",
    "trace",
    "export",
    "examples",
    "pieces",
    "serve",
    "compile",
)


class LazyCommands(CommandGroup):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:  # all, for click to suggest one
            self.add_command(getattr(import_module(f"puzzles.cli.commands.{name}"), name))
        return self.commands.get(cmd_name)


@click.group(
    cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="dlx-puzzles", message="dlx %(version)s")
def main() -> None:
    """Count, find and draw the solutions of tiling puzzles and exact cover problems.

    SOURCE is a file, - for standard input, or a bundled example. --board and --pieces can take its place.

    \b
      dlx count pentominoes-6x10
      dlx solve --board 3x3x3 --pieces soma

    Exit status: 0 answered, 1 no solution, 2 bad input, 3 stopped by a limit, 70 internal error,
    130 interrupted.
    """
