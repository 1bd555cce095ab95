"""Prints the tables after the run. `--plot FILE` draws the ladder."""

from pathlib import Path
from typing import Any

import pytest
import report
from harness import RESULTS


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--plot", type=Path, help="draw the ladder into this .svg or .png")


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    for line in report.tables(RESULTS):
        terminalreporter.write_line(line)
    if path := config.getoption("--plot"):
        report.plot_ladder(RESULTS, path)
