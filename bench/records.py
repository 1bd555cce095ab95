"""Check the terms in docs/reference/records.md modulo a large prime, by a counter apart from the engines.

    python bench/records.py [A233807 ...]

It goes through the cells row by row, with a sorted list of the ways in which those ahead are covered.
"""

import re
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numba
import numpy as np

PRIME = 2**61 - 1
USED = 1 << 62  # in a state: the piece that may be used only once is on the board

Cell = tuple[int, int]
Cells = frozenset[Cell]
Turn = Callable[[int, int], Cell]


def shapes(*drawings: str) -> list[list[Cell]]:
    rows = [drawing.split("/") for drawing in drawings]
    return [
        [(r, c) for r, row in enumerate(own) for c, mark in enumerate(row) if mark == "#"] for own in rows
    ]


MONOMINO, SQUARE, STAIRS = shapes("#"), shapes("##/##"), shapes("#../##./###")
DOMINO, ELL = shapes("##", "#/#"), shapes("##/#.", "##/.#", "#./##", ".#/##")


@numba.njit
def merge(states, counts, size, option, sums, sum_counts, summed, out, out_counts):
    """Add to the sorted `sums` what becomes of the states that can take an option. They stay sorted."""
    end = at = 0
    for index in range(size):
        covered = states[index] | option
        if states[index] & option or not covered & 1:
            continue
        state, count = covered & USED | (covered & ~USED) >> 1, counts[index]
        while at < summed and sums[at] < state:
            out[end], out_counts[end] = sums[at], sum_counts[at]
            end, at = end + 1, at + 1
        if at < summed and sums[at] == state:
            count += sum_counts[at]
            count -= PRIME * (count >= PRIME)
            at += 1
        out[end], out_counts[end] = state, count
        end += 1
    out[end : end + summed - at], out_counts[end : end + summed - at] = sums[at:summed], sum_counts[at:summed]
    return end + summed - at


def covers(cells: list[Cell], often: Iterable[Cells], once: Iterable[Cells] = ()) -> int:
    """The ways to cover the cells, with at most one of the options in `once`."""
    number = {cell: index for index, cell in enumerate(cells)}
    starting: list[list[int]] = [[0] for _ in cells]  # 0 takes nothing, for a cell that is covered already
    for options, flag in (often, 0), (once, USED):
        for option in options:
            first = min(number[cell] for cell in option)
            bits = sum(1 << number[cell] - first for cell in option)
            assert bits < USED
            starting[first].append(bits | flag)
    layer, sums, spare = np.zeros((3, 2, 1), np.int64)
    layer[1, 0] = size = 1
    for options in starting:
        summed = 0
        for option in options:
            if spare.shape[1] < summed + size:
                spare = np.empty((2, 2 * (summed + size)), np.int64)
            summed = merge(*layer, size, option, *sums, summed, *spare)
            sums, spare = spare, sums
        layer, sums, size = sums, layer, summed
    return sum(layer[1, :size].tolist()) % PRIME


def square(side: int) -> list[Cell]:
    return [(row, column) for row in range(side) for column in range(side)]


def placements(side: int, pieces: list[list[Cell]]) -> list[Cells]:
    laid = [frozenset((r + y, c + x) for y, x in piece) for r, c in square(side) for piece in pieces]
    return [cells for cells in laid if max(map(max, cells)) < side]


def tilings(pieces: list[list[Cell]], once: list[list[Cell]] | None = None) -> Callable[[int], int]:
    return lambda side: covers(square(side), placements(side, pieces), placements(side, once or []))


def kept_by(turn: Turn, side: int) -> int:
    """The domino tilings that a symmetry keeps: covers of the cells' orbits by whole orbits of dominoes."""

    def orbit(cells: Cells) -> frozenset[Cells]:
        images = [cells]
        while (image := frozenset(turn(*cell) for cell in images[-1])) != cells:
            images.append(image)
        return frozenset(images)

    least = {cell: min(map(min, orbit(frozenset([cell])))) for cell in square(side)}
    orbits = set(map(orbit, placements(side, DOMINO)))
    apart = [own for own in orbits if len(frozenset().union(*own)) == 2 * len(own)]
    return covers(
        sorted(set(least.values())), [frozenset(least[cell] for cell in next(iter(own))) for own in apart]
    )


def domino_classes(side: int) -> int:
    """By Burnside's lemma. No tiling is its own image in a diagonal, whose cells no domino could cover."""
    last = side - 1
    turns: list[tuple[int, Turn]] = [
        (1, lambda r, c: (r, c)),
        (1, lambda r, c: (last - r, last - c)),
        (2, lambda r, c: (c, last - r)),
        (2, lambda r, c: (r, last - c)),
    ]
    return sum(alike * kept_by(turn, side) for alike, turn in turns) * pow(8, -1, PRIME) % PRIME


SEQUENCES = {
    "A219952": tilings(ELL + SQUARE),
    "A219994": tilings(ELL + DOMINO),
    "A220061": tilings(ELL + MONOMINO),
    "A233807": tilings(ELL, once=MONOMINO),
    "A316535": domino_classes,
    "A353777": tilings(DOMINO + MONOMINO + SQUARE),
    "A353934": tilings(ELL + DOMINO + MONOMINO),
    "A354067": tilings(ELL + MONOMINO + SQUARE),
    "A354119": tilings(ELL + DOMINO + SQUARE),
    "A394479": tilings(MONOMINO + STAIRS),
}


def main() -> None:
    names = sys.argv[1:] or list(SEQUENCES)
    if not SEQUENCES.keys() >= set(names):
        sys.exit(f"{__doc__}\nThe sequences are {', '.join(SEQUENCES)}.")
    page = (Path(__file__).parent.parent / "docs/reference/records.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"^## (A\d+)\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL))
    wrong = 0
    for name in names:
        for side, term in re.findall(r"^(\d+) (\d+)$", sections[name], re.MULTILINE):
            began = time.process_time()
            agrees = SEQUENCES[name](int(side)) == int(term) % PRIME
            wrong += not agrees
            print(
                name,
                side,
                "agrees" if agrees else "DIFFERS",
                f"{time.process_time() - began:.0f} s",
                flush=True,
            )
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
