"""Six families on which the scheduler is measured, and never tuned. Keep them out of shares.py."""

from collections.abc import Iterator
from itertools import combinations, groupby, permutations, product
from typing import Any

from families import Dice
from problems import Bare

from dlx import Colored


def _matrix(primary: list[str], options: list[list[Any]]) -> Bare:
    """Items that the options use and that are not primary are secondary."""
    used = {entry.item if isinstance(entry, Colored) else entry for option in options for entry in option}
    return Bare(options, primary, sorted(used - set(primary)))


def triple_systems(n: int, laid: int) -> Bare:
    """Steiner triple systems: each pair of n points lies in one triple.

    The triples through point 0 are fixed, and so many of those through point 1.
    """
    fixed = [(0, k, k + 1) for k in range(1, n, 2)] + [(1, 3, 5), (1, 4, 7), (1, 6, 9), (1, 8, 11)][:laid]
    taken = {pair for triple in fixed for pair in combinations(triple, 2)}
    triples = (list(combinations(triple, 2)) for triple in combinations(range(n), 3))
    options = [[f"{a}.{b}" for a, b in pairs] for pairs in triples if taken.isdisjoint(pairs)]
    return _matrix([f"{a}.{b}" for a, b in combinations(range(n), 2) if (a, b) not in taken], options)


def matchings(n: int, degree: int, seed: int) -> Bare:
    """The perfect matchings of a graph that is the union of so many random ones."""
    dice, edges = Dice(seed), set[tuple[int, ...]]()
    for _ in range(degree):
        order = dice.shuffled(range(n))
        edges.update(tuple(sorted(order[k : k + 2])) for k in range(0, n, 2))
    return _matrix([f"v{k}" for k in range(n)], [[f"v{a}", f"v{b}"] for a, b in sorted(edges)])


def all_intervals(n: int) -> Bare:
    """The orders of n notes in which every interval comes once between neighbours."""
    options = [
        [
            f"step{k}",
            f"interval{abs(a - b)}",
            *(Colored(f"place{k}", f"n{a}"), Colored(f"place{k + 1}", f"n{b}")),
            *(Colored(f"note{a}", f"p{k}"), Colored(f"note{b}", f"p{k + 1}")),
        ]
        for k in range(n - 1)
        for a, b in permutations(range(n), 2)
    ]
    return _matrix([f"step{k}" for k in range(n - 1)] + [f"interval{k}" for k in range(1, n)], options)


def shikaku(n: int, area: int, seed: int) -> Bare:
    """Cut a square into rectangles of at most this area, each of which holds one of some random dots."""
    cells = list(product(range(n), repeat=2))
    dots = set(Dice(seed).shuffled(cells)[: n * n // 3])
    options = []
    for (top, left), (height, width) in product(cells, product(range(1, area + 1), repeat=2)):
        if height * width <= area and top + height <= n and left + width <= n:
            inside = list(product(range(top, top + height), range(left, left + width)))
            if len(dots.intersection(inside)) == 1:
                options.append([f"{r}.{c}" for r, c in inside])
    return _matrix([f"{r}.{c}" for r, c in cells], options)


def nonogram(n: int, percent: int, seed: int) -> Bare:
    """The clues of a random picture. An option is one way to paint a row or a column."""
    dice = Dice(seed)
    black = {cell: dice.below(100) < percent for cell in product(range(n), repeat=2)}
    lines = {f"row{r}": [(r, c) for c in range(n)] for r in range(n)}
    lines |= {f"column{c}": [(r, c) for r in range(n)] for c in range(n)}
    options = []
    for name, cells in lines.items():
        runs = [len(list(run)) for is_black, run in groupby(black[cell] for cell in cells) if is_black]
        for paint in _paintings(runs, n):
            colors = (Colored(f"{r}.{c}", color) for (r, c), color in zip(cells, paint, strict=True))
            options.append([name, *colors])
    return _matrix(list(lines), options)


def _paintings(runs: list[int], length: int) -> Iterator[str]:
    """Each run goes into a gap of its own among the white cells."""
    white = length - sum(runs)
    for gaps in combinations(range(white + 1), len(runs)):
        run_at = dict(zip(gaps, runs, strict=True))
        yield "w".join("b" * run_at.get(gap, 0) for gap in range(white + 1))


def equal_triples(n: int, largest: int, seed: int) -> Bare:
    """Split 3n numbers into n triples of equal sum. The numbers are drawn so that this can be done."""
    dice, total, numbers = Dice(seed), 3 * largest // 2, list[int]()
    while len(numbers) < 3 * n:
        a, b = 1 + dice.below(largest), 1 + dice.below(largest)
        if 0 < total - a - b <= largest:
            numbers += [a, b, total - a - b]
    named = [(f"number{k}", number) for k, number in enumerate(dice.shuffled(numbers))]
    triples = (each for each in combinations(named, 3) if sum(number for _, number in each) == total)
    return _matrix([name for name, _ in named], [[name for name, _ in triple] for triple in triples])
