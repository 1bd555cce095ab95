"""Drawings as phones write them, and those that read in two ways."""

import re
import tomllib

import pytest
from command_line import run

from dlx import InputError
from puzzles import Packing
from puzzles.files.entries import read_pieces
from puzzles.geometry import LATTICES, SQUARE
from puzzles.geometry.forms import ShapeReader

CELLS = ((0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (1, 3))

pytestmark = pytest.mark.filterwarnings("error")


def cells(board):
    return ShapeReader(None, 1000, is_board=True).read(board).cells


def refusal(board, pieces="#:any", **keys):
    with pytest.raises(InputError) as caught:
        Packing(board, pieces, **keys)
    return str(caught.value)


def spelt(pattern, message):
    """The value that a message tells its reader to write."""
    return tomllib.loads(f"value = [{re.search(pattern, message)[1]}]")["value"]


@pytest.mark.parametrize(
    "drawing",
    [
        "■■□□\n■■■■",
        "⬛⬛⬜⬜\n⬛⬛⬛\ufe0f◼\ufe0f",
        "🟥🟥⬜⬜\n🟦🟦🟦🟦",
        "🟥🟥⬛\ufe0f⬛\n🟦🟦🟦🟦",
        "🟩 🟩 ⬜ ⬛\n🟩 🟩 🟩 🟩",
        "🟩,🟩,⬛,⬛\n🟩,🟩,🟩,🟩",
        "🔳🔳..\n🔳🔳🔳🔳",
    ],
)
def test_a_board_in_emoji(drawing):
    assert cells(drawing) == CELLS


@pytest.mark.parametrize("drawing", ["◼◻", "◾◽", "▪▫", "🟩◼", "🔲🔳", "⬛🔲", "#⬛", "A⬛\nAA"])
def test_a_square_that_may_be_the_background_is_refused(drawing):
    assert "column" in refusal(drawing) and "a cell or the background" in refusal(drawing)


@pytest.mark.parametrize("drawing", ["XXO\nXXX", "y,y,n\ny,y,y", "T T F\nT T T"])
def test_letters_for_yes_and_no_are_not_both_cells(drawing):
    assert "one may stand for no cell" in refusal(drawing)


@pytest.mark.parametrize(
    ("lattice", "picture", "sizes"),
    [
        ("square", "🟥🟥⬛🟦🟦🟦\n🟥⬛⬛⬛⬛⬛", {"R": 3, "B": 3}),
        ("square", "🟫🟫🟩:2", {"G": 1, "N": 2}),
        ("square", ["🟥🟥", "🟥🟥🟥"], {"A": 2, "B": 3}),
        ("cube", "🟥🟦\n\n🟥⬜", {"R": 2, "B": 1}),
        ("hex", "🟥 🟥 🟦\n 🟥 🟦", {"R": 3, "B": 2}),
    ],
)
def test_each_color_is_a_piece(lattice, picture, sizes):
    assert {
        piece.name: len(piece.cells) for piece in read_pieces(picture, LATTICES[lattice], "free")
    } == sizes


def test_colors_are_laid_as_letters_are():
    puzzle = Packing("2x3", "🟥🟥🟦\n🟥🟦🟦")
    assert (puzzle.count(), puzzle.given("🟥🟥⬛\n🟥⬛⬛").count()) == (4, 1)


def test_colors_mix_with_nothing_else():
    assert "belongs to no piece" in refusal("2x2", "🟥🟦#")
    assert "unexpected character 'A'" in refusal("2x2", "🟥🟦\nAA")
    assert "a color is a letter" in refusal("1x2", colors="🟥🟦")


@pytest.mark.parametrize(
    ("drawing", "layers", "rows"),
    [
        ("**/**\n**/**", "2x2x2", "4x2"),
        ("##/#.\n#./..", "##/#.//#", "##/#/#"),
        ("#/#/#\n#/#", "#/#//#/#//#", "5x1"),
    ],
)
def test_layers_side_by_side_are_refused_with_both_spellings(drawing, layers, rows):
    message = refusal(drawing)
    assert "line 1, column" in message
    assert cells(*spelt('layers write (".*?")', message)) == cells(layers)
    assert cells(*spelt('rows write (".*?")', message)) == cells(rows)


def test_layers_one_below_the_other():
    assert cells("**/**\n\n**/**") == cells("**/**//\n**/**") == cells("2x2x2")
    assert "layers one below the other" in refusal("** / **\n** / **")


@pytest.mark.parametrize(
    "grid",
    [
        [[0, 0], [0, 1], [1, 0], [1, 1]],
        [[0, 0], [0, 1]],
        [[0, 1], [1, 0]],
        [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]],
    ],
)
@pytest.mark.parametrize("as_sheet", [False, True])
def test_coordinates_that_are_a_grid_too_are_refused_with_both_spellings(grid, as_sheet):
    value = "\n".join(",".join(map(str, row)) for row in grid) if as_sheet else grid
    message = refusal(value)
    ones = tuple((y, x) for y, row in enumerate(grid) for x, bit in enumerate(row) if bit)
    assert cells(*spelt("coordinates write ({.*?})", message)) == tuple(map(tuple, grid))
    assert cells(*spelt('grid write (".*?")', message)) == ones
    assert "{cells = " in refusal("2x2x2", {"shape": value})


@pytest.mark.parametrize(
    "grid", [[[1, 0], [1, 1]], [[1, 1, 1], [0, 1, 0]], [[1, 1, 1], [0, 0, 0], [1, 0, 1]]]
)
def test_a_plain_grid_is_read(grid):
    assert len(cells(grid)) == sum(map(sum, grid))


@pytest.mark.parametrize(
    ("lattice", "picture", "sizes", "count"),
    [
        ("square", "#....###\n###....#", [4, 4], "1"),
        ("square", "#.##:0..2", [1, 2], "0..2"),
        ("square", ["#.#\n#.."], [1, 2], "1"),
        ("square", "A.A\nA..", [1, 2], "1"),
        ("square", "🟥⬜🟥🟥:any", [1, 2], "any"),
        ("cube", "#.#//..#", [1, 2], "1"),
        ("hex", "# . # #", [1, 2], "1"),
        ("triangle", "^v.v", [1, 2], "1"),
        ("abolo", "#.#", [4, 4], "1"),
        ("stick", "+-+ +-+-+", [1, 2], "1"),
    ],
)
def test_a_picture_in_parts_is_refused_with_both_spellings(lattice, picture, sizes, count):
    lattice = LATTICES[lattice]
    with pytest.raises(InputError, match="2 parts that are not connected") as caught:
        read_pieces(picture, lattice, "free")
    several = read_pieces(spelt(r"the entries (.*})\. For one", str(caught.value)), lattice, "free")
    [whole] = read_pieces(spelt("the entry (.*)", str(caught.value)), lattice, "free")
    assert sorted(len(piece.cells) for piece in several) == sizes
    assert sorted(map(len, lattice.parts(whole.cells))) == sizes
    assert {piece.count for piece in (*several, whole)} == {count}


@pytest.mark.parametrize("picture", ["A.A/BB.", "🟥🟦🟥"])
def test_a_letter_or_color_in_two_places_is_refused_in_any_entry(picture):
    for pieces in picture, [picture], {"shape": picture}:
        assert re.search("the piece [AR] is in 2 parts", refusal("3x3", pieces))


@pytest.mark.parametrize("pieces", [["#.#"], {"shape": "#.#"}, [{"name": "A", "shape": "#.#\n..."}]])
def test_an_entry_that_says_so_is_one_piece_in_parts(pieces):
    [piece] = read_pieces(pieces, SQUARE, "free")
    assert piece.cells == ((0, 0), (0, 2))


def test_the_command_line_takes_the_spellings_that_it_advises():
    message = run("count --board 1x4 --pieces '#.#:any'", status=2).stderr
    whole = re.search("the entry (.*)", message)[1]
    assert run(f"count --board 1x4 --pieces '{whole}'").stdout == "1\n"
    assert "no table such as" in run("count --board 1x4 --pieces '{shape'", status=2).stderr
