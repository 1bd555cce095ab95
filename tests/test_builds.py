"""The product with bounds checked, without BMI2 or AVX, and installed from a wheel."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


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
        "tests/test_engines.py",
        "-k",
        selection,
        **environment,
    )


def test_with_bounds_checking():
    engine_tests(
        "(random_matrices or symmetric_matrices) and not auto or many_words or widen", NUMBA_BOUNDSCHECK="1"
    )


def test_on_the_portable_kernels():
    """Only bits has code of its own for such a processor."""
    program = "from dlx.native.target import current_target; assert not current_target().has_fast_pext"
    python("-c", program, NUMBA_CPU_NAME="generic")
    program = (
        "from oracle import *; print(queens(12).count(engine='bits'), dominoes(8, 6).count(engine='bits'))"
    )
    counts = python("-c", program, NUMBA_CPU_NAME="generic", PYTHONPATH=f"{ROOT}{os.pathsep}{ROOT / 'tests'}")
    assert counts.stdout == "14200 167089\n"  # OEIS A000170, A099390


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


def test_dlx_knows_nothing_of_puzzles():
    sources = list((ROOT / "dlx").rglob("*.py"))
    assert sources
    assert not [s for s in sources if "import puzzles" in s.read_text() or "from puzzles" in s.read_text()]
