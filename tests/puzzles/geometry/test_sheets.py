"""Boards as spreadsheets, pandas and numpy save them."""

import pytest

from dlx import InputError
from puzzles.geometry import LATTICES
from puzzles.geometry.forms import ShapeReader

CELLS = ((0, 0), (0, 1), (1, 0), (1, 1), (1, 2), (1, 3))


def cells(sheet, lattice=None):
    return ShapeReader(LATTICES.get(lattice), 1000, is_board=True).read(sheet).cells


@pytest.mark.parametrize(
    "sheet",
    [
        "x;x;;\r\nx;x;x;x\r\n",
        "1,1,0,0\n1,1,1,1",
        "1,1/1,1,1,1",
        "x\tx\t\t\nx\tx\tx\tx",
        "\tx\tx\n\tx\tx\tx\tx",
        "\n\t1,\t1\n\t1,\t1,\t1,\t1\n\t",
        '"#", "#", , \n"#", "#", "#", "#"\n,,,',
        "A,A\nB,B,C,C",
        "1.0,1.0,0.0,\n1.0,1.0,1.0,1.0",
        "1,00;1,00;0,00\n1,00;1,00;1,00;1,00",
        "1,0\t1,0\t0,0\n1,0\t1,0\t1,0\t1,0",
        "1.0 1.0 0.0 0.0\n1.0 1.0 1.0 1.0",
        "1.00e+00,1.00e+00,0.00e+00\n1.00e+00,1.00e+00,1.00e+00,1.00e+00",
        "1.0\t1.0\t0.0\n1.0\t1.0\t1.0\t1.0",
        "1E+00,1E+00,0E-01\n1E+00,1E+00,1E+00,1E+00",
        "TRUE,TRUE,FALSE,FALSE\nTRUE,TRUE,TRUE,TRUE",
        "sep=;\n1;1\n1;1;1;1",
        "\t##\t\n\t####",
    ],
)
def test_all_say_the_same(sheet):
    assert cells(sheet) == CELLS


@pytest.mark.parametrize("delimiter", ",;\t")
def test_an_empty_row_or_cell_is_no_cell(delimiter):
    assert cells("x,,x\n,,\n,x,".replace(",", delimiter)) == ((0, 0), (0, 2), (2, 1))


@pytest.mark.parametrize(
    "sheet", ["A,B,C\nA,B,C", "A,A\nB,B\nC,C", "L,Y,Y\nL,L,Y", "A,B\nA,0", "A,A\nA,0", "P,T\nP,T\nP,P"]
)
def test_letters_that_are_pieces_are_cells(sheet):
    assert cells(sheet) == cells(sheet.replace(",", ""))


@pytest.mark.parametrize(
    ("sheet", "complaint"),
    [
        ("1,1\n1,n/a", "line 2, column 2.*'n/a' is no mark"),
        ("#N/A,1\n1,1", "line 1, column 1.*'#N/A' is no mark"),
        ("1,1\nnan,1", "line 2, column 1.*'nan'"),
        ("1,0.5\n1,1", "line 1, column 2.*'0.5'"),
        ("My board,,\n1,1,1", "line 1, column 1.*title"),
        ("0,1,2\n1,1,1", "line 1, column 3.*header"),
        ("```csv\n1,1\n```", "line 1.*Markdown fence"),
        ("sep=;", "no cell"),
        ("M,T,W,T,F\nx,x,,x,x", "line 1.*may be a header"),
        ("0,0;1,0", "column 2.*'0;1'"),
        ("A,B,C,D\nx,x,x,x\nx,,,x", "line 1.*may be a header"),
        (",,\na,b\n1,1\n1,0", "line 2.*may be a header"),
        ("x,y\n1,1\n1,1", "line 1.*may be a header"),
        ("A,B,C\nL,L,P\nL,P,P", "line 1.*may be a header"),
        (",A,B\na,x,x\nb,x,x", "line 1.*may be a header"),
        ("0,1\n1.0,1.0\n1.0,1.0", "line 1.*may be a header"),
        (",0,1\n0,1,1\n1,1,1", "line 1.*may be a header"),
        ("a,1,1\nb,1,1", "line 1, column 1.*(header|labels)"),
        ("x,x,x\np,x,x\nq,x,x", "column 1.*labels"),
        ("1,1\n\n1,1", "line 2.*may part layers"),
    ],
)
def test_what_may_be_misread_is_refused_with_its_place(sheet, complaint):
    with pytest.raises(InputError, match=complaint):
        cells(sheet)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_gap_is_an_empty_row_or_the_end_of_a_layer_as_it_says(delimiter):
    def with_gap(gap, lattice):
        return cells(f"1,1,1\n{gap}\n1,1,1".replace(",", delimiter), lattice)

    assert with_gap("", "cube") == cells("2x1x3")
    assert with_gap("0", "cube") == cells("###/./###", "cube")
    assert with_gap("0", None) == with_gap(",,", None) == cells("###/./###")
    for gap, lattice in ("", "square"), ("", None), (",,", "cube"):
        with pytest.raises(InputError, match=r"line 2.*may part layers"):
            with_gap(gap, lattice)
