"""Calendars: the date that is open, and the count of every date."""

import re
import tomllib
from itertools import product

import pytest
from acts import (
    cell,
    choose,
    drag,
    drop_file,
    expect_count,
    keys_of,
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


def dates_of(labels):
    """The bundled calendar with other labels, which are given in reading order."""
    keys = tomllib.loads(puzzles.load("a-puzzle-a-day").to_toml())
    words = iter(labels.split())
    keys["labels"] = re.sub(r"[^.\s]+", lambda _: next(words), keys["labels"])
    return puzzles.Packing(**keys | {"name": None}).to_toml().encode()


DAYS = " ".join(map(str, range(1, 32)))
COLORS = b"""board = "2x4"
goal = "fit"
labels = "Mo Tu We Th/Red Blue Green Pink"
pieces = "dominoes:3"
"""


@pytest.mark.parametrize(
    ("months", "march"),
    [
        ("Jän Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez", "Mrz"),
        ("janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.", "mars"),
        ("Янв Фев Мар Апр Май Июн Июл Авг Сен Окт Ноя Дек", "Мар"),  # noqa: RUF001
        (" ".join(f"{month}月" for month in range(1, 13)), "3月"),
        (" ".join(map(str, range(1, 13))), "3"),
    ],
    ids=["German", "French", "Russian", "Japanese", "numbers"],
)
def test_a_calendar_may_be_in_any_language(page, months, march):
    page.evaluate(_IT_IS, 9)
    open_file(page, dates_of(f"{months} {DAYS}"))
    expect(page.locator("#opened-text")).to_contain_text(f"Left open: {march} and 9.")
    assert keys_of(page, "#board polygon.open") == ["0,2", "3,1"]
    expect(page.locator("#dates")).to_have_text("Count every date")


@pytest.mark.one_browser
def test_a_label_may_be_both_a_month_and_a_weekday(page):
    words = f"Lun Mar Mié Jue Vie Sáb Dom Ene Feb Mar Abr May Jun Jul Ago Sep Oct Nov Dic {DAYS}"
    page.evaluate(_IT_IS, 9)  # a Tuesday
    open_file(page, f'board = "1x50"\nlabels = "{words}"\npieces = "#:47"'.encode())
    expect(page.locator("#opened-text")).to_contain_text("Left open: Mar, Mar and 9.")
    assert keys_of(page, "#board polygon.open") == ["0,1", "0,9", "0,27"]
    press(page, "Count every date")
    expect(page.locator(".dates button")).to_have_count(366)
    press(page.locator("#study"), "Vie")
    expect(page.locator("#opened-text")).to_contain_text("Left open: Vie, Mar and 9.")


@pytest.mark.one_browser
def test_typing_among_the_groups_keeps_labels_that_repeat_apart(page, tmp_path):
    words = f"{DAYS} {' '.join(map(str, range(1, 13)))} S M T W T F S a A"
    open_file(page, f'board = "1x52"\nlabels = "{words}"\npieces = "#:48"'.encode())
    page.fill("#groups", "1..12\n1..31\nS M T W T F S\nA")
    choices = puzzles.load(saved(page, "Save TOML", tmp_path)).puzzle.choices
    columns = [[column for _, column in group] for group in choices]
    assert columns == [[*range(31, 43)], [*range(31)], [*range(43, 50)], [51]]


def test_any_groups_of_words_take_clicks_and_have_a_table(page):
    open_file(page, COLORS)
    for key in "0,0", "1,1", "1,2":
        cell(page, "board", key).click()
    expect(page.locator("#opened-text")).to_contain_text("Left open: Mo and Green.")
    press(page, "Count every choice")
    packing = puzzles.formats.parse(COLORS, "same.toml")
    choices = product(["Mo", "Tu", "We", "Th"], ["Red", "Blue", "Green", "Pink"])
    expect(page.locator(".dates button")).to_have_text([str(packing.without(own).count()) for own in choices])


@pytest.mark.one_browser
def test_a_designer_writes_labels_and_states_their_groups(page, tmp_path):
    board, opened = page.locator("#board"), page.locator("#opened-text")
    open_file(page, b'board = "2x4"\npieces = "dominoes:3"')
    choose(board, "Labels")
    page.get_by_label("Labels to write").first.fill("ä, ö, ü 1..5")
    drag(page, "board", "0,0", "0,2")
    press(board, "Fill")
    press(board, "Fill")  # with nothing left to write
    expect(board.locator("text")).to_have_text([*"äöü12345"])
    expect(page.locator("#groups")).to_have_value("1..5\nä ö ü")
    page.fill("#groups", "ö 1\n2..4 ß")
    expect(page.locator("#groups-note")).to_have_text("No cell has the label ß.")
    page.fill("#groups", "ö 1\n2..4\n5")
    expect(page.locator("#groups-note")).to_contain_text("leave 2 cells open, but the labels are in 3")
    page.fill("#groups", "ö 1")
    expect(page.locator("#groups-note")).to_contain_text("leave 2 cells open, but the labels are in 1 group")
    page.fill("#groups", "ö 1\n2..4")
    expect(page.locator("#areas")).to_contain_text("leave 2 more labels open")
    expect(page.locator("#verdict")).to_contain_text("Click one label of each group")
    page.get_by_label("Add room above").first.click()
    choose(board, "Leave open")
    for key in "1,3", "2,2", "1,1":
        cell(page, "board", key).click()
    expect(opened).to_contain_text("Left open: ö and 4.")

    path = saved(page, "Save TOML", tmp_path)
    assert tomllib.loads(path.read_text("utf-8"))["choices"] == [["ö", "1"], ["2", "3", "4"]]
    press(page, "New")
    drop_file(page, path.read_bytes())
    press(page, "Count every choice")
    counts = puzzles.Packing("2x4", "dominoes:3").count_without_each(
        [(1, 0), (1, 1), (1, 2)], [(0, 1), (0, 3)]
    )
    expect(page.locator(".dates button")).to_have_text(list(map(str, counts.values())))
    choose(board, "Labels")
    board.locator("polygon.cell").first.click()  # with nothing typed
    expect(board.locator("text")).to_have_count(7)


@pytest.mark.one_browser
def test_any_cell_can_be_left_open(page):
    open_file(page, b'board = "3x4"\npieces = "dominoes:5"')
    choose(page.locator("#board"), "Leave open")
    for key in "0,0", "1,1", "2,3", "1,1":
        cell(page, "board", key).click()
    expect(page.locator("#opened-text")).to_have_text("Left open: 0,0 and 2,3.")
    expect_count(page, "all", 5)
