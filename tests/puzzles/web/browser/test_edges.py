"""Work that must not be lost, and things that the page must say."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

import puzzles
from dlx import limits

from .acts import (
    PENTOMINOES,
    STRIP,
    cell,
    choose,
    drag,
    drop_file,
    expect_areas,
    expect_count,
    open_example,
    open_file,
    press,
    saved,
    type_into,
)

one_browser = pytest.mark.one_browser

_EDIT_MANY_TIMES = """async () => {
  const { edit, draft, state, refresh } = await import("/state.js");
  const catalog = state.catalog;
  state.catalog = null;  // so that nothing is drawn meanwhile
  for (let k = 0; k < 480; k++) edit("painting", { cells: draft().cells.with(59, [6 + (k % 50), k >> 5]) });
  for (let k = 0; k < 200; k++) state.history.undo();
  state.catalog = catalog;
  refresh();
}"""
_STEPS = """async () => {
  const { past, future } = (await import("/state.js")).state.history;
  return [past.length, future.length];
}"""
_IT_IS = """(day) => {
  window.RealDate ??= Date;
  window.Date = class extends RealDate {
    constructor(...given) { given.length ? super(...given) : super(2027, 2, day); }
  };
  dispatchEvent(new Event("focus"));
}"""


@one_browser
def test_a_reload_keeps_every_step_back_and_forth(first_page):
    first_page.evaluate(_EDIT_MANY_TIMES)
    first_page.reload()
    first_page.wait_for_selector("body:not([inert])")
    assert first_page.evaluate(_STEPS) == [280, 200]


@one_browser
def test_visits_that_change_nothing_push_no_work_out(first_page, visit):
    open_file(first_page, STRIP, "strip.toml")
    for number in range(9):  # each is a new tab, as far as the page can tell
        first_page.evaluate("() => { dispatchEvent(new Event('pagehide')); sessionStorage.clear(); }")
        page = visit()
        if number % 2:
            open_example(page, "lozenges" if number > 1 else "scott")
        choose(page, "Hex" if number % 4 else "Cube")
    expect(visit().locator("#example optgroup option")).to_have_text([re.compile("^strip ")])


@one_browser
def test_a_saved_file_comes_back_with_its_date_and_its_choice(page, tmp_path):
    def saved_and_opened():
        text = saved(page, "Save TOML", tmp_path).read_bytes()
        press(page, "New")
        drop_file(page, text)
        expect(page.locator("#page")).to_have_text("Tiling 1")

    open_example(page, "a-puzzle-a-day")
    for text in page.locator("#board polygon.open").evaluate_all("all => all.map((p) => p.dataset.cell)"):
        cell(page, "board", text).click()
    saved_and_opened()
    expect(page.locator("#opened-text")).to_contain_text("No cell is left open.")
    for key in "1,3", "2,5":
        cell(page, "board", key).click()
    saved_and_opened()
    expect_count(page, "all", 7)
    open_example(page, "six-piece-burr")
    page.check("#separable")
    saved_and_opened()
    expect_count(page, "all", puzzles.load("six-piece-burr").count(separable=True))


@one_browser
def test_no_stored_draft_leaves_the_page_dead(first_page, tabs):
    page, (_, faults) = first_page, tabs
    open_file(page, b'board = "2x2"\nlattice = "square"\npieces = "dominoes:0..1000000000"\n')
    page.reload()
    expect_count(page, "all", 2)
    open_example(page, "soma")
    page.evaluate("dispatchEvent(new Event('pagehide'))")
    key, text = next(iter(page.evaluate("({...localStorage})").items()))
    record = json.loads(text)
    slots = record["states"]["now"]["slots"]
    record["parts"][record["parts"][slots["cube"]]["fields"]["pieces"]] = [{"count": 7}]
    record["parts"].append({"lattice": "hex", "size": [1, 10**9, 10**9], "cells": [], "pieces": []})
    slots["hex"] = len(record["parts"]) - 1
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(record)])
    page.reload()
    expect(page.locator("#fault")).to_contain_text("cannot be shown")
    choose(page, "Hex")
    expect_areas(page, "Board 0 cells, pieces 0.")
    choose(page, "Square")
    expect(page.locator("#fault")).to_be_empty()
    expect_count(page, "all", 2)
    faults.clear()


@one_browser
def test_undo_in_a_dialog_keeps_to_its_piece(page):
    press(page, "Fill")
    press(page, "Draw one…")
    drag(page, "piece-shape", "0,0", "0,1")
    for _ in range(3):
        page.keyboard.press("Control+z")
    expect(page.locator("#piece-undo")).to_have_attribute("aria-disabled", "true")
    page.click("#piece-redo")
    expect(page.locator("#piece-shape .cell")).to_have_count(2)
    press(page, "Cancel")
    expect_areas(page, "Board 60 cells, pieces 0.")
    page.click("#undo")  # which brings the drawing back
    press(page, "Cancel")
    page.click("#undo")
    expect_areas(page, "Board 0 cells, pieces 0.")


@one_browser
def test_new_on_a_file_and_a_wrong_count_leave_the_draft_alone(page):
    open_example(page, "pentominoes-6x10")
    open_file(page, b"a b\na b\n", "matrix.dlx")
    press(page, "New")
    expect_areas(page, PENTOMINOES)
    type_into(page.locator("#count"), "3..1")
    expect(page.locator("#pieces-note")).to_contain_text("A count is a number")
    expect_areas(page, PENTOMINOES)
    page.click("#undo")
    expect(page.locator("#about")).to_be_visible()


@one_browser
def test_a_readers_warnings_and_advice_are_for_the_page(page):
    open_file(page, b"Dear Ann, thank you\n", "letter.txt")
    expect(page.locator("#about-warnings")).to_contain_text("it may be no puzzle file")
    open_file(page, b'board = "2x3"\npieces = ["#.#", "##:2"]\n')
    expect(page.locator("#alert")).to_contain_text("parts that are not connected")
    drop_file(page, b"###\n#.#\n###\n", "board.txt")
    expect(page.locator("#alert")).to_contain_text("the drawing of a board, which is painted on this page")
    expect(page.locator("#alert")).not_to_contain_text("--")


@one_browser
def test_compiling_is_announced(visit, server):
    done = threading.Event()

    def compiling(_):
        with limits.clock().paused():
            done.wait(60)
        return {}

    server[1].begin_warm_up(compiling)
    page = visit()
    expect(page.locator("#compiling")).to_contain_text("Compiling the solver")
    done.set()
    expect(page.locator("#compiling")).to_be_empty()


def test_clicks_and_drags_in_laying(page, tmp_path):
    open_file(page, b'board = "2x2"\npieces = [{name = "D", shape = "##", count = 2}, "###:0..1"]\n')
    choose(page, "Lay by hand")
    cell(page, "table", "0,0").click()
    expect(page.locator("#refusal")).to_have_text("Pick a piece first.")
    page.locator("#tray button").last.click()
    cell(page, "table", "0,1").click()
    expect(page.locator("#refusal")).to_contain_text("does not fit there")
    page.locator("#tray .thumb").first.hover()
    page.mouse.down()
    cell(page, "table", "1,1").hover()
    page.mouse.up()
    expect(page.locator("#remaining")).to_have_text("1 tiling remains.")
    counts_clicks = page.context.browser.browser_type.name == "chromium"  # Firefox's driver does not
    cell(page, "table", "0,0").click(click_count=1 + counts_clicks)
    expect(page.locator("#remaining")).to_have_text("Solved!")
    picture = saved(page, "Save SVG", tmp_path).read_text()
    assert picture.count("<title>D</title>") == 2 and "×" not in picture  # a tiling, with no tray
    press(page, "Save to make…")
    expect(page.get_by_role("button", name="Assembled STL")).to_have_attribute("aria-disabled", "false")


def test_a_calendar_takes_quick_clicks_and_turns_with_the_day(page):
    page.evaluate(_IT_IS, 9)
    open_example(page, "a-puzzle-a-day")
    opened = page.locator("#opened-text")
    expect(opened).to_contain_text("Left open: Mar and 9.")
    page.evaluate(_IT_IS, 10)
    expect(opened).to_contain_text("Left open: Mar and 10.")
    choose(page, "Lay by hand")
    press(page, "Hint")
    expect(page.locator("#table title")).to_have_count(1)
    page.evaluate(_IT_IS, 12)  # a game under way keeps its date
    press(page, "Take all off")
    choose(page, "Solve")
    expect(opened).to_contain_text("Left open: Mar and 10.")
    expect(page.locator("#page")).to_contain_text("Tiling 1")
    boxes = [cell(page, "picture", key).bounding_box() for key in ("1,3", "2,5")]
    for box in boxes:
        page.mouse.click(box["x"] + 9, box["y"] + 9)
    page.evaluate(_IT_IS, 11)  # a date that was chosen stays
    expect(opened).to_contain_text("Left open: Oct and 6.")


@one_browser
def test_too_few_pieces_are_offered_without_limit_and_the_reason_is_saved(page, tmp_path):
    open_example(page, "mutilated-chessboard")
    type_into(page.locator("#count"), "1")
    press(page, "Set the count to any")
    expect(page.locator("#count")).to_have_value("any")
    expect(page.locator("#picture .dark").first).to_be_attached()
    picture = saved(page, "Save SVG", tmp_path).read_text()
    assert "There is no tiling." in picture
    assert picture.count("<polygon") == page.locator("#picture .dark").count()


@one_browser
@pytest.mark.parametrize("cure", ["Try again", "Fill"])
def test_tiles_come_back_with_the_server(page, cure):
    page.evaluate("() => { window.working = fetch; }")
    open_example(page, "scott")
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    page.locator("#pieces button").first.click()
    press(page, "Remove")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    expect(page.locator("#pieces svg")).to_have_count(0)
    page.evaluate("() => { window.fetch = window.working; }")
    page.get_by_role("button", name=cure, exact=True).first.click()
    expect(page.locator("#pieces svg")).to_have_count(11)


@one_browser
def test_the_place_among_the_steps_is_kept(first_page, tmp_path):
    page, solid = first_page, first_page.locator("#solid")
    puzzles.load("six-piece-burr").write(tmp_path / "old burr.xmpuzzle")
    page.set_input_files("#file", tmp_path / "old burr.xmpuzzle")
    expect(page.locator("#name")).to_have_value("old burr")
    page.check("#separable")
    for _ in range(3):
        press(solid, "Next step")
    assert solid.locator("canvas").bounding_box()["height"] > 320
    for key in "End", "Home":
        solid.get_by_label("Pull apart").press(key)
    expect(solid.get_by_role("status")).to_contain_text("Step 3 of")
    page.reload()
    expect(solid.get_by_role("status")).to_contain_text("Step 3 of")
