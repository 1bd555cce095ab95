"""From a source, through a search, to an output: what `solve` and `sample` share."""

from collections.abc import Callable, Iterable, Iterator

import dlx
from dlx import limits
from puzzles.cli.flags import Destination
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import output_for
from puzzles.cli.paths import check_distinct
from puzzles.cli.program import Status
from puzzles.cli.records import BestSoFar
from puzzles.cli.source import Source
from puzzles.cli.terminal import rounded, say
from puzzles.formats import Subject


def deliver(
    source: Source,
    search: Callable[[Subject, dlx.Settings], Iterable[object]],
    most: int | None,
    destination: Destination,
    invocation: Invocation,
) -> Status:
    """A search that is stopped may leave a `BestSoFar` as `Stopped.partial`, which is then written."""

    def show(partial: object, _is_complete: bool) -> None:
        if isinstance(partial, BestSoFar) and partial.solutions:
            out.write_best(partial)
            if destination.path and out.total:
                say(f"{destination.path}: the best so far")

    with invocation.showing_partial(show) as watched:
        subject, checkpoint = source.load(), watched.get("checkpoint")
        check_distinct(source.files(), checkpoint=checkpoint, output=destination.path)
        out = output_for(subject, destination, most, checkpoint)
        invocation.listener = out.hear
        solutions = search(subject, watched)
        out.write(_under_limits(solutions) if isinstance(solutions, list) else solutions)
    if not out.total:
        invocation.say_why_none(subject)
        return Status.NO_SOLUTION
    if destination.path:
        say(f"{destination.path}: {rounded(out.total)} solution{'s' if out.total > 1 else ''}")
    return Status.ANSWERED


def _under_limits(solutions: list[object]) -> Iterator[object]:
    """A lazy search looks at the limits between its solutions, but writing a long list takes time too."""
    for written, solution in enumerate(solutions):
        try:
            limits.check()
        except dlx.Stopped as stop:
            raise dlx.Stopped(str(stop), written) from None
        yield solution
