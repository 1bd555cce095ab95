"""Random matrices with colors, bounds and amounts, which often fall into parts; and their solutions."""

import random

import numpy as np

import dlx
from dlx.model.matrix import Matrix, Task


def random_matrix(seed):
    """With a task. Options draw their items from a window, so that far ones are independent."""
    chance = random.Random(seed)
    counted, painted = chance.randint(1, 9), chance.choice([0, 0, 2, 6])
    kinds = [(1, 1)] * 6 + [(0, 1)] * 2 + [(0, 2), (2, 2), (1, 3), (2, 4), (0, 0)] * chance.randint(0, 1)
    bounds = [chance.choice(kinds) for _ in range(counted)]
    bounds += [(0, 1)] * painted
    window, heavy, options = chance.choice([1, 2, 3, 9]), chance.choice([0, 0, 0.2]), []
    for _ in range(chance.randint(counted, 16)):
        first = chance.randrange(counted)
        near = range(first, min(first + window, counted))
        own = chance.sample(near, chance.randint(1, min(3, len(near))))
        option = [(item, 0, 1 + (chance.random() < heavy)) for item in own]
        for item in {counted + (first + k) * painted // (counted + 2) for k in range(chance.randint(0, 2))}:
            option += [(item, chance.choice([0, 1, 1, 1, 2, 2]), 1)] if painted else []
        options.append(option)
    items, colors, amounts = zip(*(entry for option in options for entry in option), strict=True)
    starts = np.cumsum([0, *map(len, options)])
    order = np.array(chance.sample(range(len(bounds)), len(bounds))) if seed % 2 else None
    matrix = Matrix.build(
        starts, items, *zip(*bounds, strict=True), colors=colors, amounts=amounts, order=order
    )

    def some(count):
        return tuple(chance.sample(range(count), int(chance.random() < 0.15)))

    return matrix, Task(some(len(options)), some(len(options)), some(len(bounds)))


def banded_problem(seed):
    """Too large for brute force, but not for a search. Each option holds items that are near each other."""
    chance, count = random.Random(seed), 18
    bounds = {k: chance.choice([(0, 1), (1, 2), (2, 2)]) for k in range(count) if chance.random() < 0.12}
    options = []
    for first in list(range(count)) * chance.randint(3, 5):
        near = range(first + 1, min(first + 4, count))
        options.append([first, *chance.sample(near, chance.randint(0, min(2, len(near))))])
        for spot in chance.sample(range(first // 2, first // 2 + 3), chance.choice([0, 1, 1, 2])):
            options[-1].append(dlx.Colored(~spot, chance.randint(0, 1)) if chance.random() < 0.9 else ~spot)
    spots = {getattr(entry, "item", entry) for option in options for entry in option}.difference(range(count))
    return dlx.Problem(options, range(count), sorted(spots), bounds)


def all_solutions(matrix, task=Task()):  # noqa: B008
    """Sorted; by trying every subset that does not yet have too much."""
    low, high = matrix.low.tolist(), matrix.high.tolist()
    for item in task.dropped:
        low[item] = high[item] = 0
    entries = list(zip(matrix.items.tolist(), matrix.colors.tolist(), matrix.amounts.tolist(), strict=True))
    subsets = [((), [0] * len(low), frozenset())]
    for option in sorted(set(range(matrix.option_count)).difference(task.excluded)):
        own = entries[matrix.starts[option] : matrix.starts[option + 1]]
        paint = {(item, color) for item, color, _ in own if color}
        for chosen, totals, painted in subsets[:]:
            totals = totals[:]
            for item, color, amount in own:
                totals[item] += 0 if (item, color) in painted else amount
            if all(map(int.__le__, totals, high)):
                subsets.append(((*chosen, option), totals, painted | paint))
    complete = (chosen for chosen, totals, _ in subsets if all(map(int.__le__, low, totals)))
    return sorted(chosen for chosen in complete if set(task.chosen) <= set(chosen))
