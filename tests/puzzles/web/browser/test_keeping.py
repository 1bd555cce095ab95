"""No puzzle with work in it vanishes, unless its owner removes it."""

import json

import pytest
from acts import (
    PENTOMINOES,
    STRIP,
    choose,
    drag,
    expect_areas,
    expect_count,
    my_puzzles,
    open_example,
    open_file,
    open_mine,
    press,
    reload,
)
from playwright.sync_api import expect
from waiting import until

_FILES_KEPT = "async () => (await (await caches.open('dlx-puzzles.files')).keys()).length"
_FILL_THE_STORAGE = """() => {
  for (let size = 1 << 22, k = 0; size; ) {
    try { localStorage.setItem(`filler ${k++}`, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""


def large_matrix(item):
    """Just under the limit of 2 MB."""
    return ("| " + "x" * 98 + "\n").encode() * 20_000 + f"{item}\n{item}\n".encode()


def rename(page, name):
    page.fill("#name", name)
    expect(page.locator("#undo")).to_be_enabled()


def tamper(page, change):
    """Change the tab's record, once the page has nothing more to store."""
    page.evaluate("dispatchEvent(new Event('pagehide'))")
    record = json.loads(page.evaluate("sessionStorage['dlx-puzzles.2.tab']"))
    change(record)
    page.evaluate("text => { sessionStorage['dlx-puzzles.2.tab'] = text; }", json.dumps(record))
    reload(page)


def test_a_reload_and_a_closed_tab_keep_everything(first_page, visit):
    page = first_page
    open_file(page, b"a b\na b\n", "matrix.dlx")
    open_example(page, "soma")
    choose(page, "Hex")
    drag(page, "board", "0,0", "0,4")
    press(page, "Draw one…")
    drag(page, "piece-shape", "0,0", "0,2")
    page.fill("#piece-name", "half done")
    page.reload()
    expect(page.locator("#piece-shape .cell")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    page.close()

    page = visit(new_tab=True)
    expect(page.locator("#piece-name")).to_have_value("half done")
    press(page, "Keep")
    expect_areas(page, "Board 3 cells, pieces 3: they match.")
    choose(page, "Cube")
    expect_areas(page, "Board 27 cells, pieces 27: they match.")
    choose(page, "Square")  # which the example of another lattice has left alone
    expect_areas(page, PENTOMINOES)
    choose(page, "File")
    expect(page.locator("#picture pre")).to_have_text("0: a b")
    for areas in ("Board 3 cells, pieces 0.", "Board 0 cells, pieces 0."):
        press(page, "Undo")
        expect_areas(page, areas)


def test_a_browser_that_cannot_keep_the_work_is_owned_up_to(page):
    page.evaluate("() => { window.setItem = localStorage.setItem; Storage.prototype.setItem = null; }")
    press(page, "Fill")
    expect(page.locator("#alert")).to_contain_text("cannot keep the puzzle")
    press(page, "Clear")
    expect(page.locator("#alert")).to_contain_text("cannot keep the puzzle")
    page.evaluate("() => { Storage.prototype.setItem = window.setItem; }")
    press(page, "Fill")
    expect(page.locator("#alert")).to_be_empty()


def test_each_tab_reloads_into_its_own_version(first_page, visit):
    first = first_page
    open_file(first, STRIP, "strip.toml")
    reload(first)
    second = visit(new_tab=True)
    expect(second.locator("#name")).to_have_value("strip")
    first.bring_to_front()
    rename(first, "later")
    reload(first)
    second.bring_to_front()
    reload(second)
    expect(second.locator("#name")).to_have_value("strip")
    second.close()
    assert sorted(my_puzzles(first)) == ["later", "strip"]


@pytest.mark.one_browser
def test_many_newer_tabs_push_nothing_out(first_page, visit):
    open_file(first_page, STRIP, "oldest.toml")
    other, names = visit(new_tab=True), [f"puzzle {number}" for number in range(10)]
    for name in names:
        open_file(other, STRIP, f"{name}.toml")
        other.evaluate("() => { dispatchEvent(new Event('pagehide')); sessionStorage.clear(); }")
        reload(other)  # as a new tab, as far as the page can tell
    other.close()
    reload(first_page)
    expect(first_page.locator("#name")).to_have_value("oldest")
    assert sorted(my_puzzles(first_page)) == ["oldest", *names]


def test_large_files_take_no_room_from_puzzles_or_from_undo(first_page, visit):
    page = first_page
    open_file(page, STRIP, "strip.toml")
    for item in "abc":
        open_file(page, large_matrix(item), f"large {item}.dlx")
    press(page, "New")  # which closes the file
    reload(page)
    for item in "cb":
        press(page, "Undo")
        expect(page.locator("#picture pre")).to_have_text(f"0: {item}")
    page.close()
    page = visit(new_tab=True)
    open_example(page, "scott")
    press(page, "Clear")
    open_mine(page, "large a")
    expect_count(page, "all", 1)
    open_mine(page, "strip")
    expect_count(page, "all", 8)
    expect(page.locator("#alert")).to_be_empty()


@pytest.mark.one_browser
def test_a_puzzle_that_is_replaced_stays_until_it_is_removed(first_page, visit):
    page = first_page
    open_file(page, STRIP, "strip.toml")
    rename(page, "mine")
    open_example(page, "scott")
    open_file(page, b"a\na\n", "matrix.dlx")
    assert sorted(my_puzzles(page)) == ["matrix", "mine"]  # neither the example, nor each version
    for name in "matrix", "mine":
        press(page.locator("#mine-list li", has_text=name), "Remove")
    press(page.locator("#mine-list li", has_text="mine"), "Put back")
    expect(page.locator("#about")).to_be_hidden()
    page.evaluate("async () => (await import('/state.js')).state.history.forget(() => true)")
    press(page, "Close")
    choose(page, "Hex")
    reload(page)
    assert my_puzzles(page) == ["mine"]
    until(lambda: page.evaluate(_FILES_KEPT) == 0)


@pytest.mark.one_browser
def test_undo_takes_nothing_from_my_puzzles(first_page):
    page = first_page
    open_file(page, STRIP, "strip.toml")
    rename(page, "furthest")
    for _ in range(2):
        press(page, "Undo")
        assert my_puzzles(page) == ["furthest"]
        press(page, "Close")
    press(page, "Clear")  # after which there is no Redo
    assert "furthest" in my_puzzles(page)


@pytest.mark.one_browser
def test_a_removed_puzzle_does_not_come_back_in_a_new_tab(first_page, visit):
    other = visit(new_tab=True)
    open_file(other, STRIP, "strip.toml")
    reload(other)
    other.close()
    assert my_puzzles(first_page) == ["strip"]
    press(first_page, "Remove")
    assert my_puzzles(visit(new_tab=True)) == []


@pytest.mark.one_browser
def test_a_full_storage_is_owned_up_to_and_costs_no_puzzle(first_page):
    page = first_page
    open_file(page, STRIP, "strip.toml")
    reload(page)
    page.evaluate(_FILL_THE_STORAGE)
    open_file(page, b'board = "40x40"\npieces = "#"', "big.toml")
    expect(page.locator("#alert")).to_contain_text("cannot keep the puzzle")
    page.evaluate(
        "for (const key of Object.keys(localStorage)) if (/^filler/.test(key)) delete localStorage[key]"
    )
    assert sorted(my_puzzles(page)) == ["big", "strip"]
    expect(page.locator("#alert")).to_be_empty()


def test_a_damaged_record_does_not_keep_the_page_from_starting(first_page):
    tamper(first_page, lambda record: record["states"].update(now=None))
    expect_areas(first_page, PENTOMINOES)


@pytest.mark.one_browser
def test_no_stored_draft_leaves_the_page_dead(first_page, tabs):
    def spoil(record):
        slots, parts = record["states"]["now"]["slots"], record["parts"]
        parts[parts[slots["cube"]]["fields"]["pieces"]] = [{"count": 7}]
        parts.append({"lattice": "hex", "size": [1, 10**9, 10**9], "cells": [], "pieces": []})
        slots["hex"] = len(parts) - 1

    page, (_, faults) = first_page, tabs
    open_file(page, b'board = "2x2"\nlattice = "square"\npieces = "dominoes:0..1000000000"\n')
    reload(page)
    expect_count(page, "all", 2)
    open_example(page, "soma")
    tamper(page, spoil)
    expect(page.locator("#fault")).to_contain_text("cannot be shown")
    choose(page, "Hex")
    expect_areas(page, "Board 0 cells, pieces 0.")
    choose(page, "Square")
    expect(page.locator("#fault")).to_be_empty()
    expect_count(page, "all", 2)
    faults.clear()
