"""A board on which a page lays pieces: one picture of the board, and a transparent one for each piece."""

from dataclasses import replace

from puzzles.model import Placement, Puzzle
from puzzles.render import figure, flat, vector
from puzzles.render.look import Look
from puzzles.render.panel import Panel, by_layer, layer_title, piece_names
from puzzles.render.scene import Scene, captioned, padded, wrapped
from puzzles.render.subjects import solution_panels

_UNIT, _WIDTH = 48, 420


class Stage:
    """All its pictures have one size, so that they lie on each other."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        (self._board,) = solution_panels(puzzle, puzzle.placed)
        self._look = Look(piece_names([self._board]))
        self._plan = flat.Plan(puzzle.lattice, flat.frame(self._board), figure.unit_for(self._board, _UNIT))

    def board(self) -> str:
        """As SVG, with a polygon for each cell that the page can mark."""
        return vector.svg(self._scene(self._board), "The board", targets=True, paper=False)

    def piece(self, placement: Placement) -> str:
        (panel,) = solution_panels(self._puzzle, [placement])
        return vector.svg(self._scene(replace(panel, cells=(), labels={})), placement.piece, paper=False)

    def color(self, placement: Placement) -> str:
        (panel,) = solution_panels(self._puzzle, [placement])
        return self._look.bodies(panel)[0].fill

    def _scene(self, panel: Panel) -> Scene:
        bodies = self._look.bodies(panel)
        if not panel.layered:
            return padded(flat.board(panel, bodies, self._plan), 4)
        layers, scenes = by_layer(self._board.extent()), []
        for layer in layers:
            cuts = [body._replace(cells=by_layer(body.cells).get(layer, [])) for body in bodies]
            labels = {cell: label for cell, label in panel.labels.items() if cell[0] == layer}
            part = replace(panel, cells=by_layer(panel.cells).get(layer, ()), labels=labels)
            scene = flat.board(part, [cut for cut in cuts if cut.cells], self._plan)
            titled = captioned(scene, layer_title(layer, layers))
            scenes.append(titled if panel.cells else titled._replace(marks=titled.marks[:1]))
        return padded(wrapped(scenes, figure.GAP, _WIDTH), 4)
