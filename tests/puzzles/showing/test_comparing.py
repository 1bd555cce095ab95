"""The methods side by side."""

import json

import pytest
from command_line import run

import dlx
import puzzles
from puzzles.showing import comparing

STRIP = "--board 2x4 --pieces dominoes:any"


def test_the_usual_methods():
    rows = puzzles.compare(puzzles.Packing("2x4", "##:any"), time_limit=600)
    assert [row.method for row in rows] == ["naive", "naive+memo", "naive+symmetry", "links", "auto"]
    assert {row.count for row in rows} == {5}
    assert [row.speedup for row in rows] == [rows[0].seconds / row.seconds for row in rows]
    assert [row.method for row in puzzles.compare(dlx.Problem(["a"]))] == ["naive", "links", "auto"]


def test_a_node_is_an_option_chosen_for_every_search():
    forced = dlx.Problem(["a", "b", "c"])
    optional = dlx.Problem(["a", "a", "a"], bounds={"a": (0, 3)})
    searches = ["links", "bits", "scan", "weighted"]
    assert [row.nodes for row in puzzles.compare(forced, searches)] == [3] * 4
    assert [row.nodes for row in puzzles.compare(optional, ["naive", "links", "bits"])] == [7] * 3


def test_no_proof_or_symmetry_shortens_a_named_method(tune):
    tune(first_try=0)  # after which a search would hold a piece, if it knew the symmetries
    mutilated = puzzles.Packing(".###/####/####/###.", "##:any")
    assert [row.nodes > 0 for row in puzzles.compare(mutilated, ["links", "auto"])] == [True, False]
    square = puzzles.Packing("3x3", ["#", "##:4"])
    bare = dlx.Problem(square.problem.options, square.problem.primary, bounds=square.problem.bounds)
    assert puzzles.compare(square, "links")[0].nodes == puzzles.compare(bare, "links")[0].nodes


def test_counts_that_differ_are_an_internal_error(monkeypatch):
    monkeypatch.setattr(comparing, "count", lambda _, run: len(run.engine))
    with pytest.raises(RuntimeError, match="auto counts 4, but links found 5"):
        puzzles.compare(dlx.Problem(["a"]), ["links", "auto"])


def test_a_method_that_was_stopped_has_no_count():
    endless = "compare pentominoes-6x10 --engine naive --time-limit 0.05"
    table, line = run(endless, status=3), run(f"{endless} --json", status=3)
    assert table.stdout.count("at least") == 3
    assert json.loads(line.stdout)["count"] is None and json.loads(line.stdout)["complete"] is False


@pytest.mark.parametrize(("ending", "mark"), [("svg", b"naive+memo"), ("png", b"PNG"), ("html", b"<svg")])
def test_a_chart(ending, mark, tmp_path):
    result = run(f"compare {STRIP} --json -o '{tmp_path}/a.{ending}'")
    assert result.stdout.startswith('{"method": "naive", "count": "5", ')
    assert mark in (tmp_path / f"a.{ending}").read_bytes()
