"""Tiling puzzles on squares, cubes, hexagons and triangles, solved as exact-cover problems."""

from puzzles.explain import Report
from puzzles.formats import load
from puzzles.holes import Filling, HoleFilling
from puzzles.packing import Packing
from puzzles.tiling import Placement, Tiling

__all__ = ["Filling", "HoleFilling", "Packing", "Placement", "Report", "Tiling", "load"]
