"""Drawing pieces, and adding sets of them."""

import pytest
from acts import (
    STRIP,
    cell,
    choose,
    drag,
    drop_file,
    expect_areas,
    expect_count,
    lay,
    open_file,
    press,
)
from playwright.sync_api import expect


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


@pytest.mark.one_browser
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


def test_a_set_added_twice_makes_copies_and_says_so(page):
    open_file(page, b'board = "5x8"\npieces = "tetrominoes"\n')
    page.select_option("#add-set", "tetrominoes")
    expect(page.locator("#pieces-note")).to_contain_text("5 pieces of the tetrominoes were here already")
    expect(page.locator("#pieces b")).to_have_text(["×2"] * 5)
    expect_count(page, "all", 3106)


def test_a_set_does_not_inherit_the_moves_of_an_earlier_piece(page):
    open_file(page, b'board = "2x3"\npieces = "#:0"\nmoves = "fixed"\n')
    page.select_option("#add-set", "dominoes")
    expect(page.locator("#pieces-note")).to_contain_text("Turn and mirror")
    page.fill("#count", "0..3")
    page.locator("#pieces button").last.click()
    expect(page.locator("#piece-moves")).to_have_value("free")


def test_a_file_dropped_on_a_pieces_dialog_keeps_its_pieces_and_undo_has_the_drawing(first_page):
    page = first_page
    page.locator("#pieces button").first.click()
    cell(page, "piece-shape", "4,4").click()
    drop_file(page, STRIP)
    expect(page.locator("#piece-dialog")).to_be_hidden()
    expect_areas(page, "Board 10 cells, pieces 10: they match.")
    press(page, "Undo")
    expect(page.locator("#piece-shape .cell")).to_have_count(6)
    press(page, "Keep")
    expect_areas(page, "Board 60 cells, pieces 61: 1 too many.")


def test_a_drawing_that_was_given_up_comes_back(page):
    press(page, "Draw one…")
    drag(page, "piece-shape", "0,0", "0,2")
    page.keyboard.press("Escape")
    expect(page.locator("#undo")).to_have_attribute("title", "Undo Cancel (Ctrl+Z)")
    page.keyboard.press("Control+z")
    expect(page.locator("#piece-shape .cell")).to_have_count(3)
    expect(page.locator("#piece-dialog")).to_be_visible()


def test_keep_leaves_laid_copies_where_they_may_still_lie(page):
    open_file(page, STRIP)
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_have_text("8 tilings remain.")
    lay(page, "0,0", "1,0")
    laid = page.locator("#table title")
    for field, value, titles in (("name", "D", "DD"), ("name", "E", "EE"), ("count", "1", "E")):
        page.locator("#pieces button").click()
        page.fill(f"#piece-{field}", value)
        press(page, "Keep")
        expect(page.locator("#table")).not_to_contain_class("stale")
        expect(laid).to_have_text(list(titles))
