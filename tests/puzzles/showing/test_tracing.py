"""A trace is the real search: it has its nodes, and the solutions that brute force finds."""

import json
import shutil

import pytest
from command_line import run
from oracle import random_case

import dlx
import puzzles
from puzzles.showing import page
from puzzles.showing.narration import Narrator
from puzzles.showing.tracing import Trace

KNUTH = dlx.Problem(["CEF", "ADG", "BCF", "AD", "BG", "DEG"], "ABCDEFG")


def replayed(subject, engine):
    """The solutions and the number of nodes, from the records alone."""
    trace = Trace(subject, 10**6, {"engine": engine})
    chosen, solutions, nodes = [], [], 0
    for record in Narrator(trace).records():
        if record["step"] == "undo":
            assert chosen.pop() == record["option"]
        assert record["depth"] == len(chosen)
        if record["step"] == "try":
            chosen.append(record["option"])
            nodes += 1
        if record["step"] == "solution":
            solutions.append(list(chosen))
    assert trace.complete and not chosen
    return solutions, nodes


@pytest.mark.parametrize("engine", ["links", "naive"])
def test_random_matrices(engine):
    for seed in range(30):
        case = random_case(seed)
        solutions, _ = replayed(case.problem(), engine)
        assert sorted(tuple(sorted(each)) for each in solutions) == case.solutions(), seed


@pytest.mark.parametrize("engine", ["links", "naive"])
@pytest.mark.parametrize(
    "subject",
    [
        KNUTH,
        puzzles.Packing("3x3", ["#", "##:4"]),
        puzzles.Packing("2x2x2", "##:any"),
        puzzles.Packing("2x3", ["##:2"], goal="fit"),
        puzzles.Packing("3x3", ["#", "##:4"], rules="touch-border"),
    ],
)
def test_it_has_the_nodes_of_the_count(subject, engine):
    solutions, nodes = replayed(subject, engine)
    (row,) = puzzles.compare(subject, engine, time_limit=600)
    assert (len(solutions), nodes) == (row.count, row.nodes)
    assert '"says":' in page.html(Trace(subject, 50, {"engine": engine}), "A title")


def test_the_command(tmp_path):
    KNUTH.write(tmp_path / "k.dlx")
    result = run(f"trace '{tmp_path}/k.dlx' --steps 7 -o '{tmp_path}/k.jsonl'")
    records = list(map(json.loads, (tmp_path / "k.jsonl").read_text().splitlines()))
    assert [(each["step"], each.get("item", each.get("option"))) for each in records] == [
        *[("choose", "A"), ("try", 1), ("choose", "B"), ("try", 2)],
        *[("choose", "E"), ("dead end", "E"), ("undo", 2)],
    ]
    assert "goes on" in result.stderr
    for _ in range(2):  # a page may replace an earlier one
        assert not run(f"trace '{tmp_path}/k.dlx' -o '{tmp_path}/k.html'").stderr


def test_the_page_in_a_browser(tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    markup = "</script><img src=x>"
    packing = puzzles.Packing("1x3", [{"name": markup, "shape": "#"}, "##"])
    for name, subject in ("matrix", KNUTH), ("packing", packing):
        (tmp_path / f"{name}.html").write_text(page.html(Trace(subject, 500, {}), markup), encoding="utf-8")
    with api.sync_playwright() as driver:
        tab, errors = driver.chromium.launch(executable_path=chromium).new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto((tmp_path / "matrix.html").as_uri())
        for _ in range(2):
            tab.keyboard.press("ArrowRight")
        assert tab.locator("tr.taken th").all_inner_texts() == ["1"]
        assert tab.locator("tr.removed th").all_inner_texts() == ["3", "4", "5"]
        tab.keyboard.press("s")
        assert tab.locator("tr.taken th").all_inner_texts() == ["0", "3", "4"]
        assert tab.locator("#tree g:not(.later)").count() == 6
        tab.goto((tmp_path / "packing.html").as_uri())
        tab.click("#solution")
        assert markup in tab.inner_text("#says") and tab.locator("#board > svg").count() == 3
        assert not errors and tab.locator("img").count() == 0
