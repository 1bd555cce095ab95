"""Why there is no solution, in the page's words."""

import pytest
from acts import (
    expect_count,
    keys_of,
    open_example,
    open_file,
    press,
    saved,
    type_into,
)
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("counted_time")  # hints have a budget of seconds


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


@pytest.mark.one_browser
def test_too_few_pieces_are_offered_without_limit_and_the_reason_is_saved(page, tmp_path):
    open_example(page, "mutilated-chessboard")
    type_into(page.locator("#count"), "1")
    press(page, "Set the count to any")
    expect(page.locator("#count")).to_have_value("any")
    expect(page.locator("#picture .dark").first).to_be_attached()
    picture = saved(page, "Save SVG", tmp_path).read_text()
    assert "There is no tiling." in picture
    assert picture.count("<polygon") == page.locator("#picture .dark").count()
