"""Sets, levels and inventions; and the rules, goals, costs, values, colors and lattices that can be set."""

import re

import pytest
from acts import (
    cell,
    choose,
    drag,
    drop_file,
    expect_areas,
    expect_count,
    lay,
    my_puzzles,
    open_example,
    open_file,
    press,
    saved,
    side,
    type_into,
)
from playwright.sync_api import expect

import dlx
import puzzles
import puzzles.formats

pytestmark = pytest.mark.one_browser

OPTIONAL = b'board = "2x4"\npieces = ["tetrominoes.L:0..2", "tetrominoes.O:0..2", "tetrominoes.I:0..1"]\n'
LOOSE = b"""board = "25x25"
goal = "most"
moves = "fixed"
pieces = ["###/.#.:any", "##./.##:any", "#./##/#.:any", ".#./###/.#.:any", "##/#./##:any"]
"""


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


def invent(page, pieces, holes=0):
    press(page, "Invent…")
    page.fill("#invent-cut", str(pieces))
    page.fill("#invent-holes", str(holes))
    press(page, "Invent")


def test_a_board_is_cut_into_a_new_puzzle(page, tmp_path):
    open_file(page, b'board = "5x5"\npieces = "#:any"\ngoal = "fit"\nrules = ["apart"]', "before.toml")
    invent(page, 4, holes=1)
    expect_areas(page, "Board 24 cells and 1 left open, pieces 24: they match.")
    expect(page.locator("#pieces button")).to_have_count(4)
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).count("symmetry", engine="naive") == 1
    type_into(page.locator("#count"), "any")
    expect(page.locator("#study")).to_be_hidden()  # what it says no longer holds
    assert "before" in my_puzzles(page)
    press(page.locator("#mine-dialog"), "Close")
    invent(page, 20)
    expect(page.locator("#alert")).to_contain_text("cannot be cut into 20 pieces")


def test_a_solid_is_cut_better_and_better_until_stop(page):
    choose(page, "Cube")
    press(page, "Fill")
    invent(page, 3)
    expect(page.locator("#study")).to_contain_text("This is the best so far")
    expect_areas(page, "Board 27 cells, pieces 27: they match.")
    page.locator(".task", has_text="Inventing").get_by_role("button", name="Stop").press("Enter")
    expect(page.locator("#study")).to_contain_text("Undo brings back")
    expect_count(page, "symmetry", 1)
    level = page.locator("#name").input_value().partition("level ")[2]
    press(page, "Take apart")
    expect(page.locator("#verdict")).to_contain_text(f"at level {level.partition('.')[0]}.")
    press(page, "Undo")
    expect_areas(page, "Board 27 cells, pieces 0.")


def test_an_invention_that_is_left_keeps_its_best_and_takes_over_nothing(page):
    open_example(page, "soma")
    invent(page, 3)
    expect(page.locator("#study")).to_contain_text("This is the best so far")
    open_example(page, "soma")
    expect(page.locator("#pieces button")).to_have_count(7)
    expect(page.locator(".task", has_text="Inventing")).to_be_hidden()
    press(page, "Undo")
    expect(page.locator("#pieces button")).to_have_count(3)


def test_values_are_set_on_pieces_and_cells(page, tmp_path):
    board, verdict = page.locator("#board"), page.locator("#verdict")
    open_file(page, b'board = "1x3"\npieces = ["##", "#:0..1"]')
    page.locator("#pieces button").first.click()
    type_into(page.locator("#piece-value"), "2.5")
    press(page, "Keep")
    expect(verdict).to_have_text("The greatest worth is 2.5.")
    choose(board, "Values")
    for value, key in ("-4", "0,1"), ("1", "0,2"):
        board.get_by_label("Value to paint").fill(value)
        cell(page, "board", key).click()
    expect(verdict).to_have_text("The greatest worth is 1.")
    assert puzzles.load(saved(page, "Save TOML", tmp_path)).solve().value == 1
    page.select_option("#goal", "tile")  # under which the values only wait
    page.get_by_label("Add room above").first.click()
    expect_count(page, "all", 2)
    page.select_option("#goal", "most")
    expect(board.locator("text")).to_have_text(["-4", "1"])


def test_the_rule_no_contact_is_set(page):
    open_file(page, b'board = "3x3"\npieces = "#:2"\ngoal = "fit"')
    page.get_by_label("No contact").check()
    expect_count(page, "all", 16)  # two kings that do not attack each other


def test_no_color_turns_into_another(page):
    black, blue, board = "rgb(21, 23, 28)", "rgb(33, 86, 217)", page.locator("#board")

    def paint(color, key):
        choose(board, "Colors")
        board.get_by_label("Color", exact=True).select_option(label=color)
        cell(page, "board", key).click()
        expect_count(page, "all", 1)  # so the server has seen it

    page.select_option("#add-set", "monominoes")
    expect(page.locator("#pieces button")).to_have_count(1)
    type_into(page.locator("#count"), "any")
    paint("Blue (u)", "0,0")  # on an empty canvas
    paint("White (w)", "0,1")
    expect(cell(page, "board", "0,0")).to_have_css("fill", blue)
    expect(page.locator('#picture [fill="#2156d9"]')).to_have_count(
        2
    )  # in the tiling, as well as in its legend
    for colors, added, hue in ("b##", "White (w)", blue), ("bw#", "Black (k)", black):
        open_file(page, f'board = "1x3"\ncolors = "{colors}"\npieces = "#:3"'.encode(), f"{colors[:2]}.toml")
        expect(page.locator("#page")).to_have_text("Tiling 1")
        paint(added, "0,2")
        expect(cell(page, "board", "0,0")).to_have_css("fill", hue)


def test_only_what_works_is_offered(page):
    def refused(option):
        return page.locator(f'option[value="{option}"]')

    choose(page, "Hex")
    expect(refused("quarter-turn")).to_have_attribute("hidden", "")
    open_file(page, b'board = "2x3"\npieces = "dominoes:3"\nrules = ["no-crossroads"]\nlabels = "a b c"')
    for option in "quarter-turn", "cover":
        expect(refused(option)).to_have_attribute("disabled", "")
    page.select_option("#symmetric", "half-turn")
    for name in "trace", "dates":
        expect(page.locator(f"#{name}")).to_have_attribute("title", re.compile("does not go with symmetric"))
        expect(page.locator(f"#{name}")).to_be_disabled()

    open_example(page, "six-piece-burr")
    expect(page.locator("#page")).to_have_text("Tiling 1")
    press(page, "Save to make…")
    expect(page.locator("#save-refusals p")).to_have_text(
        [re.compile("SVG to cut: .* is not flat"), re.compile("Steps, as a page: .* does not come apart")]
    )
    offers = page.locator("#save-dialog [data-action]")
    expect(offers.and_(page.locator('[aria-disabled="true"]'))).to_have_text(
        ["SVG to cut", "Steps, as a page"]
    )


@pytest.mark.parametrize("lattice", ["Square", "Triangle", "Stick"])
def test_a_board_without_pieces_and_pieces_without_a_board_are_saved(page, tmp_path, lattice):
    def saved_and_opened():
        areas, text = page.locator("#areas").text_content(), saved(page, "Save TOML", tmp_path).read_bytes()
        press(page, "New")
        drop_file(page, text)
        expect_areas(page, areas)
        return text

    choose(page, lattice)
    press(page, "Fill")
    with pytest.raises(dlx.InputError, match="'pieces' is missing"):
        puzzles.formats.parse(saved_and_opened(), "board.toml")
    press(page, "Clear")
    page.select_option("#add-set", index=2)
    expect(page.locator("#pieces button").first).to_be_visible()
    saved_and_opened()
