"""The tables of sets, of cells left open and of levels, on the command line."""

import re
import shlex

import pytest
from command_line import json_lines, run, run_out_of_time

from puzzles import Packing


def test_the_tables_on_the_command_line():
    lines = run("count --board 4x4 --pieces tetrominoes:any --by-set").stdout.splitlines()
    assert lines[0] == "1 O:4" and "24 I O L:2" in lines
    first = json_lines(run("count --board 2x2 --pieces dominoes:any --by-set --json").stdout)
    assert first == [{"pieces": ["1", "1"], "count": "2"}]
    dates = run("count a-puzzle-a-day --without oct --without-each 5..7")
    assert dates.stdout.splitlines()[1] == "7 6" and "Fewest: 7 (6)." in dates.stderr
    cells = run("count --board 1x3 --pieces dominoes --without-each all")
    assert cells.stdout == "1 0,0\n0 0,1\n1 0,2\n" and "1 of 3 have none" in cells.stderr
    assert run("count six-piece-burr --separable --by-level --up-to symmetry").stdout == "1 1\n"
    assert (
        json_lines(run("solve six-piece-burr --separable --highest-level --json").stdout)[0]["level"][0] == 1
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("count soma --by-level", "goes with --separable"),
        ("count soma --by-set --by-level", "not both"),
        ("count soma --by-set --without-each all --checkpoint c", "many short searches"),
        ("count --board 2x2 --pieces ## --goal most --by-set --without-each all", "its own best sets"),
        ("count soma --set Q", "no piece is named 'Q'"),
        ("count soma --set L:x", "expected names such as"),
        ("count holes --set L", "SOURCE is not one"),
        ("count soma --without-each a..b", "has no labels"),
        ("count a-puzzle-a-day --without-each Dec..Jan", "runs backwards"),
        ("count a-puzzle-a-day --without-each Jan..Dez", "no cell has the label 'Dez'"),
        ("count soma --by-set --engine sat", "does not count by weight"),
        ("count holes --by-set", "not a packing"),
        ("solve soma --highest-level", "goes with --separable"),
        ("challenges soma -o cards.png", "cards go to"),
    ],
)
def test_what_the_command_line_refuses(arguments, cause):
    assert cause in run(arguments, status=2).stderr


def test_each_line_of_sets_can_be_given_back():
    names = ["a", "b", "a b", "a:2", "-", "7", 'say "x"', "tab\there", "é"]
    Packing("1x2", [{"name": name, "shape": "#", "count": "0..2"} for name in names], goal="fit").write(
        "p.toml"
    )
    lines = [line.split(" ", 1) for line in run("count p.toml --by-set").stdout.splitlines()]
    assert len({pieces for _, pieces in lines}) == len(lines) == 1 + 9 + 9 + 36
    assert ["1", "-"] in lines and ["2", "a b"] in lines and ["2", '"a b"'] in lines
    for count, pieces in lines:
        assert run(f"count p.toml --set={shlex.quote(pieces)}").stdout == f"{count}\n"


def test_the_sets_for_a_calendar():
    square = "count --board 4x4 --pieces pentominoes:0..1 --by-set --without-each all"
    assert run(square).stdout == "2 L P V\n"
    assert "No set" in run("count --board 1x3 --pieces dominoes --by-set --without-each all").stderr


def test_a_stopped_command_marks_what_it_shows():
    levels = run_out_of_time("count notchable-burrs --separable --by-level", bool)
    assert re.fullmatch(r"(\d+ \d+\+\n)+", levels.stdout) and "incomplete" in levels.stderr
    highest = run_out_of_time("solve notchable-burrs --separable --highest-level --json", bool)
    assert json_lines(highest.stdout)[0]["complete"] is False and "not proved" in highest.stderr


@pytest.mark.parametrize(("lattice", "pieces"), [("stick", "disticks"), ("abolo", "monaboloes")])
def test_heat_maps_of_pieces_of_two_cells(lattice, pieces):
    run(f"frequencies --board 2x2 --pieces {pieces}:any --lattice {lattice} -o heat.svg")
