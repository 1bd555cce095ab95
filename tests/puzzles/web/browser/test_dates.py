"""Calendars: the date that is open, and the count of every date."""

import pytest
from acts import (
    cell,
    choose,
    drop_file,
    expect_count,
    open_example,
    open_file,
    press,
    saved,
)
from playwright.sync_api import expect

import puzzles
import puzzles.formats

_IT_IS = """(day) => {
  window.RealDate ??= Date;
  window.Date = class extends RealDate {
    constructor(...given) { given.length ? super(...given) : super(2027, 2, day); }
  };
  dispatchEvent(new Event("focus"));
}"""


def test_the_calendar_starts_on_today_and_a_click_changes_the_date(page, tmp_path):
    page.evaluate(_IT_IS, 9)
    open_example(page, "a-puzzle-a-day")
    opened = page.locator("#opened")
    expect(opened).to_contain_text("Left open: Mar and 9.")
    expect(page.locator("#board text")).to_have_count(43)
    expect(page.locator("#picture .covered")).to_have_count(41)
    cell(page, "picture", "2,5").click()
    cell(page, "board", "0,0").click()
    expect(opened).to_contain_text("Left open: Jan and 6.")
    calendar = puzzles.load("a-puzzle-a-day")
    expect_count(page, "all", calendar.without(["Jan", "6"]).count())
    again = puzzles.load(saved(page, "Save TOML", tmp_path))
    assert again.puzzle.labels == calendar.puzzle.labels
    assert again.count() == calendar.without(["Jan", "6"]).count()
    press(page, "Today")
    expect(opened).to_contain_text("Left open: Mar and 9.")


@pytest.mark.one_browser
def test_a_saved_file_comes_back_with_its_date_and_its_choice(page, tmp_path):
    def saved_and_opened():
        text = saved(page, "Save TOML", tmp_path).read_bytes()
        press(page, "New")
        drop_file(page, text)
        expect(page.locator("#page")).to_have_text("Tiling 1")

    open_example(page, "a-puzzle-a-day")
    for text in page.locator("#board polygon.open").evaluate_all("all => all.map((p) => p.dataset.cell)"):
        cell(page, "board", text).click()
    saved_and_opened()
    expect(page.locator("#opened-text")).to_contain_text("No cell is left open.")
    for key in "1,3", "2,5":
        cell(page, "board", key).click()
    saved_and_opened()
    expect_count(page, "all", 7)
    open_example(page, "six-piece-burr")
    page.check("#separable")
    saved_and_opened()
    expect_count(page, "all", puzzles.load("six-piece-burr").count(separable=True))


def test_a_calendar_takes_quick_clicks_and_turns_with_the_day(page):
    page.evaluate(_IT_IS, 9)
    open_example(page, "a-puzzle-a-day")
    opened = page.locator("#opened-text")
    expect(opened).to_contain_text("Left open: Mar and 9.")
    page.evaluate(_IT_IS, 10)
    expect(opened).to_contain_text("Left open: Mar and 10.")
    choose(page, "Lay by hand")
    press(page, "Hint")
    expect(page.locator("#table title")).to_have_count(1)
    page.evaluate(_IT_IS, 12)  # a game under way keeps its date
    press(page, "Take all off")
    choose(page, "Solve")
    expect(opened).to_contain_text("Left open: Mar and 10.")
    expect(page.locator("#page")).to_contain_text("Tiling 1")
    boxes = [cell(page, "picture", key).bounding_box() for key in ("1,3", "2,5")]
    for box in boxes:
        page.mouse.click(box["x"] + 9, box["y"] + 9)
    page.evaluate(_IT_IS, 11)  # a date that was chosen stays
    expect(opened).to_contain_text("Left open: Oct and 6.")


@pytest.mark.one_browser
def test_a_calendar_shows_every_date(page):
    open_example(page, "a-puzzle-a-day")
    press(page, "Count every date")
    expect(page.locator("#study p")).to_have_text("Hardest: Oct 6, with 7 tilings. Every date has a tiling.")
    expect(page.locator(".dates button")).to_have_count(366)
    page.locator(".dates .hardest").click()
    expect(page.locator("#opened-text")).to_contain_text("Left open: Oct and 6.")
    expect_count(page, "all", 7)
    expect(page.locator('.dates [aria-pressed="true"]')).to_have_text("7")
    page.select_option("#moves", "one-sided")
    expect(page.locator("#study")).to_be_hidden()
    press(page, "Count every date")
    page.locator(".dates .impossible").first.click()
    expect(page.locator("#verdict")).to_contain_text("There is no tiling")
    expect(page.locator("#study p")).to_contain_text("Impossible: ")


@pytest.mark.one_browser
def test_open_cells_need_no_labels(page, tmp_path):
    open_file(page, b'board = "3x4"\npieces = "dominoes:5"\ngoal = "fit"\nwithout = [[0, 0], [2, 3]]')
    expect(page.locator("#opened-text")).to_have_text("Left open: 0,0 and 2,3.")
    expect_count(page, "all", 5)
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).count() == 5
