"""Drawings in characters: plain for files and pipes, colored for a terminal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, groupby, zip_longest
from typing import NamedTuple

from puzzles.geometry import Cell, Lattice
from puzzles.render import palette, wrapping
from puzzles.render.coloring import Coloring
from puzzles.render.gaps import closed_up
from puzzles.render.panel import Laid, Panel, by_layer, layer_title, overlaps, piece_names
from puzzles.render.symbols import Symbols, columns_of, printable, shortened

WIDTH = 80
_GAP = 3
_LONGEST_LABEL = 10
_SHADES = ((palette.INK, 0.0), (palette.PAPER, 0.45), (palette.INK, 0.35), (palette.PAPER, 0.75))


class Span(NamedTuple):
    """Some characters in one style, named as Rich names it."""

    text: str
    style: str = ""


Line = list[Span]
Block = list[Line]


def draw(
    panels: Sequence[Panel], remarks: Sequence[str], colored: bool, color_by: str | None = None
) -> Block:
    """The lines of a drawing, legend included."""
    panels = [*map(closed_up, panels)]
    return _drawn(panels, remarks, _Painter(Coloring(piece_names(panels), color_by), colored))


def draw_with(panel: Panel, tokens: Mapping[Cell, str]) -> tuple[str, dict[tuple[str, int], str]]:
    """Plain text with these characters on the cells, and the symbols of the pieces by name and variant."""
    painter = _Painter(Coloring(piece_names([panel]), None), False, tokens)
    return plain(_drawn([panel], (), painter)), painter.symbols_used()


def plain(lines: Block) -> str:
    return "\n".join("".join(run.text for run in line).rstrip() for line in lines)


def _drawn(panels: Sequence[Panel], remarks: Sequence[str], painter: "_Painter") -> Block:
    boards = [panel for panel in panels if not panel.loose]
    groups = (
        [block for panel in boards for block in painter.board(panel)],
        [block for panel in boards for block in painter.cell_colors(panel)],
        [block for panel in panels if panel.loose for block in painter.loose(panel)],
    )
    notes = painter.legend() + [[Span(f"({note})")] for note in _notes(panels[0], painter.colored)]
    sections = [*(row for group in groups for row in _rows(group)), notes]
    for panel in boards:
        sections += [_worth(panel), *_rows(painter.cell_values(panel))]
    sections.append([[Span(printable(remark))] for remark in remarks])
    return [line for section in sections if section for line in (*section, [])][:-1]


class _Painter:
    """Turns panels into blocks of lines, and remembers the symbols that need a legend."""

    def __init__(self, coloring: Coloring, colored: bool, tokens: Mapping[Cell, str] | None = None) -> None:
        self._tokens = {cell: Span(token) for cell, token in (tokens or {}).items()}
        self._coloring, self.colored = coloring, colored
        self._symbols = Symbols(list(coloring.index))
        self._used: dict[str, dict[int, Span]] = defaultdict(dict)

    def board(self, panel: Panel) -> list[Block]:
        """One block, or one for each layer."""
        return self._blocks(panel, self._marks(panel) | self._tokens, panel.title)

    def cell_colors(self, panel: Panel) -> list[Block]:
        """The board again, with the color that shows on each cell, if any has one."""
        if not panel.colors and not panel.piece_colors:
            return []
        letters = dict(panel.colors)
        for index, laid in enumerate(panel.placements):
            letters |= dict.fromkeys(laid.cells, "") | dict(panel.piece_colors.get(index, {}))
        marks = dict.fromkeys(panel.extent(), Span("#", "dim"))
        marks |= {cell: _on(letter, panel.hues[letter]) for cell, letter in letters.items() if letter}
        return self._blocks(panel, marks, "Colors") if any(letters.values()) else []

    def cell_values(self, panel: Panel) -> list[Block]:
        """The board again, with the value of each cell, if they have values."""
        return self._blocks(panel, {cell: Span(str(value)) for cell, value in panel.values.items()}, "Values")

    def loose(self, panel: Panel) -> Iterator[Block]:
        """One block for each piece, with its layers from left to right, and then its colors."""
        for index, laid in enumerate(panel.placements):
            colors = {0: panel.piece_colors[index]} if index in panel.piece_colors else {}
            alone = replace(panel, placements=[laid], piece_colors=colors, title="")
            blocks = [block[panel.layered :] for block in self.board(alone)]
            blocks += [block[1:] for block in self.cell_colors(alone)]
            yield _titled(panel.caption(laid.piece), _beside(blocks, 2))

    def symbols_used(self) -> dict[tuple[str, int], str]:
        return {(name, k): mark.text for name, marks in self._used.items() for k, mark in marks.items()}

    def legend(self) -> Block:
        """What each character stands for, unless it is the piece's name."""
        entries = []
        for name in sorted(self._used, key=self._coloring.index.__getitem__):
            marks = [mark for _, mark in sorted(self._used[name].items())]
            if [mark.text for mark in marks] != [name]:
                symbols = [run for mark in marks for run in (mark, Span(" "))]
                meaning = printable(name) if len(marks) == 1 else f"copies of {printable(name)}"
                entries.append([[*symbols, Span(f"= {meaning}")]])
        return [line for row in _rows(entries) for line in row]

    def _marks(self, panel: Panel) -> dict[Cell, Span]:
        marks = dict.fromkeys(panel.cells, Span(".", "dim"))
        marks |= dict.fromkeys(() if panel.placements else panel.optional, Span("?", "dim"))
        marks |= dict.fromkeys(panel.solid, Span("#", f"{palette.SOLID} on {palette.SOLID}"))
        for laid in panel.unused:
            marks |= dict.fromkeys(laid.cells, _on("+", palette.UNUSED))
        for cell, label in panel.labels.items():
            marks[cell] = Span(shortened(label, _LONGEST_LABEL), "bold")
        fills = self._coloring.fills(panel) if self.colored else [palette.PAPER] * len(panel.placements)
        for laid, variant, fill in zip(
            panel.placements, variants(panel, panel.placements), fills, strict=True
        ):
            shade, depth = _SHADES[variant % 4]
            color = palette.mix(fill, shade, depth / 3 if self._coloring.by_orientation else depth)
            mark = self._used[laid.piece][variant] = _on(self._symbols.of(laid.piece, variant), color)
            marks |= dict.fromkeys(laid.cells, mark)
        return marks | dict.fromkeys(
            overlaps(panel.placements) if panel.may_overlap else (), Span("#", "bold")
        )

    def _blocks(self, panel: Panel, marks: Mapping[Cell, Span], title: str) -> list[Block]:
        if not marks:
            return []
        if not panel.layered:
            return [_titled(title, self._grid(panel.lattice, marks, marks))]
        layers = by_layer(marks)
        return [
            _titled(f"{title} {layer_title(layer, layers)}".strip(), self._grid(panel.lattice, cells, marks))
            for layer, cells in layers.items()
        ]

    def _grid(self, lattice: Lattice, cells: Iterable[Cell], marks: Mapping[Cell, Span]) -> Block:
        """Some cells of one layer, placed within the bounds of all that have marks."""
        if hubs := dict.fromkeys(lattice.hubs(marks), Span("+", "dim")):
            cells, marks = [*cells, *hubs], {**marks, **hubs}
        *_, rows, columns = zip(*marks, strict=True)
        top, left = min(rows), min(columns)
        widest = max(map(columns_of, {mark.text for mark in marks.values()}))
        pointed = len(lattice.kinds) > 1 and not lattice.hub
        tall = pointed and self.colored and widest == 1
        spaced = self.colored or widest > 1 or (not lattice.checkered and 2 * (max(columns) - left) < WIDTH)
        stride = room = widest + spaced
        if lattice.checkered and len(lattice.kinds) == 1:  # every other column has a cell
            stride = (room + 1) // 2
            room = 2 * stride
        runs: list[dict[int, Span]] = [{} for _ in range((max(rows) - top + 1) * (1 + tall))]
        for cell in cells:
            y, x, mark = cell[-2] - top, cell[-1] - left, marks[cell]
            if tall:  # three characters at its base and one at its tip make a triangle
                base = _points_up(lattice, cell)
                runs[2 * y + base][2 * x] = Span(f" {mark.text} ", mark.style)
                runs[2 * y + (not base)][2 * x + 1] = Span(" ", mark.style)
            elif self.colored or widest > 1:
                runs[y][stride * x] = Span(mark.text + " " * (room - columns_of(mark.text)), mark.style)
            else:
                runs[y][stride * x] = mark
        return [*map(_styled_line if self.colored or widest > 1 else _plain_line, runs)]


@lru_cache(maxsize=1024)
def _on(symbol: str, color: str) -> Span:
    return Span(symbol, f"{palette.ink_on(color)} on {color}")


def variants(panel: Panel, placements: Sequence[Laid]) -> Iterator[int]:
    """A small number for each placement, such that copies of a piece that touch have different ones."""
    if len({laid.piece for laid in placements}) == len(placements):
        yield from [0] * len(placements)
        return
    lattice = panel.lattice
    claimed: dict[str, dict[Cell, int]] = defaultdict(dict)
    for laid in placements:
        copies = claimed[laid.piece]
        beside = {copies.get(other) for cell in laid.cells for other in _around(lattice, cell)}
        if panel.seams:
            beside |= {copies.get(inner) for _, inner in wrapping.crossings(panel, laid.cells)}
        variant = next(number for number in count() if number not in beside)
        copies.update(dict.fromkeys(laid.cells, variant))
        yield variant


_around = lru_cache(maxsize=2**14)(Lattice.neighbours)  # the tilings of a stream ask about the same cells


def _points_up(lattice: Lattice, cell: Cell) -> bool:
    return lattice.kinds[lattice.kind_of(cell)].marks[0] == "^"


def _worth(panel: Panel) -> Block:
    """What the pieces on a board are worth together, and a line for each kind that has a value."""
    if panel.worth is None:
        return []
    copies = Counter(laid.piece for laid in panel.placements)
    valued = (name for name in panel.piece_values if copies[name])
    lines = [f"  {printable(name)}: {copies[name]} × {panel.piece_values[name]}" for name in valued]
    return [[Span(line)] for line in (f"Worth {panel.worth}", *lines)]


def _notes(panel: Panel, colored: bool) -> Iterator[str]:
    """What letters do not show."""
    if panel.may_overlap and overlaps(panel.placements):
        yield "# is under more than one piece"
    if len(panel.lattice.kinds) > 1 and panel.cells and not (colored or panel.lattice.hub):
        yield f"the first triangle points {'up' if _points_up(panel.lattice, min(panel.cells)) else 'down'}"
    if panel.seams:
        yield wrapping.note(panel)


def _plain_line(marks: Mapping[int, Span]) -> Line:
    """A line with each character at its column."""
    characters = [" "] * (max(marks, default=-1) + 1)
    for column, mark in marks.items():
        characters[column] = mark.text
    return [Span("".join(characters))]


def _styled_line(runs: Mapping[int, Span]) -> Line:
    """A line with each run at its column, and neighbours of one style joined."""
    line, reached = [], 0
    for column, run in sorted(runs.items()):
        line += [Span(" " * (column - reached)), run] if column > reached else [run]
        reached = column + columns_of(run.text)
    return [
        Span("".join(run.text for run in same), style) for style, same in groupby(line, lambda r: r.style)
    ]


def _titled(title: str, block: Block) -> Block:
    return [[Span(printable(title), "dim")], *block] if title else block


def _length(line: Line) -> int:
    return sum(columns_of(run.text) for run in line)


def _width(block: Block) -> int:
    return max(map(_length, block), default=0)


def _beside(blocks: Sequence[Block], gap: int) -> Block:
    widths = [_width(block) + gap for block in blocks]
    lines = []
    for parts in zip_longest(*blocks, fillvalue=list[Span]()):
        padded = (
            (*part, Span(" " * (width - _length(part)))) for part, width in zip(parts, widths, strict=True)
        )
        lines.append([run for part in padded for run in part][:-1])
    return lines


def _rows(blocks: Sequence[Block]) -> list[Block]:
    """The blocks side by side, in as many rows as the width demands."""
    if len(blocks) == 1:
        return list(blocks)
    rows: list[list[Block]] = []
    room = 0
    for block in blocks:
        if not rows or _width(block) > room:
            rows.append([])
            room = WIDTH
        rows[-1].append(block)
        room -= _width(block) + _GAP
    return [_beside(row, _GAP) for row in rows]
