"""Taking assemblies apart in the plainest way, with sets of cells, and a checker for plans.

What a sliding cell runs through is found from its outline in the plane, and not from the lattice's tables.
"""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import gcd

AXES = {"cube": [(1, 0, 0), (0, 1, 0), (0, 0, 1)], "prism": [(1, 0, 0), (0, 0, 2), (0, 1, 1), (0, 1, -1)]}


def plus(cell, step, times=1):
    return (cell[0] + times * step[0], cell[1] + times * step[1], cell[2] + times * step[2])


def directions(lattice):
    return [plus((0, 0, 0), axis, sign) for axis in AXES[lattice.name] for sign in (1, -1)]


def _inside(point, corners):
    edges = zip(corners, corners[1:] + corners[:1], strict=True)
    sides = [(x1 - x0) * (point[1] - y0) - (y1 - y0) * (point[0] - x0) for (x0, y0), (x1, y1) in edges]
    return min(sides) > 1e-9 or max(sides) < -1e-9


@cache
def entered(lattice, cell, step):
    """The cells that the middle of a cell is in, at some time during one step."""
    if step[0]:
        return {cell, plus(cell, step)}
    start, end = (
        [sum(axis) / len(axis) for axis in zip(*lattice.outline(each), strict=True)]
        for each in (cell, plus(cell, step))
    )
    points = [[a + (b - a) * k / 7 for a, b in zip(start, end, strict=True)] for k in range(8)]
    near = [plus(cell, (0, *offset)) for offset in product(range(-2, 3), repeat=2)]
    return {other for other in near if any(_inside(point, lattice.outline(other)) for point in points)}


def free_steps(lattice, moving, still, step, most):
    """How far some cells can slide among others, up to `most` steps."""
    for count in range(most):
        if any(entered(lattice, plus(cell, step, count), step) & still for cell in moving):
            return count
    return most


def is_free(lattice, moving, still, step):
    far = 2 + max(max(axis) - min(axis) for axis in zip(*moving, *still, strict=True))
    return free_steps(lattice, moving, still, step, far) == far


def first_separation(lattice, pieces):
    """The fewest moves to part a list of sets of cells, and the halves as {index: cells}; or None."""
    every = range(len(pieces))
    layer, level = [((0, 0, 0),) * len(pieces)], 1
    seen = set(layer)
    while layer:
        following = []
        for offsets in layer:
            now = [{plus(cell, by) for cell in cells} for cells, by in zip(pieces, offsets, strict=True)]
            for chosen in (c for size in every[1:] for c in combinations(every[1:], size)):
                halves = [{k: now[k] for k in every if (k in chosen) == side} for side in (True, False)]
                moving, still = (set().union(*half.values()) for half in halves)
                for step in directions(lattice):
                    if is_free(lattice, moving, still, step):
                        return level, halves
                    for count in range(1, free_steps(lattice, moving, still, step, 1000) + 1):
                        state = tuple(plus(offsets[k], step, count * (k in chosen)) for k in every)
                        if state not in seen:
                            seen.add(state)
                            following.append(state)
        layer, level = following, level + 1
    return None


def finest_parts(lattice, pieces):
    """The sets of keys of {key: cells} that stay together when all that can be parted is."""
    keys = list(pieces)
    found = first_separation(lattice, list(pieces.values())) if len(keys) > 1 else None
    if found is None:
        return [keys]
    return [part for half in found[1] for part in finest_parts(lattice, {keys[k]: half[k] for k in half})]


def groups_allow(puzzle, placements, parts):
    groups = {piece.name: piece.groups for piece in puzzle.pieces}
    clusters = [[placements[k].piece for k in part] for part in parts if len(part) > 1]
    for choice in product({group for each in groups.values() for group in each}, repeat=len(clusters)):
        taken = Counter(
            (name, group) for names, group in zip(clusters, choice, strict=True) for name in names
        )
        limits = [(count, groups[name].get(group, 0)) for (name, group), count in taken.items()]
        if all(most is None or count <= most for count, most in limits):
            return True
    return False


def comes_apart(puzzle, placements):
    pieces = {k: set(placement.cells) for k, placement in enumerate(placements)}
    return groups_allow(puzzle, placements, finest_parts(puzzle.lattice, pieces))


def replay(puzzle, placements, plan, shortest=False):
    """No move may collide with anything in the scene, and what is left together must be in a group."""
    lattice, now = puzzle.lattice, [set(placement.cells) for placement in placements]
    parts, levels, working = [set(range(len(now)))], [], None
    for move in plan.moves:
        chosen = set(move.placements)
        (part,) = (part for part in parts if chosen < part)
        if working is None:
            working, count = part, 0
            fewest = first_separation(lattice, [now[k] for k in sorted(part)])[0] if shortest else None
        assert part == working
        lengths = range(1, gcd(*move.by) + 1)
        ((step, length),) = (
            (step, n) for step in directions(lattice) for n in lengths if plus((0, 0, 0), step, n) == move.by
        )
        moving = set().union(*(now[k] for k in chosen))
        others = set().union(*(cells for k, cells in enumerate(now) if k not in chosen))
        assert free_steps(lattice, moving, others, step, length) == length
        count += 1
        if move.away:
            assert is_free(lattice, moving, set().union(*(now[k] for k in part - chosen)), step)
            assert fewest in (None, count)
            parts = [*(other for other in parts if other != part), chosen, part - chosen]
            working, levels = None, [*levels, count]
        for k in chosen:
            now[k] = {plus(cell, move.by) for cell in now[k]}
    assert working is None and list(plan.level) == levels
    assert groups_allow(puzzle, placements, parts)
