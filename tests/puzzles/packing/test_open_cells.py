"""The counts with each cell left open, against one count for each."""

import random
from itertools import product

import pytest
from random_packings import random_packing

import dlx
import puzzles
from puzzles import Packing
from puzzles.compile.rules import RULES


@pytest.mark.parametrize("way", ["auto", "tally", "links"])
def test_counts_without_each(way, monkeypatch, tune):
    tune(first_try=0)
    if way == "tally":
        monkeypatch.setattr("dlx.queries.open_items._CountEach.ready", False)
    for seed in range(50):
        packing, chance = random_packing(seed, (6, 9)), random.Random(seed)
        cells = packing.puzzle.board.cells
        laid = {cell for each in packing.puzzle.placed for cell in each.cells}
        groups = [chance.sample(cells, 3) for _ in range(chance.randint(1, 2))]
        expected = {}
        for choice in product(*groups):
            if len(set(choice)) == len(choice) and choice[::-1] not in expected:
                expected[choice] = 0 if laid & set(choice) else packing.without(choice).count(engine="naive")
        found = packing.count_without_each(*groups, engine="links" if way == "links" else "auto")
        assert list(found.items()) == list(expected.items())


def test_cells_come_back_as_they_were_given():
    calendar = puzzles.load("a-puzzle-a-day")
    assert calendar.count_without_each(["oct", [1, 5]], [6, "25"]) == {
        ("oct", 6): 7,
        ("oct", "25"): calendar.without(["Oct", "25"]).count(),
        ((1, 5), 6): calendar.without(["Dec", "6"]).count(),
        ((1, 5), "25"): 92,
    }
    floor = Packing("3x3", "dominoes:any")
    assert floor.count_without_each([(0, 0), (1, 1)], up_to="symmetry") == {((0, 0),): 2, ((1, 1),): 1}
    for groups, cause in [
        (([],), "a cell or more"),
        ((["Smarch"],), "group 1: no cell"),
        (("Jan",), "expected a list"),
    ]:
        with pytest.raises(dlx.InputError, match=cause):
            calendar.count_without_each(*groups)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("wrap", [None, "cylinder"])
def test_under_a_rule_the_rest_of_the_board_has_its_own_lines_and_border(rule, wrap):
    for board in "###/###/.#.", "##/##/##", "####":
        packing = Packing(board, ["##:any", "##/#.:any", "#:0..2"], rules=rule, wrap=wrap)
        cells = packing.puzzle.board.cells
        for choice, count in packing.count_without_each(cells, cells[-2:]).items():
            assert count == packing.without(choice).count(engine="naive"), (board, choice)


@pytest.mark.parametrize("rule", ["no-crossroads", "fault-free", "apart"])
def test_the_choices_under_a_rule_share_one_matrix(rule, monkeypatch):
    strip = Packing("2x12", ["##:any", "#:1"], rules=rule)
    expected = {(cell,): strip.without([cell]).count() for cell in strip.puzzle.board.cells}
    monkeypatch.delattr("puzzles.packing.open_cells.count_without")
    assert strip.count_without_each(strip.puzzle.board.cells) == expected


def test_a_resumed_table_does_not_build_what_it_has_counted(tmp_path, monkeypatch):
    solid, path = Packing("2x2x3", ["##/#.:any", "##:any"], separable=True), tmp_path / "c"
    cells = solid.puzzle.board.cells[:4]
    counts = solid.count_without_each(cells, checkpoint=path)
    with pytest.raises(dlx.InputError, match="another problem"):
        Packing("2x2x3", ["##/#.:any", "##:1"], separable=True).count_without_each(cells, checkpoint=path)
    monkeypatch.delattr("puzzles.packing.spaces.PuzzleSpaces.with_board")
    assert solid.count_without_each(cells, checkpoint=path) == counts


def test_the_last_report_has_the_sum_of_the_table():
    reports, cells = [], [(0, 0), (1, 1), (0, 2)]
    counts = Packing("3x5", "##:any").count_without_each(cells, up_to="symmetry", progress=reports.append)
    assert reports[-1].found == sum(counts.values()) == 15 + 4 + 9
