"""The page of instructions in a real Chromium, judged by the pixels on its canvas."""

import base64
import io
import shutil

import numpy as np
import pytest
from cut_puzzles import cut, puzzle_of
from PIL import Image
from waiting import PATIENCE

import puzzles
from puzzles import render
from puzzles.disassembly.plan import Disassembly, Move
from puzzles.geometry.lattices import CUBE
from puzzles.model.placement import Placement

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = '</script><img src=x>"&amp;'

if CHROMIUM is None:
    pytest.skip("the browser tests need Chromium, and none is on PATH", allow_module_level=True)
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens instructions on a phone. An error, or a request for any other file, fails the test."""
    faults, path = [], tmp_path / "steps.html"
    with browser.new_context(viewport={"width": 360, "height": 700}, has_touch=True, offline=True) as context:
        context.set_default_timeout(1000 * PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

        def opened(*instructions):
            render.save(instructions, path)
            page.goto(path.as_uri())
            expect(page.locator("canvas").first).to_be_visible()
            return page

        yield opened
    assert not faults


def two_cubes():
    """A blue cube to the left of an orange one, which goes up by 1 and then away to the right."""
    placements = [Placement("A", ((0, 0, 0),)), Placement(MARKUP, ((0, 0, 1),))]
    plan = Disassembly((Move((1,), (1, 0, 0)), Move((1,), (0, 0, 4), True)))
    return render.Instructions(puzzle_of(CUBE, [(0, 0, 0), (0, 0, 1)], placements), placements, plan)


def pixels(page):
    """The canvas once it has come to rest, when it is drawn twice as fine."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    canvas = page.locator("canvas").first
    expect(canvas).to_have_attribute("width", str(2 * round(canvas.bounding_box()["width"])))
    data = canvas.evaluate("(canvas) => canvas.toDataURL()").partition(",")[2]
    return np.array(Image.open(io.BytesIO(base64.b64decode(data))), float)


def cubes(page):
    """The points (y, x) that are blue, and those that are orange."""
    red, _, blue, _ = np.moveaxis(pixels(page), 2, 0)
    return np.argwhere(blue > red + 70), np.argwhere(red > blue + 70)


def offset(page):
    """From the blue cube to the orange one, to the right and up, in heights of the blue cube."""
    blue, orange = cubes(page)
    down, right = (orange.mean(axis=0) - blue.mean(axis=0)) / np.ptp(blue[:, 0])
    return right, -down


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_stepping_and_playing(show):
    page = show(two_cubes())
    status, start = page.get_by_role("status"), pixels(page)
    assert offset(page)[0] > 0 > offset(page)[1]
    press(page, "Next step")
    expect(status).to_have_text(f"Step 1 of 2: Slide {MARKUP} up by 1.")
    assert offset(page)[0] < 1 and offset(page)[1] > 0.3
    press(page, "Play apart")
    expect(status).to_contain_text("Step 2 of 2")
    assert offset(page)[0] > 2.5
    press(page, "Previous step")
    expect(status).to_have_text(f"Step 2 of 2, in reverse: Slide {MARKUP} to the left, into place.")
    press(page, "Play together")
    expect(status).to_have_text("Assembled.")
    assert (pixels(page) == start).all()
    assert not page.locator("img").count() and MARKUP in page.locator("ol").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_turning_by_mouse_touch_and_keys(show):
    page = show(two_cubes())
    page.emulate_media(reduced_motion="reduce")
    page.mouse.move(40, 200)
    page.mouse.down()
    page.mouse.move(340, 200, steps=3)
    page.mouse.up()
    assert offset(page)[0] < 0
    press(page, "Reset view")
    touch = page.context.new_cdp_session(page)
    page.evaluate("scrollTo(0, 0)")
    for kind, xs in ("touchStart", [40]), ("touchMove", [200]), ("touchMove", [340]), ("touchEnd", []):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 200} for x in xs]}
        )
    assert offset(page)[0] < 0
    page.locator("canvas").focus()
    for _ in range(15):
        page.keyboard.press("ArrowLeft")
    assert offset(page)[0] > 0
    for key, words in (
        ("End", "Step 2"),
        ("p", "Step 2 of 2, in reverse"),
        ("Home", "Assembled"),
        ("Space", "Step 2"),
    ):
        page.keyboard.press(key)
        expect(page.get_by_role("status")).to_contain_text(words)


def test_pulling_apart_and_hiding(show):
    page = show(two_cubes())
    together = offset(page)[0]
    page.get_by_label("Pull apart").fill("100")
    assert offset(page)[0] > 1.5 * together
    page.get_by_role("checkbox", name=MARKUP).uncheck()
    blue, orange = cubes(page)
    assert len(blue) and not len(orange)


def test_balls_and_prisms_among_many_solutions(show):
    kinds = [render.Instructions(*cut(name, 0, side=2), Disassembly(())) for name in ("sphere", "prism")]
    page = show(*kinds * 4)
    for number in range(8):
        section = page.locator("section").nth(number)
        section.evaluate("(section) => section.scrollIntoView()")
        expect(section.locator("canvas")).to_be_visible()
    assert page.locator("canvas").count() < 8
    for kind in kinds:
        assert min(map(len, cubes(show(kind)))) > 1000


def test_the_pieces_at_work_are_in_sight_and_each_has_a_letter_of_its_own():
    pieces = [{"name": name, "shape": "##/#."} for name in ("Cage", "C", "cube", "B")]
    tiling = puzzles.Packing("2x2x3", pieces).solve(separable=True)
    model = render.viewer_model(tiling.puzzle, tiling.placements, tiling.disassembly())
    assert len({piece["label"].lower() for piece in model["pieces"]}) == 4
    cells = [np.array([cell[:3] for cell in piece["cells"]]) for piece in model["pieces"]]

    def are_in_sight(pieces, frame):
        *middle, radius = frame
        return np.linalg.norm(np.vstack([cells[k] for k in pieces]) - middle, axis=1).max() < radius

    for move, frame in zip(model["moves"], model["frames"][:-1], strict=True):
        assert are_in_sight(move["pieces"], frame)
        for piece in move["pieces"]:
            cells[piece] = cells[piece] + move["by"]
    assert are_in_sight(range(4), model["frames"][-1])


def test_a_burr_keeps_its_size_when_a_piece_is_out():
    tiling = puzzles.load("six-piece-burr").solve(separable=True)
    model = render.viewer_model(tiling.puzzle, tiling.placements, tiling.disassembly())
    first, *later, _ = (radius for *_, radius in model["frames"])
    assert first <= min(later) <= max(later) < 1.3 * first
