"""Searches that run, fail, are cancelled or answer late."""

import re
import threading

import pytest
from acts import (
    STRIP,
    answers_held,
    cancel,
    choose,
    drop_file,
    expect_count,
    open_example,
    open_file,
    press,
)
from playwright.sync_api import expect
from serving import ENDLESS
from waiting import PATIENCE

from dlx import limits


def test_a_look_elsewhere_keeps_the_counts_and_the_place(page):
    open_file(page, STRIP)
    expect_count(page, "symmetry", 5)
    for number in (1, 2):
        expect(page.locator("#page")).to_have_text(f"Tiling {number}")
        press(page, "Next")
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_have_text("8 tilings remain.")
    choose(page, "Solve")
    for away, back in (("Clear", "Undo"), ("New", "Undo")):
        expect(page.locator("#page")).to_have_text("Tiling 3 of 8")
        expect(page.locator("#count-symmetry + output")).to_have_text("5")
        press(page, away)
        expect(page.locator("#count-symmetry + output")).to_be_empty()
        press(page, back)


def test_a_second_count_leaves_the_first_running(page):
    open_file(page, STRIP)
    with answers_held(page, "count"):
        for what in ("all", "rotation", "symmetry"):
            page.click(f"#count-{what}")
    expect(page.locator(".counts output")).to_have_text(["8", "5", "5"])


def test_cancel_stops_one_count_and_not_the_other(page, server):
    open_file(page, ENDLESS)
    page.click("#count-all")
    page.click("#count-symmetry")
    first, second = (page.locator(".task", has_text=words) for words in ("in all", "up to symmetry"))
    expect(second).to_be_visible()
    expect(first).to_be_visible()
    jobs = {job.request["upTo"]: job for job in server[1].unfinished.copy() if "upTo" in job.request}
    cancel(first)
    expect(page.locator("#alert")).to_contain_text("Counting in all: cancelled, with no answer.")
    assert "stopped" in jobs[None].answer.result(timeout=PATIENCE)[1]
    assert not jobs["symmetry"].cancel.is_set()
    expect(page.locator("#count-all + output")).to_be_empty()
    press(page, "New")
    assert "stopped" in jobs["symmetry"].answer.result(timeout=PATIENCE)[1]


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
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_have_text("8 tilings remain.")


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


@pytest.mark.one_browser
def test_compiling_is_announced(visit, server):
    done = threading.Event()

    def compiling(_):
        with limits.clock().paused():
            done.wait(PATIENCE)
        return {}

    server[1].begin_warm_up(compiling)
    page = visit()
    expect(page.locator("#compiling")).to_contain_text("Compiling the solver")
    done.set()
    expect(page.locator("#compiling")).to_be_empty()


@pytest.mark.one_browser
@pytest.mark.parametrize("cure", ["Try again", "Fill"])
def test_tiles_come_back_with_the_server(page, cure):
    page.evaluate("() => { window.working = fetch; }")
    open_example(page, "scott")
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    page.locator("#pieces button").first.click()
    press(page, "Remove")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    expect(page.locator("#pieces svg")).to_have_count(0)
    page.evaluate("() => { window.fetch = window.working; }")
    page.get_by_role("button", name=cure, exact=True).first.click()
    expect(page.locator("#pieces svg")).to_have_count(11)
