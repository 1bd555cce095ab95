"""What is public stays for good, so it changes only on purpose. The two packages meet at public names."""

import ast
import inspect
import re
from functools import cache
from pathlib import Path

import pytest

import dlx
import puzzles
from puzzles.files.reading import OPTIONAL_KEYS
from puzzles.naive import Backtracker

PUZZLES = Path(puzzles.__file__).parent
OF_LIBRARIES = {"_asdict", "_exit", "_fields", "_getvalue", "_make", "_replace"}
VERBS = "count estimate explain problem sample solutions solve to_svg write"
FOR_PACKINGS = "cell_frequencies cheapest count_by frequencies given to_toml where with_set without"
FOR_DESIGNERS = "challenges count_by_level count_by_set count_without_each highest_level"


@cache
def trees(folder):
    return {path: ast.parse(path.read_text(encoding="utf-8")) for path in folder.rglob("*.py")}


def dotted_names(tree):
    """What a module imports, and the chains of attributes that it spells out."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name | ast.Attribute):
            yield ast.unparse(node)


def names_used(package, folder):
    names = {name for tree in trees(folder).values() for name in dotted_names(tree)}
    return {name for name in names if name.split(".")[0] == package}


# What `puzzles` may import of `dlx`, as docs/architecture.md lists it.
INTERFACE = {
    "asking": ["dlx", "dlx.formats", "dlx.driver", "dlx.queries", "dlx.explain"],
    "a new space": [
        "dlx.spaces",
        "dlx.folds",
        "dlx.search",
        "dlx.scheduling",
        "dlx.beams.attempt",
        "dlx.beams.course",
    ],
    "running": ["dlx.runtime", "dlx.limits", "dlx.errors", "dlx.arithmetic", "dlx.components"],
    "words": ["dlx.wording", "dlx.runtime.bar"],
    "kernels": [
        "dlx.native",
        "dlx.search.kernel_steps",
        "dlx.search.path",
        "dlx.repair",
        "dlx.transform.simplify",
    ],
    "integer programs": ["dlx.costs.highs", "dlx.costs.program"],
}


def test_puzzles_uses_only_the_interface_of_dlx():
    nodes = [node for tree in trees(PUZZLES).values() for node in ast.walk(tree)]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    used = {
        re.sub(r"^(dlx\.(queries|native))\..*", r"\1", name) for name in modules if name.startswith("dlx")
    }
    assert used == {module for part in INTERFACE.values() for module in part}
    assert not [name for name in names_used("dlx", PUZZLES) if "._" in name.replace(".__", "")]


def is_own(attribute):
    match attribute.value:
        case ast.Name("self" | "cls") | ast.Call(ast.Name("super")):
            return True
    return False


def defined_attributes(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and is_own(node) and isinstance(node.ctx, ast.Store):
            yield node.attr
        elif isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.AnnAssign):
            yield ast.unparse(node.target)


def private_attributes_of_others(tree):
    names = (node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and not is_own(node))
    return {name for name in names if name.startswith("_") and not name.endswith("__")} - OF_LIBRARIES


@pytest.mark.parametrize("package", [dlx, puzzles])
def test_no_folder_reaches_for_the_private_attributes_of_another(package):
    root = Path(package.__file__).parent
    defined, used = set(), set()
    for path, tree in trees(root).items():
        folder = "".join(path.relative_to(root).parent.parts[:1])
        defined |= {(folder, name) for name in defined_attributes(tree)}
        used |= {(folder, name) for name in private_attributes_of_others(tree)}
    assert used and used - defined == set()


def test_dlx_knows_nothing_of_puzzles():
    assert names_used("puzzles", Path(dlx.__file__).parent) == set()


def test_the_public_names():
    declared = {
        path.relative_to(PUZZLES).as_posix(): ast.literal_eval(node.value)
        for path, tree in trees(PUZZLES).items()
        for node in tree.body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
    }
    assert declared == {
        "__init__.py": [
            "Filling",
            "HoleFilling",
            "Packing",
            "Placement",
            "Report",
            "Tiling",
            "compare",
            "design",
            "load",
            "recurrence",
            "sequence",
        ],
        "explain/__init__.py": ["explain"],
        "naive/__init__.py": ["Backtracker"],
    }
    assert " ".join(dlx.formats.__all__) == "ENDINGS MAX_ENTRIES decode parse read read_bytes replacing"


def test_every_public_name_can_be_had():
    assert all(getattr(puzzles, name).__name__ == name for name in puzzles.__all__)
    assert set(puzzles.__all__) <= set(dir(puzzles))


def test_every_key_of_a_puzzle_file_is_an_argument():
    arguments = set(inspect.signature(puzzles.Packing).parameters)
    assert arguments == {"board", "pieces", "max_entries", *OPTIONAL_KEYS}


def public_attributes(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_public_attributes():
    packing, holes = puzzles.Packing("1x2", "dominoes"), puzzles.HoleFilling([[0]], [[1]])
    tiling = packing.solve(engine="naive")
    for thing, names in [
        (
            packing,
            f"{VERBS} {FOR_DESIGNERS} {FOR_PACKINGS} of puzzle spaces",
        ),
        (holes, f"{VERBS} filled game_board moves share table"),
        (tiling, "disassembly placements puzzle to_dict to_svg value"),
        (tiling.placements[0], "cells piece"),
        (holes.solve(), "filled placements sources to_svg"),
        (puzzles.Report("unknown"), "conflict facts forced hints proof to_dict unique verdict"),
        (Backtracker(packing), "count nodes solutions"),
    ]:
        assert public_attributes(thing) == set(names.split())


@pytest.mark.parametrize("name", ["game_board", "table", "moves", "share"])
def test_the_rules_of_a_hole_filling_cannot_change_under_its_answers(name):
    with pytest.raises(AttributeError):
        setattr(puzzles.HoleFilling([[0]], [[1]]), name, None)
