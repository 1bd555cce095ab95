"""The `dlx` command."""

from puzzles.cli.commands import main as main
