"""Opening files and saving them."""

import zipfile

import pytest
from acts import (
    PENTOMINOES,
    drop_file,
    expect_areas,
    expect_count,
    open_example,
    open_file,
    press,
    saved,
    type_into,
)
from playwright.sync_api import expect

import puzzles
import puzzles.formats


@pytest.mark.one_browser
def test_new_on_a_file_and_a_wrong_count_leave_the_draft_alone(page):
    open_example(page, "pentominoes-6x10")
    open_file(page, b"a b\na b\n", "matrix.dlx")
    press(page, "New")
    expect_areas(page, PENTOMINOES)
    type_into(page.locator("#count"), "3..1")
    expect(page.locator("#pieces-note")).to_contain_text("A count is a number")
    expect_areas(page, PENTOMINOES)
    page.click("#undo")
    expect(page.locator("#about")).to_be_visible()


@pytest.mark.one_browser
def test_a_readers_warnings_and_advice_are_for_the_page(page):
    drop_file(page, b"Dear Ann, thank you\n", "letter.txt")
    expect(page.locator("#alert")).to_contain_text("end its name in .dlx")
    open_file(page, b"a | x\nx\na\n", "idle.dlx")
    expect(page.locator("#about-warnings")).to_contain_text("has no primary item")
    drop_file(page, b'board = "2x3"\npieces = "#.#"\n')
    expect(page.locator("#alert")).to_contain_text("parts that are not connected")
    drop_file(page, b"###\n#.#\n###\n", "board.txt")
    expect(page.locator("#alert")).to_contain_text("the drawing of a board, which is painted on this page")
    expect(page.locator("#alert")).not_to_contain_text("--")


KINDS = {
    "sphere": 'lattice = "sphere"\nboard = "2x2x2"\npieces = "dominoes:4"',
    "prism": 'lattice = "prism"\nboard = "v^v//v^v"\npieces = ["diamonds:2", "^:2"]',
    "colors": 'board = "2x2"\ncolors = "bw/wb"\npieces = [{shape = "##", colors = "bw", count = 2}]',
    "labels": 'board = "2x2"\nlabels = "a b/c <i>"\npieces = "dominoes:2"',
    "torus": 'board = "2x4"\nwrap = "torus"\npieces = "dominoes:any"',
    "rules": 'board = "5x6"\nrules = ["fault-free"]\npieces = "dominoes:any"',
    "groups": 'board = "2x1x2"\npieces = [{shape = "##", group = 1}, {shape = "##", group = 1}]',
}


def test_every_kind_of_puzzle_opens_solves_and_saves_without_loss(page, tmp_path):
    for name, text in KINDS.items():
        packing = puzzles.formats.parse(f'name = "{name}"\n{text}'.encode(), "given.toml")
        open_file(page, packing.to_toml().encode(), f"{name}.toml")
        expect(page.locator("#page")).to_have_text("Tiling 1")
        expect_count(page, "all", packing.count())
        again = puzzles.load(saved(page, "Save TOML", tmp_path))
        assert again.count() == packing.count()
        assert name == "prism" or again.to_toml() == packing.to_toml()  # which moves by a column


def test_save_offers_the_files_to_make_it_from(page, tmp_path):
    def made(button):
        press(page, "Save to make…")
        return saved(page, button, tmp_path)

    open_file(page, b'board = "2x1x2"\npieces = "dominoes:2"\n')
    expect(page.locator("#solid canvas")).to_be_visible()
    press(page, "Save to make…")
    type_into(page.locator("#make-cell"), "20")
    stl = saved(page, "STL to print", tmp_path)
    from puzzles import fabrication

    packing = puzzles.Packing("2x1x2", "dominoes:2")
    assert stl.read_bytes() == fabrication.pieces_file(packing.puzzle, ".stl", 20)[0]
    assert "3D/3dmodel.model" in zipfile.ZipFile(made("Assembled 3MF")).namelist()
    assert 'mm"' in made("SVG to cut").read_text()
    assert "To take it apart" in made("Steps, as a page").read_text()
    assert puzzles.load(made("BurrTools file")).count() == 2
    press(page, "Save to make…")
    type_into(page.locator("#make-clearance"), "15")
    press(page, "3MF to print")
    expect(page.locator("#alert")).to_contain_text("The clearance must be from 0 to 4 mm")


def test_files_of_every_kind_open_and_names_stay_text(page, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    text = f'board = "1x3"\npieces = [{{name = "{markup}", shape = "##"}}, "#"]'
    (tmp_path / "wide.toml").write_text(text, encoding="utf-16")
    page.set_input_files("#file", tmp_path / "wide.toml")
    expect(page.locator("#picture")).to_contain_text(markup)
    expect(page.locator("#pieces")).to_contain_text(markup)
    assert page.locator("main img").count() == 0
    open_file(page, b"a b\na b\n", "matrix.dlx")
    expect(page.locator("#picture pre")).to_have_text("0: a b")
    open_file(page, b'{"game_board": [[0, 0, 1]], "table": [[1], [1]]}', "holes.json")
    expect(page.locator("#verdict")).to_contain_text("2 cells")

    voxels = "".join(f'<voxel x="{x}" y="1" z="1" type="0">{"#" * x}</voxel>' for x in (1, 2, 3))
    one = '<problem name="{0} long"><shapes><shape id="0" count="{0}"/></shapes><result id="{1}"/></problem>'
    problems = one.format(2, 1) + one.format(3, 2)
    path = tmp_path / "two.xmpuzzle"
    path.write_text(f'<puzzle version="2"><shapes>{voxels}</shapes><problems>{problems}</problems></puzzle>')
    page.set_input_files("#file", path)
    page.get_by_role("button", name="3 long").click()
    expect(page.locator("#areas")).to_have_text("Board 3 cells, pieces 3: they match.")
