"""Families of hard exact-cover problems. Each function gives the same problem on every run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations, product
from typing import Any, TypeVar

from problems import Bare

import dlx
from dlx import Colored

Thing = TypeVar("Thing")
Cell = tuple[int, int]
Bounds = dict[str, tuple[int, int | None]]

NUMBERS = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN", "ELEVEN", "TWELVE"]


@dataclass(frozen=True)
class Priced(Bare):
    costs: list[int] = field(default_factory=list)

    def problem(self) -> dlx.Problem:
        return dlx.Problem(self.options, self.primary, self.secondary, self.bounds, costs=self.costs)


class Dice:
    """A generator whose draws do not depend on the version of Python."""

    def __init__(self, seed: int) -> None:
        self._state = seed * 2654435761 + 1

    def below(self, n: int) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % (1 << 64)
        return (self._state >> 33) % n

    def shuffled(self, things: Iterable[Thing]) -> list[Thing]:
        row = list(things)
        for k in range(len(row) - 1, 0, -1):
            j = self.below(k + 1)
            row[k], row[j] = row[j], row[k]
        return row

    def some(self, n: int, k: int) -> list[int]:
        """So many different numbers below n."""
        drawn: set[int] = set()
        while len(drawn) < k:
            drawn.add(self.below(n))
        return sorted(drawn)


def _bare(primary: Iterable[str], options: Iterable[list[Any]], bounds: Bounds | None = None) -> Bare:
    """Items that the options use and that are not primary are secondary."""
    rows, known = list(options), dict.fromkeys(primary)
    used = dict.fromkeys(entry.item if isinstance(entry, Colored) else entry for row in rows for entry in row)
    return Bare(rows, list(known), [item for item in used if item not in known], bounds or {})


def _priced(bare: Bare, dice: Dice, least: int, most: int) -> Priced:
    costs = [least + dice.below(most - least + 1) for _ in bare.options]
    return Priced(bare.options, bare.primary, bare.secondary, bare.bounds, costs)


def _grid(rows: int, columns: int) -> list[Cell]:
    return list(product(range(rows), range(columns)))


def _names(cells: Iterable[Cell], prefix: str = "") -> list[str]:
    return [f"{prefix}{r}.{c}" for r, c in cells]


def _painted(items: Iterable[str], colors: Iterable[Any]) -> Iterator[Colored]:
    return (Colored(item, f"c{color}") for item, color in zip(items, colors, strict=True))


def _latin_square(n: int, dice: Dice) -> list[list[int]]:
    """Row after row, each a random matching of columns to the symbols that they lack."""

    def place(column: int, seen: set[int]) -> bool:
        for symbol in free[column]:
            if symbol not in seen:
                seen.add(symbol)
                if symbol not in holder or place(holder[symbol], seen):
                    holder[symbol] = column
                    return True
        return False

    square: list[list[int]] = []
    for _ in range(n):
        free = [dice.shuffled(sorted(set(range(n)) - {row[c] for row in square})) for c in range(n)]
        holder: dict[int, int] = {}
        for column in dice.shuffled(range(n)):
            place(column, set())
        square.append(sorted(holder, key=holder.__getitem__))
    return square


def _completion(square: list[list[int]], holes: int, dice: Dice, box: int = 0) -> Bare:
    def items(r: int, c: int, d: int) -> list[str]:
        boxes = [f"b{r // box * box + c // box}.{d}"] if box else []
        return [f"p{r}.{c}", f"r{r}.{d}", f"c{c}.{d}", *boxes]

    n = len(square)
    empty = sorted(dice.shuffled(_grid(n, n))[:holes])
    primary = dict.fromkeys(item for r, c in empty for item in items(r, c, square[r][c]))
    options = (items(r, c, d) for r, c in empty for d in range(n))
    return _bare(primary, (option for option in options if all(item in primary for item in option)))


def quasigroup(n: int, holes: int, seed: int) -> Bare:
    dice = Dice(seed)
    return _completion(_latin_square(n, dice), holes, dice)


def sudoku(box: int, holes: int, seed: int) -> Bare:
    dice, n = Dice(seed), box * box
    rows, columns = (
        [band * box + k for band in dice.shuffled(range(box)) for k in dice.shuffled(range(box))]
        for _ in "rc"
    )
    return _completion(
        [[(r % box * box + r // box + c) % n for c in columns] for r in rows], holes, dice, box
    )


def transversals(n: int, seed: int) -> Bare:
    square = _latin_square(n, Dice(seed))
    options = ([f"r{r}", f"c{c}", f"s{square[r][c]}"] for r, c in _grid(n, n))
    return _bare((f"{x}{k}" for x in "rcs" for k in range(n)), options)


def kakuro(n: int, seed: int) -> Bare:
    """A random filled grid with runs of at most four cells; an option fills one run."""
    dice = Dice(seed)
    digit: dict[Cell, int] = {}

    def run_from(r: int, c: int, dr: int, dc: int) -> list[Cell]:
        return [(r, c), *run_from(r + dr, c + dc, dr, dc)] if (r, c) in digit else []

    for r, c in _grid(n, n):
        if (r + 2 * c) % 5:
            seen = {digit[cell] for cell in run_from(r - 1, c, -1, 0) + run_from(r, c - 1, 0, -1)}
            digit[r, c] = dice.shuffled(d for d in range(1, 10) if d not in seen)[0]
    primary, options = [], []
    for (r, c), (way, dr, dc) in product(digit, [("A", 0, 1), ("D", 1, 0)]):
        if (r - dr, c - dc) not in digit:
            run = run_from(r, c, dr, dc)
            total = sum(digit[cell] for cell in run)
            primary.append(f"{way}{r}.{c}")
            fills = (fill for fill in permutations(range(1, 10), len(run)) if sum(fill) == total)
            options += [[primary[-1], *_painted(_names(run), fill)] for fill in fills]
    return _bare(primary, options)


def coloring(n: int, m: int, colors: int, seed: int) -> Bare:
    """Colorings of a random graph with n vertices and m edges."""
    dice = Dice(seed)
    drawn: set[Cell] = set()
    while len(drawn) < m:
        u, v = dice.below(n), dice.below(n)
        if u < v:
            drawn.add((u, v))
    edges = list(enumerate(sorted(drawn)))
    options = ([f"v{v}", *(f"e{k}.{c}" for k, edge in edges if v in edge)] for v, c in _grid(n, colors))
    return _bare((f"v{v}" for v in range(n)), options)


def tables(n: int, values: int, m: int, allowed: int, seed: int) -> Bare:
    """A random constraint problem: each of m triples of variables has a table of allowed values."""
    dice, options = Dice(seed), []
    for k in range(m):
        scope = [f"x{v}" for v in dice.shuffled(range(n))[:3]]
        rows = sorted(dice.shuffled(product(range(values), repeat=3))[:allowed])
        options += [[f"t{k}", *_painted(scope, row)] for row in rows]
    return _bare((f"t{k}" for k in range(m)), options)


def slitherlink(n: int, percent: int, seed: int) -> Bare:
    """Sets of loops that fit the clues. A single loop is not demanded."""
    dice, primary = Dice(seed), []
    inside = {cell for cell in _grid(n, n) if dice.below(2)}
    options: list[list[Any]] = []

    def is_crossing(r: int, c: int) -> bool:
        a, b, below_a, below_b = (cell in inside for cell in [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)])
        return a == below_b != b == below_a

    def demand(name: str, edges: list[str], sizes: Sequence[int]) -> None:
        primary.append(name)
        ways = (bits for bits in product((0, 1), repeat=len(edges)) if sum(bits) in sizes)
        options.extend([name, *_painted(edges, bits)] for bits in ways)

    while crossings := [cell for cell in _grid(n - 1, n - 1) if is_crossing(*cell)]:
        for r, c in crossings:
            inside ^= {(r + dice.below(2), c + dice.below(2))}
    for r, c in _grid(n + 1, n + 1):
        across = [f"h{r}.{j}" for j in (c - 1, c) if 0 <= j < n]
        demand(f"p{r}.{c}", across + [f"v{i}.{c}" for i in (r - 1, r) if 0 <= i < n], (0, 2))
    for r, c in _grid(n, n):
        if dice.below(100) < percent:
            around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
            clue = sum(((r, c) in inside) != (cell in inside) for cell in around)
            demand(f"c{r}.{c}", [f"h{r}.{c}", f"h{r + 1}.{c}", f"v{r}.{c}", f"v{r}.{c + 1}"], (clue,))
    return _bare(primary, options)


def districts(n: int, extra: int, size: int, seed: int) -> Bare:
    """Partitions of a sparse network (a random tree and some more edges) into small connected parts."""
    dice = Dice(seed)
    near: list[set[int]] = [set() for _ in range(n)]
    edges = [(dice.below(v), v) for v in range(1, n)] + [(dice.below(n), dice.below(n)) for _ in range(extra)]
    for u, v in edges:
        near[u].add(v)
        near[v].add(u)
    parts = layer = {frozenset([v]) for v in range(n)}
    for _ in range(size - 1):
        layer = {part | {w} for part in layer for v in part for w in near[v] - part}
        parts = parts | layer
    return _bare(
        (f"v{v}" for v in range(n)), ([f"v{v}" for v in part] for part in sorted(map(sorted, parts)))
    )


def word_search(words: list[str], rows: int, columns: int) -> Bare:
    options = []
    for word, (r, c), dr, dc in product(words, _grid(rows, columns), (-1, 0, 1), (-1, 0, 1)):
        cells = [(r + k * dr, c + k * dc) for k in range(len(word))]
        if (dr or dc) and 0 <= cells[-1][0] < rows and 0 <= cells[-1][1] < columns:
            options.append([word, *_painted(_names(cells), word)])
    return _bare(words, options)


def graceful(clique: int, path: int) -> Bare:
    """Graceful labelings of the product of a clique and a path."""
    edges = [(p * clique + a, p * clique + b) for p in range(path) for a, b in combinations(range(clique), 2)]
    edges += [(v, v + clique) for v in range(clique * (path - 1))]
    options = (
        [f"d{abs(a - b)}", f"e{u}-{v}", *_painted([f"v{u}", f"v{v}", f"l{a}", f"l{b}"], [a, b, u, v])]
        for u, v in edges
        for a, b in permutations(range(len(edges) + 1), 2)
    )
    return _bare([f"d{k + 1}" for k in range(len(edges))] + [f"e{u}-{v}" for u, v in edges], options)


def edge_matching(rows: int, columns: int, colors: int, seed: int) -> Bare:
    """Square tiles cut from a random picture with a plain border, as in MacMahon's puzzles."""

    def sides(r: int, c: int) -> list[str]:
        return [f"h{r}.{c}", f"v{r}.{c + 1}", f"h{r + 1}.{c}", f"v{r}.{c}"]

    def rim(r: int, c: int) -> list[bool]:
        return [r == 0, c == columns - 1, r == rows - 1, c == 0]

    dice, cells, options = Dice(seed), _grid(rows, columns), []
    paint: dict[str, int] = {}
    for cell in cells:
        for side, outer in zip(sides(*cell), rim(*cell), strict=True):
            paint.setdefault(side, 0 if outer else 1 + dice.below(colors))
    tiles = dice.shuffled([paint[side] for side in sides(*cell)] for cell in cells)
    for (t, tile), (r, c) in product(enumerate(tiles), cells):
        for turned in sorted({tuple(tile[k:] + tile[:k]) for k in range(4)}):
            if [color == 0 for color in turned] == rim(r, c):
                inner = {side: color for side, color in zip(sides(r, c), turned, strict=True) if color}
                options.append([f"t{t}", f"{r}.{c}", *_painted(inner, inner.values())])
    return _bare([f"t{t}" for t in range(len(tiles))] + _names(cells), options)


def domination(n: int, queens: int) -> Bare:
    cells = _grid(n, n)
    options = (
        ["Q", *_names((i, j) for i, j in cells if i == r or j == c or abs(i - r) == abs(j - c))]
        for r, c in cells
    )
    bounds: Bounds = {"Q": (queens, queens), **dict.fromkeys(_names(cells), (1, queens))}
    return _bare(bounds, options, bounds)


def costas(n: int) -> Bare:
    """Costas arrays. An option places the dots of two columns, and takes their difference."""
    pairs = list(combinations(range(n), 2))
    options = (
        [f"p{i}.{j}", f"d{j - i}.{b - a}", *_painted([f"x{i}", f"x{j}", f"y{a}", f"y{b}"], [a, b, i, j])]
        for i, j in pairs
        for a, b in permutations(range(n), 2)
    )
    return _bare(_names(pairs, "p"), options)


def euler_square(n: int) -> Bare:
    """Two orthogonal Latin squares, with their first rows and one first column in order."""
    pairs = list(combinations(range(4), 2))  # of the row, the column and the two symbols
    options = []
    for entry in product(range(n), repeat=4):
        row, column, a, b = entry
        if (row > 0 or a == b == column) and (column > 0 or a == row):
            options.append([f"{i}{j}.{entry[i]}.{entry[j]}" for i, j in pairs])
    return _bare((name for i, j in pairs for name in _names(_grid(n, n), f"{i}{j}.")), options)


def star_battle(n: int, stars: int, seed: int) -> Bare:
    """So many stars in each row, column and random region, and no two touch."""
    dice = Dice(seed)
    region = {cell: k for k, cell in enumerate(dice.shuffled(_grid(n, n))[:n])}
    while len(region) < n * n:
        for k in range(n):
            own = [cell for cell in region if region[cell] == k]
            if rim := [near for cell in own for near in _beside(cell, n) if near not in region]:
                region[rim[dice.below(len(rim))]] = k
    options = (
        [f"r{r}", f"c{c}", f"g{region[r, c]}", *_names(((r + i, c + j) for i, j in _grid(2, 2)), "x")]
        for r, c in _grid(n, n)
    )
    bounds: Bounds = {f"{letter}{k}": (stars, stars) for letter in "rcg" for k in range(n)}
    return _bare(bounds, options, bounds)


def _beside(cell: Cell, n: int) -> list[Cell]:
    r, c = cell
    around = (r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)
    return [near for near in around if min(near) >= 0 and max(near) < n]


def planted(items: int, size: int, extra: int, seed: int) -> Bare:
    """A partition hidden among random sets of the same size."""
    dice = Dice(seed)
    order = dice.shuffled(range(items))
    sets = [sorted(order[k : k + size]) for k in range(0, items, size)]
    sets += [dice.some(items, size) for _ in range(extra)]
    return _bare((f"i{k}" for k in range(items)), ([f"i{k}" for k in each] for each in dice.shuffled(sets)))


def job_shop(jobs: int, machines: int, horizon: int, seed: int) -> Bare:
    """Schedules within the horizon. An option starts one operation.

    It takes the machine for its time. The items named b keep it from overlapping the job's next operation.
    """
    dice, primary, options = Dice(seed), [], []
    for job in range(jobs):
        route = [(machine, 1 + dice.below(6)) for machine in dice.shuffled(range(machines))]
        lengths = [length for _, length in route]
        for k, (machine, length) in enumerate(route):
            first, last = sum(lengths[:k]), horizon - sum(lengths[k:])
            primary.append(f"o{job}.{k}")
            for start in range(first, last + 1):
                option = [primary[-1], *(f"m{machine}.{time}" for time in range(start, start + length))]
                if k > 0:
                    option += [f"b{job}.{k}.{time}" for time in range(start, last)]
                if k + 1 < machines:
                    option += [f"b{job}.{k + 1}.{time}" for time in range(first + length, start + length)]
                options.append(option)
    return _bare(primary, options)


def golfers(groups: int, size: int, weeks: int) -> Bare:
    """Each week all play in groups, and no two meet twice. The first week is fixed, and left out."""
    players = range(groups * size)
    new = [each for each in combinations(players, size) if len({k // size for k in each}) == size]
    options = [
        [*(f"week{week}.{k}" for k in group), *(f"pair{a}.{b}" for a, b in combinations(group, 2))]
        for week in range(1, weeks)
        for group in new
    ]
    return _bare((f"week{week}.{k}" for week in range(1, weeks) for k in players), options)


def partial_tree(n: int, width: int, seed: int) -> Bare:
    """The independent sets of a random graph of small tree width and large path width."""
    dice, bags, edges = Dice(seed), [list(range(width))], []
    for vertex in range(width, n):
        bag = dice.shuffled(bags[dice.below(len(bags))])[:width]
        edges += [(other, vertex) for other in bag if dice.below(100) < 35]
        bags.append([*bag, vertex])
    return _independent_sets(n, edges)


def cubic_graph(n: int, seed: int) -> Bare:
    """The independent sets of a random graph with three edges at each vertex."""
    dice = Dice(seed)
    while True:
        ends = dice.shuffled(vertex for vertex in range(n) for _ in range(3))
        edges = {(min(pair), max(pair)) for pair in zip(ends[::2], ends[1::2], strict=True)}
        if 2 * len(edges) == 3 * n and all(a != b for a, b in edges):
            return _independent_sets(n, sorted(edges))


def _independent_sets(n: int, edges: list[tuple[int, int]]) -> Bare:
    left_out = [[f"v{vertex}"] for vertex in range(n)]
    taken = [[f"v{vertex}", *_names((edge for edge in edges if vertex in edge), "e")] for vertex in range(n)]
    return _bare((f"v{vertex}" for vertex in range(n)), taken + left_out)


def priced_dominoes(n: int, seed: int) -> Priced:
    """The cheapest domino tiling: a bipartite matching, so the linear relaxation is exact."""
    cells = _grid(n, n)
    pairs = ([(r, c), other] for r, c in cells for other in [(r, c + 1), (r + 1, c)] if max(other) < n)
    return _priced(_bare(_names(cells), map(_names, pairs)), Dice(seed), 0, 999)


def assignment3(n: int, seed: int) -> Priced:
    """The axial three-index assignment problem, with uniform costs."""
    options = ([f"a{i}", f"b{j}", f"c{k}"] for i, j, k in product(range(n), repeat=3))
    return _priced(_bare((f"{x}{k}" for x in "abc" for k in range(n)), options), Dice(seed), 0, 999)


def rota(people: int, days: int, need: int, seed: int) -> Priced:
    """Three shifts a day, an even load, one shift a day at most, and no early shift after a night."""
    load = days * 3 * need // people
    options = (
        [f"s{d}.{s}", f"w{p}", f"d{p}.{d}", *([f"r{p}.{d - (s == 0)}"] if s != 1 else [])]
        for p, d, s in product(range(people), range(days), range(3))
    )
    bounds: Bounds = dict.fromkeys(_names(_grid(days, 3), "s"), (need, need))
    bounds |= {f"w{p}": (load - 1, load + 1) for p in range(people)}
    return _priced(_bare(bounds, options, bounds), Dice(seed), 1, 9)


def auction(goods: int, bids: int, seed: int) -> Priced:
    """Each bid takes a few goods at a discount. A good that no bid takes costs its full price."""
    dice = Dice(seed)
    lots = [dice.some(goods, 3 + dice.below(4)) for _ in range(bids)]
    costs = [dice.below(60 * len(lot)) for lot in lots] + [100] * goods
    options = [[f"g{good}" for good in lot] for lot in [*lots, *([good] for good in range(goods))]]
    return Priced(options, [f"g{good}" for good in range(goods)], costs=costs)


def vertex_cover(n: int, percent: int, seed: int) -> Priced:
    """The lightest vertex cover of a random graph. The other vertices are an independent set."""
    dice = Dice(seed)
    bare = _independent_sets(n, [edge for edge in combinations(range(n), 2) if dice.below(100) < percent])
    costs = [0] * n + [1 + dice.below(20) for _ in range(n)]
    return Priced(bare.options, bare.primary, bare.secondary, costs=costs)


def spin_glass(n: int, seed: int) -> Priced:
    """A square of spins. Each bond between two has a random cost for each way in which they can point."""
    bonds = [(cell, other) for cell in _grid(n, n) for other in _beside(cell, n) if cell < other]
    options = (
        [f"b{k}", *_painted(_names(bond), spins)] for k, bond in enumerate(bonds) for spins in _grid(2, 2)
    )
    return _priced(_bare((f"b{k}" for k in range(len(bonds))), options), Dice(seed), 0, 9)


def timetable(classes: int, days: int, hours: int, seed: int) -> Bare:
    """Each class has each teacher so often in a week, and at most once a day. Nobody has a free hour."""
    dice, lessons = Dice(seed), Counter[Cell]()
    for _ in range(days):
        teachers = dice.shuffled(range(classes))
        for shift in dice.some(classes, hours):
            lessons.update((pupils, teachers[(pupils + shift) % classes]) for pupils in range(classes))
    options = [
        [f"l{c}.{t}", f"c{c}.{day}.{hour}", f"t{t}.{day}.{hour}", f"once{c}.{t}.{day}"]
        for c, t in lessons
        for day, hour in _grid(days, hours)
    ]
    bounds: Bounds = {f"l{c}.{t}": (times, times) for (c, t), times in lessons.items()}
    return _bare([*bounds, *(slot for _, slot, _, _ in options)], options, bounds)
