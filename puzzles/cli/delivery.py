"""From a source, through a search, to an output: what `solve` and `sample` share."""

from collections.abc import Callable, Iterable

import dlx
from puzzles.cli.flags import Destination
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import output_for
from puzzles.cli.paths import check_results
from puzzles.cli.program import Status
from puzzles.cli.records import BestSoFar, Record
from puzzles.cli.source import Source
from puzzles.cli.terminal import rounded, say
from puzzles.formats import Subject


def deliver(
    source: Source,
    search: Callable[[Subject, dlx.Settings], Iterable[Record]],
    most: int | None,
    destination: Destination,
    invocation: Invocation,
) -> Status:
    """A search that is stopped may leave a `BestSoFar` as `Stopped.partial`, which is then written."""

    def show(partial: object, _is_complete: bool) -> None:
        if isinstance(partial, BestSoFar):
            out.write_best(partial)
            if destination.path and out.total:
                say(f"{destination.path}: the best so far")

    with invocation.showing_partial(show) as watched:
        subject, checkpoint = source.load(), watched.get("checkpoint")
        check_results(destination.path, source.files(), checkpoint)
        out = output_for(subject, destination, most, checkpoint)
        invocation.listener = out.hear
        out.write(search(subject, watched))
    if not out.total:
        invocation.say_why_none(subject)
        return Status.NO_SOLUTION
    if destination.path:
        say(f"{destination.path}: {rounded(out.total)} solution{'s' if out.total > 1 else ''}")
    return Status.ANSWERED
