"""The verbs for designers and the rules, each beside the plain loop or the peer that it replaces."""

import random
import tomllib
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import peers
import problems
import pytest
from harness import RESULTS, Answer, Timing, in_child, timed

import puzzles
from puzzles import Packing, render

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
DATES = MONTHS, [str(day) for day in range(1, 32)], "Sun Mon Tue Wed Thu Fri Sat".split()  # noqa: SIM905


def cube() -> Packing:
    return Packing("3x3x3", ["tetracubes:0..1", "pentacubes:0..1"])


def weekdays() -> Packing:
    board = "######./######./#######/#######/#######/#######/#######/....###"
    names = iter(label for group in DATES for label in group)
    labels = "/".join(
        " ".join(next(names) if mark == "#" else "." for mark in row) for row in board.split("/")
    )
    pieces = [*(f"pentominoes.{name}" for name in "IPTUWXY"), *(f"tetrominoes.{name}" for name in "OSL")]
    return Packing(board, pieces, labels=labels)


def example(name: str) -> Any:
    return puzzles.load(name)


def sets_by_a_loop() -> int:
    return len(
        Counter(
            frozenset(each.piece for each in one.placements) for one in cube().solutions(up_to="rotation")
        )
    )


def dates_by_a_loop() -> int:
    calendar = weekdays()
    return sum(calendar.without(date).count() for date in product(*DATES))


def new_calendar() -> Packing:
    """The bundled board, with seven of the pentominoes and one of three hexominoes."""
    bundled = tomllib.loads(example("a-puzzle-a-day").to_toml())
    pieces = ["pentominoes:0..1", *(f"hexominoes.{name}:0..1" for name in (20, 5, 11))]
    return Packing(bundled["board"], pieces, labels=bundled["labels"])


def calendars_by_a_loop() -> int:
    calendar = new_calendar()
    by_date = [calendar.without(date).count_by_set() for date in product(*DATES[:2])]
    return sum(min(counts.get(names, 0) for counts in by_date) for names in by_date[0])


def cards_by_a_loop() -> int:
    """With no grades, and no layout."""
    packing, chance = example("kanoodle"), random.Random(1)
    tilings = packing.sample(24, seed=1)
    for tiling in tilings:
        laid = chance.sample(tiling.placements, len(tiling.placements))
        for piece in list(laid):
            if packing.given(rest := [each for each in laid if each != piece]).count() == 1:
                laid = rest
    return len(tilings)


def booklet() -> int:
    cards = (packing := example("kanoodle")).challenges(24, seed=1)
    with TemporaryDirectory() as folder:
        render.save_booklet(packing.puzzle, cards, str(Path(folder, "cards.pdf")), "Kanoodle")
    return len(cards)


def crossroads_by_a_filter() -> int:
    def has_none(tiling: puzzles.Tiling) -> bool:
        owner = {cell: each.piece for each in tiling.placements for cell in each.cells}
        squares = ({owner[r + a, c + b] for a in (0, 1) for b in (0, 1)} for r in range(5) for c in range(9))
        return all(len(square) < 4 for square in squares)

    return sum(map(has_none, Packing("6x10", "pentominoes").solutions()))


def floor() -> Any:
    return problems.packing("8x7", "dominoes:any").problem()


ROWS: dict[str, tuple[Callable[[], int], Callable[[], int], int]] = {
    "the sets for 3×3×3": (lambda: len(cube().count_by_set("rotation")), sets_by_a_loop, 42798),
    "2,604 dates": (lambda: sum(weekdays().count_without_each(*DATES).values()), dates_by_a_loop, 198619),
    "the sets for a calendar": (
        lambda: sum(new_calendar().count_by_set(without_each=DATES[:2]).values()),
        calendars_by_a_loop,
        313,
    ),
    "24 cards for Kanoodle": (booklet, cards_by_a_loop, 24),
    "6×10 without crossroads": (
        lambda: sum(1 for _ in Packing("6x10", "pentominoes", rules="no-crossroads").solutions()),
        crossroads_by_a_filter,
        2252,
    ),
    "dominoes 8×7 into numpy": (
        lambda: len(np.concatenate(list(floor().batches()))),
        lambda: len(np.array(list(floor().solutions()))),
        1292697,
    ),
}


def _note(name: str, ours: Timing, theirs: Timing) -> None:
    table = RESULTS.notes.setdefault("Designing", [["Question", "By its verb", "By a loop", "Speed-up"]])
    speed = f"{'' if theirs.answer else 'over '}{theirs.seconds / ours.seconds:.3g}×"
    table.append([name, str(ours), str(theirs), speed])


@pytest.mark.parametrize("name", ROWS)
def test_against_a_loop(benchmark: Any, name: str) -> None:
    """On all cores, where the verbs use them."""
    verb, loop, answer = ROWS[name]
    ours, theirs = benchmark.pedantic(lambda: (min(timed(verb) for _ in range(2)), timed(loop)))
    assert ours[1] == theirs[1] == answer
    _note(name, Timing(ours[0], Answer(answer)), Timing(theirs[0], Answer(answer)))


def test_tetrasticks(benchmark: Any) -> None:
    """xcover gets twelve times as long as we take."""
    problem = example("tetrasticks").problem
    seconds, count = benchmark.pedantic(partial(timed, partial(problem.count, threads=1)))
    names = {item: str(number) for number, item in enumerate(problem.primary)}
    options = [[names[item] for item in option] for option in problem.options.values()]
    cells = [names[item] for item in problem.primary if item not in problem.bounds]
    bare = problems.Bare(options, cells, [names[item] for item in problem.bounds])
    peers.xcover(problems.queens(4))
    theirs, counted = in_child(partial(peers.xcover, bare), round(12 * seconds))
    assert count == 14360 and counted in (None, count)
    _note(
        "tetrasticks 5×5, against xcover",
        Timing(seconds, Answer(count)),
        Timing(theirs, counted and Answer(count)),
    )
