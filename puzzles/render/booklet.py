"""A booklet of challenges on A4: the cards at one scale, under their conditions, and then the answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from textwrap import wrap
from typing import NamedTuple, Protocol

from puzzles.model import Placement, Puzzle
from puzzles.render import figure, palette, wrapping
from puzzles.render.conditions import card_conditions
from puzzles.render.gaps import closed_up
from puzzles.render.look import Look
from puzzles.render.panel import Panel
from puzzles.render.scene import Label, Mark, Moved, Polygon, Scene, column, row, words, wrapped
from puzzles.render.subjects import puzzle_panels, solution_panels
from puzzles.render.symbols import printable

_WIDTH, _HEIGHT = 595.28, 841.89  # A4, in points
_MARGIN, _GAP, _PADDING, _HEADING = 36, 10, 10, 20
_LINE_SIZE, _LINE_HEIGHT, _LINE_CHARACTERS = 9, 12, 100  # of the conditions
_MOST_LINES_ABOVE_CARDS, _LINES_ON_A_PAGE = 12, 60
_UNITS = (28, 25, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 3, 2, 1)
_LEGIBLE_CARD, _LEGIBLE_ANSWER = 16, 12
# Columns and rows. The first in which the cells are legible is taken.
_CARD_GRIDS = ((2, 3), (2, 2), (1, 2), (1, 1))
_ANSWER_GRIDS = ((4, 5), (3, 6), (3, 4), *_CARD_GRIDS)


class Challenge(Protocol):
    @property
    def placed(self) -> Sequence[Placement]: ...

    @property
    def solution(self) -> Sequence[Placement]: ...

    @property
    def grade(self) -> int: ...


class _Layout(NamedTuple):
    columns: int
    rows: int
    width: float  # of a frame
    height: float
    top: float  # of the first row
    unit: float


def card_puzzle(puzzle: Puzzle, card: Challenge) -> Puzzle:
    """With the card's pieces laid, and only those of its answer."""
    copies = Counter(placement.piece for placement in card.solution)
    pieces = tuple(replace(each, low=copies[each.name], high=copies[each.name]) for each in puzzle.pieces)
    return replace(puzzle, pieces=pieces, placed=tuple(card.placed))


def booklet(puzzle: Puzzle, cards: Sequence[Challenge], title: str) -> list[Scene]:
    book = _Booklet(puzzle, cards)
    lines = book.conditions()
    if len(lines) <= _MOST_LINES_ABOVE_CARDS:
        front, above_cards = [], lines
    else:
        starts = range(0, len(lines), _LINES_ON_A_PAGE)
        front = [book.page(title, lines[start : start + _LINES_ON_A_PAGE], []) for start in starts]
        above_cards = ["An answer must meet the conditions on page 1."]
    return [
        *front,
        *book.pages(title, above_cards, answers=False),
        *book.pages(f"{title}: answers", [], answers=True),
    ]


class _Booklet:
    def __init__(self, puzzle: Puzzle, cards: Sequence[Challenge]) -> None:
        self._puzzle, self._cards = replace(puzzle, placed=()), cards
        self._look = Look([piece.name for piece in puzzle.pieces])
        self._page = 0

    def conditions(self) -> list[str]:
        sentences = card_conditions(self._puzzle, self._look.label)
        return [line for sentence in sentences for line in wrap(printable(sentence), _LINE_CHARACTERS)]

    def page(self, title: str, lines: Sequence[str], frames: Sequence[Mark]) -> Scene:
        """The next page."""
        self._page += 1
        marks: list[Mark] = [
            _centered(words(title, 14, palette.INK), _WIDTH / 2, _MARGIN),
            _centered(words(str(self._page), 9), _WIDTH / 2, _HEIGHT - 0.7 * _MARGIN),
        ]
        for number, line in enumerate(lines):
            middle = _WIDTH / 2, _MARGIN + _HEADING + number * _LINE_HEIGHT
            marks.append(Label(line, middle, _LINE_SIZE, palette.INK))
        return Scene(_WIDTH, _HEIGHT, [*marks, *frames])

    def pages(self, title: str, lines: Sequence[str], answers: bool) -> Iterator[Scene]:
        layout, contents = self._fitted(answers, _MARGIN + _HEADING + len(lines) * _LINE_HEIGHT)
        size = layout.columns * layout.rows
        for first in range(0, len(contents), size):
            frames = []
            for number, content in enumerate(contents[first : first + size], first):
                down, across = divmod(number - first, layout.columns)
                corner = _MARGIN + across * (layout.width + _GAP), layout.top + down * (layout.height + _GAP)
                note = "" if answers else f"Grade {self._cards[number].grade}"
                frames.append(Moved(_framed(content, layout, str(number + 1), note), corner))
            yield self.page(title, lines, frames)

    def _fitted(self, answers: bool, top: float) -> tuple[_Layout, list[Scene]]:
        grids, legible = (_ANSWER_GRIDS, _LEGIBLE_ANSWER) if answers else (_CARD_GRIDS, _LEGIBLE_CARD)
        hardest_first = self._cards[::-1]  # it has the most to show
        for (columns, rows), unit in product(grids, _UNITS):
            if unit < legible and (columns, rows) != grids[-1]:
                continue
            width = (_WIDTH - 2 * _MARGIN + _GAP) / columns - _GAP
            height = (_HEIGHT - _MARGIN - top + _GAP) / rows - _GAP
            contents = []
            for card in hardest_first:
                scene = self._content(card, answers, unit, width - 2 * _PADDING)
                room = height - _HEADING - scene.height, width - scene.width
                if min(room) < 2 * _PADDING and unit > _UNITS[-1]:
                    break
                contents.append(scene)
            else:
                return _Layout(columns, rows, width, height, top, unit), contents[::-1]
        raise AssertionError("the least unit always serves")

    def _content(self, card: Challenge, answers: bool, unit: float, width: float) -> Scene:
        own, look = card_puzzle(self._puzzle, card), self._look
        tray = puzzle_panels(own)[1]
        # On a card the laid pieces have heavy outlines, which tell them from the board in grey too.
        shown = solution_panels(self._puzzle, card.solution) if answers else solution_panels(own, card.placed)
        board = closed_up(shown[0])
        parts = [wrapped(figure.layers(board, look.bodies(board), unit, 8), 8, width)]
        if not answers:
            parts += [words(note, 8) for note in [wrapping.note(board)] if note]
            pieces = [
                column(
                    [
                        figure.loose_piece(tray.lattice, body, 0.55 * unit),
                        words(self._caption(tray, body.name), 9),
                    ],
                    1,
                )
                for body in look.bodies(tray)
            ]
            parts.append(wrapped(pieces, 8, width, drop=1))
        return column(parts, 12)

    def _caption(self, tray: Panel, name: str) -> str:
        """As the piece is lettered on the board."""
        return tray.caption(name).replace(name, self._look.label(name), 1).strip()


def _framed(content: Scene, layout: _Layout, number: str, note: str) -> Scene:
    width, height = layout.width, layout.height
    frame = Polygon(
        [[(0, 0), (width, 0), (width, height), (0, height)]], palette.PAPER, palette.EMPTY_EDGE, 0.6, 6
    )
    left, right = words(number, 13, palette.INK), words(note, 9)
    heading = row([left, right], width - 2 * _PADDING - left.width - right.width)
    marks: list[Mark] = [
        frame,
        Moved(heading, (_PADDING, 5)),
        _centered(content, width / 2, (height + _HEADING) / 2),
    ]
    return Scene(width, height, marks)


def _centered(scene: Scene, x: float, y: float) -> Moved:
    return Moved(scene, (x - scene.width / 2, y - scene.height / 2))
