"""Rules, symmetric tilings and costs together, against a filter over all tilings."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
from command_line import json_lines, run
from random_packings import as_sets

import dlx
import puzzles
from puzzles import Packing, Placement, formats
from puzzles.naive.spots import symmetries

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


@cache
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

    @cache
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
        puzzle, engine = packing.puzzle, ["auto", "links", "bits", "frontier"][seed % 4]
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
            assert formats.parse(packing.to_toml().encode(), "p.toml").puzzle.pieces == puzzle.pieces
            assert formats.parse(packing.to_toml().encode(), "p.toml").count() == len(every)


@pytest.mark.parametrize("up_to", ["rotation", "symmetry"])
def test_classes_are_under_the_symmetries_that_keep_what_is_asked(up_to):
    for seed in range(70):
        packing, every, image = stated(seed)
        spots = set(packing.spaces.cover.layout)
        group = [
            motion.apply
            for motion in symmetries(packing.puzzle, "free" if up_to == "symmetry" else "one-sided")
            if set(map(motion.apply, spots)) == spots
        ]
        if image:
            monominoes = [
                Placement(packing.puzzle.pieces[0].name, (cell,)) for cell in packing.puzzle.board.cells
            ]
            group = [
                move
                for move in group
                if all(move(image(each)) == image(move(each)) for each in monominoes)
                or all(image(move(image(each))) == move(each) for each in monominoes)
            ]
        classes = {frozenset(frozenset(map(move, tiling)) for move in group) for tiling in every}
        assert packing.count(up_to) == len(list(packing.solutions(up_to=up_to))) == len(classes), seed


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


def symmetric_floor():
    return Packing("4x4", "dominoes:any", symmetric="mirror")


REFUSED = [
    (lambda: Packing("2x2x2", "##:4", rules="no-crossroads"), "cannot have the rule 'no-crossroads'"),
    (lambda: Packing("2x2", "##:2", rules="isolated", goal="cover"), "does not go with the goal"),
    (lambda: Packing("2x2", {"shape": "##", "colors": "ab"}, goal="cover"), "colors does not go"),
    (lambda: Packing("2x2", "#:4", lattice="hex", symmetric="quarter-turn"), "keep the lattice"),
    (lambda: symmetric_floor().without([(0, 0)]), "keep the board"),
    (lambda: symmetric_floor().where(lambda each: (0, 0) not in each.cells), "placements"),
    (lambda: symmetric_floor().count_without_each([(0, 0)]), "does not go with symmetric"),
    (lambda: symmetric_floor().write("p.dlx"), "does not go with symmetric"),
    (lambda: symmetric_floor().write("p.xmpuzzle"), "symmetric"),
    (lambda: symmetric_floor().count(engine="naive"), "no such notion"),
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
