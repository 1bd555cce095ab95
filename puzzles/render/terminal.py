"""Drawings in characters: plain for files and pipes, colored for a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, groupby, zip_longest
from typing import NamedTuple

from puzzles.geometry.lattice import Cell, Lattice
from puzzles.render import palette
from puzzles.render.panel import Panel, by_layer, layer_title, piece_names
from puzzles.render.symbols import Symbols, printable

WIDTH = 80
_GAP = 3
_SHADES = ((palette.INK, 0.0), (palette.PAPER, 0.45), (palette.INK, 0.35), (palette.PAPER, 0.75))


class Run(NamedTuple):
    """Some characters in one style, named as Rich names it."""

    text: str
    style: str = ""


Line = list[Run]
Block = list[Line]


def draw(panels: Sequence[Panel], colored: bool) -> Block:
    """The lines of a drawing, legend included."""
    painter = _Painter(piece_names(panels), colored)
    boards = [block for panel in panels if not panel.loose for block in painter.board(panel)]
    loose = [block for panel in panels if panel.loose for block in painter.loose(panel)]
    lines = [line for row in (*_rows(boards), *_rows(loose)) for line in (*row, [])][:-1]
    notes = painter.legend() + ([] if colored else _orientation(panels[0]))
    return [*lines, [], *notes] if notes else lines


class _Painter:
    """Turns panels into blocks of lines, and remembers the symbols that need a legend."""

    def __init__(self, names: Sequence[str], colored: bool) -> None:
        self._colored = colored
        self._index = {name: index for index, name in enumerate(names)}
        self._symbols = Symbols(names)
        self._used: dict[str, dict[int, Run]] = defaultdict(dict)

    def board(self, panel: Panel) -> list[Block]:
        """One block, or one for each layer."""
        marks = self._marks(panel)
        if not marks:
            return []
        if panel.lattice != "cube":
            return [_titled(panel.title, self._grid(panel, marks, marks))]
        layers, frame = by_layer(marks), [cell[1:] for cell in marks]
        grids = {
            layer: self._grid(panel, {cell: marks[layer, *cell] for cell in cells}, frame)
            for layer, cells in layers.items()
        }
        return [_titled(layer_title(layer, layers), grid) for layer, grid in grids.items()]

    def loose(self, panel: Panel) -> Iterator[Block]:
        """One block for each piece, with its layers from left to right."""
        for laid in panel.placements:
            layers = self.board(replace(panel, placements=[laid], title=""))
            drawing = _beside([layer[1:] for layer in layers], 2) if panel.lattice == "cube" else layers[0]
            yield _titled(panel.caption(laid.piece), drawing)

    def legend(self) -> Block:
        """What each character stands for, unless it is the piece's name."""
        entries = []
        for name in sorted(self._used, key=self._index.__getitem__):
            marks = [mark for _, mark in sorted(self._used[name].items())]
            if [mark.text for mark in marks] != [name]:
                symbols = [run for mark in marks for run in (mark, Run(" "))]
                meaning = printable(name) if len(marks) == 1 else f"copies of {printable(name)}"
                entries.append([[*symbols, Run(f"= {meaning}")]])
        return [line for row in _rows(entries) for line in row]

    def _marks(self, panel: Panel) -> dict[Cell, Run]:
        marks = dict.fromkeys(panel.cells, Run(".", "dim"))
        marks |= dict.fromkeys(() if panel.placements else panel.optional, Run("?", "dim"))
        marks |= dict.fromkeys(panel.solid, Run("#", f"{palette.SOLID} on {palette.SOLID}"))
        for laid in panel.unused:
            marks |= dict.fromkeys(laid.cells, _on("+", palette.UNUSED))
        for laid, variant in zip(panel.placements, _variants(panel), strict=True):
            mark = _mark(self._symbols.of(laid.piece, variant), self._index[laid.piece], variant)
            self._used[laid.piece][variant] = mark
            marks |= dict.fromkeys(laid.cells, mark)
        return marks

    def _grid(self, panel: Panel, marks: Mapping[Cell, Run], frame: Iterable[Cell]) -> Block:
        """The flat cells of `marks`, placed within the bounds of `frame`."""
        rows, columns = zip(*frame, strict=True)
        top, left = min(rows), min(columns)
        spaced = self._colored or 2 * (max(columns) - left) < WIDTH
        stride = 2 if spaced and panel.lattice in ("square", "cube") else 1
        tall = self._colored and panel.lattice == "triangle"
        runs: list[dict[int, Run]] = [{} for _ in range((max(rows) - top + 1) * (2 if tall else 1))]
        for (row, column), mark in marks.items():
            y, x = row - top, column - left
            if tall:  # three characters at its base and one at its tip make a triangle
                base = (row + column) % 2 == panel.up
                runs[2 * y + base][2 * x] = Run(f" {mark.text} ", mark.style)
                runs[2 * y + (not base)][2 * x + 1] = Run(" ", mark.style)
            else:
                runs[y][stride * x] = Run(f"{mark.text} ", mark.style) if self._colored else mark
        return [*map(_styled_line if self._colored else _plain_line, runs)]


@lru_cache(maxsize=1024)
def _mark(symbol: str, index: int, variant: int) -> Run:
    return _on(symbol, palette.mix(palette.piece_color(index), *_SHADES[variant % 4]))


@lru_cache(maxsize=1024)
def _on(symbol: str, color: str) -> Run:
    return Run(symbol, f"{palette.ink_on(color)} on {color}")


def _variants(panel: Panel) -> Iterator[int]:
    """A small number for each placement, such that copies of a piece that touch have different ones."""
    if len({laid.piece for laid in panel.placements}) == len(panel.placements):
        yield from [0] * len(panel.placements)
        return
    lattice = panel.geometry
    claimed: dict[str, dict[Cell, int]] = defaultdict(dict)
    for laid in panel.placements:
        copies = claimed[laid.piece]
        beside = {copies.get(other) for cell in laid.cells for other in _around(lattice, cell)}
        variant = next(number for number in count() if number not in beside)
        copies.update(dict.fromkeys(laid.cells, variant))
        yield variant


_around = lru_cache(maxsize=2**14)(Lattice.neighbours)  # the tilings of a stream ask about the same cells


def _orientation(panel: Panel) -> Block:
    """Letters do not show which way a triangle points, so say it of the first."""
    if panel.lattice != "triangle" or not panel.cells:
        return []
    way = "up" if sum(min(panel.cells)) % 2 == panel.up else "down"
    return [[Run(f"(the first triangle points {way})")]]


def _plain_line(marks: Mapping[int, Run]) -> Line:
    """A line with each character at its column."""
    characters = [" "] * (max(marks, default=-1) + 1)
    for column, mark in marks.items():
        characters[column] = mark.text
    return [Run("".join(characters))]


def _styled_line(runs: Mapping[int, Run]) -> Line:
    """A line with each run at its column, and neighbours of one style joined."""
    line, reached = [], 0
    for column, run in sorted(runs.items()):
        line += [Run(" " * (column - reached)), run] if column > reached else [run]
        reached = column + len(run.text)
    return [Run("".join(run.text for run in same), style) for style, same in groupby(line, lambda r: r.style)]


def _titled(title: str, block: Block) -> Block:
    return [[Run(printable(title), "dim")], *block] if title else block


def _length(line: Line) -> int:
    return sum(len(run.text) for run in line)


def _width(block: Block) -> int:
    return max(map(_length, block), default=0)


def _beside(blocks: Sequence[Block], gap: int) -> Block:
    widths = [_width(block) + gap for block in blocks]
    lines = []
    for parts in zip_longest(*blocks, fillvalue=list[Run]()):
        padded = (
            (*part, Run(" " * (width - _length(part)))) for part, width in zip(parts, widths, strict=True)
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
