"""Drawings and pictures of puzzles and their solutions.

    Puzzle → Drawable → Panel → terminal → text, plain or colored
                              → figure (flat, solid) → Scene → vector (SVG), raster (PNG), pdf, pages (HTML)
                              → spatial → JSON → viewer.js

It draws plain data, and asks a lattice for its shapes, never for its name. Most runs draw nothing, so each
name is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from puzzles.render.drawable import COLOR_BY, ENDINGS, MOST_PICTURES, Drawable, Sheet, colored, panels_of

if TYPE_CHECKING:
    from puzzles.render.booklet import card_puzzle
    from puzzles.render.conditions import card_conditions
    from puzzles.render.heat import CellHeatMap, HeatMap
    from puzzles.render.instructions import Instructions
    from puzzles.render.pages import viewer_script
    from puzzles.render.panel import Panel, Patch, tray
    from puzzles.render.parts import clickable, thumbnail, viewer_model
    from puzzles.render.saving import check_lettering, save, save_booklet, save_scene
    from puzzles.render.stencil import Stencils
    from puzzles.render.subjects import puzzle_panels, solution_panels
    from puzzles.render.symbols import printable
else:
    _MODULES = {
        "booklet": ["card_puzzle"],
        "conditions": ["card_conditions"],
        "heat": ["CellHeatMap", "HeatMap"],
        "instructions": ["Instructions"],
        "pages": ["viewer_script"],
        "panel": ["Panel", "Patch", "tray"],
        "parts": ["clickable", "thumbnail", "viewer_model"],
        "saving": ["check_lettering", "save", "save_booklet", "save_scene"],
        "stencil": ["Stencils"],
        "subjects": ["puzzle_panels", "solution_panels"],
        "symbols": ["printable"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"{__name__}.{module}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
