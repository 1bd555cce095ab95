"""Drawings and pictures, read back and held against what was drawn."""

import itertools
import math
import random
import re
import xml.etree.ElementTree as ET
from collections import Counter, defaultdict
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw
from rich.console import Console
from scenes import SVG, area, covers, piece_paths, placed
from scipy.spatial.distance import cdist

import dlx
from puzzles import render
from puzzles.geometry.lattices import CUBE, LATTICES, SQUARE, TRIANGLE
from puzzles.render import Panel, Patch, figure, palette, scene, solid
from puzzles.render.look import Body, Look

FLAT = ["square", "hex", "triangle"]
AWKWARD = ["<script>alert(1)</script>", '"&amp;', "[bold red]x[/]", "\x1b[2J\x00", "a\u202eb\n", "\ud800"]


def drawn(*panels):
    return render.Sheet(panels)


def box(lattice, size, up=0):
    if (own := LATTICES[lattice].with_phase(up)).hub:
        return [
            cell for cell in itertools.product(range(-2, size), range(size + 2)) if own.kind_of(cell) >= 0
        ]
    if lattice not in FLAT:
        return list(itertools.product(range(3), range(size // 2), range(size // 2)))
    cells = itertools.product(range(-2, size - 2), range(size if lattice == "square" else 2 * size))
    return [cell for cell in cells if lattice != "hex" or sum(cell) % 2 == up]


def random_panel(lattice, seed, names="ABC", size=7, largest=6):
    """A box cut into random connected pieces."""
    rng, up = random.Random(seed), seed % 2 * LATTICES[lattice].checkered
    cells, neighbours = box(lattice, size, up), LATTICES[lattice].with_phase(up).neighbours
    free, placements = set(cells), []
    for start in (cell for cell in cells if cell in free):
        piece = [start]
        free.remove(start)
        while len(piece) < largest and (near := [n for c in piece for n in neighbours(c) if n in free]):
            piece.append(rng.choice(near))
            free.remove(piece[-1])
        placements.append(Patch(rng.choice(names), tuple(sorted(piece))))
    return Panel(LATTICES[lattice].with_phase(up), cells, placements, names=list(names))


def characters(panel):
    """The character that the plain drawing has for each cell, and what its legend says they stand for."""
    lines = str(drawn(panel)).splitlines()
    top, left = min(cell[-2] for cell in panel.cells), min(cell[-1] for cell in panel.cells)
    stride = 1 if panel.lattice.checkered else 2
    if panel.layered:
        starts = [match.start() for match in re.finditer("Layer", lines[0])]
        found = {(z, y, x): lines[1 + y][starts[z] + stride * x] for z, y, x in panel.cells}
    else:
        found = {(y, x): lines[y - top][stride * (x - left)] for y, x in panel.cells}
    entries = re.findall(r"((?:\S )+)= (?:copies of )?(\S+)", "\n".join(lines))
    return found, {symbol: name for symbols, name in entries for symbol in symbols.split()}


def test_a_plain_drawing():
    pieces = [Patch("L", [(0, 0), (1, 0), (1, 1)]), Patch("long", [(0, 1), (0, 2)])]
    panel = Panel(SQUARE, [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 1)], pieces)
    assert str(drawn(panel)) == "L o o\nL L\n  .\n\no = long"


@pytest.mark.parametrize("lattice", [name for name, each in LATTICES.items() if not each.hub])
@pytest.mark.parametrize("seed", range(6))
def test_text_names_every_cell_and_parts_touching_copies(lattice, seed):
    panel = random_panel(lattice, seed, ["A", "a", "second.A", "F'"][: 1 + seed % 4])
    found, legend = characters(panel)
    owner = {cell: laid for laid in panel.placements for cell in laid.cells}
    for cell, laid in owner.items():
        assert legend.get(found[cell], found[cell]) == laid.piece
        for other in owner.keys() & panel.lattice.neighbours(cell):
            assert (found[cell] == found[other]) == (owner[other] is laid)


def test_hundreds_of_pieces_have_a_character_each():
    cells = list(itertools.product(range(18), range(21)))
    found, legend = characters(Panel(SQUARE, cells, [Patch(str(n), [c]) for n, c in enumerate(cells)]))
    assert [legend.get(found[cell], found[cell]) for cell in cells] == [str(n) for n in range(len(cells))]


def test_cells_far_apart_are_drawn_near():
    cells = [(-(10**11), 0), (-(10**11), 1), (10**11, 10**11)]
    drawing = drawn(Panel(SQUARE, cells, [Patch("A", cells[:2]), Patch("B", cells[2:])]))
    assert str(drawing) == "(long gaps are shortened)\nA A\n\n\n\n            B"
    assert int(ET.fromstring(drawing.to_svg()).get("height")) < 400


@pytest.mark.parametrize(("up", "way"), [(0, "up"), (1, "down")])
def test_text_says_which_way_triangles_point(up, way):
    assert f"points {way}" in str(drawn(Panel(TRIANGLE.with_phase(up), [(0, 0), (0, 1)])))


@pytest.mark.parametrize("lattice", LATTICES)
def test_the_terminal_gets_color_but_no_codes_from_names(lattice):
    panel = random_panel(lattice, 1, AWKWARD, largest=2)
    console = Console(force_terminal=True, color_system="truecolor", no_color=False, width=200)
    with console.capture() as capture:
        console.print(drawn(panel))
    assert "48;2;86;180;233" in capture.get()
    for shown in re.sub("\x1b\\[[0-9;]*m", "", capture.get()), str(drawn(panel)):
        assert "[bold red]x[/]" in shown and "\\x1b[2J\\x00" in shown
        assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize("lattice", FLAT)
@pytest.mark.parametrize("seed", range(4))
def test_each_piece_is_one_outlined_shape_of_its_area(lattice, seed):
    panel = random_panel(lattice, seed, largest=9)
    paths = piece_paths(drawn(panel).to_svg())
    assert [path[0].text for path in paths] == [laid.piece for laid in panel.placements]
    assert all(path.get("stroke") for path in paths)
    marks = [mark for mark, _ in placed(figure.page([drawn(panel)]))]
    cell = area(next(mark.ring for mark in marks if isinstance(mark, scene.CellTarget)))
    shapes = [mark for mark in marks if isinstance(mark, scene.Polygon)]
    for shape, laid in zip(shapes, panel.placements, strict=True):
        assert 0.75 < sum(map(area, shape.rings)) / (cell * len(laid.cells)) < 1


def ring_and_scraps():
    """A piece around a hole, which another fills, and a piece in parts that meet only at a corner."""
    cells = list(itertools.product(range(3), range(5)))
    ring = Patch("A", [cell for cell in cells if cell[1] < 3 and cell != (1, 1)])
    pieces = [Patch("B", [(1, 1)]), ring, Patch("C", [(0, 3), (1, 4), (2, 3)])]
    return Panel(SQUARE, cells, pieces, names="ABC")


@pytest.mark.parametrize("panel", [*(random_panel(name, 3) for name in FLAT), ring_and_scraps()])
def test_a_png_has_each_cell_in_its_piece_s_color(panel, tmp_path):
    assert render.save([drawn(panel)], tmp_path / "a.PNG") == 1
    image, picture = Image.open(tmp_path / "a.PNG"), figure.page([drawn(panel)])
    scale = image.width / picture.width
    owner = {cell: "ABC".index(laid.piece) for laid in panel.placements for cell in laid.cells}
    targets = [(mark, origin) for mark, origin in placed(picture) if isinstance(mark, scene.CellTarget)]
    assert len(targets) == len(panel.cells)
    for target, origin in targets:
        center = np.mean(target.ring, axis=0)
        probes = (center + 0.5 * (np.array(target.ring) - center) + origin) * scale
        seen = Counter(image.getpixel(tuple(probe.astype(int))) for probe in probes).most_common(1)[0][0]
        color = palette.PIECES[owner[target.cell]] if target.cell in owner else palette.EMPTY
        assert seen == ImageColor.getrgb(color)
    assert len(image.getcolors(1 << 16)) > 60  # edges are smoothed


def test_a_piece_keeps_its_color_whatever_else_is_laid():
    def colors(*laid):
        panel = Panel(SQUARE, [(0, 0), (0, 1)], [Patch(n, [(0, x)]) for x, n in enumerate(laid)], names="ABC")
        return {path[0].text: path.get("fill") for path in piece_paths(drawn(panel).to_svg())}

    assert colors("C", "A")["C"] == colors("B", "C")["C"] == colors("C")["C"] != colors("A")["A"]


@pytest.mark.parametrize(
    "vision",  # Machado, Oliveira and Fernandes (2009): protanopia, deuteranopia and tritanopia
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ],
)
def test_color_blind_readers_can_tell_the_palette_apart(vision):
    rgb = np.array([ImageColor.getrgb(color) for color in palette.PIECES]) / 255
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array([[0.4338, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
    x, y, z = np.cbrt(np.clip(linear @ np.transpose(vision), 0, 1) @ to_xyz.T).T
    lab = np.transpose([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(itertools.starmap(math.dist, itertools.combinations(lab, 2))) > 14


@pytest.mark.parametrize("lattice", ["cube", "prism", "sphere"])
@pytest.mark.parametrize("seed", range(2))
def test_each_point_of_a_solid_shows_the_piece_that_a_ray_meets_first(lattice, seed):
    panel = random_panel(lattice, seed, size=8, largest=4)
    lattice, rng = panel.lattice, random.Random(seed)
    bodies = [Body(str(n), laid.cells, palette.EMPTY) for n, laid in enumerate(panel.placements[::2])]
    camera = solid.Camera(lattice, 100)
    marks = [mark for mark, _ in placed(solid.assembled(bodies, camera)) if getattr(mark, "piece", "")]
    owner = {cell: body.name for body in bodies for cell in body.cells}
    around = list(itertools.product(range(-1, 4), range(-1, 5), range(-2, 6)))
    centers = np.array([lattice.centre(cell) for cell in around]) * (1, -1, 1)
    agreed = 0
    for _ in range(40):
        start = centers[around.index(rng.choice(sorted(owner)))] + [rng.uniform(-0.1, 0.1) for _ in range(3)]
        ray = start + np.linspace(5, 0, 300)[:, None] * camera.eye
        distances = cdist(ray, centers)
        nearest = zip(distances.argmin(axis=1), distances.min(axis=1), strict=True)
        met = (around[n] for n, distance in nearest if not lattice.balls or distance < 0.48)
        first, point = next(owner[cell] for cell in met if cell in owner), camera.point(start)
        agreed += first == [mark.piece for mark in marks if covers(mark, point)][-1]
    assert agreed >= 39  # a ray may graze a corner between two of its steps


def test_a_solid_is_not_mirrored():
    """Seen from above, the next column lies to the right and the next row below, as in a flat layer."""
    pieces = [
        Patch("O", [(0, 0, 0)]),
        Patch("C", [(0, 0, 2)]),
        Patch("R", [(0, 2, 0)]),
        Patch("L", [(2, 0, 0)]),
    ]
    picture = solid.assembled(Look("OCRL").bodies(Panel(CUBE, (), pieces)), solid.Camera(CUBE, 10))
    at = {mark.text: mark.at for mark, _ in placed(picture) if isinstance(mark, scene.Label)}
    assert area([at["O"], at["C"], at["R"]]) > 0
    assert at["L"][1] < at["O"][1] < at["C"][1]


@pytest.mark.parametrize(("seed", "size"), [(0, 6), (1, 6), (2, 8), (3, 10), (4, 20)])
def test_no_piece_hides_another_in_the_exploded_view(seed, size):
    panel = random_panel("cube", seed, size=size)
    picture = solid.exploded(Look("ABC").bodies(panel), solid.Camera(CUBE, 8))
    size = math.ceil(picture.width) + 1, math.ceil(picture.height) + 1
    masks = defaultdict(lambda: Image.new("1", size))  # each piece is drawn from an origin of its own
    for mark, origin in placed(picture):
        if isinstance(mark, scene.Polygon):
            ImageDraw.Draw(masks[origin]).polygon([tuple(np.add(p, origin)) for p in mark.rings[0]], 1)
    assert len(masks) == len(panel.placements)
    assert sum(np.array(mask, int) for mask in masks.values()).max() == 1


@pytest.mark.parametrize("lattice", LATTICES)
def test_every_mark_lies_on_the_page(lattice):
    panel = random_panel(lattice, 5, ["first", "second"])
    tray = render.tray(panel.lattice, panel.placements[:3], panel.names, counts={"first": "any"})
    picture = figure.page([drawn(panel, tray)] * 3, "A title")
    for mark, (left, top) in placed(picture):
        for x, y in itertools.chain(*mark.rings) if isinstance(mark, scene.Polygon) else ():
            assert 0 <= x + left <= picture.width and 0 <= y + top <= picture.height
    assert "first (any)" in str(drawn(panel, tray))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = Counter(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.attributes |= dict(attrs).keys()

    def handle_data(self, data):
        self.words.append(data)


@pytest.mark.parametrize("lattice", ["square", "cube"])
def test_names_stay_text_in_every_file(lattice, tmp_path):
    drawings = [drawn(random_panel(lattice, seed, AWKWARD, largest=2)) for seed in range(3)]
    for ending in render.ENDINGS:
        assert render.save(iter(drawings), tmp_path / f"a{ending}", AWKWARD[0] + AWKWARD[1]) == 3
    root = ET.parse(tmp_path / "a.svg").getroot()
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags == {"svg", "rect", "g", "path", "title", "text"}
    assert {*map(render.printable, AWKWARD), "1", "2", "3"} <= {text.text for text in root.iter(f"{SVG}text")}
    page = Page((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert page.tags["svg"] == 3 and AWKWARD[0] in page.words
    assert not page.tags["script"] and not page.attributes & {"src", "href"}


def test_what_cannot_be_saved_leaves_the_old_file(tmp_path):
    drawing, path = drawn(random_panel("square", 0)), tmp_path / "old.svg"
    path.write_text("old")

    def stopped():
        yield drawing
        raise dlx.Stopped("limit")

    with pytest.raises(dlx.InputError, match="at most 1000"):
        render.save(itertools.repeat(drawing), path)
    with pytest.raises(dlx.Stopped):
        render.save(stopped(), path)
    with pytest.raises(dlx.InputError, match=r"old\.gif.*\.png"):
        render.save([drawing], tmp_path / "old.gif")
    assert render.save([], path) == 0
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
