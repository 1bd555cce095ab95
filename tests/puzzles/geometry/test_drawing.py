"""Boards and tables as spreadsheets and phones write them, and what a notebook shows."""

from unittest.mock import Mock

import pytest

import dlx
import puzzles
from dlx.formats import parse
from puzzles import Packing

CELLS = [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (1, 3)]


@pytest.mark.parametrize(
    "drawing",
    [
        "x;x;;\r\nx;x;x;x\r\n",
        "1,1,0,0\n1,1,1,1",
        "x\tx\t\t\nx\tx\tx\tx",
        '"#", "#", , \n"#", "#", "#", "#"\n,,,',
        "A,A\nB,B,C,C",
        "■■□□\n■■■■",
        "🟥🟥⬜⬜\n🟦🟦⬛\ufe0f◼\ufe0f",
        "🟩 🟩 ⬜ ⬜\n🟩 🟩 🟩 🟩",
    ],
)
def test_a_board_from_a_spreadsheet_or_in_emoji(drawing, recwarn):
    assert list(Packing(drawing, "dominoes:any").problem.primary[:6]) == CELLS
    assert Packing(drawing, "dominoes:any").count() == 2 and not recwarn


@pytest.mark.parametrize("delimiter", ",;\t")
def test_an_empty_row_or_cell_of_a_spreadsheet_is_no_cell(delimiter):
    board = Packing("x,,x\n,,\n,x,".replace(",", delimiter), "#:any")
    assert board.problem.primary[:3] == ((0, 0), (0, 2), (2, 1))


def test_what_a_spreadsheet_cannot_mean_is_refused():
    with pytest.raises(dlx.InputError, match="one character"):
        Packing("0,0;0,1;1,1", "#:any")
    with pytest.warns(UserWarning, match="◻ is read as a cell"):
        Packing("◼◻", "#:any")


def test_layers_side_by_side_are_pointed_out(recwarn):
    assert Packing("**/**\n\n**/**", "dominoes:any").count() == 9 and not recwarn
    assert Packing("**/**//\n**/**", "dominoes:any").count() == 9 and not recwarn
    with pytest.raises(dlx.InputError, match="layers one below the other"):
        Packing("** / **\n** / **", "dominoes:any")
    with pytest.warns(UserWarning, match="read as 4 rows.*layers one below the other"):
        assert Packing("**/**\n**/**", "dominoes:any").count() == 5


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("team,Mon,Tue\na,x,\nb,,x\nc,x,x", {"a": ("Mon",), "b": ("Tue",), "c": ("Mon", "Tue")}),
        ("x,y\n1,0\n0,1", {0: ("x",), 1: ("y",)}),
        ("x,y\nx,\n,X", {0: ("x",), 1: ("y",)}),
        ("y,x\nx,\n,x", {0: ("y",), 1: ("x",)}),
        (",x,y\nx,x,\ny,,x\nz,x,x", {"x": ("x",), "y": ("y",), "z": ("x", "y")}),
        ("x,,x\n,x,", {0: (0, 2), 1: (1,)}),
        ("x,0\n0,x", {0: (0,), 1: (1,)}),
        ("a,x,\nb,,x", {"a": (0,), "b": (1,)}),
        ("Rota,,\nwho,Mon,Tue\na,x,\nx,,x\nb,x,x", {"a": ("Mon",), "x": ("Tue",), "b": ("Mon", "Tue")}),
    ],
)
def test_an_x_is_1_but_in_a_header_or_among_labels(text, options):
    assert dict(parse(text.encode(), "marks.csv").options) == options


def test_a_symmetry_must_keep_the_colors():
    def problem(*colors):
        options = [
            [p, dlx.Colored(a, color)]
            for (p, a), own in zip(["pa", "qb"], colors, strict=True)
            for color in own
        ]
        return dlx.Problem(options, secondary="ab", symmetries=[{"p": "q", "q": "p", "a": "b", "b": "a"}])

    assert problem(["red", "green"], ["green", "red"]).count("symmetry") == 3
    for other in ["green", "blue"], ["red", "green", "blue"]:
        with pytest.raises(dlx.InputError, match=r"symmetry 0: .* not given the same colors"):
            problem(["red", "green"], other)


def test_one_class_of_solutions_is_not_called_more_than_one():
    assert "in one way and its turned" in str(Packing("2x2", "dominoes:2").explain())
    assert "in more than one way" in str(Packing("2x3", "dominoes:3").explain())


def test_a_notebook_shows_words():
    printer, burr = Mock(), puzzles.load("six-piece-burr")
    (report := Packing("2x2", "dominoes:2").explain())._repr_pretty_(printer, False)
    printer.text.assert_called_with(str(report))
    burr.solve(separable=True).disassembly()._repr_pretty_(printer, False)
    assert printer.text.call_args[0][0].startswith("Level 1.") and "1. Take away" in str(
        printer.text.call_args
    )
