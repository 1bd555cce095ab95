"""The least linear recurrence of a family, and how far it can be trusted."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

import dlx
from dlx.runtime import UpTo
from puzzles.conflicts import PuzzleDriver
from puzzles.families.family import Family
from puzzles.families.linear import Polynomial, ShortestRecurrence, generating_function, trimmed
from puzzles.families.terms import Terms
from puzzles.files.spelling import digits

_FEWEST_CHECKS = 16  # terms beyond those that determine a recurrence
# Nominal nanoseconds of a sweep: what is spent on checking in any case, and the most for a proof.
_CHECKING, _PROVING = 5e7, 5e9


@dataclass(frozen=True)
class Recurrence:
    """a(n) = signature[0] a(n-1) + signature[1] a(n-2) + … for all n from `start` on, with a(0) = 1.

    The generating function is the numerator over the denominator; their coefficients begin with the constant.
    Unless it is `proved`, all this is known only for n up to `checked_to`.
    """

    signature: tuple[int, ...]
    start: int
    numerator: Polynomial
    denominator: Polynomial
    proved: bool
    checked_to: int

    def __str__(self) -> str:
        return "\n".join(
            [
                f"order {len(self.signature)}",
                f"signature {', '.join(map(digits, self.signature))}".rstrip(),
                f"from {self.start}",
                f"generating function ({_spelt(self.numerator)}) / ({_spelt(self.denominator)})",
                "proved" if self.proved else f"checked to {self.checked_to}",
            ]
        )


def recurrence(board: str, pieces: object, *, up_to: UpTo = None, **keywords: Any) -> Recurrence:
    """The least recurrence of `sequence`, for a board with one N. The keywords are the same.

    >>> recurrence("4xN", "dominoes:any").signature
    (1, 5, 1, -1)
    """
    family = Family(board, pieces, up_to, keywords)
    if not family.grows_one_way:
        raise dlx.InputError(f"board: a recurrence needs a size with a single N, such as 4xN, not {board}")
    pieces, last = family.puzzle.pieces, _reach_of_bounds(family)
    is_finite = not family.puzzle.optional and all(piece.high is not None for piece in pieces)
    with (
        PuzzleDriver(family.settings, "recurrence") as run,
        closing(Terms(family, None, run, with_states=family.concatenates)) as terms,
    ):
        if is_finite:  # the pieces cannot cover a longer board
            return _recurrence(trimmed([terms.at(n) for n in range(last + 1)]), (1,), True, last)
        return _RecurrenceSearch(family, terms).found()


def _reach_of_bounds(family: Family) -> int:
    """The longest board that the pieces can cover with the numbers of copies that their bounds name."""
    return (
        sum((piece.high or piece.low) * len(piece.cells) for piece in family.puzzle.pieces) // family.section
    )


def _recurrence(numerator: Polynomial, denominator: Polynomial, proved: bool, last: int) -> Recurrence:
    start = max(len(numerator), len(denominator) - 1)
    return Recurrence(tuple(-c for c in denominator[1:]), start, numerator, denominator, proved, last)


class _RecurrenceSearch:
    """Takes terms until the recurrence is proved, or has long stood and a proof is out of reach."""

    def __init__(self, family: Family, terms: Terms) -> None:
        self._family, self._terms, self._strip = family, terms, terms.strip
        self._counts: list[int] = []
        self._shortest = ShortestRecurrence()
        # Before this, a bound may not have bitten yet, or a large piece found room, or the board be square.
        largest = max((len(piece.cells) for piece in family.puzzle.pieces), default=0)
        self._unsettled = max(_reach_of_bounds(family) + 2 * largest, family.width)

    def found(self) -> Recurrence:
        counts = self._counts
        while True:
            counts.append(self._terms.at(len(counts)))
            self._shortest.add(counts[-1])
            last, length = len(counts) - 1, self._shortest.length
            proof = self._terms_for_proof(length)
            proved = proof is not None and last >= max(proof, 2 * length)
            if (proved or self._is_enough(last, length, proof)) and (
                fraction := generating_function(counts, length)
            ):
                return _recurrence(*fraction, proved, last)

    def _is_enough(self, last: int, length: int, proof: int | None) -> bool:
        if last < max(2 * length, self._unsettled) + max(_FEWEST_CHECKS, length // 8):
            return False
        if not self._terms.is_swept or self._strip.n != last:
            return True
        work = self._strip.sweep_work
        if proof is not None and work * (proof / last) ** 2 <= max(_PROVING, 2 * work):
            return False
        return work >= _CHECKING

    def _terms_for_proof(self, length: int) -> int | None:
        """Up to which n a recurrence must hold in order to hold for good, if that is known.

        If the pth board has a tiling, any state at a section's end recurs p sections later, behind that
        tiling. So once the states are no more numerous p sections later, they repeat, and the sweep is one
        linear map on d of them. What the recurrence misses by is then zero if it is zero d times in a row.
        """
        states, period = self._strip.states, self._family.period
        if not (self._family.concatenates and period):
            return None
        if not states[-1]:
            return states.index(0) + length
        p = next((p for p in range(period, len(self._counts), period) if self._counts[p]), len(states))
        m = next((m for m in range(len(states) - p) if states[m] == states[m + p]), None)
        return None if m is None else m + length + sum(states[m : m + p])


def _spelt(polynomial: Polynomial) -> str:
    text = ""
    for power, coefficient in enumerate(polynomial):
        if coefficient:
            factors = [digits(abs(coefficient))] * (abs(coefficient) > 1 or not power)
            factors += ["x" if power == 1 else f"x^{power}"] * bool(power)
            text += f" {'+' if coefficient > 0 else '-'} {'*'.join(factors)}"
    return text.removeprefix(" + ")
