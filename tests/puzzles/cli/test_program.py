"""What surrounds every command: repeated flags, and how an error of the system ends a run."""

import errno
import os
import sys
from unittest.mock import Mock

import pytest
from command_line import run

import dlx
from puzzles.cli import program

INVALID = OSError(errno.EINVAL, "Invalid argument")


def test_a_flag_with_two_values_is_refused():
    result = run("count --board 2x3 --board=2x2 --pieces dominoes:any", status=2)
    assert "either --board '2x3' or --board '2x2'" in result.stderr and not result.stdout


def test_a_flag_may_repeat_its_value_or_take_several():
    assert run("count --board 2x3 --board 2x3 --pieces dominoes:any --pieces '#:0'").stdout == "3\n"


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(program, "sys", Mock(wraps=sys, platform="win32"))
    return program.sys


def test_an_unmapped_error_of_windows_is_reported(windows, monkeypatch):
    monkeypatch.setattr(dlx.Problem, "solve", Mock(side_effect=INVALID))
    assert "Invalid argument" in run("solve -", "a\na\n", status=2).stderr


@pytest.mark.parametrize("reader_is_gone", [True, False])
def test_on_windows_the_pipe_itself_tells_whether_it_is_closed(windows, reader_is_gone):
    read_end, write_end = os.pipe()
    with open(read_end, "rb") as reader, open(write_end, "wb", buffering=0) as writer:
        windows.stdout = Mock(fileno=writer.fileno, write=lambda text: writer.write(text.encode()))
        if reader_is_gone:
            reader.close()
        assert program._is_closed_pipe(INVALID) == reader_is_gone
