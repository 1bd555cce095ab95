"""Boxes of rectangles and bricks by their skyline, and scaled puzzles, against the engines on the matrix."""

import random
import threading
from contextlib import suppress
from functools import partial
from math import prod
from shutil import copy
from unittest.mock import patch

import pytest
from folders import STORED_FILES

import dlx
from puzzles import Packing
from puzzles.boxes.box import Box
from puzzles.packing.scaling import Scaling

# Duijvestijn's square of 1978.
SQUARES = [f"{k}x{k}" for k in (2, 4, 6, 7, 8, 9, 11, 15, 16, 17, 18, 19, 24, 25, 27, 29, 33, 35, 37, 42, 50)]
RECTANGLES = ["5x12", "7x11", "7x17", "10x13:2", "11x12:2", "12x12", "8x20", "8x21", "12x14", "12x15"]


def cut(sides, parts, chance):
    axes = [axis for axis, side in enumerate(sides) if side > 1]
    if parts < 2 or not axes:
        return [sides]
    axis = chance.choice(axes)
    at = chance.randint(1, sides[axis] - 1)
    halves = [(*sides[:axis], side, *sides[axis + 1 :]) for side in (at, sides[axis] - at)]
    return cut(halves[0], parts // 2, chance) + cut(halves[1], parts - parts // 2, chance)


def random_box(seed):
    chance = random.Random(seed)
    sides = [chance.randint(1, 4 if seed % 3 == 0 else 7) for _ in range(3 if seed % 3 == 0 else 2)]
    sides = tuple([sides[0]] * len(sides) if chance.random() < 0.4 else sides)
    parts, moves = (
        cut(sides, chance.randint(2, 6), chance),
        chance.choice(["fixed", "one-sided", "free", "free"]),
    )
    goal = "fit" if len(parts) > 1 and prod(sides) < 30 and chance.random() < 0.2 else "tile"
    parts = parts[goal == "fit" :]
    if moves == "fixed" and chance.random() < 0.5:
        parts += [part[::-1] for part in parts]
    pieces = []
    for part in dict.fromkeys(parts):
        copies = parts.count(part)
        count = chance.choice(
            [copies] * 4 + [f"0..{copies}", f"1..{copies + 1}", "any" if prod(part) > 3 else 0]
        )
        pieces += [f"{'x'.join(map(str, part))}:{count}"] * (1 + (chance.random() < 0.05))
    packing = Packing("x".join(map(str, sides)), pieces, moves=moves, goal=goal)
    if chance.random() < 0.25 and (tiling := packing.solve(engine="bits")):
        return packing.given(tiling.placements[: chance.randint(1, 2)])
    return packing


def by_skyline(packing):
    """The same puzzle, however small its pieces, with no room for a matrix."""
    with patch.object(Box, "of", partial(Box.of, smallest=1)), patch.object(Scaling, "of", lambda _: None):
        return Packing.of(packing.puzzle, max_entries=1)


@pytest.mark.parametrize("seeds", [range(k, 240, 4) for k in range(4)])
def test_random_boxes(seeds, tune):
    tune(slice=3_000, worth_threads=0, round_seconds=0.0005, first_estimate=20_000)
    for seed in seeds:
        packing = random_box(seed)
        box, threads = by_skyline(packing), 1 + seed % 2
        counts = {up_to: packing.count(up_to, engine="bits") for up_to in (None, "rotation", "symmetry")}
        assert {up_to: box.count(up_to, threads=threads) for up_to in counts} == counts, seed
        found = box.solve(seed=seed)
        assert (found is not None) == bool(counts[None])
        if found is not None:
            packing.problem.check(found.placements)
        if counts[None] < 300:
            listed = list(box.solutions(threads=threads))
            assert len(listed) == counts[None] and set(listed) == set(packing.solutions(engine="bits")), seed
            for up_to in "rotation", "symmetry":
                assert len(set(box.solutions(None, up_to, threads=threads))) == counts[up_to], seed


@pytest.mark.parametrize("seed", range(12))
def test_optional_cells_take_symmetries_from_a_box(seed):
    chance = random.Random(seed)
    layers, rows, columns = chance.choice([(1, 4, 4), (1, 3, 4), (2, 2, 2), (2, 2, 3)])
    marks = ["#"] * (layers * rows * columns)
    for place in chance.choice([[0], [0, -1], [1], [0, columns - 1]]):
        marks[place] = "?"
    lines = ["".join(marks[k : k + columns]) for k in range(0, len(marks), columns)]
    board = "\n\n".join("/".join(lines[k : k + rows]) for k in range(0, len(lines), rows))
    packing = Packing(board, ["2x2", "1x2"], goal="fit")
    for up_to in "rotation", "symmetry":
        expected, box = packing.count(up_to, engine="naive"), by_skyline(packing)
        assert box.count(up_to) == len(set(box.solutions(None, up_to))) == expected


def test_an_estimate_needs_no_matrix(tune):
    tune(estimate_seconds=600)
    assert Packing("40x40", RECTANGLES, max_entries=10).estimate()[:3] == (13440, 13440, 13440)
    tune(estimate_seconds=0.3)
    many = Packing("60x60", ["3x4:any", "5x5:any", "2x7:any"], max_entries=10).estimate()
    assert many.engine == "skyline" and many.seconds > 0.3


def test_the_limit_on_entries_does_not_stand_in_the_way():
    square = Packing("112x112", SQUARES)
    assert (square.count(), square.count("symmetry")) == (8, 1)
    (tiling,) = square.solutions(up_to="symmetry")
    assert sorted(cell for each in tiling.placements for cell in each.cells) == list(
        square.puzzle.board.cells
    )
    assert square.given(tiling.placements[:3]).solve() == tiling
    assert Packing("112x112", [*SQUARES[2:], "4x5"]).explain().verdict == "exhausted"
    with pytest.raises(dlx.InputError, match="entries"):
        square.count(engine="bits")


def test_the_matrix_wins_where_it_is_better():
    reports = []
    assert Packing("6x6x6", "1x2x4:27").count(progress=reports.append) == 0  # by a coloring
    wide = Packing("24x24", ["1x2:any", "1x30:0"])
    assert wide.count("symmetry", progress=reports.append) == Packing("24x24", "1x2:any").count("symmetry")
    assert reports[-1].engine != "skyline" and len(list(wide.solutions(2))) == 2


def test_counts_past_a_word():
    ways = [1] * 8
    while len(ways) <= 400:
        ways.append(ways[-1] + ways[-8])
    assert ways[400] > 2**64 and Packing("8x400", "1x8:any").count() == ways[400]
    assert by_skyline(Packing("8x150", "1x8:any")).count() == ways[150] > 2**42


def stopping(path, rounds):
    cancel, seen = threading.Event(), set()

    def progress(report):
        seen.add(report.nodes)
        if len(seen) > rounds:
            cancel.set()

    return {"checkpoint": path, "cancel": cancel, "progress": progress}


@pytest.mark.parametrize(("up_to", "expected"), [(None, 13440), ("symmetry", 1680)])
def test_a_count_resumes(up_to, expected, tmp_path, tune):
    tune(report_seconds=0, slice=100_000, worth_threads=0, round_seconds=0.0005)
    box = Packing("40x40", RECTANGLES, max_entries=10)
    for stops in range(200):
        try:
            assert box.count(up_to, threads=1 + stops % 2, **stopping(tmp_path / "c", 4)) == expected
            break
        except dlx.Stopped:
            pass
    assert 0 < stops < 199
    with pytest.raises(dlx.InputError, match="another problem"):
        Packing("40x41", RECTANGLES, max_entries=10).count(checkpoint=tmp_path / "c")


def test_a_listing_resumes_after_each_limit(tmp_path):
    box, listed = Packing("40x40", RECTANGLES), []
    for limit in 1, 7, 500, 1679, None, None:
        listed += box.solutions(limit, "symmetry", checkpoint=tmp_path / "c")
    assert len(listed) == len(set(listed)) == 1680


@pytest.mark.parametrize("max_entries", [10, 10**6])
def test_a_listing_that_has_given_its_last_batch_is_over(max_entries, tmp_path):
    box = Packing("5x8", ["2x4:2", "3x8"], max_entries=max_entries)
    assert len(list(box.solutions(2, checkpoint=tmp_path / "limit"))) == 2
    assert list(box.solutions(checkpoint=tmp_path / "limit")) == []
    cancel, listed = threading.Event(), []
    with suppress(dlx.Stopped):
        for tiling in box.solutions(checkpoint=tmp_path / "cancel", cancel=cancel):
            listed.append(tiling)
            cancel.set()
    assert len([*listed, *box.solutions(checkpoint=tmp_path / "cancel")]) == 2


def test_stored_listings_of_the_skyline_are_finished(tmp_path):
    """These files are kept as they were written. Never make them anew."""
    for name, box, up_to, left in [
        ("listing", Packing("40x40", RECTANGLES), "symmetry", 1680 - 700),
        ("last-batch", Packing("5x8", ["2x4:2", "3x8"]), None, 0),
    ]:
        copy(STORED_FILES / f"checkpoints/format-1-skyline-{name}", tmp_path / name)
        assert len(set(box.solutions(None, up_to, checkpoint=tmp_path / name))) == left


def test_a_checkpoint_of_the_skyline_is_finished_whichever_engine_is_named(tmp_path):
    pieces = ["2x4:any", "3x8:any"]
    first = list(Packing("9x8", pieces, max_entries=10).solutions(3, checkpoint=tmp_path / "c"))
    box = Packing("9x8", pieces)
    rest = list(box.solutions(engine="links", checkpoint=tmp_path / "c"))
    assert len(first + rest) == len({*first, *rest}) == box.count(engine="links")


def test_a_checkpoint_of_the_matrix_is_still_finished(tmp_path):
    for box in Packing("9x10", ["2x5:any", "3x3:any", "1x3:any"]), Packing("8x12", "2x4:any"):
        (path := tmp_path / "c").unlink(missing_ok=True)
        first = list(box.solutions(3, engine="bits", checkpoint=path))
        assert len({*first, *box.solutions(20, checkpoint=path)}) == 20


def test_a_stored_checkpoint_of_the_skyline_is_finished(tmp_path):
    """This file is kept as it was written. Never make it anew."""
    copy(STORED_FILES / "checkpoints/format-1-skyline", tmp_path / "c")
    reports = []
    assert (
        Packing("40x40", RECTANGLES).count("symmetry", checkpoint=tmp_path / "c", progress=reports.append)
        == 1680
    )
    assert 0 < reports[0].found < 1680


def enlarged(drawing, factor):
    return "/".join(
        "".join(mark * factor for mark in row) for row in drawing.split("/") for _ in range(factor)
    )


@pytest.mark.parametrize("factor", [2, 3, 40])
def test_a_scaled_puzzle_is_solved_as_the_small_one(factor):
    board, pieces = "#####/#####/####./####.", ["##/#.", "###/.#.", "##"]
    small = Packing(board, [f"{piece}:any" for piece in pieces])
    large = Packing(enlarged(board, factor), [f"{enlarged(piece, factor)}:any" for piece in pieces])
    assert [large.count(), large.count("symmetry")] == [small.count(), small.count("symmetry")]
    assert large.given(large.solve().placements).count() == 1
    if factor < 4:
        assert set(large.solutions()) == set(large.solutions(engine="links"))


def test_where_cells_may_stay_empty_pieces_can_lie_across_the_blocks():
    assert Packing("4x4", "2x2", goal="fit").count() == 9
    assert (
        Packing("4x6", "2x2:any", wrap="cylinder").count()
        == Packing("4x6", "2x2:any", wrap="cylinder").count(engine="bits")
        > 1
    )
    assert (
        Packing("4x4", "2x2:any", placed=[{"piece": "A", "cells": [[1, 1], [1, 2], [2, 1], [2, 2]]}]).count()
        == 0
    )
