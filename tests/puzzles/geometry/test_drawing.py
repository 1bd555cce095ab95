"""Boards as spreadsheets and phones write them."""

import pytest

import dlx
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
