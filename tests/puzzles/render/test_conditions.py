"""Cards state whatever bears on the number of their answers."""

import json
import re
import zlib
from base64 import a85decode
from dataclasses import replace

import pytest
from command_line import run

import puzzles
from puzzles import render
from puzzles.compile.rules import RULES
from puzzles.model import GOALS, MOTIONS, WRAPS
from puzzles.render.booklet import booklet
from puzzles.render.scene import Label


def puzzle(board="4x4", pieces="tetrominoes.L:any", **keys):
    return puzzles.Packing(board, pieces, **keys).puzzle


def test_each_condition_is_told_apart_from_all_others():
    checkered = {"shape": "##", "colors": "bw", "count": "any"}
    variants = [
        *(puzzle(goal=goal) for goal in GOALS),
        *(puzzle(rules=[rule]) for rule in RULES),
        *(puzzle(symmetric=motion) for motion in MOTIONS),
        *(puzzle(wrap=wrap) for wrap in WRAPS),
        *(puzzle(moves=moves) for moves in ("one-sided", "fixed")),
        *(puzzle("2x2x2", moves=moves) for moves in ("one-sided", "free")),
        *(replace(puzzle("??##/####"), max_holes=holes) for holes in (None, 1, 2)),
        puzzle("2x2x2", separable=True),
        puzzle(without=[[0, 0]]),
        puzzle("2x2", checkered, colors="bw/wb"),
        puzzle("2x2", "disticks:any", lattice="stick"),
    ]
    assert len({tuple(render.card_conditions(each)) for each in variants}) == len(variants)


def test_pieces_that_move_otherwise_are_named():
    pieces = ["tetrominoes:any", {"name": "rod", "shape": "###", "moves": "fixed", "count": "any"}]
    assert render.card_conditions(puzzle(pieces=pieces))[1:] == [
        "Piece rod must lie as shown, without turning.",
        "The other pieces may be turned and turned over.",
    ]


def text_of_pdf(content):
    streams = re.findall(rb"stream\n([^\n]*)~>endstream", content)
    return "".join(zlib.decompress(a85decode(stream)).decode("latin-1") for stream in streams)


@pytest.mark.parametrize("name", ["-", "cards.pdf", "cards.html", "cards.svg", "cards.jsonl"])
def test_every_format_states_them(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "--board 4x4 --pieces dominoes:any --rule no-crossroads --symmetric half-turn --goal most"
    text = run(f"challenges {source} --cards 1 -o {name}").stdout
    if name != "-":
        content = (tmp_path / name).read_bytes()
        text = text_of_pdf(content) if name.endswith("pdf") else content.decode()
    if name.endswith("jsonl"):
        text = " ".join(json.loads(text)["conditions"])
    for condition in "four pieces never meet at a point", "after a half turn", "cover the most cells":
        assert condition in text


def test_conditions_too_long_for_a_heading_get_a_page():
    packing = puzzles.Packing("2x3", "dominoes:3")
    own = packing.puzzle
    extras = [
        replace(own.pieces[0], name=f"p{n}", low=0, moves=("fixed", "free")[n % 2]) for n in range(1200)
    ]
    front, cards, _ = booklet(replace(own, pieces=(*own.pieces, *extras)), packing.challenges(1), "T")
    lines = [[mark for mark in page.marks if isinstance(mark, Label)] for page in (front, cards)]
    assert len(lines[0]) > 12 and all(line.at[1] < front.height for line in lines[0])
    assert [line.text for line in lines[1]] == ["An answer must meet the conditions on page 1."]
