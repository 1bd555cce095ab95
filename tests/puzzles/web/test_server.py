"""The web page's server: its answers against the Python API, and its guards."""

import ast
import base64
import json
import random
import re
import signal
import socket
import subprocess
import sys
import xml.etree.ElementTree as ET
from contextlib import ExitStack
from pathlib import Path

import pytest
from serving import ENDLESS, serving
from waiting import PATIENCE, until

import dlx
import puzzles
import puzzles.formats
from puzzles import examples, web
from puzzles.compile.rules import RULES
from puzzles.files import saved_flags
from puzzles.model import GOALS, MOTIONS, WRAPS
from puzzles.web.wording import for_the_page

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")
httpx = pytest.importorskip("httpx")

READERS = [  # a route, and a key that it reads
    ("additions", "pieces"),
    ("disassembly", "placements"),
    ("steps-file", "placements"),
    ("solution-file", "cell"),
    ("pieces-file", "ending"),
    ("burrtools-file", "source"),
    ("why", "source"),
    ("count-without-each", "groups"),
    ("poses", "pieces"),
    ("thumbnails", "pieces"),
    ("picture", "placements"),
    ("trace", "engine"),
    ("invent", "cut"),
    ("invent", "cells"),
    ("survey", "cardPieces"),
    *(
        (route, "source")
        for route in ("challenges", "booklet-file", "count-by-set", "highest-level", "cheapest")
    ),
    *((route, "source") for route in ("separable", "compare", "file-refusals")),
]
READING = ("files", "geometry", "compile")
SMALL = {
    "square": {"board": "####/####/##??", "pieces": ["trominoes:0..2", "dominoes:any"]},
    "hex": {"board": "  # #\n # # #\n# # ? #", "pieces": ["trihexes:any", "# #:0..1"], "lattice": "hex"},
    "triangle": {
        "board": "v^v^v\n^v^v^",
        "pieces": ["diamonds:any", "triamonds:0..2"],
        "lattice": "triangle",
    },
    "cube": {"board": "2x2x2", "pieces": ["dominoes:any", "tetracubes:0..1"], "goal": "tile"},
    "far": {"board": {"cells": [[-5, c] for c in range(7, 13)]}, "pieces": "dominoes:2", "goal": "fit"},
    "placed": {"board": "2x5", "pieces": "dominoes:5", "placed": [{"piece": "1", "cells": [[0, 0], [1, 0]]}]},
}


@pytest.fixture(scope="module")
def client():
    with serving() as (address, _), connect(address) as connection:
        yield connection


def connect(address):
    return httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False)


def outcome(client, action, **request):
    return json.loads(client.post(f"/api/{action}", json=request).text.splitlines()[-1])


def ask(client, action, **request):
    answer = outcome(client, action, **request)
    assert "result" in answer, answer
    return answer["result"]


def upload(data, name="puzzle.toml"):
    return {"name": name, "base64": base64.b64encode(data).decode()}


def drafted(client, packing):
    """The source that the page sends once it has opened the puzzle in its editor."""
    return {"keys": ask(client, "open", source=upload(packing.to_toml().encode()))["keys"]}


def members(client, lattice, family):
    """The pieces of a set, free to turn and mirror."""
    found = ask(client, "additions", lattice=lattice, set=family, pieces=[])["members"]
    return [{**member["piece"], "moves": "free"} for member in found]


@pytest.mark.parametrize("name", SMALL)
def test_a_draft_is_the_same_puzzle(client, name, tmp_path):
    packing = puzzles.Packing(**SMALL[name])
    source = drafted(client, packing)
    assert packing.count() > 1
    for up_to in (None, "rotation", "symmetry"):
        assert ask(client, "count", source=source, upTo=up_to)["count"] == str(packing.count(up_to=up_to))
    (tmp_path / "saved.toml").write_text(ask(client, "toml", source=source)["text"])
    assert puzzles.load(tmp_path / "saved.toml").count() == packing.count()


@pytest.mark.parametrize("name", examples.names())
def test_every_example_opens(client, name):
    opened = ask(client, "open", source={"example": name})
    source = opened if "keys" in opened else {"example": name}
    assert ET.fromstring(ask(client, "survey", source=source)["picture"]).tag.endswith("svg")


def test_paging_meets_every_tiling_once(client):
    packing = puzzles.Packing("2x5", "dominoes:any")
    source = drafted(client, packing)
    first = ask(client, "solution", source=source)["solution"]
    *others, end = [
        ask(client, "solution", source=source, index=index, first=first["key"])["solution"]
        for index in range(1, 9)
    ]
    assert end is None
    keys = {found["key"] for found in (first, *others)}
    assert len(keys) == len({found["picture"] for found in (first, *others)}) == 8
    assert ask(client, "random", source=source)["solution"]["key"] in keys


def test_hints_lead_to_a_tiling(client):
    source = drafted(client, puzzles.Packing(**SMALL["cube"]))
    placed = source["keys"]["placed"]
    while placement := ask(client, "hint", source=source)["placement"]:
        placed.append(placement)
    assert sum(len(laid["cells"]) for laid in placed) == 8
    assert ask(client, "count", source=source)["count"] == "1"


@pytest.mark.parametrize(("lattice", "turns"), [("square", 4), ("hex", 6), ("triangle", 6), ("cube", 4)])
def test_the_motions_reach_every_pose(client, lattice, turns):
    family = {"square": "pentominoes", "hex": "pentahexes", "triangle": "hexiamonds", "cube": "pentacubes"}
    pieces = members(client, lattice, family[lattice])[:12]
    every = [ask(client, "poses", lattice=lattice, pieces=[p], index=0) for p in pieces]
    poses = max((answer["poses"] for answer in every), key=len)
    assert len(poses) == (48 if lattice == "cube" else 2 * turns)
    reached, turned = {0}, [0]
    for _ in poses:
        reached |= {after for pose in reached for after in poses[pose]["leads"].values()}
        turned.append(poses[turned[-1]]["leads"]["turn"])
    assert len(reached) == len(poses) and len(set(turned)) == turns


def test_a_matrix_and_a_hole_filling_open_too(client):
    matrix = upload(b"a b\na\nb\na b\n", "m.dlx")
    assert ask(client, "open", source=matrix)["kind"] == "matrix"
    assert ask(client, "count", source=matrix)["count"] == "2"
    assert ask(client, "solution", source=matrix)["solution"]["text"] in ("0: a\n1: b", "2: a b")
    holes = upload(b'{"game_board": [[0, 0, 1]], "table": [[1], [1]]}', "h.json")
    assert ask(client, "solution", source=holes)["solution"]["cells"] == 2


def test_a_count_of_any_length_comes_whole(client, monkeypatch):
    monkeypatch.setattr(puzzles.Packing, "count", lambda self, **settings: 10**5000 + 7)
    assert ask(client, "count", source=upload(ENDLESS))["count"] == "1" + "0" * 4999 + "7"


def test_only_its_own_page_is_served(client):
    own = str(client.base_url).rstrip("/")
    assert client.post("/api/catalog", json={}, headers={"Origin": own}).status_code == 200
    for headers in (
        {"Host": "puzzles.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://puzzles.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
    ):
        assert client.get("/", headers=headers).status_code == 403
        assert client.post("/api/catalog", json={}, headers=headers).status_code == 403
    assert (
        client.post("/api/catalog", content="{}", headers={"Content-Type": "text/plain"}).status_code == 415
    )
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_no_path_in_a_request_is_read(client, tmp_path):
    path = tmp_path / "private.toml"
    path.write_text('board = "2x2"\npieces = "dominoes:2"\n')
    for source in (str(path), {"example": str(path)}, {"name": str(path)}, upload(b"", str(path))):
        assert "error" in outcome(client, "open", source=source)
    for url in (str(path), "/app.py", "/..%2Fapp.py", "/static/main.js"):
        assert client.get(url).status_code == 404


@pytest.mark.parametrize(
    "action", ["open", "additions", "thumbnails", "poses", "survey", "toml", "solution", "count"]
)
def test_malformed_requests_get_a_message(client, action):
    draft = drafted(client, puzzles.Packing(**SMALL["hex"]))["keys"]
    good = {"lattice": "hex", "set": "trihexes", "index": 0, "pieces": draft["pieces"]}
    for odd in (None, 3, "x", [[0, 1]], [[]], {"a": 1}, [[10**30, -1]], [None]):
        requests = [{"source": {"keys": {**draft, key: odd}}} for key in draft]
        requests += [{**good, "source": {"keys": draft}, key: odd} for key in (*good, "source", "upTo")]
        for request in requests:
            assert client.post(f"/api/{action}", json=request).status_code in (200, 400)
    for body in (b"", b"[]", b"\xff", b"[" * 100_000):
        reply = client.post(f"/api/{action}", content=body, headers={"Content-Type": "application/json"})
        assert (reply.status_code, reply.json()) == (400, {"error": "the request is not a JSON object"})


def test_sizes_are_bounded():
    with serving(request_bytes=1000, cells=100, entries=500) as (address, _), connect(address) as client:
        assert client.post("/api/open", json={"padding": "x" * 1000}).status_code == 413
        chunks = iter([b" " * 600, b" " * 600, b"{}"])  # with no Content-Length
        reply = client.post("/api/catalog", content=chunks, headers={"Content-Type": "application/json"})
        assert reply.status_code == 413
        for puzzle, limit in (
            (b'board="1x101"\npieces="#"', "100"),
            (b'board="9x9"\npieces="trominoes"', "500"),
        ):
            assert f"limit of {limit}" in outcome(client, "open", source=upload(puzzle))["error"]


def test_time_and_memory_are_bounded(monkeypatch):
    with serving(seconds=0.2, memory=2**27) as (address, _), connect(address) as client:
        answer = outcome(client, "count", source=upload(ENDLESS))
        assert "limit" in answer["stopped"] and "result" not in answer
        monkeypatch.setattr(puzzles.Packing, "count", lambda self, **settings: settings["memory_limit"])
        assert ask(client, "count", source=upload(ENDLESS))["count"] == str(2**27)


def test_searches_are_bounded_in_number_and_end_with_their_connections():
    with serving(running=1, jobs=2) as (address, jobs), connect(address) as client:
        request = {"source": upload(ENDLESS)}
        with ExitStack() as searches:
            for _ in range(2):
                searches.enter_context(client.stream("POST", "/api/count", json=request))
            until(lambda: any(job.progress for job in jobs.unfinished))
            assert sorted(job.answer.running() for job in jobs.unfinished) == [False, True]
            assert client.post("/api/count", json=request).status_code == 429
        until(lambda: not jobs.unfinished)
        assert ask(client, "catalog")["examples"]


def test_it_never_moves_to_a_port_that_has_none_of_the_puzzles(monkeypatch):
    from puzzles.web import server

    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", port := taken.getsockname()[1])
        with pytest.raises(dlx.InputError, match=f"its page is at http://127.0.0.1:{port}/"):
            server.listen(None)


def test_a_port_in_use_and_a_missing_extra_are_explained(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(dlx.InputError, match="--port"):
        web.serve(taken.getsockname()[1], open_browser=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(dlx.InputError, match="needs uvicorn; install the web extra"):
        web.serve(0, open_browser=False)


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT for another process")
def test_the_command_listens_locally_and_ctrl_c_ends_it_during_a_search():
    command = [sys.executable, "-m", "puzzles", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            request = {"source": upload(ENDLESS)}
            with connect(address) as client, client.stream("POST", "/api/count", json=request) as reply:
                process.send_signal(signal.SIGINT)
                assert "stopped" in json.loads(list(reply.iter_lines())[-1])
            assert "Traceback" not in process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()


def test_problems_without_a_name_are_offered_by_number(client):
    data = b'<puzzle version="2"><problems><problem name="first"/><problem/></problems></puzzle>'
    source = {"name": "two.xmpuzzle", "base64": base64.b64encode(data).decode()}
    assert outcome(client, "open", source=source) == {"result": {"problems": ["first", "Problem 2"]}}


@pytest.mark.parametrize(("lattice", "family"), [("prism", "hexiamonds"), ("sphere", "tetrominoes")])
def test_the_motions_reach_every_pose_of_prisms_and_balls(client, lattice, family):
    sizes = set()
    for piece in members(client, lattice, family):
        found = ask(client, "poses", lattice=lattice, pieces=[piece], index=0)["poses"]
        reached = {0}
        for _ in found:
            reached |= {after for pose in reached for after in found[pose]["leads"].values()}
        assert len(reached) == len(found)
        sizes.add(len(found))
    assert max(sizes) >= 12


@pytest.mark.parametrize(
    "keys",
    [
        {"board": "##?/##?", "pieces": ["dominoes:1..3", "#:0..1"]},
        {"board": "2x3", "pieces": ["dominoes:1..2", "#"], "goal": "fit"},
        {"board": "1x5", "pieces": ["dominoes:2", "###"], "goal": "most"},
        {"board": "2x2", "pieces": ["dominoes:any", "#:0..2"], "goal": "most", "rules": ["apart"]},
        {"board": "2x3", "pieces": "dominoes:any", "wrap": "cylinder"},
    ],
)
def test_laid_pieces_are_solved_just_when_they_are_a_tiling(client, keys):
    packing = puzzles.Packing(**keys)
    tilings = {frozenset(tiling.placements) for tiling in packing.solutions(engine="naive")}
    draft = drafted(client, packing)["keys"]
    entries = [{"name": piece["name"], "shape": piece["shape"]} for piece in draft["pieces"]]
    for entry, piece in zip(entries, packing.puzzle.pieces, strict=True):
        entry["count"] = f"0..{piece.high or 'any'}"
    partial = puzzles.Packing(keys["board"], entries, goal="fit", wrap=keys.get("wrap"))
    verdicts = set()
    for laid in partial.solutions(engine="naive"):
        placed = [{"piece": each.piece, "cells": each.cells} for each in laid.placements]
        solved = ask(client, "standing", source={"keys": {**draft, "placed": placed}})["solved"]
        assert solved == (frozenset(laid.placements) in tilings), placed
        verdicts.add(solved)
    assert verdicts == {False, True}


@pytest.mark.parametrize(
    "keys",
    [
        *({"rules": [rule]} for rule in RULES),
        *({"symmetric": motion} for motion in ("half-turn", "mirror")),
        {"rules": ["no-crossroads"], "wrap": "cylinder"},
    ],
    ids=str,
)
def test_a_finished_board_is_solved_or_has_a_breach(client, keys):
    """The matrix judges each board too, and shares nothing with the search for a breach."""
    loose = {"board": "3x4", "pieces": ["##:2", "#:2"], "goal": "fit"}
    packing, chance = puzzles.Packing(**loose, **keys), random.Random(1)
    draft = drafted(client, packing)["keys"]
    anyhow = puzzles.Packing(**loose, wrap=keys.get("wrap")).sample(25, seed=1)
    for tiling in [*anyhow, *packing.sample(3, seed=1)]:
        placed = [{"piece": each.piece, "cells": each.cells} for each in tiling.placements]
        standing = ask(client, "standing", source={"keys": {**draft, "placed": placed}})
        assert standing["solved"] == ("breach" not in standing) == bool(packing.given(placed).count())
        some = chance.sample(placed, 2)
        if "breach" in ask(client, "standing", source={"keys": {**draft, "placed": some}}):
            assert not packing.given(some).count()


@pytest.mark.parametrize(
    "keys",
    [
        {"board": "2x3", "pieces": "dominoes:3", "rules": ["apart"], "symmetric": "mirror"},
        {"board": "2x2", "pieces": "trihexes:0..1", "lattice": "hex", "goal": "cover"},
        {"board": "2x2x2", "pieces": "dominoes:4", "separable": True},
        {"board": "2x2x2", "pieces": ["##/#.//#./..", "#:4"]},
        {"board": "2x2", "pieces": ["##", "#"], "goal": "most", "values": "1 2/3 4"},
    ],
    ids=["symmetric", "cover", "separable", "not flat", "values"],
)
def test_just_what_would_be_refused_is_not_offered(client, keys):
    draft = drafted(client, puzzles.Packing(**keys))["keys"]
    source = {"keys": draft}
    changes = {f"rule {rule}": {"rules": [*draft.get("rules", ()), rule]} for rule in RULES}
    for key, values in {"goal": GOALS, "wrap": WRAPS, "symmetric": MOTIONS}.items():
        changes |= {f"{key} {value}": {key: value} for value in values}
    for goal in set(GOALS) - {"most"}:
        changes[f"goal {goal}"]["values"] = None  # as the page does
    requests = {name: ("count", {"source": {"keys": draft | own}}) for name, own in changes.items()}
    requests |= {
        "sample": ("random", {}),
        "cheapest": ("cheapest", {}),
        "trace": ("trace", {"engine": "links"}),
    }
    requests |= {f"pieces-file {ending}": ("pieces-file", {"ending": ending}) for ending in (".stl", ".svg")}
    for verb, action in (
        ("count_by_set", "count-by-set"),
        ("challenges", "challenges"),
        ("compare", "compare"),
    ):
        requests[verb] = action, {}
    requests["burrtools-file .xmpuzzle"] = "burrtools-file", {}
    failing = {
        name
        for name, (action, request) in requests.items()
        if "error" in outcome(client, action, **{"source": source, **request})
    }
    refusals = ask(client, "survey", source=source)["refusals"] | ask(client, "file-refusals", source=source)
    assert failing and failing == refusals.keys() & requests.keys()


def test_what_the_editor_sends_is_a_puzzle_file(client):
    packing = puzzles.Packing(
        "?##/###",
        "dominoes:any",
        colors="ab#/##a",
        labels="x y z",
        without=["x"],
        choices=[["x", "y"], [[1, 0]]],
    )
    keys = drafted(client, packing)["keys"]
    assert puzzles.formats.parse(json.dumps(keys).encode(), "p.json").to_toml() == packing.to_toml()


def test_the_page_overrules_separable_in_a_file_that_it_cannot_edit(client):
    shell = "###/###/###//###/#.#/###//###/###/###"
    cells = [[z, y, x] for z in range(3) for y in range(3) for x in range(3)] + [[0, 0, 500]]
    rattle = puzzles.Packing({"cells": cells, "optional": [[0, 0, 500]]}, [shell, "#"], separable=True)
    source = upload(rattle.to_toml().encode())
    assert ask(client, "open", source=source)["separable"]
    counts = [ask(client, "count", source={**source, "separable": flag})["count"] for flag in (True, False)]
    assert counts == [str(rattle.count()), str(rattle.count(separable=False))] == ["0", "1"]


def test_painted_and_empty_cells_may_have_been_swapped(client, counted_time):
    source = drafted(client, puzzles.Packing("#../###", "dominoes"))
    assert {"cells": [[0, 1], [0, 2]]} in ask(client, "why", source=source, slips=True)["slips"]


def test_the_further_routes_answer_malformed_requests_with_a_message(client):
    draft = drafted(client, puzzles.Packing("1x1x3", ["#", "##"], labels="a b c"))["keys"]
    laid = ask(client, "solution", source={"keys": draft})["solution"]["placements"]
    good = {"source": {"keys": draft}, "placements": laid, "ending": ".stl", "cell": 5}
    good |= {"lattice": "cube", "set": "tricubes", "pieces": draft["pieces"], "groups": [["a", "b"]]}
    good |= {"index": 0, "engine": "links", "cut": 2, "holes": 0, "cells": draft["board"]["cells"]}
    for odd in (
        None,
        "x",
        [[0, 1]],
        {"a": 1},
        [{"cell": [0, 0, 0], "text": "a b"}],
        [{**laid[0], "cells": 1}],
    ):
        requests = [(action, {**good, key: odd}) for action, key in READERS]
        for key in (
            "labels",
            "without",
            "wrap",
            "rules",
            "colors",
            "symmetric",
            "placed",
            "separable",
            "choices",
        ):
            requests.append(("survey", {"source": {"keys": {**draft, key: odd}}}))
        for action, request in requests:
            assert client.post(f"/api/{action}", json=request).status_code in (200, 400), (action, request)
    for action, key in READERS:
        assert "result" in outcome(client, action, **good)
        assert "error" in outcome(client, action, **{**good, key: "nonsense"})


def test_no_reader_advises_a_flag_on_the_page():
    folders = [
        Path(dlx.__file__).parent / "files",
        *(Path(puzzles.__file__).parent / name for name in READING),
    ]
    paths = [path for folder in folders for path in folder.rglob("*.py")] + [Path(puzzles.formats.__file__)]
    paths.remove(Path(saved_flags.__file__))  # it reads flags in a file, and advises none
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    advising = [text for text in texts if re.search(r"(?<![\w!])--[a-z]", text)]
    # The page asks which problem of a file is wanted.
    assert (
        len(advising) > 6 and [t for t in advising if "--" in for_the_page(t) and "--problem" not in t] == []
    )
