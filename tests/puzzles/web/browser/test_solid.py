"""Solids in the viewer: turned, pulled and played apart."""

import re

from acts import choose, expect_count, open_example, open_file, press
from playwright.sync_api import expect

import puzzles
import puzzles.formats

CAGED = b"""board = "3x3x3"
pieces = ["#", "###/###/###//###/#.#/###//###/###/###"]
"""
# Playing goes on by itself, so a step may have passed before a test looks.
WATCH_STATUS = """(status) => {
  window.statuses = [];
  const look = () => statuses.push(status.textContent);
  new MutationObserver(look).observe(status, { childList: true, characterData: true, subtree: true });
}"""


def changes(page, action):
    """Do it, and wait until the viewer has drawn something else."""
    page.evaluate("() => { window.drawn = document.querySelector('#solid canvas').toDataURL(); }")
    action()
    page.wait_for_function("() => document.querySelector('#solid canvas').toDataURL() !== window.drawn")


def test_a_solid_is_turned_pulled_and_played_apart(page):
    open_example(page, "six-piece-burr")
    solid = page.locator("#solid")
    expect(solid.locator("canvas")).to_be_visible()

    def turn():
        solid.locator("canvas").hover()
        page.mouse.down()
        page.mouse.move(600, 250)
        page.mouse.up()

    changes(page, turn)
    changes(page, lambda: solid.get_by_label("Pull apart").press("End"))
    page.check("#separable")
    expect(page.locator("#verdict")).to_contain_text("It comes apart by sliding, at level 1.")
    solid.get_by_role("status").evaluate(WATCH_STATUS)
    press(solid, "Play apart")
    page.wait_for_function("() => statuses.some((text) => text.includes('Step 1 of'))")
    expect_count(page, "all", puzzles.load("six-piece-burr").count(separable=True))
    choose(page, "Layer by layer")
    expect(page.locator("#picture")).to_be_visible()
    expect(solid).to_be_hidden()


def test_a_sealed_cube_does_not_come_apart(page):
    open_file(page, CAGED)
    press(page, "Take apart")
    expect(page.locator("#verdict")).to_contain_text("This assembly does not come apart by sliding.")
    press(page, "Show one that does")
    expect(page.locator("#verdict")).to_have_text("No assembly comes apart by sliding.")
    page.check("#separable")
    expect(page.locator("#verdict")).to_contain_text("The pieces fit, but in no way that comes apart")
    expect(page.locator("#solid")).to_be_hidden()


def test_an_assembly_that_comes_apart_is_offered(page):
    open_example(page, "six-piece-burr")
    expect(page.locator("#page")).to_have_text("Tiling 1")
    press(page, "Take apart")
    press(page, "Show one that does")
    expect(page.locator("#verdict")).to_contain_text("It comes apart by sliding")
    steps = page.locator("#solid").get_by_label("Step", exact=True)
    for key in "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        steps.press(key)
    expect(page.locator("#solid").get_by_role("status")).to_contain_text(re.compile(r"^Step 2 of \d+: "))
