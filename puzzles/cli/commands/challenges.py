"""`dlx challenges`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

import click

import dlx
from dlx.formats import replacing
from puzzles import render
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import JSON_ENDINGS
from puzzles.cli.paths import check_distinct, check_output
from puzzles.cli.program import Status
from puzzles.cli.questions import packing_for_flag
from puzzles.cli.source import Source
from puzzles.cli.terminal import color_console, draw, say
from puzzles.model import Puzzle, as_data
from puzzles.packing import Packing
from puzzles.packing.cards import MOST_CARDS, Card

_BOOKLETS = (".pdf", ".html", ".svg")


@click.command()
@flags.source
@click.option("--cards", type=click.IntRange(1, MOST_CARDS), metavar="N", default=24, help="By default 24.")
@click.option(
    "-o", "--output", metavar="FILE", help="Write a booklet (.pdf, .html, .svg), or JSON lines (.jsonl)."
)
@flags.as_json
@flags.settings
def challenges(
    source: Source, cards: int, output: str | None, as_json: bool, settings: dlx.Settings
) -> Status:
    """Deal cards from easy to hard, each with laid pieces that leave one solution."""
    path = None if output == "-" else output
    ending = PurePath(path or "").suffix.lower()
    if path is not None:
        if ending not in JSON_ENDINGS and (as_json or ending not in _BOOKLETS):
            raise dlx.InputError(
                f"{path}: cards go to {', '.join(_BOOKLETS)} or .jsonl; with --json, to .jsonl"
            )
        check_output(path)
    invocation = Invocation(settings, has_partial_result=True)

    def show(dealt: list[Card], is_complete: bool) -> None:
        if not dealt:
            return None
        if path is None:
            return _print(puzzle, dealt, is_complete, as_json)
        if ending in _BOOKLETS:
            name = puzzle.name or "Challenges"
            title = name if is_complete else f"{name} (incomplete)"
            render.save_booklet(puzzle, dealt, path, title)
        else:
            with replacing(path) as file:
                file.writelines(f"{line}\n".encode() for line in _json_lines(puzzle, dealt, is_complete))
        return say(f"{path}: {len(dealt)} card{'s' * (len(dealt) > 1)}")

    with invocation.showing_partial(show) as watched:
        packing = packing_for_flag(source.load(), "challenges")
        check_distinct(source.files(), output=path)
        puzzle = packing.puzzle
        render.check_lettering([puzzle.name or "", *puzzle.labels.values()], path or "")
        dealt = packing.challenges(cards, **watched)
        if not dealt and puzzle.can_be_taken_apart:  # then a card's solution must come apart
            packing = Packing.of(replace(puzzle, separable=True), source.max_entries)
        is_solvable = bool(dealt or packing.solve())
    show(dealt, True)
    if not is_solvable:
        invocation.say_why_none(packing)
    elif len(dealt) < cards:
        say(f"dlx: warning: of {cards} different cards with one solution, only {len(dealt)} could be found")
    return Status.ANSWERED if dealt else Status.NO_SOLUTION


def _print(puzzle: Puzzle, cards: list[Card], is_complete: bool, as_json: bool) -> None:
    if as_json:
        print(*_json_lines(puzzle, cards, is_complete), sep="\n")
        return
    print(*render.card_conditions(puzzle, render.printable), sep="\n")
    for number, card in enumerate(cards, 1):
        print(f"\nCard {number}, grade {card.grade}")
        draw(render.Sheet(render.puzzle_panels(render.card_puzzle(puzzle, card))), color_console())


def _json_lines(puzzle: Puzzle, cards: list[Card], is_complete: bool) -> Iterator[str]:
    conditions = render.card_conditions(puzzle)
    for card in cards:
        yield json.dumps(
            {
                "placed": list(map(as_data, card.placed)),
                "solution": list(map(as_data, card.solution)),
                "grade": card.grade,
                "complete": is_complete,
                "conditions": conditions,
            }
        )
