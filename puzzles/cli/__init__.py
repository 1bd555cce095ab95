"""The `dlx` command."""

from puzzles.cli.commands import main

__all__ = ["main"]
