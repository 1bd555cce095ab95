"""The files that `dlx challenges` writes."""

import pytest
from command_line import run


@pytest.mark.parametrize("example", ["soma", "tetrahexes", "hexiamonds", "kanoodle-pyramid"])
def test_a_booklet_is_on_a4_with_no_raster(example, tmp_path):
    run(f"challenges {example} --cards 2 -o cards.pdf")
    pdf = (tmp_path / "cards.pdf").read_bytes()
    assert pdf.count(b"/MediaBox [ 0 0 595.28 841.89 ]") == 2 and b"/Subtype /Image" not in pdf


def test_the_other_forms_of_cards(tmp_path):
    (tmp_path / "p.toml").write_text('name = "<b>&"\nboard = "2x3"\npieces = "dominoes:3"')
    for ending in "html", "svg":
        assert "only" in run(f"challenges p.toml -o cards.{ending}").stderr
        text = (tmp_path / f"cards.{ending}").read_text("utf-8")
        assert "&lt;b&gt;&amp;: answers" in text and "<b>" not in text
    run("challenges p.toml -o cards.jsonl")
    assert (tmp_path / "cards.jsonl").read_text() == run("challenges p.toml --json").stdout
    assert "\n\nCard 1, grade 1\n" in run("challenges p.toml").stdout
    assert "No solution" in run("challenges mutilated-chessboard", status=1).stderr
