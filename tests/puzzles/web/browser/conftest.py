"""One server, and one of each browser, for all these tests."""

import shutil
from itertools import count

import pytest
from serving import serving
from waiting import PATIENCE

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
VISITS = count()
# It runs before the page's own scripts.
STARTING_AFRESH = """if (location.search && sessionStorage.visit !== location.search) {
  const states = { now: { shown: "square", slots: {}, sketch: 0 }, past: [], future: [] };
  const record = JSON.stringify({ states, parts: [null] });
  localStorage.clear();
  sessionStorage.clear();
  sessionStorage.visit = location.search;  // so that a reload starts nothing afresh
  if (location.search.startsWith("?blank")) sessionStorage.setItem("dlx-puzzles.2.tab", record);
  history.scrollRestoration = "manual";
}"""
# Loading the page costs more than most tests. This empties one instead, unless a test has tampered with it.
EMPTYING = """async () => {
  if (![fetch, Date, Storage.prototype.setItem].every((own) => /native code/.test(own))) return false;
  const [{ state, refresh }, { versions }, { History }] = await Promise.all(
    ["state", "answers", "history"].map((name) => import(`/${name}.js`)),
  );
  versions.clear();
  state.byHand = new Set();
  state.history = new History({ shown: "square", slots: {}, sketch: null });
  refresh();
  document.querySelector("#views input").click();
  scrollTo(0, 0);
  return true;
}"""
DESKTOP = {"width": 1280, "height": 800}

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")
playwright = pytest.importorskip("playwright.sync_api")
playwright.expect.set_options(timeout=1000 * PATIENCE)


def pytest_collection_modifyitems(items):
    """What does not depend on the browser runs in the first alone."""
    items[:] = [
        item for item in items if not (item.get_closest_marker("one_browser") and "firefox" in item.name)
    ]


@pytest.fixture(scope="package")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="package", params=PROGRAMS)
def context(request, server):
    """A browser's profile. Starting one takes longer than most tests, so they share it."""
    name = request.param
    if (program := next(filter(None, map(shutil.which, PROGRAMS[name])), None)) is None:
        pytest.skip(f"these browser tests need {name}, and none is on PATH")
    with playwright.sync_playwright() as driver:
        if name == "firefox":  # the ordinary one, by WebDriver BiDi
            browser = driver.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            browser = driver.chromium.launch(executable_path=program, args=[*QUIET, "--disable-gpu"])
        try:
            made = browser.new_context()
        except playwright.Error as error:
            if "unknown command" not in error.message:
                raise
            pytest.skip(f"this Playwright is too new for this {name}; the test extra names one that suits")
        made.set_default_timeout(1000 * PATIENCE)
        yield made
        browser.close()


@pytest.fixture(scope="package")
def tabs(context, server):
    """The tabs, and their faults: errors of a script, and requests to another place."""
    faults = []
    context.add_init_script(STARTING_AFRESH)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: server[0] in request.url or faults.append(request.url))
    return context, faults


@pytest.fixture
def visit(tabs, server):
    """Opens the page, in a new tab or in the one that the last test left."""
    context, faults = tabs

    def opened(query="", new_tab=False):
        tab = context.new_page() if new_tab or not context.pages else context.pages[0]
        tab.set_viewport_size(DESKTOP)
        tab.goto(f"{server[0]}/{query}")
        tab.wait_for_selector("body:not([inert]) #example option", state="attached")
        return tab

    faults.clear()
    yield opened
    for tab in context.pages[1:]:
        tab.close()
    for tab in context.pages:
        tab.keyboard.press("Escape")  # out of any dialog
        tab.evaluate("document.getElementById('new').click()")  # which ends its searches
    assert not faults


@pytest.fixture
def page(visit, context):
    """The page with an empty canvas and no history."""
    if context.pages and (tab := context.pages[0]).evaluate(EMPTYING):
        if tab.viewport_size != DESKTOP:
            tab.set_viewport_size(DESKTOP)
        return tab
    return visit(f"?blank{next(VISITS)}")


@pytest.fixture
def first_page(visit):
    """The page as a newcomer first sees it."""
    return visit(f"?newcomer{next(VISITS)}")
