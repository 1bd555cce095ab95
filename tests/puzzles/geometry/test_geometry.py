"""Lattices, the forms of shape, and the generated sets."""

import math
from collections import Counter

import numpy as np
import pytest

from dlx import InputError
from puzzles.geometry import sets
from puzzles.geometry.colors import draw_colors, with_colors
from puzzles.geometry.drawing import draw
from puzzles.geometry.forms import ShapeReader
from puzzles.geometry.labels import draw_labels, read_labels
from puzzles.geometry.lattices import CUBE, HEX, LATTICES, PRISM, SPHERE, SQUARE, TRIANGLE
from puzzles.geometry.letters import is_lettered, read_laid, read_pieces_picture
from puzzles.geometry.orientations import ways_to_lie

FLAT = [SQUARE, HEX, HEX.with_phase(1), TRIANGLE, TRIANGLE.with_phase(1)]
T = ((0, 1), (1, 0), (1, 1), (1, 2))


def read(value, lattice=None, is_board=True):
    return ShapeReader(lattice, 10_000, is_board).read(value)


def patch(lattice):
    cells = np.ndindex((4,) * lattice.dimensions)
    return [cell for cell in cells if lattice.kind_of(cell) >= 0]


def edges(lattice, cell):
    corners = lattice.outline(cell)
    return list(zip(corners, corners[1:] + corners[:1], strict=True))


@pytest.mark.parametrize("lattice", FLAT, ids=repr)
def test_each_edge_of_an_outline_is_one_long_and_shared_with_its_neighbour(lattice):
    for cell in patch(lattice):
        for (start, end), neighbour in zip(edges(lattice, cell), lattice.neighbours(cell), strict=True):
            assert math.dist(start, end) == pytest.approx(1)
            assert (end, start) in edges(lattice, neighbour)


@pytest.mark.parametrize("lattice", [*FLAT, CUBE, SPHERE, PRISM, PRISM.with_phase(1)], ids=repr)
def test_the_symmetries_differ_and_keep_neighbours_together(lattice):
    def adjacency(cells):
        return [[other in lattice.neighbours(cell) for other in cells] for cell in cells]

    cells = patch(lattice)[:23]
    images = lattice.transform(np.array(cells), lattice.symmetries("free"))
    assert len({image.tobytes() for image in images}) == {
        "square": 8,
        "cube": 48,
        "sphere": 48,
        "prism": 24,
    }.get(lattice.name, 12)
    for image in images.tolist():
        assert adjacency(list(map(tuple, image))) == adjacency(cells)


# OEIS: free and fixed polyominoes A000105, A001168; polycubes A000162, A001931; polyhexes A000228, A001207;
# polyiamonds A000577, A001420; one-sided ones A000988, A006535, A006534.
@pytest.mark.parametrize(
    ("name", "free", "one_sided", "fixed"),
    [
        ("monominoes", 1, 1, 1),
        ("dominoes", 1, 1, 2),
        ("trominoes", 2, 2, 6),
        ("tetrominoes", 5, 7, 19),
        ("pentominoes", 12, 18, 63),
        ("hexominoes", 35, 60, 216),
        ("heptominoes", 108, 196, 760),
        ("octominoes", 369, 704, 2725),
        ("tricubes", 2, None, 15),
        ("tetracubes", 8, None, 86),
        ("pentacubes", 29, None, 534),
        ("hexacubes", 166, None, 3481),
        ("trihexes", 3, 3, 11),
        ("tetrahexes", 7, 10, 44),
        ("pentahexes", 22, 33, 186),
        ("hexahexes", 82, 147, 814),
        ("diamonds", 1, 1, 3),
        ("triamonds", 1, 1, 6),
        ("tetriamonds", 3, 4, 14),
        ("pentiamonds", 4, 6, 36),
        ("hexiamonds", 12, 19, 94),
        ("heptiamonds", 24, 43, 250),
    ],
)
def test_the_sets_have_their_published_sizes(name, free, one_sided, fixed):
    def lying(name, moves):
        return [
            way for cells in sets.members(name).values() for way in ways_to_lie(sets.SETS[name], cells, moves)
        ]

    assert len(sets.members(name)) == free
    every = lying(name, sets.SETS[name].usual_moves)
    assert len(every) == len(set(every)) == fixed
    if one_sided:
        assert len(sets.members("one-sided-" + name)) == one_sided
        assert sorted(lying("one-sided-" + name, "one-sided")) == sorted(every)


def test_members_have_their_customary_names():
    assert "".join(sets.members("trominoes")) == "IL"
    assert "".join(sets.members("one-sided-tetrominoes")) == "IOTSS'LL'"
    assert "".join(sets.members("pentominoes")) == "FILNPTUVWXYZ"
    assert "".join(sets.members("soma")) == "VLTZABP"
    soma = sets.members("soma")
    assert soma["B"] in set(ways_to_lie(CUBE, soma["A"], "free")) - set(
        ways_to_lie(CUBE, soma["A"], "one-sided")
    )


def test_other_members_are_numbered_by_their_smallest_cell_list():
    hexominoes = sets.members("hexominoes")
    assert list(hexominoes) == [str(number) for number in range(1, 36)]
    smallest = [min(ways_to_lie(SQUARE, cells, "free")) for cells in hexominoes.values()]
    assert smallest == sorted(smallest)
    assert sum(name.endswith("'") for name in sets.members("pentacubes")) == 6


@pytest.mark.parametrize(
    "value",
    [
        ".#./###",
        " #\n###",
        "\n\n    _X  \r\n    x*1\r\n\n",
        "\t-■\n\t███",
        "· # 0\n# # #",
        ".#./\n###/",
        [[0, 1, 0], [1, 1, 1]],
        [(False, True), (True, True, True)],
        np.array([[0.0, 1, 0], [1, 1, 1]]),
        {"bits": 0b010111, "width": 3},
        {"cells": [[1, 2], [0, 1], [1, 0], [1, 1]]},
        {"cells": np.array(T)},
        [".#.", "###"],
        set(T),
        frozenset(T),
        ".A./BxC",
        "  a\nb c d",
    ],
)
def test_every_form_of_one_shape(value):
    shape = read(value)
    assert (shape.lattice, shape.cells) == (SQUARE, T)


@pytest.mark.parametrize(
    ("value", "lattice", "cells"),
    [
        ("1x2", None, [(0, 0), (0, 1)]),
        (" 2 × 1 ", None, [(0, 0), (1, 0)]),
        ("1X1", None, [(0, 0)]),
        ("11", None, [(0, 0), (0, 1)]),
        ("2x1x1", None, [(0, 0, 0), (1, 0, 0)]),
        ("1x1x2", SQUARE, [(0, 0), (0, 1)]),
        ("1x2", CUBE, [(0, 0, 0), (0, 0, 1)]),
        ("#.\n\n\n..\n.#", None, [(0, 0, 0), (1, 1, 1)]),
        ("#//#", None, [(0, 0, 0), (1, 0, 0)]),
        ([[[1]], [[0, 1]]], None, [(0, 0, 0), (1, 0, 1)]),
        ("..../..#.", None, [(1, 2)]),
        ("# #/##", None, [(0, 0), (0, 2), (1, 0), (1, 1)]),
        ({"cells": [[-7, 40]]}, None, [(-7, 40)]),
        (" # #/# . #", HEX, [(0, 1), (0, 3), (1, 0), (1, 4)]),
        ("# # / #", HEX, [(0, 0), (0, 2), (1, 1)]),
        ("2x2", HEX, [(0, 0), (0, 2), (1, 1), (1, 3)]),
        ("v^/ v", TRIANGLE, [(0, 0), (0, 1), (1, 1)]),
    ],
)
def test_coordinates(value, lattice, cells):
    assert list(read(value, lattice).cells) == cells


@pytest.mark.parametrize(
    ("value", "lattice", "message"),
    [
        ("", None, "no cell"),
        ("..../....", None, "no cell"),
        ("0x5", None, "no cell"),
        ([], None, "no cell"),
        ({"bits": 0, "width": 3}, None, "no cell"),
        ({"cells": []}, None, "no cell"),
        ("  ###\n  #o#", None, "line 2, column 4 .* 'o'"),
        ("##/#\t#", None, r"line 1, column 1 .* With '\\t'"),
        ("# #\n# #", None, "both ways; write '##' .* '#.#'"),
        ("### / #..", None, "spaces around '/'"),
        ("6*10", None, "a size is written like 6x10"),
        ("^v^", None, 'lattice = "triangle"'),
        ("##", TRIANGLE, "draw a triangle as"),
        ("^v/^", TRIANGLE, "column 4 .* out of step"),
        ("# #\n# #", HEX, "line 2, column 1 .* shifted by one"),
        ({"cells": [[0, 0], [0, 1]]}, HEX, "cannot both be hexagons"),
        ("#\n\n#", SQUARE, "a blank line parts layers"),
        ("2x2x2", SQUARE, "it has layers"),
        ([[1, 2, 1, 1]], None, "row 1, column 2 of the grid: expected 0 or 1, found 2"),
        ([[0, 0], [0, 2]], None, r"\{cells = "),
        ([1, 0], None, "expected rows"),
        ({"cells": [[0, 0], [0, 0]]}, None, "cell 2: .* twice"),
        ({"cells": [[0, 0], [0, 0, 1]]}, None, "as many coordinates"),
        ({"cells": [[0, 0.5]]}, None, "whole number"),
        ({"cells": [[0, 10**30]]}, None, "limit"),
        ({"cels": []}, None, "did you mean 'cells'"),
        ({"bits": 5}, None, "both 'bits' and 'width'"),
        ({"bits": -5, "width": 2}, None, "bits: -5 is too small"),
        ({"bits": 5, "width": 0}, None, "width: 0 is too small"),
        ("101x100", None, "10,100 cells, over the limit"),
        ("9" * 5000 + "x2", None, "limit"),
        (7, None, "expected a size"),
        ("```text\n##\n##\n```", None, "line 1, column 1 .* Markdown fence"),
        ("```\nAA\nBB\n```", None, "Markdown fence"),
        ("#\xa0#\n###", None, "line 1, column 2 .* no-break space"),
        ("\x1b[41mA\x1b[0m\nBB", None, "terminal's color code"),
        ("boards/mine.txt", None, "unexpected character 'b'"),
        ("my/board", None, "unexpected character 'm'"),
        ("AAB", None, "unexpected character 'A'"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_shapes_are_refused_with_place_and_cause(value, lattice, message):
    with pytest.raises(InputError, match=message):
        read(value, lattice)


def test_only_a_board_has_optional_cells():
    assert read("#?").optional == {(0, 1)}
    with pytest.raises(InputError, match="only the board"):
        read("#?", is_board=False)


@pytest.mark.parametrize(
    ("lattice", "drawing"),
    [
        ("square", "..../.#?./..../.#"),
        ("cube", "..//.#/#?//..//#"),
        ("hex", ".#"),
        ("hex", ". ./. # ?/ #"),
        ("hex", ".#/./.#"),
        ("triangle", ".^v/?v"),
        ("prism", "v^//.^v/^"),
        ("sphere", "##/#?//#"),
    ],
)
def test_a_shape_drawn_reads_back_the_same(lattice, drawing):
    shape = read(drawing, LATTICES[lattice])
    again = read(draw(shape), LATTICES[lattice])
    assert (again.lattice, again.cells, again.optional) == (shape.lattice, shape.cells, shape.optional)


@pytest.mark.parametrize("name", ["trominoes", "tetrominoes", "pentominoes"])
def test_the_members_with_letters_are_all_the_shapes_of_their_size(name):
    grown = sets.connected_shapes(SQUARE, sets.smallest(name)).tolist()
    lettered = [min(ways_to_lie(SQUARE, cells, "free")) for cells in sets.members(name).values()]
    assert sorted(lettered) == [tuple(map(tuple, cells)) for cells in grown]


@pytest.mark.parametrize(("letter", "twin"), [("J", "L'"), ("z", "S'")])
def test_tetris_has_letters_for_two_mirror_images(letter, twin):
    (way,) = sets.lookup(f"tetrominoes.{letter}", SQUARE)[1].values()
    assert way.cells in ways_to_lie(SQUARE, sets.members("one-sided-tetrominoes")[twin], "one-sided")


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("nonominoes", "end at the octominoes"),
        ("one-sided-decominoes", "end at the octominoes"),
        ("heptacubes", "end at the hexacubes"),
        ("octiamonds", "end at the heptiamonds"),
        ("octominos", "did you mean 'octominoes'"),
        ("pentominoes.Q", "no member 'Q'"),
    ],
)
def test_sets_that_do_not_exist(word, message):
    with pytest.raises(InputError, match=message):
        sets.lookup(word, SQUARE)


def test_a_picture_is_split_into_its_letters():
    pieces = read_pieces_picture("L L X\nL x X", SQUARE)
    cells = {"L": ((0, 0), (0, 1), (1, 0)), "X": ((0, 2), (1, 2)), "x": ((1, 1),)}
    assert {name: shape.cells for name, shape in pieces.items()} == cells
    assert read_laid("..X//.X", CUBE) == {"X": ((0, 0, 2), (1, 0, 1))}


@pytest.mark.parametrize(
    ("text", "lettered"),
    [
        ("P../PPP", True),
        ("aab/abb", True),
        ("aab/c", True),
        ("abcd/efgh", True),
        ("XX/xx", False),
        ("pentominos", False),
        ("pentominos\n", False),
        ("shapes/pieces.txt", False),
        ("shapes/pieces", False),
        ("a/b.txt", False),
        ("/tmp/foo", False),
        ("../mine", False),
    ],
)
def test_what_is_a_drawing_in_letters(text, lettered):
    assert is_lettered(text, SQUARE) == lettered


@pytest.mark.parametrize(
    ("lattice", "drawing", "colors", "expected"),
    [
        ("square", ".#./###", ".a./b#A", {(0, 1): 1, (1, 0): 2, (1, 2): 27}),
        ("square", "..../.##.", "x b", {(1, 1): 24, (1, 2): 2}),
        ("hex", " # #/#", " a #/b", {(0, 1): 1, (1, 0): 2}),
        ("prism", "v^//v", "ab//#", {(0, 0, 0): 1, (0, 0, 1): 2}),
    ],
)
def test_colors_are_a_second_drawing(lattice, drawing, colors, expected):
    shape = read(drawing, LATTICES[lattice])
    colored = with_colors(shape, colors)
    assert colored.colors == with_colors(shape, draw_colors(colored)).colors == expected


@pytest.mark.parametrize(
    ("colors", "message"), [("ab", "2 cells"), ("a./ab", r"at \[1, 0\]"), ("a2/a", "'2'")]
)
def test_colors_must_fit_their_shape(colors, message):
    with pytest.raises(InputError, match=message):
        with_colors(read("##/#."), colors)


@pytest.mark.parametrize(
    ("lattice", "board", "text", "expected"),
    [
        (
            "square",
            ".##/##.",
            ". Jan 1/2\n  30 31",
            {(0, 1): "Jan", (0, 2): "1/2", (1, 0): "30", (1, 1): "31"},
        ),
        ("square", ".##/##.", "a b/. d", {(0, 1): "a", (0, 2): "b", (1, 1): "d"}),
        ("square", ".../.##/.##", ". . .\n. . b\n. . .", {(1, 2): "b"}),
        ("square", ".../.##/.##", "a b\nc d", {(1, 1): "a", (1, 2): "b", (2, 1): "c", (2, 2): "d"}),
        ("square", {"cells": [[-5, 7], [-5, 8]]}, ". b", {(-5, 8): "b"}),
        ("hex", "# #/ # #", "a .\n. d", {(0, 0): "a", (1, 3): "d"}),
        ("cube", "#//##", "a\n\n. c", {(0, 0, 0): "a", (1, 0, 1): "c"}),
    ],
)
def test_labels(lattice, board, text, expected):
    shape = read(board, LATTICES[lattice])
    assert read_labels(text, shape) == read_labels(draw_labels(expected, shape), shape) == expected


def test_a_label_needs_a_cell():
    with pytest.raises(InputError, match=r"line 1, column 5 .*'c' is at \[0, 2\]"):
        read_labels("a b c\nd e", read("2x2"))


def test_the_notchable_pieces():
    sticks = sets.members("notchable")
    assert len({min(ways_to_lie(CUBE, cells, "one-sided")) for cells in sticks.values()}) == 59
    assert Counter(map(len, sticks.values()))[24] == 1
