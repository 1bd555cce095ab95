"""Work is never lost."""

import json

from playwright.sync_api import expect
from serving import ENDLESS

from .acts import (
    PENTOMINOES,
    STRIP,
    answers_held,
    cell,
    choose,
    drag,
    drop_file,
    expect_areas,
    expect_count,
    keys_of,
    lay,
    open_example,
    open_file,
    press,
    side,
    type_into,
)

BLOCK = ["1,1", "1,2", "2,1", "2,2"]


def paint_block(page):
    drag(page, "board", "1,1", "1,2")
    drag(page, "board", "2,1", "2,2")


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


def test_a_look_elsewhere_keeps_the_counts_and_the_place(page):
    open_file(page, STRIP)
    expect_count(page, "symmetry", 5)
    for number in (1, 2):
        expect(page.locator("#page")).to_have_text(f"Tiling {number}")
        press(page, "Next")
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_have_text("8 tilings remain.")
    choose(page, "Solve")
    for away, back in (("Clear", "Undo"), ("New", "Undo")):
        expect(page.locator("#page")).to_have_text("Tiling 3 of 8")
        expect(page.locator("#count-symmetry + output")).to_have_text("5")
        press(page, away)
        expect(page.locator("#count-symmetry + output")).to_be_empty()
        press(page, back)


def test_a_second_count_leaves_the_first_running(page):
    open_file(page, STRIP)
    with answers_held(page, "count"):
        for what in ("all", "rotation", "symmetry"):
            page.click(f"#count-{what}")
    expect(page.locator(".counts output")).to_have_text(["8", "5", "5"])


def test_cancel_stops_one_count_and_not_the_other(page, server):
    open_file(page, ENDLESS)
    page.click("#count-all")
    page.click("#count-symmetry")
    first, second = (page.locator(".task", has_text=words) for words in ("in all", "up to symmetry"))
    expect(second).to_be_visible()
    expect(first).to_be_visible()
    jobs = {job.request["upTo"]: job for job in server[1].unfinished.copy() if "upTo" in job.request}
    press(first, "Cancel")
    expect(page.locator("#alert")).to_contain_text("Counting in all: cancelled, with no answer.")
    assert "stopped" in jobs[None].answer.result(timeout=60)[1]
    assert not jobs["symmetry"].cancel.is_set()
    expect(page.locator("#count-all + output")).to_be_empty()
    press(page, "New")
    assert "stopped" in jobs["symmetry"].answer.result(timeout=60)[1]
