"""Compiling, caching and loading kernels."""

import contextlib
import copy
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from folders import ROOT, SUPPORT
from oracle import queens
from waiting import until

import dlx
from dlx.limits import Limits
from dlx.native import Kernel
from dlx.native.sources import sources_of

PRELUDE = """
import logging, os, shutil, sys, threading
from pathlib import Path
import dlx
from dlx.native import Kernel
logging.basicConfig(level=logging.INFO, format="%(message)s")
ones = Kernel("sample_kernels", "ones")
def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))
"""
COMPILING = "compiling kernels; later runs will find them cached\n"


class Install:
    """A copy of the package, with a cache of its own, and processes that run from it."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache" / "dlx-kernels"
        self.environment = {
            "PYTHONPATH": f"{folder}{os.pathsep}{SUPPORT}",
            "NUMBA_CACHE_DIR": str(folder / "cache"),
        }
        shutil.copytree(ROOT / "dlx", folder / "dlx")
        shutil.copy(SUPPORT / "sample_kernels.py", folder)

    def start(self, program, **environment):
        return subprocess.Popen(
            [sys.executable, "-c", PRELUDE + textwrap.dedent(program)],
            cwd=self.folder,
            env=os.environ | self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, program="print(ones(7))", **environment):
        """What it printed, and whether it compiled."""
        process = self.start(program, **environment)
        out, errors = process.communicate()
        assert process.returncode == 0 and errors in ("", COMPILING), errors
        return out.strip(), bool(errors)

    def start_endless_compiling(self, program):
        """The process that runs the program, and its child, once that is in the midst of compiling."""
        endless = "open(__file__ + '.busy', 'w')\n__import__('time').sleep(3600)\n"
        self.edit("sample_kernels.py", "from dlx.native.jit", endless + "from dlx.native.jit")
        parent = self.start(program)
        until(lambda: (self.folder / "sample_kernels.py.busy").exists() or parent.poll() is not None)
        (child,) = psutil.Process(parent.pid).children()
        return parent, child

    def edit(self, path, old, new):
        text = (self.folder / path).read_text()
        assert old in text
        (self.folder / path).write_text(text.replace(old, new))


@pytest.fixture
def cold(tmp_path):
    return Install(tmp_path)


@pytest.fixture(scope="module")
def filled_cache(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("first"))
    assert install.run() == ("3", True)
    return install.cache


@pytest.fixture
def warm(cold, filled_cache):
    shutil.copytree(filled_cache, cold.cache)
    return cold


def test_arguments_and_results_of_every_kind():
    fields = namedtuple("Fields", "values inner")(np.array([4, 200, 6], np.uint8), (np.int32(1), True))
    grid, records = np.zeros((2, 3), np.float32), np.zeros(1, [("unused", "f8"), ("calls", "i8")])
    mixed, large = Kernel("sample_kernels", "mixed").specialized(True), np.uint64(2**64 - 1)
    assert mixed(fields, grid, records[0], 0.75, large) == (1.5, True, 2**64 - 1, -7)
    assert mixed.bind(fields, grid)(records[0], -1.0, large)[0] == -2.0
    assert grid.tolist() == [[0, 0, 0], [0, 0, 203]] and records["calls"] == 2


def test_a_bound_kernel_owns_its_arguments():
    element = Kernel("sample_kernels", "element")
    values = np.arange(5)
    bound, unnamed = element.bind(values), element.bind(np.arange(10, 20))
    assert bound(3) == 3
    twin = copy.deepcopy(bound)
    values[3] = 9
    assert (bound(3), twin(3), unnamed(np.int64(3))) == (9, 3, 13)
    assert element(np.array([0.5, 1.5]), 1) == 1.5


def test_what_a_kernel_cannot_take_or_do_is_an_error():
    element = Kernel("sample_kernels", "element")
    with pytest.raises(TypeError, match="contiguous"):
        element(np.arange(6)[::2], 0)
    with pytest.raises(TypeError, match="cannot take a list"):
        element([1], 0)


def test_a_kernel_that_compiles_in_neither_way_is_an_error(cold):
    _, errors = cold.start("Kernel('sample_kernels', 'mistaken')(1)").communicate()
    assert re.search(r"(?s)mistaken does not compile.*TypingError.*missing", errors)


def test_a_warm_process_elsewhere_neither_compiles_nor_imports_numba(warm):
    warm.edit("dlx/engines/links/kernels.py", "@kernel", "# An edit.\n@kernel")
    assert warm.run("print(ones(7), 'numba' in sys.modules)") == ("3 False", False)


def test_an_upgrade_under_a_running_process_leaves_no_stale_code(cold):
    """The first process has read the faulty file before it is mended, and compiles only afterwards."""
    cold.edit("dlx/native/words.py", "builder.ctpop(word)", "word")
    program = """
        from dlx.native.sources import sources_of
        sources_of("sample_kernels")
        edit("dlx/native/words.py", "word: word)", "word: builder.ctpop(word))")
        print(ones(7))
    """
    assert cold.run(program) == ("7", True)
    assert cold.run() == ("3", True)


@pytest.mark.parametrize("dated", ["pass", "os.utime(arrays.__file__, (0, 0))"], ids=["now", "long ago"])
def test_new_kernels_are_not_given_the_arrays_of_old_code(cold, dated):
    program = f"""
        from dlx.engines.links import arrays
        edit(arrays.__file__, "    up: Array\\n    down: Array", "    down: Array\\n    up: Array")
        {dated}
        try:
            dlx.Problem([["a"], ["a"]]).count(engine="links")
        except dlx.InputError as error:
            print(error)
    """
    said, compiled = cold.run(program)
    assert said.endswith("arrays.py has changed since this program started: start it again") and not compiled


def test_importing_dlx_notes_its_files_and_hooks_nothing(cold):
    program = """
        import sys
        finders = list(sys.meta_path)
        import dlx
        print(sys.meta_path == finders, dlx.native.sources._modules_of.cache_info().currsize)
    """
    command = sys.executable, "-c", textwrap.dedent(program)
    assert subprocess.check_output(command, cwd=cold.folder, text=True).split() == ["True", "1"]


def test_a_kernel_does_not_depend_on_the_model_or_the_runtime():

    paths = [path for top in ("dlx", "puzzles") for path in (ROOT / top).rglob("*.py")]
    kernels = [path.relative_to(ROOT) for path in paths if b"\n@kernel" in path.read_bytes()]
    sources = {name for path in kernels for name in sources_of(".".join(path.with_suffix("").parts))}
    assert "dlx.native.words" in sources
    assert not [name for name in sources if name.startswith(("dlx.model", "dlx.runtime", "dlx.errors"))]


def test_a_damaged_file_is_a_miss(warm, monkeypatch):
    from dlx.native import cache

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(warm.cache.parent))
    (entry,) = warm.cache.iterdir()
    whole = entry.read_bytes()
    assert cache.fetch(entry.name)
    assert not cache.fetch(shutil.copy(entry, warm.cache / "other").name)
    for damaged in (whole[:-1], whole[:200] + bytes([whole[200] ^ 1]) + whole[201:], b"\n" * 99, b""):
        entry.write_bytes(damaged)
        assert not cache.fetch(entry.name)
    assert warm.run() == ("3", True)
    assert cache.fetch(entry.name)


def test_a_cache_that_cannot_be_written_is_read_and_otherwise_ignored(warm):
    """Root may write anywhere, so a full disk is what stops the writes here."""
    resource = pytest.importorskip("resource")
    full = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (0, 0)); "
    warm.cache.chmod(0o555)
    assert warm.run(full + "print(ones(7))") == ("3", False)
    warm.cache.chmod(0o755)
    (entry,) = warm.cache.iterdir()
    entry.unlink()
    assert warm.run(full + "print(ones(7), ones(15))") == ("3 4", True)
    assert not list(warm.cache.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="it sets the folder as Linux does")
def test_the_users_cache_folder_is_looked_for_only_after_a_miss(warm):
    where = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(warm.cache.parent)}
    program = "print(ones(7), 'platformdirs' in sys.modules)"
    in_package = warm.folder / "dlx/native/__pycache__/kernels"
    shutil.rmtree(in_package, ignore_errors=True)
    assert warm.run(program, **where) == ("3 True", False)
    shutil.copytree(warm.cache, in_package)
    assert warm.run(program, **where) == ("3 False", False)


def test_two_kinds_of_processor_share_a_cache(warm):
    assert warm.run(NUMBA_CPU_NAME="generic") == ("3", True)
    assert warm.run(NUMBA_CPU_NAME="generic") == warm.run() == ("3", False)


def test_bounds_are_checked_on_request(cold):
    program = """
        import numpy, pytest
        element = Kernel("sample_kernels", "element").bind(numpy.arange(3))
        with pytest.raises(IndexError, match="sample_kernels.element"):
            element(3)
        print(element(2))
    """
    assert cold.run(program, NUMBA_BOUNDSCHECK="1") == ("2", True)


def test_arm_keeps_its_population_count(cold):
    program = """
        import llvmlite.binding as llvm
        from dlx.native.compiler import machine_for, optimized
        from dlx.native.request import KernelRequest
        from dlx.native.target import Target
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        for triple, cpu in ("arm64-apple-darwin", "apple-m1"), ("aarch64-linux-gnu", "generic"):
            target = Target(triple, cpu, "")
            _, code = optimized(KernelRequest("sample_kernels", "ones", (), ("q",), target), "ones")
            print(any(word.startswith("cnt") for word in machine_for(target).emit_assembly(code).split()))
    """
    assert cold.run(program)[0].split() == ["True", "True"]


def test_running_without_the_compiler_is_refused(warm):
    _, errors = warm.start("dlx.Problem([['a'], ['a']]).count()", NUMBA_DISABLE_JIT="1").communicate()
    assert "InputError: NUMBA_DISABLE_JIT is set" in errors


def test_compiling_is_off_the_clock_but_can_be_cancelled(cold):
    """It is cancelled as soon as there is a compiling process. The next one takes a day to start."""
    program = """
        import psutil, pytest, time, types
        from dlx.limits import Limits
        cancel = threading.Event()
        cancel.is_set = is_compiling = lambda: bool(psutil.Process().children())
        with pytest.raises(dlx.Stopped, match="cancelled"), Limits(cancel=cancel):
            ones(7)
        assert not is_compiling() and not Path("cache/dlx-kernels").exists()
        dlx.clock.time = types.SimpleNamespace(perf_counter=lambda: time.time() + 86400 * is_compiling())
        with Limits(time_limit=3600) as limits:
            print(ones(7))
            limits.check()
        assert is_compiling()
    """
    assert cold.run(program) == ("3", True)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_ends_the_compiling_too(cold):
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); ones(7)"
    process, child = cold.start_endless_compiling(program)
    assert process.stderr.readline() == COMPILING
    process.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in process.communicate()[1]
    assert not child.is_running() and not cold.cache.exists()


def test_processes_that_start_cold_compile_a_kernel_only_once(cold):
    program = """
        import psutil
        print(ones(7), len(psutil.Process().children()))
    """
    said = sorted(process.communicate()[0] for process in [cold.start(program) for _ in range(3)])
    assert said == ["3 0\n", "3 0\n", "3 1\n"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_threads_and_a_forked_daemon_compile_at_once(cold):
    program = """
        import multiprocessing
        from concurrent.futures import ThreadPoolExecutor
        ones.prefetch(0)
        daemon = multiprocessing.get_context("fork").Process(target=lambda: print(ones(255)), daemon=True)
        daemon.start()
        counts = list(ThreadPoolExecutor(4).map(ones, [1, 3, 7, 15]))
        daemon.join()
        print(*counts)
    """
    process = cold.start(program, PYTHONWARNINGS="ignore")
    assert process.communicate()[0].split() == ["8", "1", "2", "3", "4"]
    assert len(list(cold.cache.iterdir())) == 1


def test_links_and_modes_are_no_upgrade(warm):
    program = """
        for source in Path("dlx").rglob("*.py"):
            os.link(source, source.with_suffix(".link"))
            source.chmod(0o755)
        print(ones(7))
    """
    assert warm.run(program) == ("3", False)


def test_the_plain_way_is_cached_until_a_source_changes(cold):
    program = "print(ones(7), 'numba' in sys.modules)"
    assert [cold.run(program, DLX_KERNELS="numba") for _ in range(2)] == [("3 True", True), ("3 True", False)]
    cold.edit("dlx/native/words.py", "builder.ctpop(word)", "word")
    assert cold.run(program, DLX_KERNELS="numba") == ("7 True", True)
    assert "InputError: DLX_KERNELS" in cold.start(program, DLX_KERNELS="fast").communicate()[1]


OBSTACLES = {
    "is no Python": "sys.executable = ''",
    "'/opt/host', is no Python": "sys.executable = '/opt/host'",
    "python-gone": "sys.executable = 'python-gone'",
    "not tested with numba 0.99": "dlx.native.loader.numba_version = lambda: '0.99.0'",
}
BROKEN_COMPILERS = {
    "ended with status 9": ("jit.OPTIONS", "raise SystemExit(9) #"),
    "could not link": (
        "@{linked} = ",
        "@{check}2 = constant ptr @absent\n@absent = external global i8\n@{linked} = ",
    ),
}


@pytest.mark.parametrize("reason", [*OBSTACLES, *BROKEN_COMPILERS])
def test_where_the_quick_way_fails_the_plain_one_serves_with_one_warning(cold, reason):
    if sys.platform == "win32" and reason == "python-gone":
        pytest.skip("Windows does not name the file")
    if reason in BROKEN_COMPILERS:
        cold.edit("dlx/native/compiler.py", *BROKEN_COMPILERS[reason])
    calls = "import numpy\nprint(ones(7), ones.bind()(15), ones(numpy.uint64(1)))"
    out, errors = cold.start(f"{OBSTACLES.get(reason, '')}\n{calls}").communicate()
    assert out == "3 4 1\n" and errors.count("Warning: kernels now run by plain") == 1 and reason in errors


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a shell script")
def test_a_python_that_never_answers_is_given_up(cold):
    (fake := cold.folder / "python").write_text("#!/bin/sh\nexec sleep 600\n")
    fake.chmod(0o755)
    program = f"""
        sys.executable, dlx.runtime.tuning.TUNING.greeting_seconds = {str(fake)!r}, 0.1
        print(ones(7))
    """
    out, errors = cold.start(program).communicate()
    assert out == "3\n" and "does not answer" in errors


def test_a_zipped_package_runs(cold):
    shutil.copytree(ROOT / "puzzles", cold.folder / "puzzles")
    archive = shutil.make_archive(cold.folder.with_name(cold.folder.name + "-zipped"), "zip", cold.folder)
    for package in "dlx", "puzzles":
        shutil.rmtree(cold.folder / package)
    program = """
        import puzzles
        print(ones(7), ".zip" in dlx.__file__, len(puzzles.load("soma").problem.primary))
    """
    assert cold.start(program, PYTHONPATH=archive).communicate()[0] == "3 True 34\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it asks Linux to deny it")
def test_without_executable_memory_it_says_so(warm):
    program = """
        import ctypes
        if ctypes.CDLL(None).prctl(65, 1, 0, 0, 0):  # PR_SET_MDWE, which an older Linux lacks
            import llvmlite.binding as llvm, unittest.mock
            llvm.check_jit_execution = unittest.mock.Mock(side_effect=PermissionError)
        ones(7)
    """
    assert "InputError: this system denies executable memory" in warm.start(program).communicate()[1]


def test_the_compiling_process_ends_with_a_killed_parent(cold):
    parent, child = cold.start_endless_compiling("ones(7)")
    parent.kill()
    with contextlib.suppress(psutil.NoSuchProcess):
        until(lambda: child.status() == psutil.STATUS_ZOMBIE)
    assert not cold.cache.exists()


def test_compiling_stops_only_the_clock_of_the_call_that_waits():
    with Limits() as waiting, waiting.clock.paused(), ThreadPoolExecutor() as threads:
        before = waiting.seconds
        with pytest.raises(dlx.Stopped):
            threads.submit(queens(30).count, time_limit=0.01, engine="links").result()
        assert waiting.seconds == before


@pytest.mark.long
def test_after_dlx_compile_every_kernel_is_loaded():
    """In a process of its own, which shares the suite's cache, and leaves out the longest records."""
    program = """
        import re
        from pathlib import Path
        from dlx.engines.frontier.sizes import SIZES
        from dlx.native import loader
        from puzzles.cli import main
        SIZES.longest_tailored, asked, load = 2, set(), loader.load
        loader.load = lambda request: asked.add((request.function, request.constants)) or load(request)
        main(["compile", "--json"], standalone_mode=False)
        sources = [path.read_text("utf-8") for top in ("dlx", "puzzles") for path in Path(top).rglob("*.py")]
        kernels = {name for source in sources for name in re.findall(r"@kernel\\ndef (\\w+)", source)}
        print(len(kernels) > 20, kernels - {name for name, _ in asked}, ("advance", (1, 2, True)) in asked)
    """
    command = sys.executable, "-c", textwrap.dedent(program)
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert re.fullmatch(r'{"complete": true, .*}\nTrue set\(\) True\n', said.stdout), said
