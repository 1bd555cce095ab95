"""Several pieces to a hole. Now the holes compete for pieces, and the optimum is an integer program."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import dlx
from dlx import limits
from dlx.driver import Driver
from dlx.queries.first import first_solution
from puzzles.geometry import SQUARE, Cells
from puzzles.geometry.orientations import ways_to_lie
from puzzles.holes.grids import Stock
from puzzles.holes.matching import placement
from puzzles.holes.program import Column, maximise
from puzzles.model import Placement

MAX_ENTRIES = 5_000_000
TRIAL_SECONDS = 2.0
MAX_STATES = 3_000  # of partial fillings of one hole, before its recipes are given up as too many


class Spot(NamedTuple):
    """Where a piece can lie in every hole of some shape."""

    kind: bytes
    positions: tuple[int, ...]  # into the hole's cells, ascending


Spots = dict[bytes, list[Spot]]  # by the shape of the hole
Recipe = tuple[bytes, ...]  # the kinds, sorted and with repeats, that together fill a hole


def find_spots(stock: Stock) -> Spots:
    """The spots of every shape of hole, except those that plainly cannot be filled."""
    spots: Spots = {}
    entries, area = 0, stock.area
    for shape, holes in stock.holes.items():
        if len(holes[0]) > area:
            continue
        found = []
        for spot in _spots_in(holes[0], stock):
            found.append(spot)
            entries += len(spot.positions) * len(holes)
            if entries > MAX_ENTRIES:
                raise dlx.InputError(
                    f"the holes are too large to share: the ways to lay a piece in one "
                    f"cover more than the limit of {MAX_ENTRIES:,} cells"
                )
        if len({k for spot in found for k in spot.positions}) == len(holes[0]):
            spots[shape] = found
    return spots


def _spots_in(hole: Cells, stock: Stock) -> Iterator[Spot]:
    position = {cell: k for k, cell in enumerate(hole)}
    # The largest first, since a search that spends the small pieces early has none left for the gaps.
    for key, kind in sorted(stock.kinds.items(), key=lambda entry: -len(entry[1].cells)):
        if len(kind.cells) > len(hole):
            continue
        for cells in ways_to_lie(SQUARE, kind.cells, stock.moves):
            steps = [(r - cells[0][0], c - cells[0][1]) for r, c in cells]
            for row, column in hole:
                limits.check()
                if all((row + r, column + c) in position for r, c in steps):
                    yield Spot(key, tuple(sorted(position[row + r, column + c] for r, c in steps)))


def _recipes(size: int, spots: list[Spot], stock: Stock) -> dict[Recipe, tuple[Spot, ...]] | None:
    """One way to fill a hole for each choice of pieces that can. None if there are too many to list."""
    starting = defaultdict(list)
    for spot in spots:
        starting[spot.positions[0]].append((spot, sum(1 << k for k in spot.positions)))
    ways: dict[tuple[int, Recipe], tuple[Spot, ...]] = {(0, ()): ()}
    states = list(ways)
    for covered, recipe in states:  # grows while it is read
        limits.check()
        first_empty = (~covered & covered + 1).bit_length() - 1
        for spot, mask in starting[first_empty]:
            if covered & mask or recipe.count(spot.kind) == len(stock.kinds[spot.kind].names):
                continue
            state = covered | mask, tuple(sorted((*recipe, spot.kind)))
            if state not in ways:
                ways[state] = (*ways[covered, recipe], spot)
                states.append(state)
        if len(states) > MAX_STATES:
            return None
    return {recipe: way for (covered, recipe), way in ways.items() if covered.bit_count() == size}


class _SharingProgram:
    """The integer program, and what a unit of each column lays on the board.

    Small holes of one shape are pooled: a column says how many of them get one recipe. A large hole has a
    column for each spot, and one for being filled, which every cell must agree with.
    """

    def __init__(self, stock: Stock) -> None:
        self.stock = stock
        self.rows: dict[Hashable, tuple[int, int]] = {
            ("kind", key): (0, len(kind.names)) for key, kind in stock.kinds.items()
        }
        self.columns: list[Column] = []
        self.meanings: list[tuple[Iterator[Cells], tuple[Spot, ...]]] = []

    def add_pooled(self, shape: bytes, recipes: dict[Recipe, tuple[Spot, ...]]) -> None:
        holes = self.stock.holes[shape]
        self.rows["shape", shape] = (0, len(holes))
        unfilled = iter(holes)
        for recipe, way in recipes.items():
            uses: Counter[Hashable] = Counter([("shape", shape), *(("kind", kind) for kind in recipe)])
            self.columns.append(Column(len(holes[0]), len(holes), uses))
            self.meanings.append((unfilled, way))

    def add_single(self, hole: Cells, spots: list[Spot]) -> None:
        self.rows |= dict.fromkeys(hole, (0, 0))
        self.columns.append(Column(len(hole), 1, dict.fromkeys(hole, -1)))
        self.meanings.append((iter([hole]), ()))
        for spot in spots:
            uses: list[Hashable] = [("kind", spot.kind), *(hole[k] for k in spot.positions)]
            self.columns.append(Column(0, 1, dict.fromkeys(uses, 1)))
            self.meanings.append((iter([hole]), (spot,)))

    def solve(self) -> list[Placement]:
        values = maximise(self.columns, self.rows)
        laid = []
        for value, (holes, way) in zip(values, self.meanings, strict=True):
            for _ in range(value):
                hole = next(holes)
                laid += [_lay(spot, hole, self.stock) for spot in way]
        return laid


def _lay(spot: Spot, hole: Cells, stock: Stock) -> Placement:
    return placement(stock.kinds[spot.kind], tuple(hole[k] for k in spot.positions))


def best(stock: Stock, run: Driver) -> list[Placement]:
    spots = find_spots(stock)
    program = _SharingProgram(stock)
    large = []
    for shape, found in spots.items():
        limits.check()
        if (recipes := _recipes(len(stock.holes[shape][0]), found, stock)) is None:
            large.append(shape)
        else:
            program.add_pooled(shape, recipes)
    if large and (everything := _fill_all(stock, spots, run)):
        return everything
    for shape in large:
        for hole in stock.holes[shape]:
            limits.check()
            program.add_single(hole, spots[shape])
    return program.solve()


def _fill_all(stock: Stock, spots: Spots, run: Driver) -> list[Placement] | None:
    """Nothing beats filling every hole. In large ones, a search finds that far sooner than HiGHS."""
    area = _area(stock, spots)
    if area > stock.area:
        return None
    problem = _problem(stock, spots, area)
    try:
        seconds = min(run.seconds_left / 2, TRIAL_SECONDS)
        with run.aside(engine="auto", time_limit=seconds, threads=run.settings.get("threads")) as trial:
            solution = first_solution(problem.space, trial)
    except dlx.Stopped:
        limits.check()
        return None
    return [label for label in solution or () if isinstance(label, Placement)]


def _area(stock: Stock, spots: Spots) -> int:
    return sum(len(hole) for shape in spots for hole in stock.holes[shape])


def problem(stock: Stock, filled: int) -> dlx.Problem:
    """Its solutions are the fillings of exactly `filled` cells."""
    return _problem(stock, find_spots(stock), filled)


def _problem(stock: Stock, spots: Spots, filled: int) -> dlx.Problem:
    """An item counts the cells that stay empty.

    So that a hole is all or nothing, each cell has a twin item, which is covered either by leaving that cell
    empty or by the one option that declares its hole filled.
    """
    empty = _area(stock, spots) - filled
    options: dict[Hashable, list[Hashable]] = {}
    bounds: dict[Hashable, tuple[int, int]] = {"empty": (empty, empty)} if empty else {}
    unused = stock.area - filled
    for shape, found in spots.items():
        for hole in stock.holes[shape]:
            for spot in found:
                laid, kind = _lay(spot, hole, stock), stock.kinds[spot.kind]
                options[laid] = [("piece", laid.piece), *laid.cells]
                least = max(len(kind.names) - unused // len(kind.cells), 0)
                bounds["piece", laid.piece] = (least, len(kind.names))
            if empty:
                options["filled", *min(hole)] = [("twin", *cell) for cell in hole]
                options |= {("empty", *cell): ["empty", cell, ("twin", *cell)] for cell in hole}
    return dlx.Problem(options, bounds=bounds)
