"""Painting, sizing and zooming the board."""

from acts import (
    STRIP,
    cell,
    choose,
    drag,
    expect_areas,
    expect_count,
    keys_of,
    open_file,
    press,
    side,
    type_into,
)
from playwright.sync_api import expect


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


BLOCK = ["1,1", "1,2", "2,1", "2,2"]


def paint_block(page):
    drag(page, "board", "1,1", "1,2")
    drag(page, "board", "2,1", "2,2")


def test_the_canvas_keeps_its_size_and_grows_without_painting(page):
    paint_block(page)
    page.reload()
    expect(side(page, "Columns")).to_have_value("10")
    type_into(side(page, "Rows"), "12")
    assert keys_of(page, "#board .cell") == BLOCK
    press(page, "Add room above")
    press(page, "Add room to the left")
    assert keys_of(page, "#board .cell") == ["2,2", "2,3", "3,2", "3,3"]
    expect(page.locator("#board [data-cell]")).to_have_count(13 * 11)


def test_room_moves_laid_pieces_along_and_keeps_triangles_the_right_way_up(page):
    open_file(page, b'lattice = "triangle"\nboard = "^v^v"\npieces = "diamonds:2"\nmoves = "fixed"\n')
    page.select_option("#moves", "free")
    choose(page, "Lay by hand")
    press(page, "Hint")
    expect(page.locator("#table title")).to_have_count(1)
    press(page, "Add room above")
    press(page, "Add room to the left")
    assert keys_of(page, "#board .cell") == ["2,2", "2,3", "2,4", "2,5"]
    expect(cell(page, "table", "2,2")).to_be_attached()
    expect(page.locator("#table title")).to_have_count(1)
    expect(page.locator("#remaining")).to_have_text("1 tiling remains.")


def test_a_large_board_can_be_zoomed_and_scrolled(page):
    open_file(page, b'board = "40x60"\npieces = "dominoes:1"\n')
    board = page.locator("#board")
    small = cell(page, "board", "20,30").bounding_box()["width"]
    for _ in range(3):
        press(board, "Zoom in")
    assert cell(page, "board", "20,30").bounding_box()["width"] > 2 * small
    choose(board, "Scroll")
    before = cell(page, "board", "20,30").bounding_box()
    page.mouse.move(before["x"], before["y"])
    page.mouse.down()
    page.mouse.move(before["x"] - 50, before["y"])
    page.mouse.up()
    assert abs(cell(page, "board", "20,30").bounding_box()["x"] - (before["x"] - 50)) < 2
    choose(board, "Cells")
    cell(page, "board", "39,59").click()
    expect(page.locator("#areas")).to_contain_text("Board 2,399 cells")


def test_new_puts_the_optional_tool_away(page):
    choose(page.locator("#board"), "Optional")
    press(page, "New")
    cell(page, "board", "0,0").click()
    expect_areas(page, "Board 1 cell, pieces 0.")
