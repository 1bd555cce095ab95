"""What was found out about a problem, as data and as text."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from dlx.wording import first_few, printable, shown

Verdict = Literal["solvable", "impossible", "exhausted", "unknown"]
Facts = tuple[tuple[str, str], ...]

MOST_LISTED = 30
ONE_CLASS = ("up to symmetry", "one solution")


@dataclass(frozen=True)
class Report:
    """`str(report)` is the whole of it in words.

    The verdict is "solvable"; "impossible", with a `proof`; "exhausted", where a complete search found
    none; or "unknown", where time ran out first. `hints` are changes that were tried and work.
    `unique` and `forced` (the options that are in every solution) are None unless they were settled.
    So is `conflict`: under "exhausted", items that cannot all be covered, none of which can be spared.
    """

    verdict: Verdict
    proof: str | None = None
    hints: tuple[str, ...] = ()
    facts: Facts = ()
    unique: bool | None = None
    forced: tuple[Hashable, ...] | None = None
    conflict: tuple[Hashable, ...] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The report as data that JSON can hold."""
        return {
            "verdict": self.verdict,
            "proof": self.proof,
            "hints": list(self.hints),
            "facts": dict(self.facts),
            "unique": self.unique,
            "forced": None if self.forced is None else list(map(self._as_data, self.forced)),
            "conflict": None if self.conflict is None else list(map(self._item_as_data, self.conflict)),
        }

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """For a notebook."""
        printer.text(str(self))

    def _lines(self) -> Iterator[str]:
        yield from (f"{label.capitalize()}: {text}" for label, text in self.facts)
        if self.verdict == "solvable":
            yield from self._solvable_lines()
        elif self.verdict == "impossible":
            yield from f"No solution. Proof: {self.proof}".split("\n")
        elif self.verdict == "exhausted":
            yield "No solution. A complete search found none."
            if self.conflict:
                items = [str(list(each)) if type(each) is tuple else shown(each) for each in self.conflict]
                yield f"Conflict: these cannot all be covered: {first_few(items, MOST_LISTED)}."
        else:
            yield "Unknown. The search reached its limit without a solution, and without ruling one out."
        yield from (f"Hint: {hint}" for hint in self.hints)

    def _solvable_lines(self) -> Iterator[str]:
        if self.unique is None:
            yield "Solvable. Whether the solution is unique was not settled within the limit."
        elif self.unique:
            yield "Solvable, and the solution is unique."
        elif ONE_CLASS in self.facts:
            yield "Solvable, in one way and its turned or mirrored images."
        else:
            yield "Solvable, in more than one way."
        if self.forced is None:
            yield "Forced: not settled within the limit."
        elif not self.forced:
            yield "Forced: nothing."
        else:
            yield "Forced, in every solution:"
            yield from (f"  {self._as_text(label)}" for label in self.forced[:MOST_LISTED])
            if len(self.forced) > MOST_LISTED:
                yield f"  and {len(self.forced) - MOST_LISTED} more"

    def _as_text(self, label: Hashable) -> str:
        return f"option {shown(label)}"

    def _as_data(self, label: Hashable) -> object:
        return label if isinstance(label, int | str) else str(label)

    def _item_as_data(self, item: Hashable) -> object:
        return list(map(self._as_data, item)) if type(item) is tuple else self._as_data(item)
