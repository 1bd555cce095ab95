"""The verbs for designers, against plain loops over all solutions."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
import sliding_oracle
import tiling_oracle
from oracle import After, random_case
from random_packings import random_packing

import dlx
import puzzles
from dlx import adapters
from puzzles import Packing
from puzzles.geometry import sets
from puzzles.geometry.lattices import CUBE, LATTICES
from puzzles.naive.spots import symmetries
from puzzles.packing import packing_for

FEW_STICKS = [f"notchable.{name}:0..6" for name in ("1", "2", "6'", "17", "18")]


def burrs(pieces=FEW_STICKS):
    return Packing(re.search('"""(.*)"""', puzzles.examples.text("notchable-burrs"), re.S)[1], pieces)


def names_of(tiling, packing):
    order = [piece.name for piece in packing._puzzle.pieces]
    return tuple(sorted((each.piece for each in tiling.placements), key=order.index))


def alone(packing, names):
    puzzle = packing._puzzle
    pieces = [
        replace(each, low=names.count(each.name), high=names.count(each.name)) for each in puzzle.pieces
    ]
    goal = "fit" if puzzle.goal == "most" else puzzle.goal
    return packing_for(replace(puzzle, pieces=tuple(each for each in pieces if each.low), goal=goal))


@pytest.mark.parametrize("engine", ["auto", "frontier", "links"])
def test_counts_by_set(engine):
    for seed in range(60):
        packing = random_packing(seed)
        expected = Counter(names_of(each, packing) for each in packing.solutions(engine="naive"))
        found = packing.count_by_set(engine=engine)
        assert found == expected and list(found.values()) == sorted(expected.values())


@pytest.mark.parametrize("up_to", ["rotation", "symmetry"])
def test_the_classes_of_a_set_are_those_of_its_pieces_alone(up_to):
    cases = [*map(tiling_oracle.twin_case, range(24)), *map(tiling_oracle.random_case, range(40))]
    for packing in (Packing(**tiling_oracle.arguments(case)) for case in cases):
        found = packing.count_by_set(up_to)
        assert found.keys() == packing.count_by_set().keys()
        for names in list(filter(None, found))[:12]:
            assert found[names] == alone(packing, names).count(up_to, engine="naive")


@pytest.mark.parametrize("up_to", [None, "rotation", "symmetry"])
def test_the_sets_that_come_apart(up_to):
    packing = burrs([*FEW_STICKS[:3], "notchable.6:0..6"])
    found = packing.count_by_set(up_to, separable=True)
    assert found.keys() == {names_of(each, packing) for each in packing.solutions(separable=True)}
    for names in random.Random(1).sample(list(found), 8):
        assert found[names] == alone(packing, names).count(up_to, separable=True)


@pytest.mark.parametrize("way", ["auto", "tally", "links"])
def test_counts_without_each(way, monkeypatch):
    if way == "tally":
        monkeypatch.setattr("dlx.tallies.choices._CountEach.ready", False)
    for seed in range(50):
        packing, chance = random_packing(seed, (6, 9)), random.Random(seed)
        cells = packing._puzzle.board.cells
        laid = {cell for each in packing._puzzle.placed for cell in each.cells}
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


def test_overlapping_groups_count_as_their_different_sets():
    floor = Packing("3x3", "dominoes:any")
    assert len(floor.count_without_each(*[floor._puzzle.board.cells] * 7, engine="links")) == 36


def test_the_notchable_pieces():
    sticks = sets.members("notchable")
    assert len({min(CUBE.orientations(cells, "one-sided")) for cells in sticks.values()}) == 59
    assert Counter(map(len, sticks.values()))[24] == 1


def test_levels_against_a_plain_search():
    packing = burrs(["notchable.1:2", *FEW_STICKS[1:]])
    counts, tilings = (
        packing.count_by_level("rotation"),
        list(packing.solutions(up_to="rotation", separable=True)),
    )
    assert counts == Counter(tiling.disassembly().level[0] for tiling in tilings)
    assert sum(packing.count_by_level().values()) == packing.count(separable=True)
    highest = packing.highest_level()
    assert highest.disassembly().level[0] == max(counts) == 9
    for tiling in random.Random(1).sample(tilings, 4):
        moves = sliding_oracle.first_separation(CUBE, [set(each.cells) for each in tiling.placements])[0]
        assert moves == tiling.disassembly().level[0]


def test_pieces_that_need_not_be_parted_have_level_0():
    hollow = "###/###/###//###/#.#/###//###/###/###"
    assert Packing("3x3x3", [{"shape": hollow, "group": 1}, {"shape": "#", "group": 1}]).count_by_level() == {
        0: 1
    }
    assert Packing("3x3x3", [hollow, "#"]).highest_level() is None


def test_levels_resume_from_a_checkpoint(tmp_path):
    packing, stops, path = burrs(), 0, tmp_path / "levels"
    expected = packing.count_by_level("symmetry")
    while True:
        try:
            found = packing.count_by_level("symmetry", checkpoint=path, cancel=After(10 << stops), threads=2)
            break
        except dlx.Stopped as stop:
            assert all(count <= expected[level] for level, count in (stop.partial or {}).items())
            stops += 1
    assert stops and found == expected == packing.count_by_level("symmetry", checkpoint=path)
    assert packing.highest_level(checkpoint=path).disassembly().level[0] == 9


def test_clues_leave_one_solution_and_none_can_be_spared():
    tried = 0
    for seed in range(150):
        case = random_case(seed)
        problem, every = case.problem(), list(map(set, case.solutions()))
        for solution in every[:2]:
            if any(solution < other for other in every):
                with pytest.raises(dlx.InputError, match="another holds all"):
                    problem.clues(solution)
                continue
            clues, tried = set(problem.clues(solution, seed=seed)), tried + 1
            assert [each for each in every if clues <= each] == [solution]
            assert all(sum(clues - {clue} <= each for each in every) > 1 for clue in clues)
    assert tried > 50


def test_a_conflict_has_no_solution_and_nothing_to_spare():
    def is_solvable(case, items):
        others = [item for item in case.primary if item not in items]
        bounds = case.bounds | {item: (0, case.bounds.get(item, (1, 1))[1]) for item in others}
        return bool(replace(case, bounds=bounds).solutions())

    sizes = set()
    for case in map(random_case, range(300)):
        conflict = case.problem().conflict()
        assert (conflict is None) == bool(case.solutions())
        if conflict is not None:
            sizes.add(len(conflict))
            assert not is_solvable(case, conflict)
            assert all(is_solvable(case, set(conflict) - {item}) for item in conflict)
    assert {1, 2, 3} <= sizes


def test_explain_names_the_conflict():
    report = puzzles.explain.explain(dlx.Problem(["ab", "bc", "ac", "d"]))
    assert (report.verdict, report.conflict) == ("exhausted", ("a", "b", "c"))
    assert "these cannot all be covered: 'a', 'b', 'c'." in str(report)
    report = Packing("3x5", ["pentominoes.P", "pentominoes.V", "pentominoes.Z"]).explain()
    assert report.conflict and json.dumps(report.to_dict())


def guesses(options, needed):
    if not needed:
        return 0
    ways = min(([each for each in options if item in each] for item in needed), key=len)
    rests = (
        ([each for each in options if not each & way], [k for k in needed if k not in way]) for way in ways
    )
    return max(len(ways) - 1, 0) + sum(guesses(*rest) for rest in rests)


def test_guesses():
    for seed in range(40):
        chance = random.Random(seed)
        options = [set(chance.sample(range(9), chance.randint(1, 3))) for _ in range(18)]
        assert adapters.guesses(dlx.Problem(options, range(9))) == guesses(options, range(9))


def test_cards_of_random_puzzles():
    dealt = 0
    for seed in range(20):
        packing = random_packing(seed, (7, 10))
        cards, every = (
            packing.challenges(3, seed=seed),
            [set(each.placements) for each in packing.solutions()],
        )
        motions, dealt = list(symmetries(packing._puzzle, "free")), dealt + len(cards)
        for card in cards:
            assert (
                [each for each in every if each >= set(card.placed)]
                == [set(card.solution)]
                != [set(card.placed)]
            )
        classes = {frozenset(frozenset(map(each.apply, card.placed)) for each in motions) for card in cards}
        assert len(classes) == len(cards) and cards == sorted(cards, key=lambda card: card.grade)
    assert dealt > 15


@pytest.fixture(scope="module")
def kanoodle():
    packing = puzzles.load("kanoodle")
    return packing, packing.challenges(8, seed=1)


def test_cards_rise_and_hang_together(kanoodle):
    packing, cards = kanoodle
    assert cards == packing.challenges(8, seed=1) != packing.challenges(8, seed=2)
    assert len({card.grade for card in cards}) == len({card.solution for card in cards}) == 8
    for card in cards:
        empty = [cell for each in set(card.solution) - set(card.placed) for cell in each.cells]
        assert len(LATTICES["square"].parts(empty)) == 1 and packing.given(card.placed).count() == 1


@pytest.mark.parametrize("up_to", [None, "symmetry"])
def test_a_stopped_table_has_lower_bounds(up_to, small_steps):
    sets_, floor = Packing("5x5", "pentominoes:0..1"), Packing("3x7", "tetrominoes:any")
    for verb in (
        lambda **settings: sets_.count_by_set(up_to, engine="links", **settings),
        lambda **settings: floor.count_without_each(floor._puzzle.board.cells, up_to=up_to, **settings),
    ):
        whole, seen = verb(), 0
        for checks in (1 << k for k in range(20)):
            try:
                verb(cancel=After(checks), threads=1)
                break
            except dlx.Stopped as stop:
                assert all(count <= whole[key] for key, count in (stop.partial or {}).items())
                seen += bool(stop.partial)
        assert seen


def test_stopped_cards_and_clues_are_still_true(kanoodle):
    packing, (card, *_) = kanoodle
    with pytest.raises(dlx.Stopped) as stop:
        packing.challenges(500, cancel=After(2000))
    assert stop.value.partial and all(packing.given(each.placed).count() == 1 for each in stop.value.partial)
    with pytest.raises(dlx.Stopped) as stop:
        packing.problem.clues(card.solution, cancel=After(6))
    assert packing.problem.given(stop.value.partial).count() == 1
