"""`dlx count --by`."""

import json

import click

import dlx
from dlx.runtime.settings import UpTo
from puzzles.cli.invocation import Invocation
from puzzles.cli.source import Source
from puzzles.files.spelling import digits
from puzzles.formats import Subject
from puzzles.packing import Packing


def count_by(source: Source, by: str, up_to: UpTo, as_json: bool, settings: dlx.Settings) -> None:
    if up_to:
        raise click.UsageError("Give --by or --up-to, not both.")
    invocation = Invocation(settings)
    with invocation.watched() as watched:
        subject = source.load()
        counts = _counts(subject, by, watched)
    for copies, count in counts.items():
        print(json.dumps({"k": copies, "count": digits(count)}) if as_json else f"{copies} {digits(count)}")
    if not counts:
        invocation.say_why_none(subject)


def _counts(subject: Subject, by: str, settings: dlx.Settings) -> dict[int, int]:
    """In a bare matrix, an item takes the place of the piece."""
    if isinstance(subject, Packing):
        return subject.count_by(by, **settings)
    if not isinstance(subject, dlx.Problem):
        raise dlx.InputError("--by needs a packing or a matrix, and SOURCE is a hole filling")
    if by not in map(str, subject.primary + subject.secondary):
        raise dlx.InputError(f"--by: the matrix has no item {by!r}")
    holds = [
        any(str(item.item if isinstance(item, dlx.Colored) else item) == by for item in option)
        for option in subject.options.values()
    ]
    return subject.count_by(holds, **settings)
