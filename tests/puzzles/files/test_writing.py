"""What is written reads back as the same puzzle, in every format that takes it."""

import gzip
import json
import random
from dataclasses import replace

import pytest
import tiling_oracle as oracle

import puzzles
from dlx import InputError
from puzzles import Packing, examples, formats
from puzzles.files import burrtools, writing

NO_HOLES = b"""<puzzle version="2"><shapes>
<voxel x="2" y="1" z="1" weight="3">##</voxel><voxel x="3" y="1" z="1">+++</voxel></shapes>
<problems><problem maxHoles="0"><shapes><shape id="0" min="1" max="2"/></shapes><result id="1"/></problem>
</problems><comment popup="">By Ann &amp; Bob \x01&lt;3
Caf\xc3\xa9</comment></puzzle>"""


def through_toml(packing):
    return formats.parse(packing.to_toml().encode(), "p.toml")


def through_lists(packing):
    return formats.parse(json.dumps(writing.spelt_out(packing.puzzle)).encode(), "p.json")


def through_burrtools(packing):
    return formats.parse(burrtools.dumps(packing.puzzle), "p.xmpuzzle")


def facts(packing):
    """All that the model holds, in a form that can be compared."""
    puzzle = packing.puzzle
    boards = [
        (each.lattice, each.cells, each.optional, each.colors) for each in (puzzle.board, puzzle.whole_board)
    ]
    others = {key: value for key, value in vars(replace(puzzle)).items() if "board" not in key}
    return boards, others


def varied(seed):
    """A small random puzzle, with some of the rarer keys."""
    rng = random.Random(seed)
    keys = oracle.arguments(oracle.random_case(seed))
    cells = Packing(**keys).puzzle.board.cells
    if rng.random() < 0.5:
        keys["labels"] = [
            {"cell": cell, "text": rng.choice(["a", "A", "1", "1,1", "x/y"])} for cell in cells[::2]
        ]
    if rng.random() < 0.5:
        keys["colors"] = [{"cell": cell, "color": rng.choice("ab")} for cell in cells[1::3]]
    if len(cells) > 2:
        keys["without"] = rng.choice([None, [], rng.sample(cells, 2)])
    packing = Packing(**keys, comment=rng.choice([None, "one", '\ntwo"""\r\n', "three\nlines\n"]))
    tiling = packing.solve(engine="naive")
    return packing.given(tiling.placements[:1]) if tiling and rng.random() < 0.3 else packing


def test_random_puzzles_keep_everything_in_toml():
    for seed in range(150):
        packing = varied(seed)
        assert facts(through_toml(packing)) == facts(packing), seed


@pytest.mark.filterwarnings("ignore:a BurrTools file has no labels")
@pytest.mark.parametrize("through", [through_lists, through_burrtools])
def test_random_puzzles_keep_their_counts(through):
    written = 0
    for seed in range(150):
        packing = varied(seed)
        try:
            again = through(packing)
        except InputError as refusal:
            assert "a BurrTools file cannot hold" in str(refusal), seed
            continue
        written += 1
        for up_to in None, "symmetry":
            assert again.count(up_to) == packing.count(up_to), seed
    assert written >= 10


@pytest.mark.parametrize("name", [name for name in examples.names() if name != "holes"])
def test_examples_keep_everything_in_toml(name):
    packing = puzzles.load(name)
    assert facts(through_toml(packing)) == facts(packing)


def test_drawings_are_written_in_lines():
    text = Packing("##./###", "#:5", colors="ab./#ab", labels="p q/r s t").to_toml()
    assert 'board = """\n##.\n###\n"""\ncolors = """\nab.\n#ab\n"""\nlabels = """\np q\nr s t\n"""\n' in text


def test_a_laid_piece_keeps_the_way_its_colors_lie():
    packing = Packing("1x2", {"name": "D", "shape": "##", "colors": "a#"})
    tilings = list(packing.solutions())
    assert len(tilings) == 2
    for tiling in tilings:
        for through in through_toml, through_lists:
            assert list(through(packing.given(tiling.placements)).solutions()) == [tiling]
        assert list(packing.given(tiling.to_dict()["placements"]).solutions()) == [tiling]
    backwards = packing.given([{"piece": "D", "cells": [[0, 1], [0, 0]], "colors": "a#"}])
    assert 'cells = [[0, 0], [0, 1]], colors = "#a"' in backwards.to_toml()


def test_pieces_still_answer_to_the_name_of_their_set():
    packing = Packing("2x4", ["trominoes:any", "dominoes:any", "one-sided-tetrominoes.L'"])
    again = through_toml(packing)
    assert facts(again) == facts(packing)
    assert again.count_by("dominoes") == packing.count_by("dominoes")


def test_a_range_with_room_for_one_copy_still_limits_the_holes():
    packing = formats.parse(NO_HOLES, "p.xmpuzzle")
    assert packing.count() == through_burrtools(packing).count() == 0
    assert facts(through_burrtools(packing)) == facts(packing)


@pytest.mark.parametrize("counts", [("0..2", "0..3"), ("0..2", "any"), ("any", "0..99999"), ("any", "any")])
def test_mirror_twins_are_exchanged_after_export_only_if_they_were_before(counts):
    packing = Packing("2x2x2", [f"soma.A:{counts[0]}", f"soma.B:{counts[1]}"])
    assert through_burrtools(packing).count("symmetry") == (1 if counts[0] == counts[1] else 2)


def test_the_comment_and_the_weights_of_a_burrtools_file_outlast_every_format():
    packing = formats.parse(NO_HOLES.replace(b'maxHoles="0"', b""), "p.xmpuzzle")
    written = gzip.decompress(burrtools.dumps(through_lists(through_toml(packing)).puzzle)).decode()
    assert 'weight="3"' in written
    assert "<comment>By Ann &amp; Bob &lt;3\nCafé</comment>" in written


def test_a_group_may_take_only_some_copies():
    shell = {"shape": "###/###/###//###/#.#/###//###/###/###", "group": 1}
    units = {"shape": "#", "count": 10, "group": [{"group": 1, "copies": 1}]}
    packing = Packing("4x3x3", [shell, units], separable=True)
    for through in through_toml, through_lists, through_burrtools:
        again = through(packing).puzzle
        assert (again.pieces[1].groups, again.separable) == ({1: 1}, True)


def test_burrtools_cannot_tell_optional_cells_from_others_under_the_goal_fit():
    with pytest.raises(InputError, match='optional cells under the goal "fit"'):
        through_burrtools(Packing("##?", "dominoes", goal="fit"))


def test_labels_that_burrtools_cannot_hold_are_mentioned():
    with pytest.warns(match="has no labels"):
        through_burrtools(Packing("1x2", "dominoes", labels="a b"))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"board": {"cells": [[0, 0]], "optional": [[0, 1]]}}, r"optional: \[0, 1\] is not one of the cells"),
        ({"pieces": {"shape": {"cells": [[0, 0]], "optional": []}}}, "only a board"),
        ({"colors": [{"cell": [0, 0], "color": "red"}]}, "colors: entry 1: a color is one letter"),
        ({"colors": [{"cell": [0, 0], "color": 1}] * 2}, "entry 2: .* twice"),
        ({"labels": [{"cell": [5, 5], "text": "a"}]}, "not one of the cells"),
        ({"labels": [{"cell": [0, 0], "text": "a b"}]}, "one word"),
        ({"pieces": {"shape": "#", "group": [{"group": 1, "copies": 1}] * 2}}, "group 1 is listed twice"),
        ({"placed": [{"piece": "A", "cells": [[0, 0]], "colors": "ab"}]}, "there are 2 for 1"),
        ({"placed": [{"piece": "A", "cells": [[0, 0]], "colors": "a"}]}, "with these colors"),
    ],
)
def test_faults_in_lists_of_cells_are_named(keys, cause):
    with pytest.raises(InputError, match=cause):
        Packing(**{"board": "1x2", "pieces": "#", **keys})
