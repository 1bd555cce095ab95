"""From an example or an empty canvas to a count, by pointer and by keyboard."""

import re
import xml.etree.ElementTree as ET

import pytest
from acts import choose, drag, expect_count, press, saved, side, type_into
from playwright.sync_api import expect

import puzzles


def test_page_count_and_save_an_example(first_page, tmp_path):
    page = first_page
    picture = page.locator("#picture")
    expect(page.locator("#page")).to_have_text("Tiling 1")
    expect(picture.locator("title")).to_have_count(12)
    first = picture.inner_html()
    press(page, "Next")
    expect(page.locator("#page")).to_have_text("Tiling 2")
    assert picture.inner_html() != first
    expect_count(page, "all", 9356)
    expect_count(page, "symmetry", 2339)
    press(page, "Previous")
    expect(page.locator("#page")).to_have_text("Tiling 1 of 9,356")
    assert picture.inner_html() == first
    assert len(ET.parse(saved(page, "Save SVG", tmp_path)).findall(".//{*}title")) == 12
    press(page, "Random")
    expect(page.locator("#page")).to_have_text("A random tiling")


def test_paint_a_board_and_draw_a_piece(page, tmp_path):
    expect(page.locator("#picture")).to_contain_text("Paint a board")
    drag(page, "board", "1,1", "1,6")
    drag(page, "board", "2,6", "2,1")
    drag(page, "board", "1,6", "2,6")  # from a painted cell, which erases
    press(page, "Draw one…")
    press(page, "Keep")
    expect(page.locator("#piece-fault")).to_have_text("Paint at least one cell.")
    drag(page, "piece-shape", "0,0", "0,1")
    page.fill("#piece-count", "4")
    press(page, "Keep")
    expect(page.locator("#areas")).to_have_text("Board 10 cells, pieces 8: 2 too few.")
    expect(page.locator("#verdict")).to_contain_text(re.compile("There is no tiling.*(10.*8|8.*10)"))
    page.select_option("#goal", "fit")
    expect(page.locator("#page")).to_have_text("Tiling 1")
    page.select_option("#goal", "tile")
    page.fill("#count", "any")
    page.keyboard.press("Enter")
    expect_count(page, "all", 8)
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).count() == 8
    page.select_option("#moves", "fixed")
    expect(page.locator("#verdict")).to_contain_text("There is no tiling")
    page.reload()
    expect(page.locator("#areas")).to_have_text("Board 10 cells, pieces without limit.")


@pytest.mark.parametrize(
    ("lattice", "sides", "family"),
    [
        ("hex", "3x4", "trihexes"),
        ("triangle", "2x7", "diamonds"),
        ("cube", "2x2x3", "tricubes"),
        ("prism", "2x1x3", "triamonds"),
        ("sphere", "2x2x2", "dominoes"),
    ],
)
def test_the_recipe_for_a_box_on_the_other_lattices(page, lattice, sides, family):
    choose(page, lattice.title())
    press(page, "Fill")
    for label, length in zip(("Columns", "Rows", "Layers"), sides.split("x")[::-1], strict=False):
        type_into(side(page, label), length)
    page.select_option("#add-set", family)
    page.fill("#count", "any")
    count = puzzles.Packing(sides, f"{family}:any", lattice=lattice).count()
    assert count > 0
    expect_count(page, "all", count)


def tab_to(page, selector, key="Tab"):
    for _ in range(80):
        page.keyboard.press(key)
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab does not reach {selector}")


def test_the_keyboard_alone_in_a_narrow_window(first_page):
    page = first_page

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    def expect_no_sideways_scrolling():
        assert page.evaluate("document.documentElement.scrollWidth") <= 340

    page.set_viewport_size({"width": 340, "height": 700})
    expect_no_sideways_scrolling()
    tab_to(page, "#new")
    keys("Enter")
    tab_to(page, "#board .canvas")
    keys("Space", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowDown", *["Shift+ArrowLeft"] * 2)
    tab_to(page, "#draw")
    keys("Enter")
    expect(page.locator("#piece-shape .canvas")).to_be_focused()
    keys("Space", "ArrowRight", "Space")
    tab_to(page, "#piece-count")
    keys("3")
    tab_to(page, "#piece-keep")
    keys("Enter")
    expect(page.locator("#areas")).to_have_text("Board 6 cells, pieces 6: they match.")
    tab_to(page, "#modes input", "Shift+Tab")
    keys("ArrowRight")
    expect(page.locator("#remaining")).to_have_text("3 tilings remain.")
    tab_to(page, "#tray button")
    keys("Enter")
    expect(page.locator("#table")).to_be_focused()
    keys("r", "Space")
    expect(page.locator("#remaining")).to_have_text("2 tilings remain.")
    expect_no_sideways_scrolling()
