"""From an example or an empty canvas to a count, by pointer and by keyboard."""

import re
import xml.etree.ElementTree as ET

import pytest
from playwright.sync_api import expect

import puzzles

from .acts import STRIP, cell, choose, drag, expect_count, open_file, press, saved, side, type_into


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


def test_lay_pieces_by_hand(page):
    open_file(page, STRIP)
    page.get_by_label("Lay by hand").check()
    remaining = page.locator("#remaining")
    expect(remaining).to_have_text("8 tilings remain.")
    page.locator("#tray button").click()
    expect(page.locator("#held svg")).to_be_visible()
    cell(page, "table", "0,0").click()
    expect(remaining).to_have_text("3 tilings remain.")
    page.keyboard.press("r")
    cell(page, "table", "1,2").hover()
    expect(page.locator("#table .ghost")).to_have_count(2)
    cell(page, "table", "1,2").click()
    expect(remaining).to_have_text("2 tilings remain.")
    cell(page, "table", "0,2").click()  # takes it back
    expect(remaining).to_have_text("3 tilings remain.")
    press(page, "Undo")
    for laid in (3, 4, 5):
        press(page, "Hint")
        expect(page.locator("#table title")).to_have_count(laid)
    expect(remaining).to_have_text("Solved!")
    press(page, "Take all off")
    page.locator("#tray button").click()
    expect(page.locator("#held svg")).to_be_visible()
    for key in ("0,0", "1,1"):
        cell(page, "table", key).click()
    expect(remaining).to_contain_text("No tiling remains")


def test_files_of_every_kind_open_and_names_stay_text(page, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    text = f'board = "1x3"\npieces = [{{name = "{markup}", shape = "##"}}, "#"]'
    (tmp_path / "wide.toml").write_text(text, encoding="utf-16")
    page.set_input_files("#file", tmp_path / "wide.toml")
    expect(page.locator("#picture")).to_contain_text(markup)
    expect(page.locator("#pieces")).to_contain_text(markup)
    assert page.locator("main img").count() == 0
    open_file(page, b"a b\na b\n", "matrix.dlx")
    expect(page.locator("#picture pre")).to_have_text("0: a b")
    open_file(page, b'{"game_board": [[0, 0, 1]], "table": [[1], [1]]}', "holes.json")
    expect(page.locator("#verdict")).to_contain_text("2 cells")

    voxels = "".join(f'<voxel x="{x}" y="1" z="1" type="0">{"#" * x}</voxel>' for x in (1, 2, 3))
    one = '<problem name="{0} long"><shapes><shape id="0" count="{0}"/></shapes><result id="{1}"/></problem>'
    problems = one.format(2, 1) + one.format(3, 2)
    path = tmp_path / "two.xmpuzzle"
    path.write_text(f'<puzzle version="2"><shapes>{voxels}</shapes><problems>{problems}</problems></puzzle>')
    page.set_input_files("#file", path)
    page.get_by_role("button", name="3 long").click()
    expect(page.locator("#areas")).to_have_text("Board 3 cells, pieces 3: they match.")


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
