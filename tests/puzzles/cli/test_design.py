"""`dlx design`."""

from types import SimpleNamespace

import pytest
from command_line import run

import dlx.clock
import puzzles
from puzzles.inventing.annealing import Annealer


@pytest.mark.parametrize("flags", ["", "--json", "-o -"])
def test_it_prints_a_puzzle_with_one_solution(flags):
    printed = run(f"design --board 6x6 --cut 6 --seed 3 {flags}").stdout
    assert printed.startswith("{") == (flags == "--json")
    assert run("count - --up-to symmetry", printed).stdout == "1\n"


@pytest.mark.parametrize("ending", ["toml", "xmpuzzle"])
def test_it_writes_a_file(ending, tmp_path):
    path = tmp_path / f"cube.{ending}"
    assert not run(f"design --board 3x3x3 --cut 4 --holes 1 -o '{path}'").stdout
    assert puzzles.load(path).count("symmetry", separable=True) == 1


def test_the_highest_level_ends_well_at_the_time_limit(monkeypatch):
    now, take_turn = 0.0, Annealer.take_turn

    def slow_turn(*arguments):
        nonlocal now
        take_turn(*arguments)
        now += 100

    monkeypatch.setattr(Annealer, "take_turn", slow_turn)
    monkeypatch.setattr(dlx.clock, "time", SimpleNamespace(perf_counter=lambda: now))
    result = run("design --board 3x3x3 --cut 3 --holes 1 --highest-level --time-limit 10m")
    assert "level 1 after" in result.stderr and "time limit" not in result.stderr
    assert run("count - --separable --up-to symmetry", result.stdout).stdout == "1\n"


def test_a_puzzle_that_the_format_cannot_hold_is_not_lost(tmp_path):
    result = run(f"design --board 4x4 --lattice hex --cut 3 -o '{tmp_path / 'hex.xmpuzzle'}'", status=2)
    assert run("count - --up-to symmetry", result.stdout).stdout == "1\n"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--board 3x3 --cut 5", 2, "need at least 13 cells"),
        ("--board 6x6 --cut 6 --highest-level", 2, "only cubes and prisms"),
        ("--board 6x6 --cut 6 -o puzzle.doc", 2, "names no format"),
        ("--board 6x6 --cut 6 -o no/such/folder.toml", 2, "there is no folder"),
        ("--board 6x6 --cut 6 --tray", 2, "go with .stl"),
        ("--board shape.txt --cut 6", 2, "There is no file shape.txt"),
        ("--board 6x6 --cut 6 --time-limit 0", 3, "No cut with one solution was found"),
    ],
)
def test_no_puzzle_comes_with_a_reason(arguments, status, words):
    result = run(f"design {arguments}", status=status)
    assert words in result.stderr and not result.stdout
