"""The command line, run in this process."""

import json
import shlex

from click.testing import CliRunner

from puzzles.cli import main


def run(arguments, stdin=None, status=0):
    result = CliRunner().invoke(main, shlex.split(arguments), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
