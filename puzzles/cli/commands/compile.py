"""`dlx compile`."""

import json
from time import monotonic

import click

from puzzles.cli import flags
from puzzles.cli.terminal import bar, duration, say
from puzzles.precompiling import compile_all


@click.command()
@flags.as_json
def compile(as_json: bool) -> None:
    """Compile every kernel now, so that no later run waits."""
    began = monotonic()
    try:
        compile_all(lambda progress: bar.update(progress, shows_found=False))
    finally:
        bar.hide()
    if as_json:
        print(json.dumps({"complete": True, "seconds": round(monotonic() - began, 1)}))
    else:
        say(f"All kernels are compiled, after {duration(monotonic() - began)}.")
