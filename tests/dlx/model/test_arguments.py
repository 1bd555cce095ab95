"""Whatever has keys is read by label, in every argument."""

import pytest
from pandas import DataFrame, Series

from dlx import InputError, Problem
from puzzles import Packing

OPTIONS = {"cheap": ["x"], "dear": ["x"]}
TABLE = DataFrame({2: [1, 0, 1], 0: [0, 1, 1], 1: [0, 0, 0]}, index=["a", "b", "ab"])


def test_costs_and_weights():
    numbers = Series({"dear": 100, "cheap": 1})
    assert Problem(OPTIONS, costs=numbers).cheapest() == [(1, ("cheap",))]
    assert Problem({**OPTIONS, "free": ["x"]}).given(["dear"]).count_by(numbers) == {100: 1}
    assert Problem([["x"], ["x"]], costs=Series([5, 9], index=[1, 0])).cheapest() == [(5, (1,))]


def test_options_bounds_and_symmetries():
    assert Problem(Series(OPTIONS), bounds=Series({"x": 2})).solve() == ("cheap", "dear")
    swap = Series({"b": "a", "a": "b"})
    assert (
        Problem(["a", "b", "a", "b"], bounds={"a": (0, 1), "b": (0, 1)}, symmetries=[swap]).count("symmetry")
        == 6
    )


def test_labels_of_arrays():
    problem = Problem.from_arrays([0, 1, 2], [0, 1], "xy", labels=Series({1: "y", 0: "x"}))
    assert dict(problem.options) == {"x": ("x",), "y": ("y",)}


@pytest.mark.parametrize("rows", [TABLE, TABLE.to_dict("index"), dict(TABLE.iterrows())])
def test_a_table(rows):
    with_spare_column = Problem.from_matrix(rows, secondary=[1])
    assert sorted(with_spare_column.solutions()) == [("a", "b"), ("ab",)]


def test_a_column_is_a_list_of_its_values():
    assert Problem([[0], [1], [0, 1]], primary=Series([1, 0])).given(Series([0])).solve() == (0, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Problem(TABLE), "options: a DataFrame .*from_matrix"),
        (lambda: Problem(OPTIONS, costs=DataFrame({"cheap": [1], "dear": [2]})), "costs: a DataFrame"),
        (lambda: Problem(OPTIONS).solve_each(DataFrame({"a": [1]})), "givens: a DataFrame"),
        (lambda: Problem(OPTIONS, costs=Series([1, 2])), "0 is not the label"),
        (lambda: Problem(OPTIONS, costs=Series([1, 2], index=["dear", "dear"])), "'dear' is declared twice"),
        (lambda: Problem([["x"], ["x"]]).given(Series([False, True])), "a mark for each label"),
        (lambda: Problem([Series({"x": 1, "y": 0})]), "a mark for each label"),
        (lambda: Problem.from_matrix(TABLE * 2), "row 'a', column 2: expected 0 or 1"),
        (lambda: Packing("2x2", Series({"bar": "##", "rod": "##"})), "expected a set's name"),
        (lambda: Packing("2x2", DataFrame({"##": [1]})), "expected a set's name"),
    ],
)
def test_what_would_be_misread_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_classes_need_symmetries():
    for verb in Problem(OPTIONS).count, lambda up_to: Problem(OPTIONS).solutions(up_to=up_to):
        with pytest.raises(InputError, match="given no symmetries"):
            verb("symmetry")
    assert Problem(OPTIONS, symmetries=[]).count("symmetry") == 2
