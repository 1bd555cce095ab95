"""Laying pieces by hand, and when the page calls that solved."""

from acts import (
    STRIP,
    cancel,
    cell,
    choose,
    lay,
    open_file,
    press,
    saved,
)
from playwright.sync_api import expect
from serving import ENDLESS
from waiting import until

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
    choose(page, "Solve")
    expect(page.locator("#verdict")).to_have_text(
        "With what is laid, the most that can be covered is 6 cells."
    )
    choose(page, "Lay by hand")
    press(page, "Let me move them")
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
    expect(remaining).to_contain_text("break the rule “fault-free”")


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
    choose(page, "Solve")
    page.click("#count-all")
    cancel(page.locator(".task", has_text="Counting"))
    expect(page.locator("#alert")).to_contain_text("cancelled")
    expect(page.locator("#laid")).to_contain_text("With 1 piece laid in advance")
    expect(page.locator("#laid")).to_be_visible()


def test_a_laid_piece_is_marked_in_a_solid_too(page):
    def black_pixels():
        return page.wait_for_function(BLACK_PIXELS).json_value()[0]

    open_file(page, b'board = "2x1x2"\npieces = "dominoes:2"\n')
    before = black_pixels()
    laid = b'placed = [{piece = "1", cells = [[1, 0, 0], [1, 0, 1]]}]'
    open_file(page, b'board = "2x1x2"\npieces = "dominoes:2"\n' + laid, "laid.toml")
    choose(page, "Solve")
    expect(page.locator("#solid")).to_contain_text("1 (laid)")
    until(lambda: black_pixels() > before + 1000)


def test_clicks_and_drags_in_laying(page, tmp_path):
    open_file(page, b'board = "2x2"\npieces = [{name = "D", shape = "##", count = 2}, "###:0..1"]\n')
    choose(page, "Lay by hand")
    cell(page, "table", "0,0").click()
    expect(page.locator("#refusal")).to_have_text("Pick a piece first.")
    page.locator("#tray button").last.click()
    cell(page, "table", "0,1").click()
    expect(page.locator("#refusal")).to_contain_text("does not fit there")
    page.locator("#tray .thumb").first.hover()
    page.mouse.down()
    cell(page, "table", "1,1").hover()
    page.mouse.up()
    expect(page.locator("#remaining")).to_have_text("1 tiling remains.")
    counts_clicks = page.context.browser.browser_type.name == "chromium"  # Firefox's driver does not
    cell(page, "table", "0,0").click(click_count=1 + counts_clicks)
    expect(page.locator("#remaining")).to_have_text("Solved!")
    picture = saved(page, "Save SVG", tmp_path).read_text()
    assert picture.count("<title>D</title>") == 2 and "×" not in picture  # a tiling, with no tray
    press(page, "Save to make…")
    expect(page.get_by_role("button", name="Assembled STL")).to_have_attribute("aria-disabled", "false")


def test_a_piece_is_laid_across_a_seam(page):
    open_file(page, b'board = "1x4"\nwrap = "cylinder"\npieces = "dominoes:2"\n')
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_have_text("2 tilings remain.")
    lay(page, "0,1")
    cell(page, "table", "0,3").click()
    expect(page.locator("#remaining")).to_have_text("Solved!")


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
