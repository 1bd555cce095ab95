"""`dlx challenges`."""

import json
from collections.abc import Iterator
from dataclasses import replace

import click

import dlx
from dlx.wording import counted
from puzzles import render
from puzzles.cli import flags
from puzzles.cli.invocation import Invocation
from puzzles.cli.output import JSON_ENDINGS, write_lines
from puzzles.cli.paths import check_results, ending_of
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
@flags.output("Write a booklet (.pdf, .html, .svg), or JSON lines (.jsonl).")
@flags.as_json
@flags.settings
def challenges(
    source: Source, cards: int, output: str | None, as_json: bool, settings: dlx.Settings
) -> Status:
    """Deal cards from easy to hard, each with laid pieces that leave one solution."""
    ending = ending_of(output)
    if output is not None and ending not in JSON_ENDINGS and (as_json or ending not in _BOOKLETS):
        raise dlx.InputError(
            f"{output}: cards go to {', '.join(_BOOKLETS)} or .jsonl; with --json, to .jsonl"
        )
    check_results(output, source.files())
    invocation = Invocation(settings, has_partial_result=True)

    def show(dealt: list[Card], is_complete: bool) -> None:
        if output is None:
            _print(puzzle, dealt, is_complete, as_json)
            return
        if ending in _BOOKLETS:
            name = puzzle.name or "Challenges"
            render.save_booklet(puzzle, dealt, output, name if is_complete else f"{name} (incomplete)")
        else:
            write_lines(_json_lines(puzzle, dealt, is_complete), output)
        say(f"{output}: {counted(len(dealt), 'card')}")

    with invocation.showing_partial(show) as watched:
        packing = packing_for_flag(source.load(), "challenges")
        puzzle = packing.puzzle
        render.check_lettering([puzzle.name or "", *puzzle.labels.values()], output or "")
        dealt = packing.challenges(cards, **watched)
        if not dealt and puzzle.can_be_taken_apart:  # then a card's solution must come apart
            packing = Packing.of(replace(puzzle, separable=True), source.max_entries)
        is_solvable = bool(dealt or packing.solve())
    if dealt:
        show(dealt, True)
    if not is_solvable:
        invocation.say_why_none(packing)
    elif len(dealt) < cards:
        say(f"dlx: warning: of {cards} different cards with one solution, only {len(dealt)} could be found")
    return Status.ANSWERED if dealt else Status.NO_SOLUTION


def _print(puzzle: Puzzle, cards: list[Card], is_complete: bool, as_json: bool) -> None:
    if as_json:
        write_lines(_json_lines(puzzle, cards, is_complete), None)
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
