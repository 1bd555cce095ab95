"""Undo and Redo, and that a reload keeps them."""

import pytest
from acts import (
    PENTOMINOES,
    STRIP,
    drag,
    expect_areas,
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


def test_a_refused_count_leaves_redo(page):
    open_file(page, STRIP)
    press(page, "Clear")
    press(page, "Undo")
    type_into(page.locator("#count"), "3..1")
    expect(page.locator("#pieces-note")).to_contain_text("A count is")
    press(page, "Redo")
    expect_areas(page, "Board 0 cells, pieces 10.")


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
