"""The table of floors: the percent of the time that each attempt gets, whatever the forecasts say.

An attempt that can forecast its time needs only a low floor, since it leads when it is the best. One that
cannot must win on its floor, which is high where it often wins. Each set adds up to 100 or less.
"""

from enum import IntEnum


class Situation(IntEnum):
    """The columns of `_ENGINES`. A matrix is sparse if a choice rules out few options, or only colors."""

    COUNT = 0  # also a listing or a sample
    COUNT_SPARSE = 1  # until a solution is met: learning pays where nearly all of a search fails
    COUNT_LOOSE = 2  # after that, if it has many items: it may fall apart deeper in the search
    SOLVE = 3
    SOLVE_SPARSE = 4
    IN_PARTS = 5  # a large matrix is being simplified, or the same engines are at work on its parts


# fmt: off
_ENGINES = {
    "bits":                 (1,   2,   1,   3,   2,   0.5),
    "links":                (0.5, 0.5, 0.5, 0.5, 0.5, 0.5),
    "scan":                 (1,   1,   1,   3,   1,   0.5),
    "frontier":             (1,   1,   10,  10,  2,   1),
    "planar":               (1,   1,   1,   1,   1,   1),
    "weighted":             (0.5, 20,  0.5, 15,  45,  1),
    "sat":                  (0.5, 8,   0.5, 3,   15,  0.5),
    "cached":               (0.5, 0.5, 1,   0.5, 0.5, 0.5),
    "cached by separators": (0.5, 5,   8,   0.5, 0.5, 0.5),
    "restarts":             (0.5, 0.5, 0.5, 18,  10,  0.5),
    "relaxation":           (2,   2,   0.5, 3,   2,   0.5),
    "live parts":           (0.5, 0.5, 0.5, 0.5, 0.5, 20),
    "each":                 (1,   10,  10,  1,   1,   1),
    "parts":                (0.5, 2,   2,   2,   2,   50),
}
# fmt: on
ENGINES = {situation: {name: row[situation] for name, row in _ENGINES.items()} for situation in Situation}

# `cheapest`: before the relaxation has priced the items, after that, and while cuts give the best bound.
# fmt: off
_COSTS = {
    "simplex": (25, 7,  4),
    "highs":   (1,  20, 50),
    "ceiling": (3,  22, 10),
    "diagram": (2,  2,  1),
    "greedy":  (5,  5,  2),
    "solve":   (4,  3,  2),
    "parts":   (4,  3,  2),
    "beam":    (15, 6,  3),
    "windows": (10, 2,  2),
}
# fmt: on
UNPRICED, PRICED, CUTTING = ({name: row[column] for name, row in _COSTS.items()} for column in range(3))

# Solutions that must pass a test.
FILTERING = {"listing": 33, "testing": 67}

# A box of rectangles or bricks.
BOXES = {"skyline": 6, "matrix": 2}

# The goal "most" of a packing, and the terms of a sequence.
MOST = {"solve": 35, "cheapest": 65}
SEQUENCE = {"sweep": 20, "counts": 11}
