"""Six-piece burrs from a few of the notchable sticks."""

import re

import puzzles
from puzzles import Packing

FEW_STICKS = [f"notchable.{name}:0..6" for name in ("1", "2", "6'", "17", "18")]


def burrs(pieces=FEW_STICKS):
    return Packing(re.search('"""(.*)"""', puzzles.examples.text("notchable-burrs"), re.S)[1], pieces)
