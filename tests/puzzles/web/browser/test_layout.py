"""What matters stays in sight, in windows of every size."""

import pytest
from acts import (
    PHONE,
    cell,
    choose,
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
