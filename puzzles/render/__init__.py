"""Drawings and pictures of puzzles and their solutions.

    Drawable → Panel → terminal → text, plain or colored
                     → figure (flat, solid) → Scene → vector (SVG, HTML) or raster (PNG)

It draws plain data, and knows nothing of `puzzles` but the lattices.
"""

from puzzles.render.drawable import ENDINGS as ENDINGS
from puzzles.render.drawable import MOST_PICTURES as MOST_PICTURES
from puzzles.render.drawable import Drawable as Drawable
from puzzles.render.drawable import colored as colored
from puzzles.render.drawable import save as save
from puzzles.render.panel import Panel as Panel
from puzzles.render.panel import Patch as Patch
from puzzles.render.panel import tray as tray
from puzzles.render.parts import clickable as clickable
from puzzles.render.parts import thumbnail as thumbnail
from puzzles.render.symbols import printable as printable
