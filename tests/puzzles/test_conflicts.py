"""Each combination of a puzzle, a verb and a way to ask agrees with brute force, or is refused by name."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import pytest
import sliding_oracle
from folders import ROOT
from waiting import PATIENCE

import dlx
from dlx.engines.registry import NAMES
from dlx.runtime import Refusal
from puzzles import HoleFilling, Packing, compare
from puzzles.conflicts import CONFLICTS, first_conflict
from puzzles.naive.spots import symmetries
from puzzles.packing import cards
from puzzles.showing.tracing import Trace

FLAT = ["##:any", "##/#.:0..2"]
HOOK = "###/#.#"
PUZZLES = {
    "plain": Packing("2x4", FLAT),
    "placed": Packing("2x4", FLAT, placed=[{"piece": "A", "cells": [[0, 0], [1, 0]]}]),
    "box": Packing("3x6", ["2x4:0..1", "1x2:any", "3x3:0..2"]),
    "box with a mark": Packing("?###/####/####", ["2x4", "1x2"], goal="fit"),
    "scaled": Packing("4x6", ["2x2:any", "2x4:any"]),
    "impossible": Packing("3x3", "##:any"),
    "most": Packing("2x4", "##/#.:any", goal="most"),
    "cover": Packing("1x3", "##:0..2", goal="cover", moves="fixed"),
    "wrap": Packing("2x3", FLAT, wrap="cylinder"),
    "local rule": Packing("3x3", [*FLAT, "#:0..1"], rules="no-crossroads"),
    "fault-free": Packing("3x3", [*FLAT, "#:0..1"], rules="fault-free"),
    "touch-border": Packing("3x3", ["##:any", "#:0..2"], rules="touch-border"),
    "symmetric": Packing("2x4", FLAT, symmetric="half-turn"),
    "where": Packing("2x4", FLAT).where(lambda laid: laid.cells != ((0, 1), (0, 2))),
    "solid": Packing("2x2x2", FLAT),
    "separable": Packing(
        "3x3x3", [{"shape": "###/###/###\n\n###/#.#/##.\n\n###/###/###"}, "#:2"], separable=True
    ),
    "separable, and free": Packing("1x2x3", [*FLAT, f"{HOOK}:0..1", "#:0..1"], separable=True),
}


@cache
def tilings(packing):
    """By the naive search, and then by the definitions of what that does not know."""
    puzzle = packing.puzzle
    plain = Packing.of(replace(puzzle, symmetric=None, allowed=None, separable=False))
    if puzzle.goal == "cover":
        (piece,) = puzzle.pieces
        spots = puzzle.placements_within(piece, puzzle.board.cells)
        sizes = range(piece.low, piece.high + 1)
        found = [set(laid) for size in sizes for laid in combinations(spots, size)]
        return [laid for laid in found if {c for each in laid for c in each.cells} == puzzle.board.cell_set]
    found = [set(tiling.placements) for tiling in plain.solutions(engine="naive")]
    if puzzle.symmetric:
        found = [laid for laid in found if {half_turn(each, puzzle) for each in laid} == laid]
    if puzzle.allowed is not None:
        found = [laid for laid in found if laid <= puzzle.allowed]
    if puzzle.separable:
        found = [laid for laid in found if sliding_oracle.comes_apart(puzzle, list(laid))]
    return found


def half_turn(placement, puzzle):
    rows, columns = puzzle.board.cells[-1]
    return replace(placement, cells=tuple(sorted((rows - r, columns - c) for r, c in placement.cells)))


@cache
def classes(packing, up_to):
    puzzle = packing.puzzle
    if up_to is None:
        return [[laid] for laid in tilings(packing)]
    motions = list(symmetries(puzzle, "free"))
    if puzzle.allowed is not None:
        allowed = {laid for laid in puzzle.allowed if puzzle.board.cell_set.issuperset(laid.cells)}
        motions = [each for each in motions if set(map(each.apply, allowed)) == allowed]
    found = {frozenset(frozenset(map(each.apply, laid)) for each in motions) for laid in tilings(packing)}
    return [list(map(set, members)) for members in found]


def names_of(laid):
    return tuple(sorted(each.piece for each in laid))


@cache
def only(packing, names):
    puzzle, copies = packing.puzzle, Counter(names)
    pieces = [replace(each, low=copies[each.name], high=copies[each.name]) for each in puzzle.pieces]
    goal = "fit" if puzzle.goal == "most" else puzzle.goal
    allowed = puzzle.allowed and frozenset(each for each in puzzle.allowed if each.piece in names)
    used = tuple(each for each in pieces if each.low)
    return Packing.of(replace(puzzle, pieces=used, goal=goal, allowed=allowed))


@cache
def without(packing, cell):
    return Packing.of(packing.puzzle.without(frozenset([cell])))


def check_count(packing, up_to=None, **settings):
    assert packing.count(up_to, **settings) == len(classes(packing, up_to))


def check_count_with_a_limit(packing, up_to=None, **settings):
    assert packing.count(up_to, limit=2, **settings) == min(len(classes(packing, up_to)), 2)


def check_compare(packing, **settings):
    assert [row.count for row in compare(packing, time_limit=600, **settings)] == [len(tilings(packing))]


def check_trace(packing, **settings):
    trace = Trace(packing, 400, settings)
    found = sum(step.kind == "solution" for step in trace.steps)
    assert found == len(tilings(packing)) if trace.complete else found <= len(tilings(packing))


def check_solve(packing, **settings):
    tiling = packing.solve(**settings)
    assert set(tiling.placements) in tilings(packing) if tilings(packing) else tiling is None


def check_solutions(packing, up_to=None, **settings):
    listed = [set(each.placements) for each in packing.solutions(None, up_to, **settings)]
    assert len(listed) == len(classes(packing, up_to))
    assert all(any(laid in listed for laid in members) for members in classes(packing, up_to))


def check_sample(packing, **settings):
    drawn = [set(each.placements) for each in packing.sample(3, 1, **settings)]
    assert len(drawn) == 3 * bool(tilings(packing)) and all(laid in tilings(packing) for laid in drawn)


def check_estimate(packing, **settings):
    assert packing.estimate(**settings).solutions == len(tilings(packing))


def check_cheapest(packing, **settings):
    assert [cost for cost, _ in packing.cheapest(3, **settings)] == sorted(map(len, tilings(packing)))[:3]


def check_count_by(packing, **settings):
    name = packing.puzzle.pieces[-1].name
    assert packing.count_by(name, **settings) == Counter(
        names_of(each).count(name) for each in tilings(packing)
    )


def check_frequencies(packing, **settings):
    assert +Counter(packing.frequencies(**settings)) == Counter(p for laid in tilings(packing) for p in laid)


def check_cell_frequencies(packing, **settings):
    covered = [{cell for each in laid for cell in each.cells} for laid in tilings(packing)]
    assert +Counter(packing.cell_frequencies(**settings)) == Counter(
        cell for each in covered for cell in each
    )


def check_count_by_set(packing, up_to=None, **settings):
    sets = {names_of(laid) for laid in tilings(packing)}
    expected = {names: len(classes(only(packing, names), up_to)) for names in sets}
    assert packing.count_by_set(up_to, **settings) == expected


def check_count_without_each(packing, up_to=None, **settings):
    cells = packing.puzzle.board.cells[-3:]
    found = packing.count_without_each(cells, up_to=up_to, **settings)
    assert found == {(cell,): len(classes(without(packing, cell), up_to)) for cell in cells}


def check_count_by_level(packing, up_to=None, **settings):
    found = packing.count_by_level(up_to, **settings)
    separable = Packing.of(replace(packing.puzzle, separable=True))
    assert sum(found.values()) == len(classes(separable, up_to))


def check_highest_level(packing, **settings):
    found = packing.highest_level(**settings)
    separable = tilings(Packing.of(replace(packing.puzzle, separable=True)))
    assert set(found.placements) in separable if separable else found is None


def check_challenges(packing, **settings):
    for card in packing.challenges(1, **settings):
        assert [laid for laid in tilings(packing) if laid >= set(card.placed)] == [set(card.solution)]


def check_explain(packing, **settings):
    report = packing.explain(time_limit=PATIENCE, **settings)
    assemblies = tilings(Packing.of(replace(packing.puzzle, separable=False)))
    assert (report.verdict == "solvable") == bool(assemblies)


CHECKS = {name.removeprefix("check_"): each for name, each in list(globals().items()) if name[:6] == "check_"}
CHECKS["a count with a limit"] = CHECKS.pop("count_with_a_limit")
TAKE_UP_TO = {name for name, check in CHECKS.items() if "up_to" in check.__code__.co_varnames}


def ways_to_ask(verb, puzzle):
    """Two puzzles meet every verb with every engine. Any other meets each engine with some of the verbs."""
    named, is_thorough = NAMES[1:], puzzle in ("plain", "separable, and free")
    turn = list(CHECKS).index(verb) + list(PUZZLES).index(puzzle)
    engines = ["auto", "naive", *(named if is_thorough else [named[turn % len(named)]])]
    for up_to in [{}, {"up_to": "symmetry"}] if verb in TAKE_UP_TO else [{}]:
        for engine in engines:
            yield {**up_to, "engine": engine}
            if engine == "auto" or is_thorough:
                yield {**up_to, "engine": engine, "checkpoint": True}


def features_of(packing, verb, asked):
    separable = packing.puzzle.separable or "level" in verb
    features = [verb, *packing.puzzle.features, *asked.keys() - {"engine"}, f"the {asked['engine']} engine"]
    return features + ["separable"] * separable


def test_every_verb_is_walked():
    others = {"a count with a limit", "compare", "trace"}
    takes_settings = {
        name for name, each in vars(Packing).items() if "settings" in getattr(each, "__annotations__", ())
    }
    assert {name for name in takes_settings if name[0] != "_"} | others == set(CHECKS)


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_each_combination(puzzle, tmp_path, tune):
    tune(first_try=0)  # or else most would be answered in that one way
    tune(cards, _LEAST_TILINGS=2, _PATIENCE=4)  # these puzzles have few tilings to draw
    packing = PUZZLES[puzzle]
    calls = [(verb, asked) for verb in CHECKS for asked in ways_to_ask(verb, puzzle)]
    for number, (verb, asked) in enumerate(calls):
        settings = {**asked, "checkpoint": tmp_path / str(number) if "checkpoint" in asked else None}
        if conflict := first_conflict(features_of(packing, verb, asked)):
            with pytest.raises(dlx.InputError, match=re.escape(conflict)):
                CHECKS[verb](packing, **settings)
            continue
        try:
            CHECKS[verb](packing, **settings)
        except Refusal as refusal:  # of this very matrix
            assert asked["engine"] in ("planar", "scan", "sat", "join"), (verb, asked, refusal)
        except AssertionError as error:
            raise AssertionError(f"{verb} with {asked}") from error


def test_the_conflicts_that_no_packing_above_has():
    symmetric, holes = PUZZLES["symmetric"].problem, HoleFilling([[0]], [[1]])
    valued = Packing("2x2", {"shape": "##", "value": 3}, goal="most")
    grouped = Packing("1x1x2", {"shape": "#", "count": 2, "group": 1})
    for call, names in [
        (lambda: symmetric.conflict(), "conflict does not go with symmetric"),
        (lambda: symmetric.count_each([[]]), "count_each does not go with symmetric"),
        (lambda: symmetric.without([(0, 0)]), "without does not go with symmetric"),
        (lambda: holes.count("symmetry"), "up_to does not go with a hole filling"),
        (lambda: holes.count(engine="naive"), "naive engine does not go with a hole filling"),
        (lambda: Packing("2x2", "##:any", goal="cover", rules="apart"), "a rule does not go with the goal"),
        (lambda: grouped.count("symmetry", separable=True, engine="naive"), "separable and up_to and groups"),
        (
            lambda: Packing("2x2x2", "#:8", wrap="torus").count(separable=True),
            "separable does not go with wrap",
        ),
        (lambda: valued.count(engine="naive"), "naive engine does not go with values"),
        (lambda: valued.count_by_set("symmetry"), "count_by_set does not go with up_to and values"),
        (
            lambda: Packing("2x2", "##", goal="most", values="-1", rules="fault-free"),
            "negative values does not go with the rule",
        ),
        (lambda: PUZZLES["separable"].write("never.dlx"), "separable does not go with a matrix file"),
    ]:
        with pytest.raises(dlx.InputError, match=names):
            call()


def test_a_cluster_is_refused_before_it_is_sought():
    packing = PUZZLES["plain"]
    for verb, engine in product(CHECKS, [*NAMES, "naive"]):
        asked = {"engine": engine, "cluster": "tcp://127.0.0.1:1"}
        if conflict := first_conflict(features_of(packing, verb, asked)):
            with pytest.raises(dlx.InputError, match=re.escape(conflict)):
                CHECKS[verb](packing, **asked)


def test_the_manual_shows_the_table():
    rows = [
        f"| {', '.join(first)} | {'; together with '.join(map(', '.join, others))} | {reason} |"
        for (first, *others), reason in CONFLICTS
    ]
    assert "\n".join(rows) in (ROOT / "docs/reference/combinations.md").read_text(encoding="utf-8")
