"""Cylinders, tori and rules, against brute force on squares and against the naive search on all lattices."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from random_packings import as_sets, disturbed, random_packing, solvable_puzzle

from dlx import InputError, Problem, Stopped
from dlx.limits import Limits
from dlx.runtime import machine
from puzzles import Packing, formats
from puzzles.compile.rules import RULES
from puzzles.naive import Backtracker

TURNS = [(a, 0, 0, d) for a, d in product((1, -1), repeat=2)] + [
    (0, b, c, 0) for b, c in product((1, -1), repeat=2)
]
SHAPES = [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (0, 1), (1, 0)], [(0, 0), (0, 1), (0, 2)]]
SHAPES += [[(0, 0), (0, 1), (1, 1), (1, 2)], [(0, 0), (0, 1), (1, 0), (1, 1)], [(0, 0), (0, 2)]]


class Floor:
    """A box of squares less some holes, tiled by any number of each shape. It uses nothing of `puzzles`."""

    def __init__(self, height, width, holes, shapes, wrap, rules):
        self.height, self.width, self.shapes, self.wrap, self.rules = height, width, shapes, wrap, rules
        self.cells = frozenset(product(range(height), range(width))) - holes

    def fold(self, row, column):
        return (
            row % self.height if self.wrap == "torus" else row,
            column % self.width if self.wrap else column,
        )

    def motions(self):
        for (a, b, c, d), (down, right) in product(TURNS, product(range(-4, 9), repeat=2)):
            yield (
                (a, b, c, d),
                lambda r, s, m=(a, b, c, d, down, right): self.fold(
                    m[0] * r + m[1] * s + m[4], m[2] * r + m[3] * s + m[5]
                ),
            )

    def tilings(self):
        spots = {
            (k, cells)
            for _, move in self.motions()
            for k, shape in enumerate(self.shapes)
            if len(cells := frozenset(move(*cell) for cell in shape)) == len(shape) and cells <= self.cells
        }

        def covers(free):
            if not free:
                yield frozenset()
            for spot in (spot for spot in spots if free and min(free) in spot[1] and spot[1] <= free):
                yield from (rest | {spot} for rest in covers(free - spot[1]))

        return [tiling for tiling in covers(self.cells) if self.allows(tiling)]

    def steps(self, cells, others):
        """(axis, position) of the line behind each step down or right from one of the cells to another."""
        for (row, column), (axis, step) in product(cells, enumerate([(1, 0), (0, 1)])):
            if (beyond := self.fold(row + step[0], column + step[1])) in others and beyond != (row, column):
                yield axis, beyond[axis]

    def allows(self, tiling):
        for (k, a), (j, b) in combinations(tiling, 2) if "apart" in self.rules else ():
            if k == j and [*self.steps(a, b), *self.steps(b, a)]:
                return False
        rows, columns = (range(min(axis) + 1, max(axis) + 1) for axis in zip(*self.cells, strict=True))
        rows = range(self.height) if self.wrap == "torus" else rows
        lines = {*product([0], rows), *product([1], range(self.width) if self.wrap else columns)}
        crossed = {line for _, cells in tiling for line in self.steps(cells, cells)}
        return "fault-free" not in self.rules or crossed == lines

    def classes(self, tilings, mirrors):
        maps = {
            tuple((cell, move(*cell)) for cell in self.cells)
            for (a, b, c, d), move in self.motions()
            if (mirrors or a * d - b * c > 0)
            and (a or not self.wrap or (self.wrap == "torus" and self.height == self.width))
            and {move(*cell) for cell in self.cells} == self.cells
        }
        group = list(map(dict, maps))
        images = lambda tiling: (frozenset((k, frozenset(map(g.get, on))) for k, on in tiling) for g in group)  # noqa: E731
        return len({frozenset(images(tiling)) for tiling in tilings})


def test_random_floors_against_brute_force():
    tileable = 0
    for seed in range(90):
        rng = random.Random(seed)
        height, width = rng.choice([(1, 4), (4, 1), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 4), (4, 3)])
        holes = set(rng.sample(list(product(range(height), range(width))), rng.choice([0, 0, 0, 1, 2])))
        wrap = rng.choice([None, "cylinder", "cylinder", "torus", "torus"])
        rules = rng.choice([[], [], ["apart"], ["fault-free"], ["apart", "fault-free"]])
        shapes = rng.sample(SHAPES[height * width > 8 and "apart" not in rules :], 2 + ("apart" in rules))
        floor = Floor(height, width, holes, shapes, wrap, rules)
        pieces = [{"name": k, "shape": {"cells": shape}, "count": "any"} for k, shape in enumerate(shapes)]
        packing = Packing(f"{height}x{width}", pieces, wrap=wrap, rules=rules)
        packing = packing.without(holes) if holes else packing
        expected = floor.tilings()
        found = [
            frozenset((int(p.piece), frozenset(p.cells)) for p in t.placements) for t in packing.solutions()
        ]
        assert packing.count() == len(found) == len(expected), seed
        assert set(found) == set(expected), seed
        assert packing.count(up_to="rotation") == floor.classes(expected, mirrors=False), seed
        assert packing.count(up_to="symmetry") == floor.classes(expected, mirrors=True), seed
        tileable += bool(expected)
    assert tileable > 25


def random_variants(seeds):
    """Puzzles of every lattice and goal, with colors and laid pieces, under a wrap or rules."""
    for seed in seeds:
        rng = random.Random(seed)
        puzzle = solvable_puzzle(rng, rng.randint(4, 7), largest=3)
        puzzle = disturbed(rng, puzzle) if rng.random() < 0.4 else puzzle
        wrap = rng.choice([None, "cylinder", "torus"])
        rules = frozenset(rng.choice([[], ["apart"], ["fault-free"]][wrap is None :]))
        try:
            yield seed, Packing.of(replace(puzzle, wrap=wrap, rules=rules))
        except InputError as error:
            assert f"the {puzzle.lattice.name} lattice cannot" in str(error)


def test_random_variants_against_the_naive_search():
    tileable = 0
    for seed, packing in random_variants(range(100)):
        naive = Backtracker(packing, memo=True, skip_symmetric=seed % 2)
        assert as_sets(packing.solutions()) == as_sets(naive.solutions()), seed
        for up_to in None, "rotation", "symmetry":
            assert packing.count(up_to) == naive.count(up_to), (seed, up_to)
        tileable += packing.count() > 0
    assert tileable > 25


@pytest.mark.parametrize(
    ("board", "pieces", "keys", "count"),
    [
        ("6x6", "dominoes:any", {"wrap": "torus"}, 90176),
        ("6x8", "dominoes:any", {"wrap": "cylinder"}, 591361),
        ("4x6", "tetrominoes:any", {"rules": ["apart", "fault-free"]}, 30),
        ("6x6", "dominoes:any", {"rules": ["fault-free"]}, 0),  # OEIS A124997
        ("8x8", "dominoes:any", {"rules": ["fault-free"]}, 25506),
        ("2x2x2", "dominoes:any", {"rules": ["fault-free"]}, 0),
        # A hexagon of six triangles has three diagonals, and three lozenges cross all of them.
        ("^v^/v^v", "diamonds:any", {"lattice": "triangle", "rules": ["fault-free"]}, 2),
        ("^v^/v^v", "triamonds:any", {"lattice": "triangle", "rules": ["fault-free"]}, 0),
        # These eight triangles touch like the corners of a cube, which has nine perfect matchings.
        ("2x4", "diamonds:any", {"lattice": "triangle", "wrap": "torus"}, 9),
    ],
)
def test_known_counts(board, pieces, keys, count):
    assert Packing(board, pieces, **keys).count() == count


def test_a_piece_is_laid_across_the_seam_and_samples_keep_it():
    ring = Packing("2x4", {"name": "D", "shape": "##", "count": 4}, wrap="cylinder")
    laid = ring.given([{"piece": "D", "cells": [[0, 3], [0, 0]]}])
    assert (ring.count(), laid.count()) == (9, 3)
    assert set(laid.sample(40, seed=1)) == set(laid.solutions())


@pytest.mark.parametrize(
    ("board", "lattice", "keys", "message"),
    [
        ("2x2", "hex", {"rules": ["fault-free"]}, "hex lattice cannot have the rule 'fault-free'"),
        ("2x2", "sphere", {"rules": ["fault-free"]}, "sphere lattice cannot have the rule 'fault-free'"),
        (
            "2x3",
            "triangle",
            {"wrap": "cylinder"},
            "triangle lattice cannot be a cylinder: its box is 3 columns",
        ),
        ("3x2", "hex", {"wrap": "torus"}, "hex lattice cannot be a torus: its box is 3 rows"),
    ],
)
def test_what_a_lattice_cannot_have_is_refused_by_name(board, lattice, keys, message):
    with pytest.raises(InputError, match=message):
        Packing(board, "1x1", lattice=lattice, **keys)


def test_each_phase_of_building_obeys_the_limits():
    cover = Packing("4x4", "dominoes:any", wrap="torus", rules=["apart"]).spaces.cover
    for build in lambda: cover.layout, lambda: cover.group, lambda: Packing("4x4", "dominoes:any"):
        with pytest.raises(Stopped), Limits(time_limit=0):
            build()
    assert Problem.over(cover.space(None)).count() == 0


def test_a_matrix_that_would_not_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr(machine, "free_memory", lambda: 100 << 20)
    with pytest.raises(InputError, match=r"entries .* only 100 MiB"):
        Packing("28x28", "heptominoes:any").count()


def test_the_rules_on_every_lattice_against_the_naive_search():
    for seed in range(150):
        chance = random.Random(seed)
        puzzle = random_packing(seed, hubs=seed % 2 == 1).puzzle
        able = [name for name, rule in RULES.items() if not rule.lacks(puzzle.lattice)]
        packing = Packing.of(replace(puzzle, rules=frozenset(chance.sample(able, chance.randint(0, 2)))))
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


@pytest.mark.parametrize(
    ("lattice", "board"),
    [
        ("square", "3x4"),
        ("cube", "2x3x3"),
        ("hex", "# # #/ # # #/# # #"),
        ("triangle", "^v^v^v^/v^v^v^v"),
        ("prism", "^v^v^\n\n^v^v^\n\n^v^v^"),
        ("abolo", "###/###"),
    ],
)
def test_cells_without_contact_share_no_corner(lattice, board):
    plain = Packing(
        board,
        {"shape": {"cells": [[0, 1] if lattice == "abolo" else [0, 0]]}, "count": 2},
        lattice=lattice,
        goal="fit",
    )
    faces = plain.puzzle.lattice.faces
    corners = [{corner for _, face in faces(cell) for corner in face} for cell in plain.puzzle.board.cells]
    apart = Packing.of(replace(plain.puzzle, rules=frozenset(["no-contact"])))
    assert apart.count() == sum(a.isdisjoint(b) for a, b in combinations(corners, 2)) > 0
    assert apart.count("symmetry") == apart.count("symmetry", engine="naive")


def test_no_contact_across_seams_and_between_sticks_and_balls():
    def pairs(board, piece, **keys):
        return Packing(board, f"{piece}:2", goal="fit", rules="no-contact", **keys).count()

    assert pairs("4x4", "#", wrap="torus") == 16 * (16 - 9) // 2
    assert pairs("+-+/|.|/+-+", "monosticks", lattice="stick") == 2  # the opposite sides
    assert pairs("1x2x2", "#", lattice="sphere") == 2  # the diagonals
