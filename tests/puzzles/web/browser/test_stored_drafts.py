"""What earlier pages kept in the browser. The records are as those pages wrote them: never make them anew."""

import re

import pytest
from acts import choose, expect_count, saved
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


@pytest.mark.one_browser
@pytest.mark.parametrize(("release", "slots"), [(2, SECOND), (3, THIRD)])
def test_stored_drafts_open_whole(page, tmp_path, release, slots):
    record = (STORED_FILES / "drafts" / f"page-{release}.json").read_text(encoding="utf-8")
    # The page stores its own work as it leaves, so the record goes in after that.
    page.evaluate(
        """record => addEventListener("pagehide", () => {
          localStorage.clear();
          localStorage.setItem("dlx-puzzles.1.earlier", record);
        })""",
        record,
    )
    page.reload()
    expect(page.locator("#undo")).to_have_attribute("title", re.compile("^Undo (erasing|opening sticks)"))
    for slot, (count, words) in slots.items():
        choose(page, slot)
        expect_count(page, "all", count)
        path = saved(page, "Save TOML", tmp_path)
        assert puzzles.load(path).count() == count
        assert [word for word in words if word not in path.read_text(encoding="utf-8")] == []
    choose(page, "File")
    expect_count(page, "all", 2)
