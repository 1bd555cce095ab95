"""An argument that a puzzle has no tiling."""

from typing import NamedTuple

from puzzles.geometry import Cells


class Proof(NamedTuple):
    """`text` stands by itself. One that names cells also has a `caption`, for a picture that shows them."""

    text: str
    caption: str = ""
    marked: Cells = ()
    dark: Cells = ()  # of a coloring, in which the other free cells are light
