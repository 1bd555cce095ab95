"""The page never says what is not so."""

import re

from playwright.sync_api import expect
from serving import ENDLESS, until

from .acts import STRIP, answers_held, cell, choose, drop_file, expect_count, lay, open_file, press

# Every state that the page passes through is seen, however briefly it shows.
WATCH_SOLVED = """() => {
  window.solvedWith = new Set();
  const look = () => /Solved/.test(document.getElementById("remaining").textContent)
    && solvedWith.add(document.querySelectorAll("#table title").length);
  new MutationObserver(look).observe(document.getElementById("hand"), { childList: true, subtree: true });
}"""
BLACK_PIXELS = """() => {
  const canvas = document.querySelector("#solid canvas");
  const bytes = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return bytes && [new Uint32Array(bytes.buffer).filter((pixel) => pixel === 0xff1a1310).length];
}"""


def by_hand(page, text):
    open_file(page, text)
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_contain_text("remain")
    return page.locator("#remaining")


def test_quick_clicks_on_hint_say_solved_only_over_all_pieces(page):
    remaining = by_hand(page, STRIP)
    page.evaluate(WATCH_SOLVED)
    page.click("#hint", click_count=4)
    expect(page.locator("#table title")).to_have_count(4)
    page.dblclick("#hint")
    expect(remaining).to_have_text("Solved!")
    press(page, "Take all off")
    page.click("#hint", click_count=9, delay=15)
    expect(remaining).to_have_text("Solved!")
    assert page.evaluate("[...solvedWith]") == [5]


def test_a_late_answer_is_not_taken_for_one_about_the_next_puzzle(page):
    open_file(page, STRIP)
    with answers_held(page, "count"):
        page.click("#count-all")
        page.wait_for_function("() => window.held > 0")
        open_file(page, STRIP.replace(b"5", b"4"), "shorter.toml")
    expect_count(page, "symmetry", 4)
    expect(page.locator("#count-all + output")).to_be_empty()
    choose(page, "Lay by hand")
    with answers_held(page, "hint"):
        press(page, "Hint")
        page.wait_for_function("() => window.held > 0")
        press(page, "Undo")
    expect(page.locator("#remaining")).to_have_text("8 tilings remain.")


def test_under_the_goal_most_only_the_best_is_solved(page):
    remaining = by_hand(page, b'board = "3x3"\npieces = "dominoes:4"\ngoal = "most"\n')
    lay(page, "0,0")
    page.keyboard.press("r")
    for key in ("2,2", "2,0"):
        cell(page, "table", key).click()
    expect(page.locator("#table title")).to_have_count(3)
    expect(remaining).to_have_text("1 tiling remains.")
    press(page, "Hint")
    expect(remaining).to_have_text("Solved!")

    stuck = "placed = [" + "".join(
        f'{{piece = "1", cells = {cells}}},'
        for cells in ([[0, 0], [0, 1]], [[1, 1], [1, 2]], [[2, 0], [2, 1]])
    )
    open_file(page, f'board = "3x3"\npieces = "dominoes:4"\ngoal = "most"\n{stuck}]'.encode(), "stuck.toml")
    expect(page.locator("#verdict")).to_have_text(
        "With what is laid, the most that can be covered is 6 cells."
    )
    choose(page, "Lay by hand")
    expect(remaining).to_have_text(
        "No tiling remains. From here at most 6 cells can be covered, but the best is 8."
    )


def test_a_finished_board_is_recognised_with_optional_cells_empty(page):
    remaining = by_hand(page, b'board = "###?/###?"\npieces = "dominoes:any"\n')
    lay(page)
    page.keyboard.press("r")
    for key in ("0,0", "0,1", "0,2"):
        expect(remaining).not_to_have_text("Solved!")
        cell(page, "table", key).click()
    expect(remaining).to_have_text("Solved!")


def test_a_full_board_that_breaks_a_rule_is_not_solved(page):
    remaining = by_hand(page, b'board = "2x2"\npieces = "dominoes:2"\n')
    lay(page, "0,0", "1,0")
    expect(remaining).to_have_text("Solved!")
    page.get_by_label("Fault-free").check()
    expect(remaining).to_contain_text("No tiling remains")


def test_laid_pieces_are_marked_and_named_beside_every_count(page):
    by_hand(page, STRIP)
    lay(page, "0,0")
    expect(page.locator("#remaining")).to_have_text("3 tilings remain.")
    choose(page, "Solve")
    expect(page.locator("#count-all + output")).to_have_text("3")
    expect(page.locator("#count-all ~ span")).to_have_text("with 1 piece laid")
    expect(page.locator("#picture")).to_contain_text("laid in advance")
    widths = page.locator("#picture path:has(title)").evaluate_all(
        "all => all.map((each) => +each.getAttribute('stroke-width'))"
    )
    assert sum(width > 2 * min(widths) for width in widths) == 1
    press(page, "Take them off")
    expect(page.locator("#count-all ~ span")).to_have_text("in all")

    laid = b'placed = [{piece = "monominoes.1", cells = [[0, 0]]}]'
    open_file(page, ENDLESS + laid, "endless.toml")
    page.click("#count-all")
    press(page.locator(".task", has_text="Counting"), "Cancel")
    expect(page.locator("#alert")).to_contain_text("cancelled")
    expect(page.locator("#laid")).to_contain_text("With 1 piece laid by hand")
    expect(page.locator("#laid")).to_be_visible()


def test_a_laid_piece_is_marked_in_a_solid_too(page):
    def black_pixels():
        return page.wait_for_function(BLACK_PIXELS).json_value()[0]

    open_file(page, b'board = "2x1x2"\npieces = "dominoes:2"\n')
    before = black_pixels()
    laid = b'placed = [{piece = "1", cells = [[1, 0, 0], [1, 0, 1]]}]'
    open_file(page, b'board = "2x1x2"\npieces = "dominoes:2"\n' + laid, "laid.toml")
    expect(page.locator("#solid")).to_contain_text("1 (laid)")
    until(lambda: black_pixels() > before + 1000)


def test_an_error_can_be_closed_and_goes_with_its_cause(page):
    alert = page.locator("#alert")
    for end in (lambda: press(alert, "Close"), lambda: press(page, "Fill"), lambda: open_file(page, STRIP)):
        drop_file(page, b"bord = 1", "bad.toml")
        expect(alert).to_contain_text(re.compile(r"bad\.toml.*bord"))
        end()
        expect(alert).to_be_empty()
    open_file(page, b'lattice = "triangle"\nboard = "^v^"\npieces = "triamonds"\n', "odd.toml")
    page.select_option("#wrap", "cylinder")
    expect(alert).to_contain_text("cannot be a cylinder")
    expect(page.locator("#picture svg")).to_have_count(0)
    press(page, "Undo")
    expect(alert).to_be_empty()


def test_a_request_that_found_no_server_can_be_tried_again(page):
    open_file(page, STRIP)
    expect(page.locator("#picture title")).to_have_count(5)
    page.evaluate(
        "() => { const own = fetch; window.fetch = () => ((window.fetch = own), Promise.reject()); }"
    )
    page.click("#count-all")
    expect(page.locator("#alert")).to_contain_text("The server does not answer")
    press(page, "Try again")
    expect(page.locator("#count-all + output")).to_have_text("8")
    expect(page.locator("#alert")).to_be_empty()


def test_a_set_added_twice_makes_copies_and_says_so(page):
    open_file(page, b'board = "5x8"\npieces = "tetrominoes"\n')
    page.select_option("#add-set", "tetrominoes")
    expect(page.locator("#pieces-note")).to_contain_text("5 pieces of the tetrominoes were here already")
    expect(page.locator("#pieces b")).to_have_text(["×2"] * 5)
    expect_count(page, "all", 3106)


def test_a_set_does_not_inherit_the_moves_of_an_earlier_piece(page):
    open_file(page, b'board = "2x3"\npieces = "#:0"\nmoves = "fixed"\n')
    page.select_option("#add-set", "dominoes")
    expect(page.locator("#pieces-note")).to_contain_text("Turn and mirror")
    page.fill("#count", "0..3")
    page.locator("#pieces button").last.click()
    expect(page.locator("#piece-moves")).to_have_value("free")
