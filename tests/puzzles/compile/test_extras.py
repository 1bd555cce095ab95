"""Rules, symmetric tilings, costs, covers, half-squares and sticks, against a filter over all tilings."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import pytest
from command_line import json_lines, run
from random_packings import as_sets, random_packing

import dlx
import puzzles
from puzzles import Packing, Placement, formats
from puzzles.compile.rules import RULES
from puzzles.geometry import sets
from puzzles.naive.spots import symmetries
from puzzles.packing import packing_for

MOTIONS = {
    "half-turn": lambda r, c, rows, columns: (rows - 1 - r, columns - 1 - c),
    "quarter-turn": lambda r, c, rows, columns: (c, rows - 1 - r),
    "mirror": lambda r, c, rows, columns: (r, columns - 1 - c),
}
SUPPLIES = [
    ["dominoes:any"],
    ["trominoes:any", "dominoes:0..2"],
    ["#:0..4", "dominoes:0..4", "trominoes.L:2..4"],
    ["tetrominoes:0..2", "#:0..2"],
]


def keeps(tiling, rule, rows, columns, wrap):
    """From the words of the rule, on a box of squares."""
    owner = {cell: k for k, each in enumerate(tiling) for cell in each.cells}
    board = set(product(range(rows), range(columns)))

    def at(r, c):
        return r % rows if wrap == "torus" else r, c % columns if wrap else c

    def beside(r, c):
        return at(r - 1, c), at(r + 1, c), at(r, c - 1), at(r, c + 1)

    if rule == "isolated":
        return all(owner.get(other, k) == k for cell, k in owner.items() for other in beside(*cell))
    if rule == "touch-border":
        return all(any(set(beside(*cell)) - board for cell in each.cells) for each in tiling)
    squares = ({owner.get(at(r + a, c + b)) for a in (0, 1) for b in (0, 1)} for r, c in board)
    return all(len(square - {None}) < 4 for square in squares)


def stated(seed):
    """A small puzzle with some of everything, and its tilings by a filter. None if it is refused."""
    chance = random.Random(seed)
    rows, columns = chance.choice([(3, 3), (3, 4), (4, 4), (2, 4), (2, 2)])
    wrap, motion = chance.choice([None, None, None, "cylinder", "torus"]), chance.choice([None, *MOTIONS])
    goal = chance.choice(["tile", "tile", "fit", "most"] if rows * columns < 10 else ["tile"])
    rules = [rule for rule in ("no-crossroads", "touch-border") if chance.random() < 0.4]
    rules += ["isolated"] * (goal != "tile" and chance.random() < 0.4)
    entries = [each.rpartition(":") for each in chance.choice(SUPPLIES[: 2 if wrap else 4])]
    pieces = [{"shape": shape, "count": count, "cost": chance.randint(-1, 5)} for shape, _, count in entries]
    keys = {"board": f"{rows}x{columns}", "pieces": pieces, "wrap": wrap}
    if motion == "quarter-turn" and (rows != columns or wrap == "cylinder"):
        with pytest.raises(dlx.InputError, match="symmetric: a quarter-turn must keep"):
            Packing(**keys, symmetric=motion)
        motion = None
    packing, test = Packing(**keys, goal=goal, rules=rules, symmetric=motion), lambda _: True
    if chance.random() < 0.3:
        packing = packing.where(
            test := lambda each: len({r for r, _ in each.cells}) < 3 if motion != "quarter-turn" else True
        )
    loose = (
        [each | {"count": "0.." + each["count"].rpartition(".")[2]} for each in pieces]
        if goal == "most"
        else pieces
    )
    plain = Packing(**keys | {"pieces": loose}, goal="tile" if goal == "tile" else "fit")

    def image(each):
        return Placement(
            each.piece, tuple(sorted(MOTIONS[motion](*cell, rows, columns) for cell in each.cells))
        )

    every = [
        frozenset(tiling)
        for tiling in (each.placements for each in plain.solutions())
        if all(map(test, tiling)) and (not motion or set(map(image, tiling)) == set(tiling))
        if all(keeps(tiling, rule, rows, columns, wrap) for rule in rules)
    ]
    areas = [sum(len(each.cells) for each in tiling) for tiling in every]
    every = [
        tiling for tiling, area in zip(every, areas, strict=True) if goal != "most" or area == max(areas)
    ]
    return packing, every, image if motion else None


@pytest.mark.parametrize("first", range(0, 90, 15))
def test_everything_goes_with_everything(first):
    for seed in range(first, first + 15):
        packing, every, _ = stated(seed)
        puzzle, engine = packing._puzzle, ["auto", "links", "bits", "frontier"][seed % 4]
        assert packing.count(engine=engine) == len(every)
        assert as_sets(packing.solutions()) == Counter(every)
        assert set(as_sets(packing.sample(3, seed))) <= set(every)
        assert +Counter(packing.frequencies()) == Counter(each for tiling in every for each in tiling)
        cost = {piece.name: piece.cost for piece in puzzle.pieces}
        costs = {tiling: sum(cost[each.piece] for each in tiling) for tiling in every}
        best = packing.cheapest(3)
        assert [own for own, _ in best] == sorted(costs.values())[:3]
        assert all(costs[frozenset(tiling.placements)] == own for own, tiling in best)
        names = Counter(tuple(sorted(each.piece for each in tiling)) for tiling in every)
        assert {tuple(sorted(key)): count for key, count in packing.count_by_set().items()} == names
        assert packing.explain().verdict in (["solvable"] if every else ["impossible", "exhausted"])
        for laid in sorted(every[0])[:1] if every and puzzle.goal != "most" else ():
            assert packing.given([laid]).count() == sum(laid in tiling for tiling in every)
        if puzzle.allowed is None:
            assert formats.parse(packing.to_toml().encode(), "p.toml")._puzzle.pieces == puzzle.pieces
            assert formats.parse(packing.to_toml().encode(), "p.toml").count() == len(every)


@pytest.mark.parametrize("up_to", ["rotation", "symmetry"])
def test_classes_are_under_the_symmetries_that_keep_what_is_asked(up_to):
    for seed in range(70):
        packing, every, image = stated(seed)
        spots = set(packing._solver.cover.layout)
        group = [
            motion.apply
            for motion in symmetries(packing._puzzle, "free" if up_to == "symmetry" else "one-sided")
            if set(map(motion.apply, spots)) == spots
        ]
        if image:
            monominoes = [
                Placement(packing._puzzle.pieces[0].name, (cell,)) for cell in packing._puzzle.board.cells
            ]
            group = [
                move
                for move in group
                if all(move(image(each)) == image(move(each)) for each in monominoes)
                or all(image(move(image(each))) == move(each) for each in monominoes)
            ]
        classes = {frozenset(frozenset(map(move, tiling)) for move in group) for tiling in every}
        assert packing.count(up_to) == len(list(packing.solutions(up_to=up_to))) == len(classes), seed


def test_the_rules_on_every_lattice_against_the_naive_search():
    for seed in range(150):
        chance = random.Random(seed)
        puzzle = random_packing(seed, hubs=seed % 2 == 1)._puzzle
        able = [name for name, rule in RULES.items() if not rule.lacks(puzzle.lattice)]
        packing = packing_for(replace(puzzle, rules=frozenset(chance.sample(able, chance.randint(0, 2)))))
        assert as_sets(packing.solutions()) == as_sets(packing.solutions(engine="naive")), seed
        assert packing.count("symmetry") == packing.count("symmetry", engine="naive"), seed
        can_be_drawn = puzzle.board.array.min() >= 0 or not puzzle.board.optional
        if puzzle.max_holes is None and puzzle.color_pairs is None and can_be_drawn:
            assert formats.parse(packing.to_toml().encode(), "p.toml").count() == packing.count(), seed


def test_a_cell_left_open_is_a_border():
    packing = Packing("3x3", "#:any", rules="touch-border")
    assert (packing.count(), packing.without([(0, 1)]).count()) == (0, 1)
    assert packing.count_without_each([(0, 0), (0, 1)]) == {((0, 0),): 0, ((0, 1),): 1}
    laid = Packing(
        "3x3", "#:any", rules="touch-border", goal="fit", placed=[{"piece": "A", "cells": [[1, 1]]}]
    )
    assert laid.count() == 0 and "may not lie" in laid.explain().proof


def test_a_mirror_exchanges_twins():
    pieces = ["one-sided-tetrominoes.L", "one-sided-tetrominoes.L'"]
    assert Packing("3x4", pieces, goal="fit", symmetric="mirror").count() == 4
    with pytest.raises(dlx.InputError, match="must keep the pieces"):
        Packing("3x4", pieces[:1], goal="fit", symmetric="mirror")


def test_symmetric_solids_come_apart_and_make_cards():
    plain = Packing("2x2x3", "trominoes.L:4")
    packing = Packing("2x2x3", "trominoes.L:4", symmetric="half-turn")

    def turned(each):
        return Placement(each.piece, tuple(sorted((z, 1 - r, 2 - c) for z, r, c in each.cells)))

    every = {
        each
        for each in plain.solutions(separable=True)
        if set(map(turned, each.placements)) == set(each.placements)
    }
    assert set(packing.solutions(separable=True)) == every and every
    assert (
        sum(packing.count_by_level().values())
        == len(every)
        == packing.count_by_set(separable=True)[("L",) * 4]
    )
    cards = (floor := Packing("4x6", "tetrominoes:any", symmetric="half-turn")).challenges(4)
    assert len(cards) == 4 and all(floor.given(card.placed).count() == 1 for card in cards)


@pytest.mark.parametrize(
    "keys",
    [{"rules": rule, "goal": "fit"} for rule in ("isolated", "no-crossroads", "touch-border")]
    + [{"symmetric": "mirror"}, {"goal": "cover"}, {"lattice": "stick"}, {"lattice": "abolo"}],
    ids=str,
)
def test_sequences(keys):
    pieces = {"stick": "disticks:any", "abolo": "diaboloes:any"}.get(keys.get("lattice"), "dominoes:any")
    side = 2 if "lattice" in keys else 3
    terms = list(puzzles.sequence(f"{side}xN", pieces, to=4, **keys))
    assert terms[-4:] == [(n, Packing(f"{side}x{n}", pieces, **keys).count()) for n in range(1, 5)]


def test_covers_against_all_sets_of_placements():
    for seed in range(25):
        chance = random.Random(seed)
        board = set(chance.sample(list(product(range(2), range(3))), chance.randint(3, 6)))
        shape, most = (
            chance.choice([[(0, 0), (0, 1), (1, 0)], [(0, 0), (0, 1), (0, 2)]]),
            chance.randint(1, 3),
        )
        ways = [
            [(a * (r, c)[t], b * (c, r)[t]) for r, c in shape]
            for a, b, t in product((1, -1), (1, -1), (0, 1))
        ]
        steps = product(range(-3, 6), repeat=2)
        spots = {frozenset((r + y, c + x) for r, c in way) & board for y, x in steps for way in ways} - {
            frozenset()
        }
        chosen = (each for k in range(1, most + 1) for each in combinations(spots, k))
        every = {frozenset(each) for each in chosen if set().union(*each) == board}
        packing = Packing({"cells": board}, {"shape": {"cells": shape}, "count": f"0..{most}"}, goal="cover")
        found = [
            frozenset(frozenset(each.cells) for each in tiling.placements) for tiling in packing.solutions()
        ]
        assert Counter(found) == Counter(every) and packing.count() == len(every)
        assert [cost for cost, _ in packing.cheapest()] == sorted(map(len, every))[:1]
        moves = [motion.cells.get for motion in symmetries(packing._puzzle, "free")]
        classes = {
            frozenset(frozenset(frozenset(map(move, own)) for own in each) for move in moves)
            for each in every
        }
        assert packing.count("symmetry") == len(classes)
        for tiling in packing.solutions(1):
            assert formats.parse(packing.given(tiling.placements).to_toml().encode(), "p.toml").count() >= 1


def test_the_picture_of_a_cover_shows_the_overlaps():
    laid = [{"piece": "A", "cells": [[0, k], [0, k + 1]]} for k in (0, 1)]
    tiling = Packing("1x3", "##:2", goal="cover", placed=laid).solve()
    assert str(tiling).startswith("A # a") and "another piece on it" in tiling.to_svg()


def test_costs():
    assert Packing("2x4", ["##:any", "#:any", "2x2:any"]).cheapest()[0][0] == 2
    with pytest.raises(dlx.InputError, match="no costs"):
        Packing("2x2", "##:any").problem.cheapest()
    priced = Packing("1x3", [{"shape": "##", "cost": 0.5}, "#"])
    assert priced.problem.cheapest()[0][0] == priced.cheapest()[0][0] == 1.5
    assert Packing("3x3", "##:any").cheapest() == []
    for cost in "1", True, float("nan"), 10**400:
        with pytest.raises(dlx.InputError, match="cost: expected a number"):
            Packing("1x2", {"shape": "##", "cost": cost})
    (line,) = json_lines(run("solve --board 2x3 --pieces ##:any --pieces #:any --cheapest --json").stdout)
    assert (line["cost"], line["optimal"], len(line["placements"])) == (3, True, 3)
    assert run("solve --board 1x2 --pieces ## --cheapest").stdout == "cost 1\nA A\n"


def test_the_sets_and_examples_of_the_two_lattices():
    sizes = [len(sets.members(name)) for lattice in ("abolo", "stick") for name in sets.names(lattice)[:5]]
    assert sizes[:9] == [1, 3, 4, 14, 30, 1, 2, 5, 16]
    tangram = puzzles.load("tangram")
    assert (tangram.count(), tangram.count("symmetry"), len(tangram.solve().placements)) == (8, 1, 7)
    assert Packing("3x3", "diaboloes:any", lattice="abolo").count() == 53
    assert Packing("2x2", "disticks:any", lattice="stick").count() == 18


def test_sticks_may_touch_and_may_not_cross():
    plus = "..|/+-+-+/..|"
    assert Packing(plus, "+-+-+:2", lattice="stick").count() == 0
    assert Packing(plus, "+-+/|:2", lattice="stick").count() == 2


@pytest.mark.parametrize(
    ("lattice", "board", "pieces"),
    [
        ("abolo", ".db./d##b/q##p/.qp.", "tangram"),
        ("abolo", "◢◣/◥◤", "monaboloes:any"),
        ("abolo", "2x4", "tetraboloes:0..1"),
        ("stick", "3x3", "tetrasticks:0..1"),
        ("stick", ".#/##", ["tristicks:0..1", "monosticks"]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*not connected")  # copies that do not touch share a letter
def test_a_printed_tiling_is_pasted_back(lattice, board, pieces):
    packing = Packing(board, pieces, lattice=lattice)
    text = str(tiling := packing.solve())
    assert packing.given(text).solve() == tiling
    assert Packing(text, pieces, lattice=lattice).count() == packing.count()
    assert Packing(text, text, lattice=lattice).count() > 0
    assert formats.parse(packing.given(text).to_toml().encode(), "p.toml").solve() == tiling


@pytest.mark.parametrize("wrap", ["cylinder", "torus"])
def test_half_squares_and_sticks_wrap(wrap):
    for packing in (
        Packing("2x2", "diaboloes:any", lattice="abolo", wrap=wrap),
        Packing("+-+-/| |./+-+-/| |.", "disticks:any", lattice="stick", wrap=wrap),
    ):
        for up_to in None, "symmetry":
            assert packing.count(up_to) == packing.count(up_to, engine="naive") > 0


def symmetric_floor():
    return Packing("4x4", "dominoes:any", symmetric="mirror")


REFUSED = [
    (lambda: Packing("2x2x2", "##:4", rules="no-crossroads"), "cannot have the rule 'no-crossroads'"),
    (lambda: Packing("2x2", "##:2", rules="isolated", goal="cover"), "does not go with the goal"),
    (lambda: Packing("2x2", {"shape": "##", "colors": "ab"}, goal="cover"), "colors do not go"),
    (lambda: Packing("2x2", "#:4", lattice="hex", symmetric="quarter-turn"), "keep the lattice"),
    (lambda: symmetric_floor().without([(0, 0)]), "keep the board"),
    (lambda: symmetric_floor().where(lambda each: (0, 0) not in each.cells), "placements"),
    (lambda: symmetric_floor().count_without_each([(0, 0)]), "symmetric does not go"),
    (lambda: symmetric_floor().write("p.dlx"), "does not go with symmetric"),
    (lambda: symmetric_floor().write("p.xmpuzzle"), "symmetric"),
    (lambda: symmetric_floor().count(engine="naive"), "knows neither"),
    (lambda: Packing("2x2", "##:2").where(bool).to_toml(), "where"),
    (lambda: Packing("2x2", "##:2").where(bool).write("p.xmpuzzle"), "where"),
    (lambda: Packing("2x2", {"shape": "##", "cost": 2}).write("p.xmpuzzle"), "cost"),
    (lambda: Packing("2x2", "##:2", goal="cover").write("p.xmpuzzle"), "cover"),
    (lambda: Packing("2x2x2", "##:4", goal="cover").count(separable=True), "overlap"),
    (lambda: puzzles.load("tangram").write("p.xmpuzzle"), "abolo"),
    (lambda: Packing("#z", "#", lattice="abolo"), "column 2 of the drawing: unexpected character 'z'"),
    (lambda: Packing(" _/|_|", "-", lattice="stick"), "unexpected character '_'"),
    (lambda: Packing("2x2", "#", lattice="abolo", labels="A B/C D"), "names one quarter"),
    (lambda: Packing("1x2", "#:any", goal="cover").given([{"piece": "A", "cells": [[0, 0]]}] * 2), "twice"),
    (lambda: Packing("+--+", "-", lattice="stick"), "out of step"),
]


@pytest.mark.parametrize(("call", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_what_does_not_go_together_is_refused_by_name(call, cause):
    with pytest.raises(dlx.InputError, match=cause):
        call()


@pytest.mark.parametrize(("lattice", "pieces"), [("stick", "disticks"), ("abolo", "monaboloes")])
def test_heat_maps_of_pieces_of_two_cells(lattice, pieces):
    run(f"frequencies --board 2x2 --pieces {pieces}:any --lattice {lattice} -o heat.svg")
