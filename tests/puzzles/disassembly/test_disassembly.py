"""Taking assemblies apart, against a plain breadth-first search; every plan is replayed."""

import random
import shutil
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
import sliding_oracle as oracle
from stopping import After

import dlx
from puzzles import Packing
from puzzles.disassembly.assembly import comes_apart, disassemble
from puzzles.geometry.lattices import CUBE, PRISM
from puzzles.geometry.shape import Shape
from puzzles.model.placement import Placement
from puzzles.model.puzzle import Piece, Puzzle

HOLLOW = "###/###/###//###/#.#/###//###/###/###"


def box(*sides):
    return list(product(*map(range, sides)))


def shell(side):
    return [cell for cell in box(side, side, side) if {0, side - 1} & set(cell)]


def assembly(lattice, parts):
    placements = [Placement(f"p{k}", tuple(sorted(cells))) for k, cells in enumerate(parts)]
    pieces = tuple(Piece(each.piece, lattice, each.cells, "fixed") for each in placements)
    return Puzzle(Shape.of(lattice, [cell for cells in parts for cell in cells]), pieces), placements


def scattered(rng, sides, count, fill):
    """Pieces of loose cells, which interlock far more often than connected ones would."""
    parts = [[] for _ in range(count)]
    for cell in box(*sides):
        if rng.random() < fill:
            rng.choice(parts).append(cell)
    return list(filter(None, parts))


@pytest.mark.parametrize(
    ("lattice", "sides", "count", "fill"),
    [
        (CUBE, (5, 5, 5), 4, 0.3),
        (CUBE, (3, 4, 4), 5, 0.6),
        (PRISM, (4, 4, 7), 3, 0.3),
        (PRISM, (3, 3, 6), 4, 0.5),
    ],
)
def test_verdicts_and_levels_are_those_of_a_plain_search(lattice, sides, count, fill):
    levels = set()
    for seed in range(14):
        parts = scattered(random.Random(seed), sides, count, fill)
        puzzle, placements = assembly(lattice.with_phase(seed % len(lattice.shifts)), parts)
        plan = disassemble(puzzle, placements, {})
        assert (plan is not None) == oracle.comes_apart(puzzle, placements), seed
        if plan is not None:
            oracle.replay(puzzle, placements, plan, shortest=True)
        levels.add(min(max(plan.level), 2) if plan else None)
    assert levels == {None, 1, 2}


def test_the_checker_sees_collisions():
    puzzle, placements = assembly(CUBE, [[(0, 0, 0)], [(0, 0, 1)], [(0, 0, 2)]])
    plan = disassemble(puzzle, placements, {})
    wrong = replace(plan.moves[0], placements=(0,), by=(0, 0, 5))
    with pytest.raises(AssertionError):
        oracle.replay(puzzle, placements, replace(plan, moves=(wrong, *plan.moves[1:])))


def test_more_pieces_than_a_word_has_bits():
    loose = [[(10 + k, 10 + k, 10 + k)] for k in range(70)]
    outcomes = set()
    for seed in range(12):
        core = scattered(random.Random(seed), (5, 5, 5), 4, 0.3)
        alone = disassemble(*assembly(CUBE, core), {})
        puzzle, placements = assembly(CUBE, [*loose[:62], *core, *loose[62:]])
        plan = disassemble(puzzle, placements, {})
        assert (plan is None) == (alone is None)
        if alone is not None and alone.level[0] > 1:
            assert plan.level[:71] == (1,) * 70 + alone.level[:1]
        outcomes.add(alone and alone.level[0] > 1)
    assert {None, True} <= outcomes


def test_parts_that_have_left_are_out_of_the_way():
    tiling = Packing(board="3x4x4", pieces=[{"shape": "##", "count": 24}]).solve()
    oracle.replay(tiling.puzzle, tiling.placements, tiling.disassembly())


def test_far_moves_and_far_coordinates():
    tube = [(a, b, c) for a, b, c in box(3, 3, 300) if (a, b) != (1, 1) or c in (0, 299)]
    tube.remove((1, 0, 298))
    parts = [[(a + 10**6, b - 10**6, c) for a, b, c in cells] for cells in (tube, [(1, 1, 1)])]
    plan = disassemble(*assembly(CUBE, parts), {})
    assert (plan.level, plan.moves[0].placements, plan.moves[0].by) == ((2,), (1,), (0, 0, 297))


def test_groups_excuse_what_a_plain_search_says_they_do():
    verdicts = Counter()
    for seed in range(40):
        rng = random.Random(seed)
        tangles = [scattered(rng, (3, 3, 3), rng.choice([2, 3]), 1) for _ in range(2)]
        parts = tangles[0] + [[(a + 4, b, c) for a, b, c in cells] for cells in tangles[1]]
        puzzle, placements = assembly(CUBE, parts)
        pieces = [
            replace(piece, shared_groups=((1, 1), (2, 1)))
            if rng.random() < 0.4
            else replace(piece, group=group)
            for piece in puzzle.pieces
            for group in rng.choices([0, 1, 2, 64], [1, 16, 2, 2])
        ]
        puzzle = replace(puzzle, pieces=tuple(pieces))
        plan = disassemble(puzzle, placements, {})
        assert (plan is not None) == oracle.comes_apart(puzzle, placements), seed
        if plan is not None:
            oracle.replay(puzzle, placements, plan)
        verdicts[plan is None] += 1
    assert min(verdicts[True], verdicts[False]) >= 5


@pytest.mark.parametrize(
    ("beads", "expected"),
    [(((1, 2),), True), (((1, 1),), False), (((1, 1), (2, 1)), True), (((1, 1), (3, 5)), False)],
)
def test_only_so_many_copies_may_be_in_a_group(beads, expected):
    pieces = (
        Piece("box", CUBE, tuple(shell(3)), "fixed", 2, 2, shared_groups=((1, 2), (2, 2))),
        Piece("bead", CUBE, ((0, 0, 0),), "fixed", 2, 2, shared_groups=beads),
    )
    packing = Packing.of(Puzzle(Shape.of(CUBE, box(3, 3, 6)), pieces))
    assert (packing.count(), packing.count(separable=True)) == (1, expected)


def test_a_sealed_cube_comes_out_only_on_paper():
    sealed = Packing(board="3x3x3", pieces=[HOLLOW, "#"])
    assert sealed.count() == 1 and sealed.solve().disassembly() is None
    assert (sealed.count(separable=True), sealed.solve(separable=True)) == (0, None)
    grouped = Packing(board="3x3x3", pieces=[{"shape": shape, "group": 1} for shape in (HOLLOW, "#")])
    assert grouped.solve(separable=True).disassembly().level == ()


def cage(seed):
    """A block with a mirror plane and some hollows, closed or open, for a bead and a domino."""
    rng = random.Random(seed)
    lattice, sides = [("cube", (3, 4, 5)), ("prism", (3, 4, 7))][seed % 2]
    cells = box(*sides)
    holes = {(1, 1, 2), (1, 1, 3), (0, 3, 0), (0, 3, 1), *rng.sample(cells, 3)}
    holes |= {(2 - a, b, c) for a, b, c in holes}
    pieces = [{"shape": set(cells) - holes}, {"shape": {(0, 0, 0)}}, {"shape": {(0, 0, 0), (0, 0, 1)}}]
    return Packing(board=set(cells), pieces=pieces, lattice=lattice, goal="fit")


@pytest.mark.parametrize(("seed", "threads"), [(0, 1), (1, 1), (2, 3), (3, 2)])
def test_counts_and_listings_are_those_of_filtering(seed, threads, request):
    if threads > 1:
        request.getfixturevalue("small_steps")
    packing = cage(seed)
    for up_to in None, "symmetry", "rotation":
        every = list(packing.solutions(up_to=up_to))
        expected = [t for t in every if comes_apart(t.puzzle, t.placements, {})]
        listed = list(packing.solutions(up_to=up_to, separable=True, threads=threads))
        assert 0 < len(expected) < len(every)
        assert packing.count(up_to, separable=True, threads=threads) == len(listed) == len(expected)
        assert up_to or set(listed) == set(expected)
    for tiling in random.Random(seed).sample(every, 8):
        assert (tiling in expected) == oracle.comes_apart(tiling.puzzle, tiling.placements)


def test_solve_passes_over_locked_assemblies_and_heeds_the_seed():
    packing = cage(3)
    tilings = [packing.solve(separable=True, seed=seed) for seed in (None, *range(8))]
    assert all(tiling.disassembly() for tiling in tilings) and len(set(tilings)) > 3
    assert packing.solve(separable=True, seed=0) == tilings[1]


def test_a_mirroring_may_not_change_groups():
    """Two mirror twins are each sealed in turn, and only one of them may be."""
    twins = [[(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)], [(0, 0, 1), (0, 0, 0), (0, 1, 0), (1, 1, 0)]]
    board = {*box(4, 4, 4), *((a + 5, b + 1, c + 1) for a, b, c in box(2, 2, 2))}
    pieces = [
        {"shape": set(shell(4)), "group": 1},
        {"shape": set(twins[0]), "group": 1},
        {"shape": set(twins[1])},
    ]
    packing = Packing(board, pieces, goal="fit")
    expected = [t for t in packing.solutions() if comes_apart(t.puzzle, t.placements, {})]
    assert 0 < len(expected) < packing.count()
    assert set(packing.solutions(separable=True)) == set(expected)
    assert packing.count(separable=True) == len(expected)
    assert packing.count("symmetry", separable=True) == packing.count("rotation", separable=True)


def rattle():
    """Nine beads sealed in a box have too many positions to try."""
    beads = [{"piece": "bead", "cells": [cell]} for cell in product(range(1, 4), range(1, 4), [1])]
    pieces = [{"name": "box", "shape": set(shell(5))}, {"name": "bead", "shape": "#", "count": 9}]
    return Packing("5x5x5", pieces, goal="fit", placed=beads)


@pytest.mark.parametrize(
    ("limit", "cause"), [({"memory_limit": 300_000}, "memory limit"), ({"time_limit": 0.1}, "time limit")]
)
def test_a_search_that_is_cut_short_has_no_verdict(limit, cause, tmp_path):
    packing = rattle()
    for verb in packing.count, packing.solve:
        with pytest.raises(dlx.Stopped, match=cause):
            verb(separable=True, **limit)
    with pytest.raises(dlx.Stopped, match=cause):
        packing.solve().disassembly(**limit)
    for _ in range(2):  # the assembly at hand must stay in the checkpoint
        with pytest.raises(dlx.Stopped, match=cause):
            packing.count(separable=True, checkpoint=tmp_path / "run", **limit)


@pytest.mark.parametrize("up_to", [None, "symmetry"])
def test_a_count_resumes_after_any_stop(up_to, small_steps, tmp_path):
    packing, stops = cage(0), 0
    expected = packing.count(up_to, separable=True)
    while True:
        settings = {
            "checkpoint": tmp_path / "run",
            "threads": 1 + stops % 2,
            "cancel": After(10 + 5 * stops),
        }
        try:
            assert packing.count(up_to, separable=True, **settings) == expected
            break
        except dlx.Stopped as stop:
            assert stop.found <= expected
            stops += 1
    assert stops > 2
    assert packing.count(up_to, separable=True, checkpoint=tmp_path / "run") == expected


def test_every_file_that_a_killed_listing_leaves_can_be_finished(small_steps, tune, tmp_path):
    packing, path, listed, left = cage(0), tmp_path / "run", [], {}
    tune(first_save_seconds=0, save_seconds=0, note_seconds=0, saving_share=1000)

    def keep_the_file(_):
        left[path.read_bytes()] = None

    listed += packing.solutions(separable=True, checkpoint=path, progress=keep_the_file, threads=2)
    tune(first_save_seconds=100, report_seconds=0)  # no report may come before the file is read
    assert len(left) > 5
    for data in list(left)[:: len(left) // 5]:
        path.write_bytes(data)
        reports = []
        rest = list(packing.solutions(separable=True, checkpoint=path, progress=reports.append))
        assert Counter(listed[: reports[0].found] + rest) == Counter(listed)


def test_a_listing_goes_on_where_its_limit_ended_it(tmp_path):
    packing = cage(0)
    parts = [
        list(packing.solutions(limit, separable=True, checkpoint=tmp_path / "run")) for limit in (3, 10, None)
    ]
    assert list(map(len, parts[:2])) == [3, 7]
    assert Counter(parts[0] + parts[1] + parts[2]) == Counter(packing.solutions(separable=True))


def test_checkpoints_of_other_questions_are_refused(tmp_path):
    def sealed(group):
        return Packing(board="3x3x3", pieces=[{"shape": shape, **group} for shape in (HOLLOW, "#")])

    questions = [
        lambda path: sealed({}).count(checkpoint=path),
        lambda path: list(sealed({}).solutions(up_to="symmetry", checkpoint=path)),
        lambda path: sealed({}).count(separable=True, checkpoint=path),
        lambda path: sealed({}).count("symmetry", separable=True, checkpoint=path),
        lambda path: list(sealed({}).solutions(up_to="symmetry", separable=True, checkpoint=path)),
        lambda path: sealed({"group": 1}).count(separable=True, checkpoint=path),
    ]
    for number, question in enumerate(questions):
        question(tmp_path / str(number))
        for other in questions[:number] + questions[number + 1 :]:
            with pytest.raises(dlx.InputError, match="this checkpoint"):
                other(shutil.copy(tmp_path / str(number), tmp_path / "copy"))


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"board": "3x20", "pieces": "pentominoes"}, "are flat, and simply lift out"),
        ({"board": "##/##//#", "pieces": ["##/##//#"], "lattice": "sphere"}, "no faces"),
        ({"board": "13x13x13", "pieces": [{"shape": "#", "count": "any"}]}, "2,197 pieces, over the limit"),
        ({"board": {(0, 0, 0), (0, 0, 10**6)}, "pieces": [{"shape": "#", "count": 2}]}, "spread over"),
    ],
)
def test_refusals(keys, reason):
    with pytest.raises(dlx.InputError, match=reason):
        Packing(**keys).count(separable=True)
