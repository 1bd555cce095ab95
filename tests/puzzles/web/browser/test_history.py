"""Work is never lost: undo, and the drafts that the browser keeps."""

import json
import re

import pytest
from acts import (
    PENTOMINOES,
    STRIP,
    choose,
    drag,
    expect_areas,
    expect_count,
    keys_of,
    open_example,
    open_file,
    press,
    side,
    type_into,
)
from playwright.sync_api import expect

import puzzles


def test_every_edit_can_be_undone_and_redone(first_page):
    page = first_page
    edits = [
        (lambda: press(page, "New"), "Board 0 cells, pieces 0."),
        (lambda: press(page, "Clear"), "Board 0 cells, pieces 60."),
        (lambda: press(page, "Remove all"), "Board 60 cells, pieces 0."),
        (lambda: open_example(page, "soma"), "Board 27 cells, pieces 27: they match."),
        (lambda: open_file(page, STRIP), "Board 10 cells, pieces 10: they match."),
        (lambda: drag(page, "board", "0,0", "0,9"), "Board 50 cells, pieces 60: 10 too many."),
        (lambda: type_into(side(page, "Columns"), "12"), "Board 72 cells, pieces 60: 12 too few."),
        (lambda: type_into(page.locator("#count"), "10"), "Board 60 cells, pieces 600: 540 too many."),
    ]
    for edit, areas in edits:
        edit()
        expect_areas(page, areas)
        for keys, text in (("Control+z", PENTOMINOES), ("Control+y", areas), ("Control+z", PENTOMINOES)):
            page.keyboard.press(keys)
            expect_areas(page, text)
    expect(page.locator("#undo")).to_be_disabled()
    page.keyboard.press("Control+Shift+Z")
    expect(page.locator("#count")).to_have_value("10")
    press(page, "Undo")
    expect(page.locator("#count")).to_have_value("1")


def test_a_mistyped_size_crops_nothing_for_good(page):
    open_example(page, "scott")
    painted, rows = keys_of(page, "#board .cell"), side(page, "Rows")
    for typed in ("1", "8"):
        type_into(rows, typed)
        rows.press("Enter")
    assert keys_of(page, "#board .cell") == painted
    press(page, "Undo")
    expect_areas(page, "Board 8 cells, pieces 60: 52 too many.")


def test_a_reload_and_a_closed_tab_keep_everything(first_page, visit):
    page = first_page
    open_file(page, b"a b\na b\n", "matrix.dlx")
    open_example(page, "soma")
    choose(page, "Hex")
    drag(page, "board", "0,0", "0,4")
    press(page, "Draw one…")
    drag(page, "piece-shape", "0,0", "0,2")
    page.fill("#piece-name", "half done")
    page.reload()
    expect(page.locator("#piece-shape .cell")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    page.close()

    page = visit(new_tab=True)
    expect(page.locator("#piece-name")).to_have_value("half done")
    press(page, "Keep")
    expect_areas(page, "Board 3 cells, pieces 3: they match.")
    choose(page, "Cube")
    expect_areas(page, "Board 27 cells, pieces 27: they match.")
    choose(page, "Square")  # which the example of another lattice has left alone
    expect_areas(page, PENTOMINOES)
    choose(page, "File")
    expect(page.locator("#picture pre")).to_have_text("0: a b")
    for areas in ("Board 3 cells, pieces 0.", "Board 0 cells, pieces 0."):
        press(page, "Undo")
        expect_areas(page, areas)


def test_two_tabs_do_not_overwrite_each_other(first_page, visit):
    page = first_page
    other = visit(new_tab=True)
    open_file(other, STRIP, "strip.toml")
    other.reload()
    page.bring_to_front()
    open_example(page, "soma")
    page.reload()
    expect_areas(page, "Board 27 cells, pieces 27: they match.")
    other.close()
    kept = page.locator("#example optgroup option", has_text="strip")
    page.select_option("#example", kept.get_attribute("value"))
    expect(page.locator("#name")).to_have_value("strip")


def test_a_browser_that_cannot_keep_the_work_is_owned_up_to(page):
    page.evaluate("() => { window.setItem = localStorage.setItem; Storage.prototype.setItem = null; }")
    press(page, "Fill")
    expect(page.locator("#alert")).to_contain_text("cannot keep the puzzle")
    press(page, "Clear")
    expect(page.locator("#alert")).to_contain_text("cannot keep the puzzle")
    page.evaluate("() => { Storage.prototype.setItem = window.setItem; }")
    press(page, "Fill")
    expect(page.locator("#alert")).to_be_empty()


def test_a_damaged_record_does_not_keep_the_page_from_starting(first_page):
    page = first_page
    states = {"now": {"shown": "gone", "slots": {}}, "past": [], "future": []}
    record = json.dumps({"time": 1, "states": states, "parts": []})
    page.evaluate(
        "text => { for (const key of Object.keys(localStorage)) localStorage[key] = text; }", record
    )
    page.reload()
    expect_areas(page, PENTOMINOES)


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


@pytest.mark.one_browser
def test_a_reload_keeps_every_step_back_and_forth(first_page):
    first_page.evaluate(_EDIT_MANY_TIMES)
    first_page.reload()
    first_page.wait_for_selector("body:not([inert])")
    assert first_page.evaluate(_STEPS) == [280, 200]


@pytest.mark.one_browser
def test_visits_that_change_nothing_push_no_work_out(first_page, visit):
    open_file(first_page, STRIP, "strip.toml")
    for number in range(9):  # each is a new tab, as far as the page can tell
        first_page.evaluate("() => { dispatchEvent(new Event('pagehide')); sessionStorage.clear(); }")
        page = visit()
        if number % 2:
            open_example(page, "lozenges" if number > 1 else "scott")
        choose(page, "Hex" if number % 4 else "Cube")
    expect(visit().locator("#example optgroup option")).to_have_text([re.compile("^strip ")])


@pytest.mark.one_browser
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


@pytest.mark.one_browser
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
