"""Seeded problems with enough failures for a search to learn from, and their solutions by other means."""

import random
from itertools import combinations, product

import dlx
from dlx.model.matrix import Matrix


def constraint_tables(seed, variables=7, most_values=4):
    """Tables of allowed values, as (problem, the solutions by trying every assignment).

    Some tables are optional or lack a variable in one row, so that only some items are sure to get a color.
    """
    chance = random.Random(seed)
    values = [chance.randint(2, most_values) for _ in range(variables)]
    options, bounds, tables = [], {}, range(chance.randint(2, 7))
    for table in tables:
        scope = chance.sample(range(variables), chance.randint(1, min(4, variables)))
        density = chance.uniform(0.3, 0.9)
        for row in product(*(range(values[v]) for v in scope)):
            if chance.random() < density:
                options.append([table, *(dlx.Colored(f"x{v}", x) for v, x in zip(scope, row, strict=True))])
        if chance.random() < 0.15:
            options.append([table, *(dlx.Colored(f"x{v}", 0) for v in scope[1:])])
        if chance.random() < 0.1:
            bounds[table] = (0, 1)
    used = {entry.item for option in options for entry in option[1:]}
    problem = dlx.Problem(options, list(tables), sorted(used), bounds)
    solutions = set()
    demands = [[(int(entry.item[1:]), entry.color) for entry in option[1:]] for option in options]
    for assignment in product(*map(range, values)):
        fitting = [[None] * (table in bounds) for table in tables]
        for number, demand in enumerate(demands):
            if all(assignment[variable] == value for variable, value in demand):
                fitting[options[number][0]].append(number)
        solutions.update(tuple(n for n in choice if n is not None) for choice in product(*fitting))
    return problem, sorted(solutions)


def coloring(vertices, edges, seed):
    """Colorings of a random graph with three colors, which symmetries permute."""
    ring = [(v, (v + 1) % vertices) for v in range(vertices)]  # so that no two options are alike
    chords = sorted(set(combinations(range(vertices), 2)).difference(ring))
    pairs = ring + random.Random(seed).sample(chords, edges - vertices)
    options = [[v, *((pair, c) for pair in pairs if v in pair)] for v in range(vertices) for c in range(3)]
    symmetries = [
        {(pair, c): (pair, images[c]) for pair in pairs for c in range(3)}
        for images in ([1, 2, 0], [1, 0, 2])
    ]
    return dlx.Problem(options, range(vertices), list(symmetries[0]), symmetries=symmetries)


def sudoku(box, holes, seed):
    """A full grid with some cells emptied."""
    n, chance = box * box, random.Random(seed)

    def items(r, c, d):
        return [("cell", r, c), ("row", r, d), ("column", c, d), ("box", r // box, c // box, d)]

    empty = sorted(chance.sample(list(product(range(n), repeat=2)), holes))
    needed = {item for r, c in empty for item in items(r, c, (r % box * box + r // box + c) % n)}
    options = (items(r, c, d) for r, c in empty for d in range(n))
    return dlx.Problem([option for option in options if needed.issuperset(option)])


def langford(n):
    pairs = [(k, i) for k in range(1, n + 1) for i in range(2 * n - k - 1)]
    return dlx.Problem([[f"pair {k}", i, i + k + 1] for k, i in pairs])


def random_matrix_with_amounts(seed):
    """As (matrix, solutions). Only matrices of orbits have amounts, so no Problem states one."""
    chance = random.Random(seed)
    items = range(chance.randint(1, 4))
    low = [chance.randint(0, 4) for _ in items]
    high = [least + chance.choice([0, 0, 1, 3]) for least in low]
    rows = [
        {item: chance.choice([1, 1, 2, 3]) for item in chance.sample(items, chance.randint(1, len(items)))}
        for _ in range(chance.randint(1, 9))
    ]
    starts = [sum(map(len, rows[:k])) for k in range(len(rows) + 1)]
    amounts = [amount for row in rows for amount in row.values()]
    matrix = Matrix.build(starts, [item for row in rows for item in row], low, high, amounts=amounts)
    subsets = (s for size in range(len(rows) + 1) for s in combinations(range(len(rows)), size))
    return matrix, sorted(
        s for s in subsets if all(low[i] <= sum(rows[k].get(i, 0) for k in s) <= high[i] for i in items)
    )
