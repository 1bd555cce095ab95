"""What a picture shows of a puzzle: colors, labels, joined edges, orientations, frequencies and steps."""

import itertools
import math
import re
import subprocess
import sys
import threading
import xml.etree.ElementTree as ET
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from cut_puzzles import cut, puzzle_of
from PIL import Image, ImageColor
from scenes import SVG, covers, piece_paths, placed

import dlx
from dlx.limits import Limits
from puzzles import render
from puzzles.disassembly.plan import Disassembly, Move
from puzzles.geometry.colors import LETTERS
from puzzles.geometry.lattices import CUBE, LATTICES, PRISM, SQUARE
from puzzles.geometry.orientations import ways_to_lie
from puzzles.model.placement import Placement
from puzzles.render import figure, palette, scene

BLACK, WHITE = (LETTERS.index(letter) + 1 for letter in "bw")


def solved(puzzle, placements):
    return render.Sheet(render.solution_panels(puzzle, placements))


def texts(drawable):
    return [text.text for text in ET.fromstring(drawable.to_svg()).iter(f"{SVG}text")]


def marks_of(drawable, kind, color_by=None):
    return [(m, at) for m, at in placed(figure.page([drawable], color_by=color_by)) if isinstance(m, kind)]


def fills(drawable, color_by=None):
    return [mark.fill for mark, _ in marks_of(drawable, scene.Polygon, color_by) if mark.piece]


def laid(name, *cells):
    return Placement(name, tuple(sorted(cells)))


def rectangle(rows, columns):
    return list(itertools.product(range(rows), range(columns)))


def test_a_puzzle_that_is_not_drawn_loads_no_drawing():
    code = "import sys, puzzles; puzzles.load('soma'); print(*(m for m in sys.modules if '.render.' in m))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()) <= {"puzzles.render.drawable", "puzzles.render.symbols"}


@pytest.mark.parametrize("lattice", LATTICES)
def test_every_cell_of_a_solution_shows_its_color(lattice, tmp_path):
    puzzle, placements = cut(lattice, 1, side=2)
    color = {cell: [BLACK, WHITE][n % 3 == 0] for n, cell in enumerate(puzzle.board.cells)}
    placements = [replace(each, _colors=tuple(map(color.get, each.cells))) for each in placements]
    drawing = solved(puzzle_of(puzzle.lattice, list(color), placements), placements)
    render.save([drawing], tmp_path / "a.png")
    image, targets = Image.open(tmp_path / "a.png"), marks_of(drawing, scene.CellTarget)
    assert {target.cell for target, _ in targets} == set(color)
    for target, origin in targets:
        x, y = (2 * (np.mean(target.ring, axis=0) + origin)).astype(int)
        _, commonest = max(image.crop((x - 10, y - 10, x + 10, y + 10)).getcolors(400))
        assert commonest == ImageColor.getrgb({BLACK: "#15171c", WHITE: "#ffffff"}[color[target.cell]])
    letters = re.findall(r"[bw]", str(drawing).partition("Colors")[2].split("\n\n")[0])
    assert letters.count("w") == sum(each == WHITE for each in color.values()) and len(letters) == len(color)


def test_a_puzzle_shows_the_colors_of_its_board_and_pieces():
    puzzle = puzzle_of(SQUARE, rectangle(1, 3), [Placement("A", ((0, 0), (0, 1)), (WHITE, 0))])
    board = replace(puzzle.board, colors={(0, 0): BLACK, (0, 2): WHITE})
    drawing = render.Sheet(render.puzzle_panels(replace(puzzle, board=board, hues={BLACK: (1, 2, 3)})))
    assert str(drawing) == ". . .\n\nColors\nb # w\n\nA\nA A  w #"
    assert 'fill="#010203"' in drawing.to_svg() and {"color b", "color w"} <= set(texts(drawing))


@pytest.mark.parametrize("letters", ["bw", "rgb", "bkw", "dl", "aAbBzZ", LETTERS[:40]])
def test_letters_have_different_colors(letters):
    hues = palette.hues(letters)
    assert len(set(hues.values())) == len(letters) and hues.keys() == set(letters)
    assert (hues.get("b") == "#15171c") == (letters == "bw")


def test_a_calendar_shows_its_date():
    placements = [laid("A", (0, 0), (1, 0)), laid("B", (1, 1), (1, 2))]
    labels = dict(zip(rectangle(2, 3), ["Nov", "Dec", "<25>", "1", "2", "3"], strict=True))
    puzzle = puzzle_of(SQUARE, rectangle(2, 3), placements, labels=labels)
    drawing = solved(puzzle.without(frozenset({(0, 1), (0, 2)})), placements)
    assert str(drawing) == "A    Dec  <25>\nA    B    B"
    assert sorted(texts(drawing)) == ["<25>", "A", "B", "Dec"]
    assert set(labels.values()) < set(texts(render.Sheet(render.puzzle_panels(puzzle))))


@pytest.mark.parametrize("lattice", LATTICES)
def test_labels_show_on_every_lattice(lattice):
    puzzle, placements = cut(lattice, 0)
    labels = {cell: f"L{n}" for n, cell in enumerate(puzzle.board.cells)}
    puzzle = replace(puzzle, labels=labels).without(frozenset(placements[0].cells))
    drawing, shown = solved(puzzle, placements[1:]), {labels[cell] for cell in placements[0].cells}
    model = render.viewer_model(puzzle, placements[1:])
    assert {label["text"] for label in model["labels"]} == shown
    for words in str(drawing), render.colored(drawing).plain, " ".join(texts(drawing)):
        assert set(re.findall(r"L\d+", words)) == shown


def test_laid_pieces_leave_the_tray_and_are_marked_in_a_solution():
    placements = [laid("A", (0, 0)), *(laid("B", (0, x), (0, x + 1)) for x in (1, 3, 5))]
    puzzle = puzzle_of(SQUARE, rectangle(1, 7), placements, placed=tuple(placements[:2]))
    assert str(render.Sheet(render.puzzle_panels(puzzle))) == "A B B . . . .\n\nB (×2)\nB B"
    drawing = solved(puzzle, placements)
    weights = [float(path.get("stroke-width")) for path in piece_paths(drawing.to_svg())]
    assert weights[0] == weights[1] > 2 * weights[2] == 2 * weights[3] and "laid in advance" in texts(drawing)


def test_a_piece_goes_on_past_a_joined_edge():
    placements = [laid("D", (0, 0), (0, 3)), laid("D", (0, 1), (0, 2))]
    placements += [laid("D", (1, 0), (2, 0)), laid("D", (1, 3), (2, 3))]
    puzzle = puzzle_of(SQUARE, rectangle(3, 4), placements[::-1], wrap="cylinder")
    drawing = solved(puzzle, placements)
    rows = [line.split() for line in str(drawing).splitlines()]
    assert rows[0][0] == rows[0][3] and rows[1][0] != rows[1][3] and "left and right" in str(drawing)
    centers = {target.cell: np.mean(target.ring, axis=0) for target, _ in marks_of(drawing, scene.CellTarget)}
    pale = [ring for mark, _ in marks_of(drawing, scene.Polygon) if not mark.piece for ring in mark.rings]

    def goes_on(cell, inward):
        return any(covers(scene.Polygon([ring], ""), 2 * centers[cell] - centers[inward]) for ring in pale)

    assert goes_on((0, 0), (0, 1)) and goes_on((0, 3), (0, 2)) and not goes_on((1, 0), (1, 1))


def test_a_piece_keeps_its_orientation_across_the_edges_of_a_torus():
    shape, box = [(0, 0), (1, 0), (1, 1), (1, 2)], rectangle(4, 5)
    colors = []
    for way in ways_to_lie(SQUARE, shape, "free"):
        slid = [laid("L", *(((r + y) % 4, (c + x) % 5) for r, c in way)) for y, x in box]
        puzzle = puzzle_of(SQUARE, box, [laid("L", *shape)], wrap="torus")
        [color] = set(fills(solved(puzzle, slid)))
        colors.append(color)
    assert len(set(colors)) == 8


def test_the_frozen_corners_of_an_aztec_diamond_have_four_colors():
    def frozen(order, turned):
        halves = {row: order + 0.5 - abs(row + 0.5) for row in range(-order, order)}
        pairs = [[(r, c), (r, c + 1)] for r, half in halves.items() for c in range(-int(half), int(half), 2)]
        return [laid("D", *(cell[::-1] if turned else cell for cell in pair)) for pair in pairs]

    corners = defaultdict(set)
    for turned in False, True:
        placements = frozen(4, turned)
        drawing = solved(
            puzzle_of(SQUARE, [c for each in placements for c in each.cells], placements), placements
        )
        for placement, fill in zip(placements, fills(drawing), strict=True):
            corners[turned, placement.cells[0][turned] < 0].add(fill)
        assert len(set(fills(drawing, "piece"))) == 1
    assert [len(colors) for colors in corners.values()] == [1] * 4 and len(
        set().union(*corners.values())
    ) == 4


def test_several_pieces_can_be_colored_by_orientation():
    placements = [laid("A", (0, 0), (0, 1), (0, 2)), laid("A", (0, 3), (1, 3), (2, 3)), laid("B", (1, 0))]
    drawing = solved(puzzle_of(SQUARE, rectangle(3, 4), placements), placements)
    assert len(set(fills(drawing)[:2])) == 1 and len(set(fills(drawing, "orientation")[:2])) == 2
    assert render.colored(drawing, "orientation").spans != render.colored(drawing).spans
    with pytest.raises(dlx.InputError, match="by piece or by orientation"):
        render.colored(drawing, "size")


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("lattice", [SQUARE, CUBE])
def test_a_heat_map_has_each_placement_at_its_place_with_its_share(size, lattice):
    total, start = 10**5000, (0,) * (lattice.dimensions - 1)
    cells = [(*start, x) for x in range(size + 4)]
    shares = {"impossible": 0, "25%": total // 4, "almost 100%": total - 1, "almost 0%": 1, "forced": total}
    counts = {laid("A", *cells[x : x + size]): count for x, count in enumerate(shares.values())}
    heat = render.HeatMap(puzzle_of(lattice, cells, list(counts)), counts, total)
    found = sorted(
        (m.rings[0][0][0], m.piece, m.fill) for m, _ in marks_of(heat, scene.Polygon) if m.piece in shares
    )
    assert [share for _, share, _ in found] == list(shares) and len({fill for *_, fill in found}) == 5
    assert "1 forced, 1 impossible" in str(heat) and "In every tiling" in texts(heat)


def test_a_heat_map_of_no_tiling_has_nothing_forced():
    counts = {laid("A", (0, 0), (0, 1)): 0, laid("A", (0, 1), (0, 2)): 0}
    heat = render.HeatMap(puzzle_of(SQUARE, rectangle(1, 3), list(counts)), counts)
    assert "0 forced, 2 impossible" in str(heat) and "forced" not in texts(heat)


def three_rods():
    rods = [laid(name, (0, row, 0), (0, row, 1)) for row, name in enumerate(["A", "rod", "rod"])]
    moves = [Move((1,), (0, 0, -1)), Move((0, 1), (0, -20, 0), True), Move((1,), (9, 0, 0), True)]
    return (
        puzzle_of(CUBE, [cell for rod in rods for cell in rod.cells], rods),
        rods,
        Disassembly(tuple(moves)),
    )


def test_steps_say_which_pieces_move_where_and_how_far():
    instructions = render.Instructions(*three_rods())
    assert str(instructions).splitlines()[-3:] == [
        "1. Slide rod#1 to the left by 1.",
        "2. Slide A and rod#1 to the back, all the way out.",
        "3. Slide rod#1 up, all the way out.",
    ]
    assert "2. Slide A and rod#1 (r) to the back, all the way out." in " ".join(texts(instructions))
    assert instructions.model()["moves"][0]["undo"] == "Slide rod#1 to the right by 1."


def test_a_step_shows_its_own_part_after_the_move():
    pictures = defaultdict(lambda: defaultdict(list))
    for mark, origin in marks_of(render.Instructions(*three_rods()), scene.Polygon):
        if mark.piece and not mark.radius:
            pictures[origin][mark.piece] += mark.rings[0]
    whole, first, second, third = (
        {n: np.min(p, axis=0) for n, p in each.items()} for each in pictures.values()
    )
    assert first["rod#1"][0] < whole["rod#1"][0] and (first["rod#2"] == whole["rod#2"]).all()
    assert second["A"][0] > first["A"][0] and third.keys() == {"A", "rod#1"}


def test_a_piece_that_moves_within_a_box_shows_through_it():
    cells = list(itertools.product(range(3), range(3), range(4)))
    box = laid("box", *(cell for cell in cells if cell not in [(1, 1, 1), (1, 1, 2)]))
    placements = [box, laid("A", (1, 1, 1))]
    plan = Disassembly((Move((1,), (0, 0, 1)),))
    pictures = defaultdict(list)
    for mark, origin in marks_of(
        render.Instructions(puzzle_of(CUBE, cells, placements), placements, plan), scene.Polygon
    ):
        if mark.piece and not mark.radius:
            pictures[origin].append(mark)
    whole, step = pictures.values()
    faces = [np.mean(mark.rings[0], axis=0) for mark in step if mark.piece == "A"]
    assert [[mark.piece for mark in step if covers(mark, face)][-1] for face in faces] == ["A"] * 3
    assert whole[-1].piece == "box"


def test_prisms_slide_aslant_by_whole_edges():
    placements = [laid("A", (0, 0, 0)), laid("B", (0, 0, 1))]
    puzzle = puzzle_of(PRISM, [(0, 0, 0), (0, 0, 1)], placements)
    moves = Move((1,), (0, -2, -2)), Move((1,), (0, 0, 6)), Move((0,), (0, 3, -3), True)
    instructions = render.Instructions(puzzle, placements, Disassembly(moves))
    assert instructions.sentences()[:2] == ["Slide B to the back left by 2.", "Slide B to the right by 3."]
    assert any(text.startswith("3. Slide A to the front") for text in texts(instructions))


@pytest.mark.parametrize("lattice", LATTICES)
def test_pieces_that_are_pulled_apart_are_clear_of_each_other_and_in_sight(lattice):
    puzzle, placements = cut(lattice, 2)
    model = render.viewer_model(puzzle, placements)
    pieces = [np.array([each[:3] for each in p["cells"] + p["balls"]]) + p["out"] for p in model["pieces"]]
    assert min(math.dist(a, b) for p, q in itertools.combinations(pieces, 2) for a in p for b in q) > 1.2
    *middle, radius = model["pulledFrame"]
    assert np.linalg.norm(np.concatenate(pieces) - middle, axis=1).max() < radius


@pytest.mark.parametrize("ending", render.ENDINGS)
def test_a_picture_obeys_the_limits(ending, tmp_path):
    cancel = threading.Event()
    cancel.set()
    with Limits(cancel=cancel), pytest.raises(dlx.Stopped):
        render.save([render.Instructions(*three_rods())], tmp_path / f"a{ending}")
    assert not any(tmp_path.iterdir())
