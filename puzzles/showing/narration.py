"""The steps of a trace in words, and as data."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import dlx
from dlx.queries.trace import Step
from dlx.wording import counted, printable
from puzzles.model import Placement, as_data
from puzzles.showing.tracing import Filler, Trace

_MOST_NAMED = 8


class Narrator:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._pieces = {piece.name for piece in trace.puzzle.pieces} if trace.puzzle else set()

    def records(self) -> Iterator[dict[str, Any]]:
        """For lines of JSON."""
        for (step, depth), sentence in zip(self._trace.with_depths(), self.sentences(), strict=True):
            record: dict[str, Any] = {"step": step.kind, "depth": depth}
            if step.option is not None:
                record["option"] = _as_data(self._trace.labels[step.option])
            elif step.item is not None:
                record["item"] = _as_data(self._trace.items[step.item])
            yield {**record, "says": sentence}

    def sentences(self) -> Iterator[str]:
        trace, solutions = self._trace, 0
        chosen: list[int] = []
        before = trace.matrix.option_count  # the options that were alive before the step
        for step in trace.steps:
            closed = "".join(f"Take no more options for {self.item(item)}. " for item in step.closed)
            if step.kind == "solution":
                solutions += 1
                names = _listed([self.option(option) for option in chosen]) or "no option at all"
                sentence = f"Solution {solutions}: {names}. Every item has what it needs."
            elif trace.engine == "links":
                sentence = self._of_links(step, before)
            else:
                sentence = self._of_naive(step)
            if step.option is not None:
                chosen = [*chosen, step.option] if step.kind == "try" else chosen[:-1]
            before = int(step.alive.sum())
            yield printable(closed + sentence)

    def _of_links(self, step: Step, before: int) -> str:
        matrix, alive = self._trace.matrix, int(step.alive.sum())
        if step.option is not None and step.kind == "undo":
            kept_out = "" if step.alive[step.option] else " It stays out, so that no solution is found twice."
            restored = f" The links restore {counted(alive - before, 'row')}." if alive > before else ""
            return f"Take {self.option(step.option)} back.{kept_out}{restored}"
        assert step.item is not None
        item = self.item(step.item)
        if step.option is not None:
            gone = before - alive - 1
            effect = f"That removes {counted(gone, 'other row')}" if gone else "No other row clashes with it"
            left = f"{alive} are left" if alive > 1 else "one is left" if alive else "none is left"
            return f"For {item}, try {self._spelt_out(step.option)}. {effect}, and {left}."
        options = int(step.alive[matrix.options_of(step.item)].sum())
        if step.kind == "dead end":
            cause = f"{item} cannot get what it needs" if options else f"no option is left to cover {item}"
            return f"Dead end: {cause}. Nothing below this point can be a solution."
        if not options:
            return f"Choose {item}. It has no option left."
        if matrix.high[step.item] > 1 or not matrix.low[step.item]:
            return f"Choose {item}, with {counted(options, 'option')} left. No item has fewer ways to go on."
        if options == 1:
            return f"Choose {item}. It has only one option left, so that one is forced."
        return f"Choose {item}. It has {options} options left, and no item has fewer."

    def _of_naive(self, step: Step) -> str:
        if step.option is not None and step.kind == "undo":
            return f"Take {self.option(step.option)} back, and go on with what comes after it."
        if step.option is not None:
            return f"Try {self._spelt_out(step.option)}. It is the next that fits."
        if step.item is None:
            return "Dead end: this is no solution, and nothing more can be added."
        if step.kind == "choose":
            return f"Take {self.item(step.item)}, because it is next in the list."
        return f"Dead end: {self.item(step.item)} fits in none of the places left to try."

    def item(self, number: int) -> str:
        item = self._trace.items[number]
        if self._trace.puzzle and item in self._trace.puzzle.board.cell_set:
            return f"cell {short(item)}"
        return f"{'piece' if item in self._pieces else 'item'} {short(item)}"

    def row(self, option: int) -> str:
        """A name that fits beside a row of the matrix."""
        label = self._trace.labels[option]
        if isinstance(label, Filler):
            return f"empty {short(label.item)}"
        return f"{label.piece} #{option}" if isinstance(label, Placement) else short(label)

    def option(self, option: int) -> str:
        return self.row(option) if self._trace.puzzle else f"option {self.row(option)}"

    def _spelt_out(self, option: int) -> str:
        label = self._trace.labels[option]
        if isinstance(label, Filler):
            return f"leaving {short(label.item)} empty"
        if isinstance(label, Placement):
            return f"{self.option(option)}, on {_listed([f'({short(cell)})' for cell in label.cells])}"
        return (
            f"{self.option(option)}, which covers {_listed(list(map(short, self._trace.statement[label])))}"
        )


def short(value: Hashable) -> str:
    if isinstance(value, dlx.Amount):
        return f"{short(value.item)}={value.k}"
    if isinstance(value, dlx.Colored):
        return f"{short(value.item)}:{value.color}"
    return printable(",".join(map(short, value)) if isinstance(value, tuple) else str(value))


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        return f"{', '.join(names[: _MOST_NAMED - 1])} and {len(names) - _MOST_NAMED + 1} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _as_data(value: Hashable) -> object:
    if isinstance(value, Placement):
        return as_data(value)
    if isinstance(value, Filler):
        return {"empty": _as_data(value.item)}
    if isinstance(value, tuple):
        return list(map(_as_data, value))
    return value if isinstance(value, int | str) else str(value)
