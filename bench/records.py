"""Check the b-files in docs/reference/b-files modulo a prime, by counters apart from the engines.

    python bench/records.py [A233807 ...]

Two go through the cells row by row, and count the ways in which those ahead are covered: in a table of all
ways if the pieces are two rows high, else in a sorted list. Dominoes are counted by Pfaffians.
"""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numba
import numpy as np

PRIME, SMALL_PRIME = 2**61 - 1, 2**31 - 1  # the second where numbers are multiplied
USED = 1 << 63  # in a state: the piece that may be used only once is on the board

Cell = tuple[int, int]
Cells = frozenset[Cell]
Counter = Callable[[int], tuple[int, int]]  # from n to the remainder of its term, and the prime


def shapes(*drawings: str) -> list[list[Cell]]:
    rows = [drawing.split("/") for drawing in drawings]
    return [
        [(r, c) for r, row in enumerate(own) for c, mark in enumerate(row) if mark == "#"] for own in rows
    ]


MONOMINO, SQUARE, STAIRS = shapes("#"), shapes("##/##"), shapes("###/##./#..")
DOMINO, BAR, ELL = shapes("##", "#/#"), shapes("###", "#/#/#"), shapes("##/#.", "##/.#", "#./##", ".#/##")


@numba.njit
def merge(states, counts, size, takes, ahead, kept, sums, sum_counts, summed, out, out_counts):
    """Add to the sorted `sums` what becomes of the states that can take an option. They stay sorted.

    It `takes` the next cell unless that is covered, and the cells `ahead`. The `kept` bit does not shift.
    """
    end = at = 0
    one = np.uint64(1)
    for index in range(size):
        state, count = states[index] & kept | (states[index] & ~kept) >> one, counts[index]
        if state & ahead or (states[index] & one == one) == takes:
            continue
        state |= ahead
        while at < summed and sums[at] < state:
            out[end], out_counts[end] = sums[at], sum_counts[at]
            end, at = end + 1, at + 1
        if at < summed and sums[at] == state:
            count = (count + sum_counts[at]) % np.uint64(PRIME)
            at += 1
        out[end], out_counts[end] = state, count
        end += 1
    out[end : end + summed - at], out_counts[end : end + summed - at] = sums[at:summed], sum_counts[at:summed]
    return end + summed - at


@numba.njit
def step_table(table, options, out):
    """The ways to reach each state after the next cell, which is bit 0 of a state."""
    for state in range(len(out)):
        covered = 2 * state + 1
        total = np.uint64(0)
        for option in options:
            if covered & option == option and covered ^ option < len(table):
                total += table[covered ^ option]  # fewer than 8 of these
        total = (total & np.uint64(PRIME)) + (total >> np.uint64(61))
        out[state] = total - np.uint64(PRIME) if total >= PRIME else total


def covers_by_table(starting: list[list[int]]) -> int:
    table, spare = np.zeros((2, 1 << max(map(max, starting)).bit_length() - 1), np.uint64)
    table[0] = 1
    for options in starting:
        assert len(options) <= 8
        step_table(table, np.array(options), spare)
        table, spare = spare, table
    return int(table[0])


def covers(cells: list[Cell], often: Iterable[Cells], once: Sequence[Cells] = ()) -> int:
    """The ways to cover the cells, with at most one of the options in `once`."""
    number = {cell: index for index, cell in enumerate(cells)}
    starting: list[list[int]] = [[0] for _ in cells]  # 0 takes nothing, for a cell that is covered already
    for options, flag in (often, 0), (once, 2 * USED):
        for option in options:
            first = min(number[cell] for cell in option)
            bits = sum(1 << number[cell] - first for cell in option)
            assert bits < (USED if once else 4 * USED)
            starting[first].append(bits | flag)
    if 0 < max(map(max, starting)) < 2 ** (len(cells) ** 0.5 + 2):
        return covers_by_table(starting)
    layer, sums, spare = np.zeros((3, 2, 1), np.uint64)
    layer[1, 0] = size = 1
    kept = np.uint64(USED if once else 0)
    for options in starting:
        summed = 0
        for option in options:
            if spare.shape[1] < summed + size:
                spare = np.empty((2, 2 * (summed + size)), np.uint64)
            summed = merge(*layer, size, option > 0, np.uint64(option >> 1), kept, *sums, summed, *spare)
            sums, spare = spare, sums
        layer, sums, size = sums, layer, summed
    return sum(layer[1, :size].tolist()) % PRIME


def square(side: int) -> list[Cell]:
    return [(row, column) for row in range(side) for column in range(side)]


def placements(side: int, pieces: list[list[Cell]]) -> list[Cells]:
    laid = [frozenset((r + y, c + x) for y, x in piece) for r, c in square(side) for piece in pieces]
    return [cells for cells in laid if max(map(max, cells)) < side]


def tilings(pieces: list[list[Cell]], once: list[list[Cell]] | None = None, step: int = 1) -> Counter:
    def count(n: int) -> tuple[int, int]:
        side = step * n
        return covers(square(side), placements(side, pieces), placements(side, once or [])), PRIME

    return count


@numba.njit
def pfaffian(band):
    """Of the skew matrix whose entry (i, i + d) is band[i, d], by eliminating two rows at a time."""
    size, width = band.shape
    product, first, second = 1, np.zeros(width, np.int64), np.zeros(width, np.int64)
    for row in range(0, size, 2):
        pivot, inverse = band[row, 1], 1
        assert pivot  # the pivots so far multiply to a count of tilings, which the prime seldom divides
        product = product * pivot % SMALL_PRIME
        for bit in range(30, -1, -1):
            inverse = (
                inverse * inverse % SMALL_PRIME * (pivot if SMALL_PRIME - 2 >> bit & 1 else 1) % SMALL_PRIME
            )
        first[:-1], second[:] = band[row, 1:] * inverse % SMALL_PRIME, band[row + 1]
        for j in range(1, min(width, size - row - 1)):
            entries, plus, minus = band[row + 1 + j], second[j], SMALL_PRIME - first[j]
            for k in range(j + 1, width):
                total = np.uint64(entries[k - j] + plus * first[k]) + np.uint64(minus * second[k])
                entries[k - j] = total % np.uint64(SMALL_PRIME)
    return product


def matchings(lines: list[list[Cell]], extra: Iterable[tuple[Cell, Cell]] = ()) -> int:
    """Of the grid on these cells, with `extra` edges within the last line.

    The cells are numbered to and fro along the lines. Every edge of the grid then spans an even number of
    cells, so the edges of a matching cross evenly often, and each counts +1 in the Pfaffian.
    """
    path = [cell for index, line in enumerate(lines) for cell in line[:: -1 if index % 2 else 1]]
    number = {cell: index for index, cell in enumerate(path)}
    edges = [((r, c), other) for r, c in path for other in [(r + 1, c), (r, c + 1)] if other in number]
    band = np.zeros((len(path), 2 * len(lines[-1]) + 1), np.int64)
    for edge in [*edges, *extra]:
        low, high = sorted(number[cell] for cell in edge)
        band[low, high - low] += 1
    return 0 if len(path) % 2 else int(pfaffian(band))


def domino_classes(n: int) -> tuple[int, int]:
    """By Burnside's lemma. No tiling is its own image in a diagonal, whose cells no domino could cover."""
    if not n:
        return 1, SMALL_PRIME
    rows = [[(r, c) for c in range(2 * n)] for r in range(2 * n)]
    hooks = [[(k, c) for c in range(k)] + [(r, k) for r in range(k, -1, -1)] for k in range(n)]
    middle, corner = rows[n - 1], hooks[-1]
    plain = matchings(rows)
    half_turn = matchings(rows[:n], zip(middle[:n], middle[::-1], strict=False))
    quarter_turn = matchings(hooks, zip(corner[: n - 1], corner[::-1], strict=False))
    # Cells whose dominoes cross the mirror may pair up in any way: all the ways add up to 1.
    mirror = matchings(rows[:n], combinations(middle, 2))
    return (plain + half_turn + 2 * quarter_turn + 2 * mirror) * pow(
        8, -1, SMALL_PRIME
    ) % SMALL_PRIME, SMALL_PRIME


SEQUENCES = {
    "A139772": tilings(BAR, step=3),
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


def terms(name: str) -> Iterator[tuple[int, int]]:
    text = (Path(__file__).parent.parent / f"docs/reference/b-files/b{name[1:]}.txt").read_text()
    for line in text.splitlines():
        n, term = map(int, line.split())
        yield n, term


def main() -> None:
    names = sys.argv[1:] or list(SEQUENCES)
    if not SEQUENCES.keys() >= set(names):
        sys.exit(f"{__doc__}\nThe sequences are {', '.join(SEQUENCES)}.")
    sys.set_int_max_str_digits(0)
    wrong = 0
    for name in names:
        for n, term in terms(name):
            began = time.process_time()
            remainder, prime = SEQUENCES[name](n)
            wrong += remainder != term % prime
            verdict = "agrees" if remainder == term % prime else "DIFFERS"
            print(name, n, verdict, f"{time.process_time() - began:.0f} s", flush=True)
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
