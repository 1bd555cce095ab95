"""Random small exact-cover problems, and their solutions by trying every subset of the options."""

import random
import warnings
from dataclasses import dataclass, field

from remembering import remembered

import dlx


@dataclass
class Case:
    options: list
    primary: list
    secondary: list = field(default_factory=list)
    bounds: dict = field(default_factory=dict)
    symmetries: list = field(default_factory=list)

    def problem(self, **extra):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # some options have no primary item, on purpose
            return dlx.Problem(
                self.options, self.primary, self.secondary, self.bounds, symmetries=self.symmetries, **extra
            )

    @property
    def colored(self):
        return any(isinstance(entry, dlx.Colored) for option in self.options for entry in option)

    @remembered
    def solutions(self, without=()):
        """Sorted. Subsets are dropped as soon as they have too much, and tested for too little at the end."""
        bounds = {item: self.bounds.get(item, (1, 1)) for item in self.primary}
        subsets = [((), [])]
        for number, option in enumerate(self.options):
            if any(entry in bounds for entry in option) and not any(item_of(e) in without for e in option):
                subsets += [
                    ((*chosen, number), used + list(option))
                    for chosen, used in subsets
                    if all(has_room(entry, used, bounds) for entry in option)
                ]
        needed = {item: low for item, (low, _) in bounds.items() if item not in without}
        return sorted(
            chosen for chosen, used in subsets if all(used.count(i) >= n for i, n in needed.items())
        )


def item_of(entry):
    return entry.item if isinstance(entry, dlx.Colored) else entry


def has_room(entry, used, bounds):
    if entry in bounds:
        return bounds[entry][1] is None or used.count(entry) < bounds[entry][1]
    rivals = [other for other in used if item_of(other) == item_of(entry)]
    return all(isinstance(entry, dlx.Colored) and other == entry for other in rivals)


def random_bounds(chance):
    low = chance.randint(0, 2)
    return low, chance.choice([low, low + 1, low + 2, None])


def random_option(chance, primary, secondary, colors):
    items = chance.sample(primary, chance.randint(0 if chance.random() < 0.05 else 1, min(3, len(primary))))
    for item in chance.sample(secondary, chance.randint(0, min(2, len(secondary)))):
        items.append(dlx.Colored(item, chance.choice(colors)) if colors and chance.random() < 0.8 else item)
    return items


def random_case(seed):
    chance = random.Random(seed)
    primary = list(range(chance.randint(1, 7)))
    secondary = list("xyz"[: chance.choice([0, 0, 1, 3])])
    colors = "rgbw"[: chance.choice([0, 0, 2, 4])]
    bounded = chance.random() < 0.5
    bounds = {item: random_bounds(chance) for item in primary if bounded and chance.random() < 0.5}
    size = chance.randint(0, 12 if bounded else 24)
    return Case(
        [random_option(chance, primary, secondary, colors) for _ in range(size)], primary, secondary, bounds
    )


def mapped(option, symmetry):
    return frozenset(
        dlx.Colored(symmetry.get(e.item, e.item), e.color)
        if isinstance(e, dlx.Colored)
        else symmetry.get(e, e)
        for e in option
    )


def symmetric_case(seed):
    """Items on rings, and some that stay put. The options are closed under turning, and maybe mirroring."""
    chance = random.Random(seed)
    size = chance.choice([2, 3, 4, 4, 6])
    rings = {
        name: [(name, k) for k in range(size)] for name in "abs"[chance.randint(0, 1) if size < 6 else 1 :]
    }
    symmetries = [{(name, k): (name, (k + 1) % size) for name in rings for k in range(size)}]
    if chance.random() < 0.5:
        symmetries.append({(name, k): (name, -k % size) for name in rings for k in range(size)})
    fixed = ["p", "q"][: chance.randint(0, 2)]
    primary, secondary = rings.get("a", []) + rings["b"] + fixed, rings["s"] * chance.randint(0, 1)
    symmetries = [{k: v for k, v in symmetry.items() if k in primary + secondary} for symmetry in symmetries]
    bounds = {item: random_bounds(chance) for item in fixed if chance.random() < 0.6}
    if size < 4 and chance.random() < 0.3:
        bounds |= dict.fromkeys(rings["b"], (chance.randint(0, 1), 2))
    colors, options = "rg"[: chance.choice([0, 2])], []
    while len(options) < (10 if bounds else 20):
        orbit = [frozenset(random_option(chance, primary, secondary, colors))]
        for option in orbit:
            orbit += {mapped(option, symmetry) for symmetry in symmetries}.difference(orbit)
        options += sorted((sorted(option, key=repr) for option in orbit), key=repr)
    return Case(options, primary, secondary, bounds, symmetries)


def classes(case, solutions):
    """The solutions grouped by symmetry. The k-th of equal options goes to the k-th of their images."""
    equals = {}
    for number, option in enumerate(case.options):
        equals.setdefault(frozenset(option), []).append(number)
    moves = [
        {n: m for option, own in equals.items() for n, m in zip(own, equals[mapped(option, s)], strict=True)}
        for s in case.symmetries
    ]
    found, seen = [], set()
    for solution in solutions:
        if solution not in seen:
            orbit = [solution]
            for member in orbit:
                orbit += {tuple(sorted(move[n] for n in member)) for move in moves}.difference(orbit)
            seen.update(orbit)
            found.append(set(orbit))
    return found


def queens(n):
    options = [
        [("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r in range(n) for c in range(n)
    ]
    return dlx.Problem(options, secondary={item for option in options for item in option[2:]})


def dominoes(rows, columns, **extra):
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    pairs = [[(r, c), (r + dr, c + dc)] for r, c in cells for dr, dc in ((0, 1), (1, 0))]
    return dlx.Problem([pair for pair in pairs if pair[1][0] < rows and pair[1][1] < columns], cells, **extra)
