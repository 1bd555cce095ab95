"""Tiling and packing puzzles, flat and solid, solved as exact-cover problems."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzles.explain import Report
    from puzzles.families import recurrence, sequence
    from puzzles.formats import load
    from puzzles.holes import Filling, HoleFilling
    from puzzles.inventing import design
    from puzzles.packing import Packing
    from puzzles.showing.comparing import compare
    from puzzles.tiling import Placement, Tiling

__all__ = [
    "Filling",
    "HoleFilling",
    "Packing",
    "Placement",
    "Report",
    "Tiling",
    "compare",
    "design",
    "load",
    "recurrence",
    "sequence",
]

# A name is imported when it is first used, so that a command pays only for what it needs.
_HOMES = {
    "Filling": "holes",
    "HoleFilling": "holes",
    "Packing": "packing",
    "Placement": "tiling",
    "Report": "explain",
    "Tiling": "tiling",
    "compare": "showing.comparing",
    "design": "inventing",
    "load": "formats",
    "recurrence": "families",
    "sequence": "families",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name == "explain":
            return import_module("puzzles.explain")
        if name not in _HOMES:
            raise AttributeError(f"module 'puzzles' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"puzzles.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
