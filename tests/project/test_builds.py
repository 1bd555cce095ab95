"""The product with bounds checked, without BMI2 or AVX, and installed from a wheel."""

import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import requires

import pytest
from folders import ROOT, SUPPORT
from packaging.requirements import Requirement


def python(*arguments, cwd=ROOT, **environment):
    run = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-3000:] + run.stderr[-3000:]
    return run


def engine_tests(selection, **environment):
    return python(
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "tests/dlx/engines/test_engines.py",
        "-k",
        selection,
        **environment,
    )


@pytest.mark.long
def test_with_bounds_checking():
    engine_tests(
        "(random_matrices or symmetric_matrices) and not auto or many_words or widen", NUMBA_BOUNDSCHECK="1"
    )


@pytest.mark.long
def test_by_plain_numba():
    """Unoptimised, since these matrices take far less time to solve than the optimiser would."""
    engine_tests("random_matrices and (links or bits or frontier)", DLX_KERNELS="numba", NUMBA_OPT="0")


def test_on_the_portable_kernels():
    """Only bits and join have code of their own for such a processor."""
    program = "from dlx.native.target import current_target; assert not current_target().has_fast_pext"
    python("-c", program, NUMBA_CPU_NAME="generic")
    program = (
        "from oracle import *; print(queens(12).count(engine='bits'), dominoes(8, 6).count(engine='bits'))"
    )
    counts = python("-c", program, NUMBA_CPU_NAME="generic", PYTHONPATH=f"{ROOT}{os.pathsep}{SUPPORT}")
    assert counts.stdout == "14200 167089\n"  # OEIS A000170, A099390
    program = "import puzzles; print(puzzles.Packing('5x12', 'pentominoes').count(engine='join'))"
    assert python("-c", program, NUMBA_CPU_NAME="generic").stdout == "4040\n"


@pytest.mark.long
def test_a_wheel_runs_outside_the_checkout_and_compiles_once(tmp_path):
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    python("-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--target", site, wheel)
    assert "puzzles/web/static/index.html" in zipfile.ZipFile(wheel).namelist()
    # A file where each __pycache__ would go makes the install read-only, even for root.
    for folder in {source.parent for source in site.rglob("*.py")}:
        for cached in folder.glob("__pycache__/*"):
            cached.unlink()
        if (folder / "__pycache__").is_dir():
            (folder / "__pycache__").rmdir()
        (folder / "__pycache__").touch()
    home = str(tmp_path / "home")
    outside = {
        "cwd": tmp_path,
        "PYTHONPATH": str(site),
        "HOME": home,
        "XDG_CACHE_HOME": home,
        "NUMBA_CACHE_DIR": "",
    }
    assert str(site) in python("-c", "import dlx; print(dlx.__file__)", **outside).stdout
    # One engine is named, since the clock decides which others `auto` gets as far as compiling.
    command = site / "bin" / "dlx", "count", "pentominoes-6x10", "--engine", "scan"
    first, second = (python(*command, **outside) for _ in range(2))
    assert first.stdout == second.stdout == "9356\n"
    assert "compiling" in first.stderr and not second.stderr


@pytest.mark.parametrize("package", ["dlx", "puzzles"])
def test_importing_is_light(package):
    loaded = python("-c", f"import sys, {package}; print(*sys.modules)").stdout.split()
    assert not {"numba", "distributed", "starlette", "PIL", "highspy"}.intersection(loaded)


@pytest.mark.parametrize(
    ("platform", "machine", "numba", "has_sat"),
    [
        ("darwin", "x86_64", "0.62.1", True),
        ("darwin", "arm64", "0.68.1", True),
        ("win32", "ARM64", "0.68.1", False),
    ],
)
def test_each_system_is_asked_only_for_wheels_that_it_has(platform, machine, numba, has_sat):
    system = {"sys_platform": platform, "platform_machine": machine, "python_version": "3.13", "extra": "all"}
    needs = [
        each
        for each in map(Requirement, requires("dlx-puzzles"))
        if not each.marker or each.marker.evaluate(system)
    ]
    allowed = [
        version
        for version in ("0.62.1", "0.68.1", "0.69.0")
        if all(version in each.specifier for each in needs if each.name == "numba")
    ]
    names = {each.name for each in needs}
    assert allowed == [numba] and "llvmlite" in names and ("python-sat" in names) == has_sat


def test_the_types_of_up_to(tmp_path):
    pytest.importorskip("mypy")
    calls = [f"puzzles.load('soma').count(up_to={word!r})" for word in ("symmetry", "rotation", "symetry")]
    (tmp_path / "user.py").write_text("\n".join(["import puzzles", *calls]))
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", tmp_path / "user.py"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert set(re.findall(r"user.py:(\d+): error", said)) == {"4"}
