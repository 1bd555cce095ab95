"""Text in any script, with fonts that are made here, so that those of the machine do not matter."""

import xml.etree.ElementTree as ET
from io import BytesIO

import numpy as np
import pytest
from command_line import run
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph as Bitmap
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image
from reportlab import rl_config

import dlx
import puzzles
from puzzles import fabrication
from puzzles.render import fonts, pdf, raster, usual_font
from puzzles.render.scene import Label, Scene
from puzzles.render.typesetting import typeset


def bar(width):
    """A glyph of the full height. It is empty if it has no width."""
    pen = TTGlyphPen(None)
    if width:
        pen.moveTo((0, 0))
        for corner in (0, 1000), (width, 1000), (width, 0):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def font_of(widths):
    """`widths` has that of the bar for each character, or for a further glyph by its name."""
    widths = {".notdef": 100, **widths}
    names = {key: f"u{ord(key):05X}" if len(key) == 1 else key for key in widths}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(names.values()))
    font.setupCharacterMap({ord(key): name for key, name in names.items() if len(key) == 1})
    font.setupGlyf({names[key]: bar(width) for key, width in widths.items()})
    font.setupHorizontalMetrics(dict.fromkeys(names.values(), (1000, 0)))
    font.setupHorizontalHeader()
    font.setupPost()
    return font


def red_bitmap_font():
    """Its emoji is a PNG, as on a Mac."""
    font, picture = font_of({"🧩": 0}), BytesIO()
    Image.new("RGBA", (32, 32), "red").save(picture, "PNG")
    strike = Strike(ppem=32, resolution=72)
    strike.glyphs["u1F9E9"] = Bitmap(glyphName="u1F9E9", graphicType="png ", imageData=picture.getvalue())
    font.font["sbix"] = newTable("sbix")
    font.font["sbix"].strikes = {32: strike}
    return font


def green_layers_font():
    """Its emoji is painted in layers, as on Windows."""
    font = font_of({"🐸": 1000, "layer": 1000})
    font.setupCPAL([[(0, 1, 0, 1)]])
    font.setupCOLR({"u1F438": [("layer", 0)]})
    return font


@pytest.fixture(autouse=True)
def system(tmp_path, monkeypatch):
    letters = font_of({"א": 200, "ב": 800, "ب": 500, "first": 300, "last": 700})
    letters.addOpenTypeFeatures(
        "languagesystem arab dflt;"
        "feature init {sub u00628 by first;} init; feature fina {sub u00628 by last;} fina;"
    )
    made = {
        "a-blank": font_of({"月": 0}),
        "a-few": font_of({"一": 100}),
        "chinese": font_of({"一": 500, "月": 1000}),
        "LastResort": font_of({"龍": 1000}),
        "letters": letters,
        "red": red_bitmap_font(),
        "green": green_layers_font(),
    }
    for name, font in made.items():
        font.save(tmp_path / f"{name}.ttf")
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    paths = [*map(str, tmp_path.glob("*.ttf")), str(tmp_path / "gone.ttf")]
    pdf._font_name()  # it is registered for good, so it must be the machine's
    monkeypatch.setattr(fonts, "system_paths", lambda: paths)
    monkeypatch.setattr(usual_font, "_NAMES", ())
    monkeypatch.chdir(tmp_path)
    caches = [usual_font.path, usual_font._characters, fonts.first_font, fonts.system_fonts, typeset]
    for each in caches:
        each.cache_clear()
    yield
    for each in (*caches, raster._font, raster._lettering):
        each.cache_clear()


def picture_of(text):
    return Scene(100, 40, [Label(text, (50, 20), 20, "#000000")])


def pixels_of(text):
    return np.asarray(Image.open(BytesIO(raster.png(picture_of(text)))))


def bar_widths(text):
    """In pixels, 40 to the em, from left to right."""
    is_dark = pixels_of(text)[34].sum(axis=1) < 380
    edges = np.flatnonzero(np.diff(is_dark))
    return list(edges[1::2] - edges[::2])


def test_a_png_takes_missing_characters_from_the_font_that_has_most():
    assert bar_widths("一月") == pytest.approx([20, 40], abs=1)


def test_hebrew_runs_leftward_and_numbers_within_it_do_not():
    assert bar_widths("אב") == pytest.approx([32, 8], abs=1)
    assert "".join(glyph.text for glyph in typeset("Go אב 12 א!")) == "Go א 12 בא!"


def test_arabic_letters_are_joined_even_beside_hebrew():
    assert bar_widths("بب") == pytest.approx([28, 12], abs=1)
    assert bar_widths("אبب") == pytest.approx([28, 12, 8], abs=1)


@pytest.mark.parametrize(("emoji", "color"), [("🧩", [255, 0, 0]), ("🐸", [0, 255, 0])])
def test_emoji_keep_their_colors(emoji, color):
    assert (pixels_of(emoji) == color).all(axis=2).sum() == pytest.approx(40 * 40, rel=0.1)
    assert b"/Subtype /Image" in pdf.pdf([picture_of(emoji)], "")


def test_a_pdf_has_the_shapes_in_order_and_what_they_stand_for(monkeypatch):
    monkeypatch.setattr(rl_config, "pageCompression", 0)
    page = pdf.pdf([picture_of("אב月")], "").decode("latin-1")
    steps = [" 1 1 l", "FEFF6708", " .8 1 l", "FEFF05d1", " .2 1 l", "FEFF05d0"]
    places = [page.replace("\n", " ").index(step) for step in steps]
    assert places == sorted(places)


@pytest.mark.parametrize(
    "command", ["solve p.toml -o x.png", "export p.toml -o x.pdf", "challenges p.toml -o x.pdf"]
)
def test_characters_that_no_font_has_are_named(command, tmp_path, monkeypatch):
    keys = 'name = "月龍"\nboard = "1x2"\npieces = [{name = "月龍", shape = "##"}]'
    (tmp_path / "p.toml").write_text(keys, "utf-8")
    monkeypatch.delattr(puzzles.Packing, "challenges")  # the refusal comes before any search
    monkeypatch.setattr(puzzles.Packing, "solve", None)
    message = run(command, status=2).stderr
    assert "龍 (U+9F8D)" in message and "U+6708" not in message
    assert not list(tmp_path.glob("x.*"))


def test_a_tray_is_engraved_in_outlines_or_refused():
    pytest.importorskip("manifold3d")

    def tray(label):
        puzzle = puzzles.Packing("1x2", "dominoes", labels=f"{label} b").puzzle
        return ET.fromstring(fabrication.pieces_file(puzzle, ".svg", 20, 0, True)[0])

    [label] = (each for each in tray("一月").iter() if each.get("aria-label") == "一月")
    assert label.tag.endswith("path") and label.get("d").count("Z") == 2
    with pytest.raises(dlx.InputError, match=r"outline to engrave for 🧩 \(U\+1F9E9\)"):
        tray("🧩")
