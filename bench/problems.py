"""The problems of the benchmark, as plain lists that every solver starts from."""

import random
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import dlx
import puzzles


@dataclass(frozen=True)
class Bare:
    """A matrix without hints. Items are strings, since the peers want that."""

    options: list[list[Any]]
    primary: list[str]
    secondary: list[str] = field(default_factory=list)
    bounds: dict[str, tuple[int, int | None]] = field(default_factory=dict)

    def problem(self) -> dlx.Problem:
        return dlx.Problem(self.options, self.primary, self.secondary, self.bounds)

    def shuffled(self, seed: int) -> "Bare":
        chance = random.Random(seed)
        options = [chance.sample(option, len(option)) for option in self.options]
        chance.shuffle(options)
        return replace(self, options=options, primary=chance.sample(self.primary, len(self.primary)))


def _all_primary(options: list[list[Any]], secondary: list[str]) -> Bare:
    items = dict.fromkeys(item for option in options for item in option if isinstance(item, str))
    return Bare(options, [item for item in items if item not in set(secondary)], secondary)


@cache
def packing(board: str, *pieces: str) -> Bare:
    """A piece in unlimited supply gets no item, as anyone would model it for the peers."""
    problem = puzzles.Packing(board, list(pieces)).problem
    unlimited = {item for item, bound in problem.bounds.items() if bound == (0, None)}
    names: dict[Hashable, str] = {
        item: f"i{k}" for k, item in enumerate(problem.primary) if item not in unlimited
    }
    options = [[names[item] for item in option if item in names] for option in problem.options.values()]
    bounds = {names[item]: bound for item, bound in problem.bounds.items() if item in names}
    return Bare(options, list(names.values()), bounds=bounds)


@cache
def queens(n: int) -> Bare:
    options = [[f"r{r}", f"c{c}", f"u{r + c}", f"d{r - c + n}"] for r in range(n) for c in range(n)]
    return _all_primary(options, sorted({item for option in options for item in option[2:]}))


@cache
def langford(n: int) -> Bare:
    options = [[f"n{k}", f"s{at}", f"s{at + k + 1}"] for k in range(1, n + 1) for at in range(2 * n - k - 1)]
    return _all_primary(options, [])


@cache
def word_squares(size: int, words: int) -> Bare:
    """Every row and column is one of some made-up words, whose letters are as uneven as a language's."""
    chance, letters = random.Random(1), "abcdefghijklmnopqrstuvwxyz"
    weights = [1 / (rank + 4) for rank in range(len(letters))]
    vocabulary = sorted({"".join(chance.choices(letters, weights, k=size)) for _ in range(words)})
    lines = {f"row{k}": [f"x{k}_{j}" for j in range(size)] for k in range(size)}
    lines |= {f"col{k}": [f"x{j}_{k}" for j in range(size)] for k in range(size)}
    options = [[line, *map(dlx.Colored, cells, word)] for line, cells in lines.items() for word in vocabulary]
    return Bare(options, list(lines), sorted({cell for cells in lines.values() for cell in cells}))


@cache
def edge_matching(size: int, colors: int) -> Bare:
    """Square tiles cut from a randomly colored grid, to be turned and laid so that touching edges agree."""
    chance = random.Random(1)
    sides = {
        f"p{r}_{c}": [f"h{r}_{c}", f"v{r}_{c + 1}", f"h{r + 1}_{c}", f"v{r}_{c}"]
        for r in range(size)
        for c in range(size)
    }
    paint = {edge: f"k{chance.randrange(colors)}" for edges in sides.values() for edge in edges}
    tiles = [[paint[edge] for edge in edges] for edges in sides.values()]
    options = [
        [place, f"t{number}", *map(dlx.Colored, edges, tile[turn:] + tile[:turn])]
        for place, edges in sides.items()
        for number, tile in enumerate(tiles)
        for turn in range(4)
    ]
    return _all_primary(options, list(paint))


@cache
def two_in_a_line(n: int) -> Bare:
    """Two counters in each row and column of a square, and at most two on any diagonal."""
    board = queens(n)
    bounds: dict[str, tuple[int, int | None]] = dict.fromkeys(board.primary, (2, 2))
    return Bare(
        board.options, board.primary + board.secondary, [], bounds | dict.fromkeys(board.secondary, (0, 2))
    )


@cache
def sudoku() -> Bare:
    """Option 9 * cell + digit writes that digit there."""
    places = [(r, c, d) for r in range(9) for c in range(9) for d in range(9)]
    return _all_primary(
        [[f"p{r}{c}", f"r{r}{d}", f"c{c}{d}", f"b{r // 3}{c // 3}{d}"] for r, c, d in places], []
    )


@cache
def hard_sudokus(count: int) -> list[list[int]]:
    """The clues of the hardest third, by nodes searched, of some random sudokus with no clue to spare."""
    chance, grid = random.Random(1), sudoku().problem()
    rated: list[tuple[int, list[int]]] = []
    while len(rated) < 3 * count:
        solution = grid.given(9 * cell + chance.randrange(9) for cell in chance.sample(range(81), 11)).solve()
        if solution is not None:
            clues = chance.sample(solution, 81)
            for clue in list(clues):
                fewer = [other for other in clues if other != clue]
                if len(list(grid.given(fewer).solutions(limit=2))) == 1:
                    clues = fewer
            reports: list[dlx.Progress] = []
            grid.given(clues).count(progress=reports.append)
            rated.append((reports[-1].nodes, clues))
    return [clues for _, clues in sorted(rated)[-count:]]


def sudoku_left_by(clues: list[int]) -> Bare:
    whole = sudoku()
    taken = {item for clue in clues for item in whole.options[clue]}
    return Bare(
        [option for option in whole.options if taken.isdisjoint(option)],
        [i for i in whole.primary if i not in taken],
    )
