"""What matters stays in sight, in windows of every size."""

import pytest
from acts import (
    PHONE,
    cell,
    choose,
    lay,
    open_file,
    press,
)
from playwright.sync_api import expect
from serving import ENDLESS


def test_counts_are_not_cut_off_the_tiles(page):
    open_file(page, b'board = "2x2"\npieces = [{name = "a very long name", shape = "#", count = "10..2000"}]')
    badge = page.locator("#pieces b")
    expect(badge).to_have_text("×10..2000")
    assert badge.evaluate("b => b.scrollWidth <= b.parentNode.clientWidth")


@pytest.mark.parametrize("size", [{"width": 1280, "height": 600}, PHONE], ids=["desktop", "phone"])
def test_progress_cancel_and_undo_are_always_in_sight(page, size):
    page.set_viewport_size(size)
    open_file(page, ENDLESS)
    page.press("#count-all", "Enter")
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


def test_no_button_moves_when_a_note_or_a_picture_comes(page):
    def places(*names):
        return [
            page.locator(f"#{name}").evaluate("own => own.getBoundingClientRect().y + scrollY")
            for name in names
        ]

    page.set_viewport_size(PHONE)
    open_file(page, b'board = "3x3"\npieces = [{name = "a long name", shape = "###"}, "##/#.:2"]')
    expect(page.locator("#page")).to_have_text("Tiling 1")
    before = places("next", "random")
    page.select_option("#moves", "fixed")
    expect(page.locator("#verdict")).to_contain_text("There is no tiling")
    assert places("next", "random") == before
    press(page, "Undo")
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_contain_text("remain")
    before = places("turn", "take-all", "tray")
    lay(page, "1,1")
    expect(page.locator("#remaining")).to_contain_text("No tiling remains. ")
    assert places("turn", "take-all", "tray") == before
    page.locator("#tray button").last.click()
    cell(page, "table", "0,0").click()
    expect(page.locator("#refusal")).to_contain_text("does not fit")
    assert places("turn", "take-all", "tray") == before
