"""The goal "cover", against all sets of placements."""

import random
from collections import Counter
from itertools import combinations, product

from puzzles import Packing, formats
from puzzles.naive.spots import symmetries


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
        moves = [motion.cells.get for motion in symmetries(packing.puzzle, "free")]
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
