"""The counts of a matrix's prefixes, against a list of the solutions of each."""

import itertools
import random

from oracle import Case, random_bounds

import dlx
from dlx.queries.prefixes import PrefixCounts
from dlx.runtime.run import Run


def test_prefixes_of_any_matrix():
    for seed in range(150):
        chance = random.Random(seed)
        cells, pieces = list(range(chance.randint(1, 8))), list("pq"[: chance.randint(0, 2)])
        bounds = {cell: (0, 1) for cell in cells if chance.random() < 0.3}
        bounds |= {piece: random_bounds(chance) for piece in pieces}
        options = [
            chance.sample(cells, min(len(cells), chance.choice([1, 1, 2, 3]))) + chance.sample(pieces, k)
            for k in chance.choices(range(len(pieces) + 1), k=chance.randint(0, 12))
        ]
        ends = sorted({len(cells), *chance.choices(range(1, len(cells) + 1), k=4)})
        parts = [cells[first:last] for first, last in itertools.pairwise([0, *ends])]
        attempt = PrefixCounts(dlx.Problem(options, cells + pieces, bounds=bounds).space, parts, Run({}))
        found = {}
        for _ in attempt.steps():
            found[attempt.sweep.parts] = attempt.sweep.count
        for number, end in enumerate(ends, 1):
            items = cells[:end] + pieces
            within = [option for option in options if set(option) <= set(items)]
            assert found[number] == len(Case(within, items, bounds=bounds).solutions()), (seed, number)
