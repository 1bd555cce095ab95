"""Tiling puzzles on squares, cubes, hexagons and triangles, solved as exact-cover problems."""

from puzzles.explain import Report
from puzzles.holes import HoleFilling
from puzzles.packing import Packing
from puzzles.tiling import Placement, Tiling

__all__ = ["HoleFilling", "Packing", "Placement", "Report", "Tiling"]
