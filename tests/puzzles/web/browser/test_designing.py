"""Challenges, sets and levels; and the rules, goals, costs, colors and lattices that can be set."""

import pytest
from acts import (
    cell,
    choose,
    drag,
    expect_areas,
    expect_count,
    lay,
    open_example,
    open_file,
    press,
    saved,
    side,
    type_into,
)
from playwright.sync_api import expect

import puzzles
import puzzles.formats

pytestmark = pytest.mark.one_browser

OPTIONAL = b'board = "2x4"\npieces = ["tetrominoes.L:0..2", "tetrominoes.O:0..2", "tetrominoes.I:0..1"]\n'
LOOSE = b"""board = "25x25"
goal = "most"
moves = "fixed"
pieces = ["###/.#.:any", "##./.##:any", "#./##/#.:any", ".#./###/.#.:any", "##/#./##:any"]
"""


def test_a_challenge_is_dealt_laid_and_printed(page, tmp_path):
    text = b'board = "4x5"\npieces = ["pentominoes.L", "pentominoes.P", "pentominoes.U", "pentominoes.F"]\n'
    open_file(page, text)
    cards = puzzles.formats.parse(text, "same.toml").challenges()
    press(page, "Deal challenges")
    grades = page.locator("#study-body button")
    expect(grades).to_have_text([f"Grade {grade}" for grade in sorted({card.grade for card in cards})])
    grades.first.click()
    card, standing = cards[0], page.locator("#remaining")
    expect(standing).to_have_text(f"Card 1, grade {card.grade}: there is one way to lay the rest.")
    expect(page.locator("#table title")).to_have_count(len(card.placed))
    page.reload()  # which must not show the answer
    cell(page, "table", "{},{}".format(*card.placed[0].cells[0])).click()
    expect(page.locator("#refusal")).to_contain_text("stays where it is")
    for _ in range(len(card.solution) - len(card.placed)):
        press(page, "Hint")
    expect(standing).to_have_text("Solved!")
    press(page, "Take all off")
    expect(page.locator("#table title")).to_have_count(len(card.placed))
    press(page, "Save to make…")
    assert saved(page, "Booklet of challenges", tmp_path).read_bytes().startswith(b"%PDF")
    page.select_option("#goal", "fit")  # another puzzle, to which the cards do not belong
    expect(standing).to_contain_text("1 tiling remains")


def test_the_sets_that_work_open_with_a_click(page):
    open_file(page, OPTIONAL)
    press(page, "List the sets that work")
    sets = page.locator(".sets button")
    expect(sets).to_have_text(["L ×21 tiling", "O ×21 tiling"])
    for number, count in (0, 2), (1, 1):
        sets.nth(number).click()
        expect_areas(page, "Board 8 cells, pieces 8: they match.")
        expect_count(page, "all", count)
    choose(page, "Lay by hand")
    press(page, "Hint")
    expect(page.locator("#study")).to_contain_text("without laid pieces")


def test_a_burr_is_searched_for_its_highest_level(page):
    open_example(page, "six-piece-burr")
    press(page, "Highest level")
    expect(page.locator("#page")).to_have_text("The highest level")
    expect(page.locator("#verdict")).to_contain_text("It comes apart by sliding, at level 1.")
    page.check("#separable")  # which cards know nothing of
    expect(page.locator("#challenges")).to_be_hidden()


def test_rules_and_symmetry_are_set(page):
    open_file(page, b'board = "4x4"\npieces = "dominoes:any"\n')
    page.get_by_label("No crossroads").check()
    expect_count(page, "all", 2)  # OEIS A068920
    page.get_by_label("No crossroads").uncheck()
    page.select_option("#symmetric", "half-turn")
    expect_count(page, "all", puzzles.Packing("4x4", "dominoes:any", symmetric="half-turn").count())
    choose(page, "Hex")
    expect(page.get_by_label("No crossroads")).to_be_hidden()


def test_costs_and_the_goal_cover(page, tmp_path):
    open_file(page, b'board = "3x3"\npieces = ["tetrominoes.O:any", "monominoes:any"]\n')
    press(page, "Fewest pieces")
    expect(page.locator("#verdict")).to_have_text("It has 6 pieces.")
    page.select_option("#goal", "cover")
    press(page, "Fewest pieces")
    expect(page.locator("#verdict")).to_have_text("It has 4 pieces.")
    page.locator("#pieces button").first.click()
    type_into(page.locator("#piece-cost"), "dear")
    press(page, "Keep")
    expect(page.locator("#piece-fault")).to_contain_text("A cost is a number")
    type_into(page.locator("#piece-cost"), "2.5")
    press(page, "Keep")
    press(page, "Cheapest")
    expect(page.locator("#verdict")).to_have_text("It costs 7.")
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).cheapest()[0][0] == 7
    choose(page, "Lay by hand")
    lay(page, "0,0", "0,2", "2,0", "2,2")
    expect(page.locator("#remaining")).to_have_text("Solved!")
    page.select_option("#goal", "tile")  # under which they could not lie so
    expect(page.locator("#remaining")).to_have_text("5 tilings remain.")


def test_colors_are_painted_and_laid(page, tmp_path):
    open_file(page, b'board = "1x4"\npieces = "dominoes:2"\n')
    choose(page.locator("#board"), "Colors")
    drag(page, "board", "0,0", "0,1")
    page.locator("#pieces button").first.click()
    shape = page.locator("#piece-shape")
    choose(shape, "Colors")
    shape.get_by_label("Color", exact=True).select_option(label="Green (g)")
    shape.locator(".cell").first.click()
    press(page, "Keep")
    expect(page.locator("#verdict")).to_contain_text("There is no tiling")
    cell(page, "board", "0,0").click()  # which takes its red away
    expect_count(page, "all", 2)
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).count() == 2
    choose(page, "Lay by hand")
    page.locator("#tray button").click()
    for _ in range(4):  # of the four poses, one lies flat with its green end off the red cell
        cell(page, "table", "0,0").click()
        if not page.locator("#refusal").text_content():
            break
        press(page, "Turn R")
    expect(page.locator("#remaining")).to_have_text("2 tilings remain.")
    open_file(
        page,
        b'board = "1x2"\ncolors = "wb"\npieces = [{shape = "##", colors = "rg"}, "##:0..1"]\n',
        "wb.toml",
    )
    expect(cell(page, "board", "0,1")).to_have_css("fill", "rgb(21, 23, 28)")  # black, as in the picture
    open_file(page, b'board = "1x2"\npieces = [{shape = "##", colors = "rg"}]\n')
    choose(page, "Lay by hand")
    expect(page.locator("#table title")).to_have_count(0)  # the last puzzle's picture has gone
    lay(page, "0,0")
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).count() == 1  # the piece is still laid


@pytest.mark.parametrize(
    ("lattice", "pieces", "cells", "count"), [("Abolo", "monaboloes", 8, 4), ("Stick", "monosticks", 7, 1)]
)
def test_half_squares_and_sticks_are_painted_and_laid(page, lattice, pieces, cells, count):
    choose(page, lattice)
    press(page, "Fill")
    type_into(side(page, "Rows"), "1")
    type_into(side(page, "Columns"), "2")
    page.select_option("#add-set", pieces)
    expect(page.locator("#pieces button")).to_have_count(1)
    type_into(page.locator("#count"), "any")
    expect_areas(page, f"Board {cells} cells, pieces without limit.")
    expect_count(page, "all", count)
    page.get_by_label("Add room to the left").first.click()
    page.get_by_label("Add room above").first.click()
    expect_count(page, "all", count)
    choose(page, "Lay by hand")
    page.locator("#tray button").click()
    page.locator("#table [data-cell]").first.click()
    expect(page.locator("#table title")).to_have_count(1)


@pytest.mark.parametrize("example", ["tangram", "tetrasticks", "checkerboard"])
def test_the_examples_of_those_kinds_can_be_edited(page, example, tmp_path):
    open_example(page, example)
    expect(page.locator("#editor")).to_be_visible()
    again, given = puzzles.load(saved(page, "Save TOML", tmp_path)), puzzles.load(example)
    assert again.to_svg() == given.to_svg()


def test_a_stopped_search_for_the_most_shows_its_best(page):
    open_file(page, LOOSE)
    # The bar is the share of the areas that are settled. A bound settles a few, and only a packing most.
    page.wait_for_function("() => document.querySelector('#tasks progress')?.value > 0.5")
    press(page, "Stop")
    expect(page.locator("#page")).to_have_text("The best so far")
    expect(page.locator("#verdict")).to_contain_text("there may be a better one. It covers")
