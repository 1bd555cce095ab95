"""The page can be used without the manual."""

import pytest
from playwright.sync_api import expect
from serving import ENDLESS

import puzzles

from .acts import (
    PHONE,
    STRIP,
    cell,
    choose,
    drag,
    expect_areas,
    expect_count,
    keys_of,
    open_example,
    open_file,
    press,
    saved,
    side,
    type_into,
)


def test_the_calendar_starts_on_today_and_a_click_changes_the_date(page, tmp_path):
    page.evaluate(
        "() => { const Real = Date; window.Date = class extends Real { getMonth() { return 9; } }; }"
    )
    day = page.evaluate("new Date().getDate()")
    open_example(page, "a-puzzle-a-day")
    opened = page.locator("#opened")
    expect(opened).to_contain_text(f"Left open: Oct and {day}.")
    expect(page.locator("#board text")).to_have_count(43)
    expect(page.locator("#picture .covered")).to_have_count(41)
    other, key = ("6", "2,5") if day != 6 else ("7", "2,6")
    cell(page, "picture", key).click()
    cell(page, "board", "0,0").click()
    expect(opened).to_contain_text(f"Left open: Jan and {other}.")
    calendar = puzzles.load("a-puzzle-a-day")
    expect_count(page, "all", calendar.without(["Jan", other]).count())
    assert puzzles.load(saved(page, "Save TOML", tmp_path))._puzzle.labels == calendar._puzzle.labels
    expect(page.locator("#alert")).to_contain_text(f"--without Jan --without {other}")
    press(page, "Today")
    expect(opened).to_contain_text(f"Left open: Oct and {day}.")


def test_reasons_are_drawn_and_told_in_the_pages_words(page):
    verdict = page.locator("#verdict")
    open_example(page, "mutilated-chessboard")
    expect(verdict).to_contain_text("like a checkerboard, as shown: it has 30 dark and 32 light cells")
    dark = keys_of(page, "#picture .dark")
    assert len(dark) == 30 and len({sum(map(int, key.split(","))) % 2 for key in dark}) == 1

    open_file(page, b'board = "###.#/###.."\npieces = ["dominoes:2", "trominoes.I"]\n')
    expect(verdict).to_contain_text("No piece can cover the marked cell.")
    assert keys_of(page, "#picture .marked") == ["0,4"]

    open_file(page, b'board = "2x3"\npieces = "dominoes:2"\n', "roomy.toml")
    expect(verdict).to_contain_text("There is one if cells may stay empty.")
    expect(verdict).not_to_contain_text("=")
    press(verdict, "Set the goal to Fit")
    expect_count(page, "all", 11)

    open_file(page, b'board = "2x1"\npieces = "##"\nmoves = "fixed"\n', "upright.toml")
    press(verdict, "Set the moves to Turn only")
    expect(page.locator("#page")).to_have_text("Tiling 1")


def test_fill_and_clear_act_on_a_whole_solid(page):
    choose(page, "Cube")
    for button, cells in (("Fill", 27), ("Clear layer", 18), ("Clear", 0), ("Fill layer", 9)):
        press(page, button)
        expect_areas(page, f"Board {cells} cells, pieces 0.")


def test_a_typed_value_and_the_click_after_it_both_count(page):
    open_file(page, STRIP)
    type_into(side(page, "Columns"), "6")
    cell(page, "board", "0,0").click()
    expect_areas(page, "Board 11 cells, pieces 10: 1 too few.")
    type_into(page.locator("#count"), "any")
    page.locator("#pieces button").click()
    expect(page.locator("#piece-count")).to_have_value("any")
    press(page, "Cancel")
    type_into(side(page, "Rows"), "3")
    press(page, "Fill")
    type_into(page.locator("#count"), "9")
    expect_count(page, "all", 41)
    type_into(page.locator("#count"), "many")
    page.click("#name")
    expect(page.locator("#pieces-note")).to_contain_text("A count is a number")


def test_counts_are_not_cut_off_the_tiles(page):
    open_file(page, b'board = "2x2"\npieces = [{name = "a very long name", shape = "#", count = "10..2000"}]')
    badge = page.locator("#pieces b")
    expect(badge).to_have_text("×10..2000")
    assert badge.evaluate("b => b.scrollWidth <= b.parentNode.clientWidth")


@pytest.mark.parametrize("size", [{"width": 1280, "height": 600}, PHONE], ids=["desktop", "phone"])
def test_progress_cancel_and_undo_are_always_in_sight(page, size):
    page.set_viewport_size(size)
    open_file(page, ENDLESS)
    page.click("#count-all")
    cancel = page.locator(".task", has_text="Counting").get_by_role("button", name="Cancel")
    for height in (0, 400, 10_000):
        page.evaluate("height => scrollTo(0, height)", height)
        expect(cancel).to_be_in_viewport(ratio=1)
        expect(page.locator("#undo")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE], ids=["desktop", "phone"])
def test_enlarge_enlarges_in_both_views(first_page, size):
    page = first_page
    page.set_viewport_size(size)
    for mode, box in (("Solve", "picture"), ("Lay by hand", "table")):
        choose(page, mode)
        before = cell(page, box, "0,0").bounding_box()["width"]
        press(page, "Enlarge")
        assert cell(page, box, "0,0").bounding_box()["width"] > 1.2 * before
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        page.keyboard.press("Escape")


def test_enter_keeps_a_piece(page):
    press(page, "Fill")
    for cells, field in ((2, None), (4, "#piece-name")):
        press(page, "Draw one…")
        drag(page, "piece-shape", "0,0", "0,1")
        if field:
            page.focus(field)
        page.keyboard.press("Enter")
        expect(page.locator("#areas")).to_contain_text(f"pieces {cells}:")
        expect(page.locator("#piece-dialog")).to_be_hidden()


def test_new_puts_the_optional_tool_away(page):
    choose(page.locator("#board"), "Optional")
    press(page, "New")
    cell(page, "board", "0,0").click()
    expect_areas(page, "Board 1 cell, pieces 0.")
