"""What is special to bits: its chains of forced moves. test_engines.py has the rest."""

import random

import dlx
from dlx.engines import registry


def box(rows, columns):
    return [(x, y) for x in range(rows) for y in range(columns)]


def test_chains_of_forced_moves_can_be_paused_and_split():
    places = [(r, c, d) for r in range(9) for c in range(9) for d in range(9)]
    grid = dlx.Problem([[(0, r, c), (1, r, d), (2, c, d), (3, r // 3, c // 3, d)] for r, c, d in places])
    full = [9 * (9 * r + c) + (3 * r + r // 3 + c) % 9 for r, c in box(9, 9)]
    for seed in range(20):
        problem = grid.given(random.Random(seed).sample(full, 31))
        cursor = registry.engine("bits").method(problem.space.subproblem.prepared).borrow()
        tasks, found = [problem.space.subproblem.task], 0
        while tasks:
            cursor.start(tasks.pop())
            while not cursor.advance(500 * seed + 1):
                tasks += filter(None, [cursor.split()])
            found += cursor.found
        assert found == problem.count(engine="links") > 0
