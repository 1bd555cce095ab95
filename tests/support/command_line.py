"""The command line, run in this process."""

import json
import shlex

from click.testing import CliRunner
from waiting import PATIENCE

from puzzles.cli import main


def run(arguments, stdin=None, status=0):
    result = CliRunner().invoke(main, shlex.split(arguments), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def run_out_of_time(arguments, is_far_enough):
    """Run an endless command with an ever longer time limit, until what it prints is far enough."""
    seconds = 0.25
    while not is_far_enough((result := run(f"{arguments} --time-limit {seconds}", status=3)).stdout):
        seconds *= 2
        assert seconds < PATIENCE, result.output
    return result
