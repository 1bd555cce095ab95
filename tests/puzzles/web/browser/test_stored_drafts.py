"""What earlier pages kept in the browser. The records are as those pages wrote them: never make them anew."""

import json
import re
from collections import ChainMap

import pytest
from acts import choose, expect_count, my_puzzles, press, reload, saved
from folders import STORED_FILES
from playwright.sync_api import expect

import puzzles

# For each slot: the count that the release gave, and words that a saved file must have.
SECOND = {
    "Square": (36, ['wrap = "cylinder"', 'without = ["a"]', "e . g h"]),  # the cell f was erased
    "Cube": (2, ["separable = true", "group = 1", "copies = 1"]),  # none comes apart without the groups
    "Hex": (20, ["?"]),
    "Triangle": (2, ['piece = "D"']),
}
THIRD = SECOND | {"Prism": (1, ['colors = "ba"', "cost = 3"]), "Stick": (8, ['symmetric = "mirror"'])}

pytestmark = pytest.mark.one_browser

# The page stores its own work as it leaves, so the records go in after that.
_PUT_BACK = """async ({ local, files = {} }) => {
  const cache = await caches.open("dlx-puzzles.files");
  for (const [digest, base64] of Object.entries(files)) await cache.put(digest, new Response(base64));
  addEventListener("pagehide", () => {
    localStorage.clear();
    sessionStorage.removeItem("dlx-puzzles.2.tab");
    for (const [key, text] of Object.entries(local)) localStorage.setItem(key, text);
  });
}"""


def stored(release):
    """All that the browser held. Format 1 has only a tab's record."""
    text = (STORED_FILES / "drafts" / f"page-{release}.json").read_text(encoding="utf-8")
    return json.loads(text) if release > 3 else {"local": {f"dlx-puzzles.1.tab{release}": text}}


@pytest.mark.parametrize(("release", "slots"), [(2, SECOND), (3, THIRD), (4, THIRD)])
def test_stored_drafts_open_whole(page, tmp_path, release, slots):
    page.evaluate(_PUT_BACK, stored(release))
    reload(page)
    reload(page)  # from what it has made of them
    expect(page.locator("#undo")).to_have_attribute("title", re.compile("^Undo (erasing|opening sticks)"))
    for slot, (count, words) in slots.items():
        choose(page, slot)
        expect_count(page, "all", count)
        path = saved(page, "Save TOML", tmp_path)
        assert puzzles.load(path).count() == count
        assert [word for word in words if word not in path.read_text(encoding="utf-8")] == []
    choose(page, "File")
    expect_count(page, "all", 2)


def test_the_puzzles_of_every_earlier_tab_are_listed(page):
    listed = []
    for releases in [2], [3], [2, 3], [4]:
        page.evaluate(_PUT_BACK, {"local": dict(ChainMap(*(stored(each)["local"] for each in releases)))})
        reload(page)
        listed.append(set(my_puzzles(page)))
    second, third, both, fourth = listed
    assert len(second) > len(SECOND) and len(third) > len(THIRD)
    assert both == second | third and fourth == third
    press(page, "Close")


def test_an_earlier_tab_that_is_still_open_reloads_into_its_own_work(page):
    page.evaluate(_PUT_BACK, {"local": stored(2)["local"] | stored(3)["local"]})
    for release, last_step in (2, "Undo erasing"), (3, "Undo opening sticks"):
        page.evaluate("key => sessionStorage.setItem('dlx-puzzles.1.', key)", f"dlx-puzzles.1.tab{release}")
        reload(page)
        expect(page.locator("#undo")).to_have_attribute("title", re.compile(last_step))
        page.evaluate("sessionStorage.removeItem('dlx-puzzles.2.tab')")
