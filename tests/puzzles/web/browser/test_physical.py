"""Solids in the viewer, the further kinds of puzzle, and the files to make them from."""

import zipfile

from playwright.sync_api import expect

import puzzles
import puzzles.formats

from .acts import cell, choose, expect_count, lay, open_example, open_file, press, saved, type_into

CAGED = b"""board = "3x3x3"
pieces = ["#", "###/###/###//###/#.#/###//###/###/###"]
"""
KINDS = {
    "sphere": 'lattice = "sphere"\nboard = "2x2x2"\npieces = "dominoes:4"',
    "prism": 'lattice = "prism"\nboard = "v^v//v^v"\npieces = ["diamonds:2", "^:2"]',
    "colors": 'board = "2x2"\ncolors = "bw/wb"\npieces = [{shape = "##", colors = "bw", count = 2}]',
    "labels": 'board = "2x2"\nlabels = "a b/c <i>"\npieces = "dominoes:2"',
    "torus": 'board = "2x4"\nwrap = "torus"\npieces = "dominoes:any"',
    "rules": 'board = "5x6"\nrules = ["fault-free"]\npieces = "dominoes:any"',
    "groups": 'board = "2x1x2"\npieces = [{shape = "##", group = 1}, {shape = "##", group = 1}]',
}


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
    press(solid, "Play apart")
    expect(solid.get_by_role("status")).to_contain_text("Step 1 of")
    expect_count(page, "all", puzzles.load("six-piece-burr").count(separable=True))
    choose(page, "Layer by layer")
    expect(page.locator("#picture")).to_be_visible()
    expect(solid).to_be_hidden()


def test_a_sealed_cube_does_not_come_apart(page):
    open_file(page, CAGED)
    press(page, "Take apart")
    expect(page.locator("#verdict")).to_have_text("This assembly does not come apart by sliding.")
    page.check("#separable")
    expect(page.locator("#verdict")).to_contain_text("The pieces fit, but in no way that comes apart")
    expect(page.locator("#solid")).to_be_hidden()


def test_every_kind_of_puzzle_opens_solves_and_saves_without_loss(page, tmp_path):
    for name, text in KINDS.items():
        packing = puzzles.formats.parse(f'name = "{name}"\n{text}'.encode(), "given.toml")
        open_file(page, packing.to_toml().encode(), f"{name}.toml")
        expect(page.locator("#page")).to_have_text("Tiling 1")
        expect_count(page, "all", packing.count())
        again = puzzles.load(saved(page, "Save TOML", tmp_path))
        assert again.count() == packing.count()
        assert name == "prism" or again.to_toml() == packing.to_toml()  # which moves by a column


def test_a_piece_is_laid_across_a_seam(page):
    open_file(page, b'board = "1x4"\nwrap = "cylinder"\npieces = "dominoes:2"\n')
    choose(page, "Lay by hand")
    expect(page.locator("#remaining")).to_have_text("2 tilings remain.")
    lay(page, "0,1")
    cell(page, "table", "0,3").click()
    expect(page.locator("#remaining")).to_have_text("Solved!")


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
    assert stl.read_bytes() == fabrication.pieces_file(packing._puzzle, ".stl", 20)[0]
    assert "3D/3dmodel.model" in zipfile.ZipFile(made("Assembled 3MF")).namelist()
    assert 'mm"' in made("SVG to cut").read_text()
    assert "To take it apart" in made("Steps, as a page").read_text()
    assert puzzles.load(made("BurrTools file")).count() == 2
    press(page, "Save to make…")
    type_into(page.locator("#make-clearance"), "15")
    press(page, "3MF to print")
    expect(page.locator("#alert")).to_contain_text("The clearance must be from 0 to 4 mm")
