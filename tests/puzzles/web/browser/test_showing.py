"""Watch the search, and Compare."""

import re

import pytest
from acts import STRIP, open_file, press, saved
from playwright.sync_api import expect
from waiting import PATIENCE

from dlx import limits
from puzzles.showing import comparing

KNUTH = b"a b c d e f g\nc e\na d g\nb c f\na d f\nb g\nd e g\n"


def test_the_search_is_watched_step_by_step(page, tmp_path):
    open_file(page, STRIP, "<i>strip.toml")
    press(page, "Watch the search")
    trace = page.frame_locator("#study iframe")
    expect(trace.locator("h1")).to_have_text("<i>strip, by Dancing Links")
    trace.locator("#solution").click()
    expect(trace.locator("#tally")).to_contain_text("1 solution")
    expect(trace.locator("main")).to_have_css("display", "grid")  # so its style is not blocked
    page.locator("#name").press_sequentially(" two")
    expect(page.locator("#name")).to_have_value(re.compile(" two"))
    expect(trace.locator("#tally")).to_contain_text("1 solution")
    press(page, "Naive backtracking")
    expect(trace.locator("h1")).to_contain_text("by naive backtracking")
    assert "by naive backtracking" in saved(page, "Save as a page", tmp_path).read_text("utf-8")
    press(page, "Clear")
    expect(page.locator("#study")).to_be_hidden()


@pytest.mark.one_browser
def test_the_methods_are_compared_on_a_puzzle_and_on_a_matrix(page):
    counts = page.locator(".comparison td:nth-child(2)")
    open_file(page, STRIP)
    press(page, "Compare")
    expect(counts).to_have_text(["8"] * 5)
    expect(page.locator(".comparison svg")).to_contain_text("naive+memo")
    open_file(page, KNUTH, "knuth.dlx")
    expect(page.locator("#study")).to_be_hidden()
    press(page, "Compare")
    expect(counts).to_have_text(["1"] * 3)


@pytest.mark.one_browser
def test_a_comparison_that_is_stopped_says_so(page, monkeypatch):
    def one_row_and_no_end(subject, engine, settings):
        yield comparing.Row("naive", 3, 40, 10.0, complete=False)
        settings["cancel"].wait(PATIENCE)
        limits.check()

    monkeypatch.setattr(comparing, "rows", one_row_and_no_end)
    open_file(page, STRIP)
    press(page, "Compare")
    expect(page.locator(".comparison td:nth-child(2)")).to_have_text("at least 3")
    page.locator(".task", has_text="Timing").get_by_role("button", name="Stop").press("Enter")
    expect(page.locator("#study")).to_contain_text("stopped before every method had its turn")
