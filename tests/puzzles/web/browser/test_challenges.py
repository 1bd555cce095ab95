"""Cards: how they are dealt and laid, and that nothing gives their answers away."""

import pytest
from acts import cell, choose, drop_file, keys_of, lay, open_example, open_file, press, reload, saved
from playwright.sync_api import expect

import puzzles
import puzzles.formats

pytestmark = pytest.mark.one_browser

FOUR = b'board = "4x5"\npieces = ["pentominoes.L", "pentominoes.P", "pentominoes.U", "pentominoes.F"]\n'
_WIDTHS = "all => all.map((each) => +each.getAttribute('stroke-width'))"


def deal(page):
    press(page, "Deal challenges")
    return page.locator("#study-body button", has_text="Grade")


def test_a_challenge_is_dealt_laid_and_printed(page, tmp_path):
    open_file(page, FOUR)
    cards = puzzles.formats.parse(FOUR, "same.toml").challenges()
    grades = deal(page)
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
    widths = page.locator("#table path:has(title)").evaluate_all(_WIDTHS)
    assert sum(width > 2 * min(widths) for width in widths) == len(card.placed)  # the card's own
    press(page, "Take all off")
    expect(page.locator("#table title")).to_have_count(len(card.placed))
    press(page, "Save to make…")
    assert saved(page, "Booklet of challenges", tmp_path).read_bytes().startswith(b"%PDF")
    page.select_option("#goal", "fit")  # another puzzle, to which the cards do not belong
    expect(standing).to_contain_text("1 tiling remains")


def test_pieces_that_were_left_on_the_board_are_on_no_card(page, tmp_path):
    open_file(page, FOUR)
    press(page, "Save to make…")
    booklet = saved(page, "Booklet of challenges", tmp_path).read_bytes()
    grades = deal(page)
    expect(grades.first).to_be_visible()
    on_the_empty_board = grades.all_text_contents()
    choose(page, "Lay by hand")
    for laid in 1, 2, 3:
        press(page, "Hint")
        expect(page.locator("#table title")).to_have_count(laid)
    press(page, "Close")
    expect(deal(page)).to_have_text(on_the_empty_board)
    press(page, "Save to make…")
    assert len(saved(page, "Booklet of challenges", tmp_path).read_bytes()) == len(booklet)
    press(page, "Keep them on every card")
    expect(grades).to_have_text(["Grade 1"])
    press(page, "Deal afresh")
    expect(grades).to_have_text(on_the_empty_board)


def test_the_reason_for_no_card_is_the_true_one(page):
    for name, text, reason in [
        ("none", b'board = "3x3"\npieces = "dominoes:any"', "there is no tiling."),
        ("loose", b'board = "3x3"\npieces = "dominoes:2"\ngoal = "fit"', "since cells may stay empty."),
        ("caged", b'board = "3x3x3"\npieces = ["#", "###/###/###//###/#.#/###//###/###/###"]', "by sliding."),
    ]:
        open_file(page, text, f"{name}.toml")
        deal(page)
        expect(page.locator("#study-body")).to_contain_text(reason)


def test_a_card_that_is_laid_against_a_rule_says_which_and_where(page):
    open_file(page, b'board = "2x4"\npieces = "dominoes:4"\nrules = ["no-crossroads"]')
    page.evaluate(
        """async () => {
          const { edit, setMode } = await import("/state.js");
          const placed = [{ piece: "1", cells: [[0, 0], [0, 1]] }];
          setMode("hand");
          edit("dealing", { placed, card: { number: 1, grade: 3, laid: 1, base: [] } });
        }"""
    )
    standing = page.locator("#remaining")
    expect(standing).to_contain_text("there is one way to lay the rest")
    lay(page, "1,0", "0,3")
    expect(standing).to_have_text("Card 1, grade 3: you have laid 2 pieces.")
    cell(page, "table", "1,3").click()
    expect(standing).to_contain_text("break the rule “no-crossroads”: four pieces never meet")
    assert keys_of(page, "#table .marked") == ["0,1", "0,2", "1,1", "1,2"]


def test_nothing_but_the_player_switches_to_the_solution(first_page, tmp_path):
    page, solve = first_page, first_page.locator("#solve")
    open_file(page, FOUR)
    choose(page, "Lay by hand")
    reload(page)
    expect(solve).to_be_hidden()
    deal(page).first.click()
    text = saved(page, "Save TOML", tmp_path).read_bytes()
    open_example(page, "scott")
    expect(solve).to_be_visible()
    press(page, "Undo")
    expect(page.locator("#remaining")).to_contain_text("Card 1")
    expect(solve).to_be_hidden()
    press(page, "New")
    drop_file(page, text)
    expect(page.locator("#remaining")).to_contain_text("The outlined pieces came with the file.")
    expect(solve).to_be_hidden()
    expect(page.locator("#take-all")).to_be_disabled()
    press(page, "Let me move them")
    expect(page.locator("#remaining")).to_have_text("1 tiling remains.")
