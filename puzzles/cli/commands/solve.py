"""`dlx solve`."""

import contextvars
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click

import dlx
from dlx.runtime import UpTo
from puzzles.cli import flags
from puzzles.cli.delivery import deliver
from puzzles.cli.flags import Destination
from puzzles.cli.invocation import Invocation
from puzzles.cli.program import Status
from puzzles.cli.questions import check_question, is_separable, packing_for_flag, packing_or_matrix
from puzzles.cli.records import BestSoFar, Record
from puzzles.cli.source import Source
from puzzles.formats import Subject
from puzzles.packing import Packing
from puzzles.tiling import Tiling

_HIGHEST_LEVEL_USAGE = "--highest-level goes with --separable, and not with --all, --limit or --cheapest."
_INCOMPLETE = {"complete": False}


@click.command()
@flags.source
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Find up to N solutions.")
@click.option("--all", "everything", is_flag=True, help="Find all solutions.")
@flags.up_to
@click.option(
    "--highest-level", is_flag=True, help="With --separable: the most moves to the first separation."
)
@click.option(
    "--cheapest", is_flag=True, help="The cheapest solutions in order; by default, the fewest pieces."
)
@flags.destination
@flags.settings
def solve(
    source: Source,
    limit: int | None,
    everything: bool,
    up_to: UpTo,
    highest_level: bool,
    cheapest: bool,
    destination: Destination,
    settings: dlx.Settings,
) -> Status:
    """Print one solution, or several, or all."""
    if everything and limit:
        raise click.UsageError("Give --limit or --all, not both.")
    if cheapest and (everything or up_to):
        raise click.UsageError("--cheapest takes --limit, but not --all or --up-to.")
    if highest_level and (everything or limit or cheapest):
        raise click.UsageError(_HIGHEST_LEVEL_USAGE)
    most = None if everything else limit or 1
    if most == 1 and not highest_level and settings.keys() & {"checkpoint", "cluster"}:
        raise click.UsageError("--checkpoint and --cluster need --all, or a --limit above 1.")

    def search(subject: Subject, watched: dlx.Settings) -> Iterator[Record]:
        if isinstance(subject, Packing) and (subject.puzzle.goal == "most" or most == 1):
            invocation.has_partial_result = True
        check_question(subject, up_to)
        if cheapest:
            return _cheapest(subject, limit or 1, watched)
        if highest_level:
            if not is_separable(subject):
                raise click.UsageError(_HIGHEST_LEVEL_USAGE)
            return _highest(packing_for_flag(subject, "--highest-level"), watched)
        found = _one(subject, watched) if most == 1 else subject.solutions(most, up_to, **watched)
        if is_separable(subject):
            return _taken_apart(found, watched)
        if "checkpoint" in settings:  # a file that is resumed holds only solutions
            return map(Record, found)
        return _or_fullest(found)

    invocation = Invocation(settings, has_partial_result=cheapest or highest_level)
    return deliver(source, search, most, destination, invocation)


def _one(subject: Subject, settings: dlx.Settings) -> Iterator[Any]:
    solution = subject.solve(**settings)
    if solution is not None:
        yield solution


def _leave(stop: dlx.Stopped, records: Sequence[Record], caveat: str) -> None:
    """Leave the best so far with `stop`, to be written once the limits no longer hold."""
    stop.add_note(caveat)
    if records:
        stop.partial = BestSoFar(records, caveat)


def _or_fullest(solutions: Iterable[Any]) -> Iterator[Record]:
    """A search that is stopped leaves its best packing, if it has one."""
    try:
        yield from map(Record, solutions)
    except dlx.Stopped as stop:
        for _, tiling in stop.best:
            if isinstance(tiling, Tiling):
                _leave(stop, [Record(tiling, _INCOMPLETE)], _caveat(tiling))
        raise


def _caveat(tiling: Tiling) -> str:
    covered = sum(len(laid.cells) for laid in tiling.placements)
    if tiling.puzzle.has_values:
        return f"The packing is worth {tiling.value}, and is not proved the best."
    if tiling.puzzle.goal == "most":
        return f"The packing covers {covered} cells, and is not proved the best."
    return f"This is no solution: it covers {covered} of the {len(tiling.puzzle.board)} cells."


def _highest(packing: Packing, settings: dlx.Settings) -> Iterator[Record]:
    """A search that is stopped leaves the best so far."""
    try:
        best = packing.highest_level(**settings)
    except dlx.Stopped as stop:
        if stop.partial:
            plan = contextvars.Context().run(stop.partial.disassembly)  # outside the limits
            caveat = "This is the highest level so far, and is not proved the highest."
            _leave(stop, [Record(stop.partial, _INCOMPLETE, plan)], caveat)
        raise
    yield from _taken_apart([best] if best else [], settings)


def _taken_apart(tilings: Iterable[Any], settings: dlx.Settings) -> Iterator[Record]:
    for tiling in tilings:
        plan = tiling.disassembly(memory_limit=settings.get("memory_limit"))
        assert plan is not None, "the search for separable assemblies gave one that does not come apart"
        yield Record(tiling, plan=plan)


def _cheapest(subject: Subject, k: int, settings: dlx.Settings) -> Iterator[Record]:
    """A search that is stopped leaves the best so far."""
    try:
        best = packing_or_matrix(subject, "--cheapest").cheapest(k, **settings)
    except dlx.Stopped as stop:
        bound = stop.bound if stop.bound is not None and math.isfinite(stop.bound) else None
        so_far = [Record(each, {"cost": cost, "optimal": False, "bound": bound}) for cost, each in stop.best]
        _leave(stop, so_far, _how_far_from_proved([cost for cost, _ in stop.best], bound))
        raise
    yield from (Record(each, {"cost": cost, "optimal": True, "bound": best[0][0]}) for cost, each in best)


def _how_far_from_proved(costs: list[float], bound: float | None) -> str:
    known = "no lower bound is known" if bound is None else f"none costs less than {bound}"
    if not costs:
        return f"No solution was found yet, and {known}."
    if costs[0] == bound:
        return f"The first, at {bound}, is proved cheapest; what follows it is not settled."
    gap = f", a gap of {(costs[0] - bound) / abs(costs[0]):.2%}" if bound is not None and costs[0] else ""
    return f"Not proved cheapest: the best so far costs {costs[0]}, and {known}{gap}."
