"""Puzzle files of every released format. They are kept as they were written: never make them anew."""

import pytest
from folders import STORED_FILES

import puzzles

# The tilings and their classes, as the version that wrote each file counted them.
FORMAT_1 = {"cubes": (11520, 240), "hex": (11, 4), "most": (8, 4), "placed": (10, 10), "triangles": (39, 25)}
# The second release added keys.
FORMAT_1 |= {"colors": (6, 2), "torus": (272, 13), "rules": (30, 8), "labels": (3, 2), "prisms": (4, 2)}
FORMAT_1 |= {"spheres": (128, 16), "groups": (12, 1)}


@pytest.mark.parametrize("name", FORMAT_1)
def test_files_of_format_1_open_whole(name):
    path = STORED_FILES / "puzzle_files" / f"format-1-{name}.toml"
    puzzle = puzzles.load(path)
    assert (puzzle.count(), puzzle.count("symmetry")) == FORMAT_1[name]
