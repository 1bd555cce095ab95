"""The public face of Problem: its input, its errors, and its limits."""

import pickle
import signal
import threading
from itertools import islice

import numpy as np
import pytest
import scipy.sparse
from oracle import dominoes, queens, random_case

import dlx
from dlx import Colored, InputError, Problem

# The example in Knuth's "Dancing Links" (2000).
ROWS = [
    [0, 0, 1, 0, 1, 1, 0],
    [1, 0, 0, 1, 0, 0, 1],
    [0, 1, 1, 0, 0, 1, 0],
    [1, 0, 0, 1, 0, 0, 0],
    [0, 1, 0, 0, 0, 0, 1],
    [0, 0, 0, 1, 1, 0, 1],
]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        np.array(ROWS, bool),
        np.asfortranarray(ROWS, np.float32),
        np.repeat(np.array(ROWS, ">i2"), 2, axis=1)[:, ::2],
        scipy.sparse.coo_matrix(ROWS),
        scipy.sparse.csc_array(np.array(ROWS)),
    ],
)
def test_from_matrix(rows):
    assert list(Problem.from_matrix(rows).solutions()) == [(0, 3, 4)]


def test_an_empty_column_must_still_be_covered():
    assert Problem.from_matrix([[1, 0]]).count() == 0
    assert Problem.from_matrix([[1, 0]], secondary=[1]).count() == 1


def test_labels_come_back_in_the_order_given():
    problem = Problem({"z": "ab", ("t", 1): iter("c"), None: {"a", "b"}, 0: np.array(["c"])})
    assert set(problem.solutions()) == {("z", ("t", 1)), ("z", 0), (("t", 1), None), (None, 0)}
    assert problem.options["z"] == ("a", "b")
    assert list(problem.options) == ["z", ("t", 1), None, 0]


def test_edge_cases():
    assert list(Problem([]).solutions()) == [()]
    assert Problem([["a"], ["a"]]).count() == 2
    assert Problem([["a"]] * 5, bounds={"a": (0, None)}).count() == 32
    assert Problem([["a"]] * 5, bounds={"a": 10**30}).count() == 0
    assert Problem([["a:r"], ["a:g"]]).solve() == (0, 1)
    with pytest.warns(UserWarning, match="option 0 has no primary item"):
        assert list(Problem([["s"], []], secondary=["s"]).solutions()) == [()]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Problem([["a"], ["b", "c", "b"]]), "option 1: item 'b' appears twice"),
        (lambda: Problem({"x": ["a", "b"]}, ["a"]), "option 'x': item 'b' is neither"),
        (lambda: Problem([["a"]], ["a"], ["a"]), "'a' is declared twice"),
        (lambda: Problem([[Colored("a", 1)]]), "has a color, but is not secondary"),
        (lambda: Problem([["a"], [["b"]]]), "option 1: .*hashable"),
        (lambda: Problem([["a"], 3]), "option 1: expected a list"),
        (lambda: Problem([["a"]], bounds={"a": (2, 1)}), "bounds of 'a'"),
        (lambda: Problem([["a"]], bounds={"a": 1.5}), "bounds of 'a'"),
        (lambda: Problem([["a"]], ["a"], bounds={"b": 1}), "bounds: 'b' is not an item"),
        (lambda: Problem([["a", "s"]], secondary="s", bounds={"s": 1}), "only a primary"),
        (lambda: Problem([["a"]], costs=[1, 2]), "2 for 1 options"),
        (lambda: Problem([["a"]], costs=[float("nan")]), "between -1e300 and 1e300"),
        (lambda: Problem([["a"]], order=["b"]), "order: 'b'"),
        (lambda: Problem(["ab", "c"], symmetries=[{"a": "c", "c": "a"}]), "symmetry 0: it takes option"),
        (
            lambda: Problem(["a", "a", "b"], symmetries=[{}, {"a": "b", "b": "a"}]),
            "symmetry 1: it takes option",
        ),
        (lambda: Problem(["a", "b"], symmetries=[{"a": "b"}]), "two items go to 'b'"),
        (lambda: Problem("aabb", bounds={"a": 2}, symmetries=[{"a": "b", "b": "a"}]), "bounds"),
        (lambda: Problem.from_matrix([[1, 0], [0, 2]]), "row 1, column 1: expected 0 or 1, got 2"),
        (lambda: Problem.from_matrix([[1, 0], [1]]), "row 1 has 1 columns"),
        (lambda: Problem.from_matrix([["1"]]), "got '1'"),
        (lambda: Problem.from_matrix([[np.nan]]), "got nan"),
        (lambda: Problem.from_arrays([0, 1], [1], ["a"]), "entries"),
        (lambda: Problem.from_arrays([0, 2], [0], ["a"]), "starts"),
        (lambda: Problem(["a"]).given([1]), "1 is not the label"),
        (lambda: Problem(["a"]).given([-1]), "-1 is not the label"),
        (lambda: Problem(["a"]).without(["b"]), "'b' is not an item"),
        (lambda: Problem(["a"]).count(up_to="rotation"), "up_to"),
        (lambda: Problem(["a"]).count(engine="quick"), "engine: expected one of"),
        (lambda: Problem(["a"]).solutions(threads=0), "threads"),
        (lambda: Problem(["a"]).solutions(limit=-1), "limit"),
        (lambda: Problem(["a"]).count(time_limit=float("nan")), "time_limit"),
        (lambda: Problem(["a"]).cheapest(), "no costs"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_a_misspelt_setting():
    with pytest.raises(TypeError, match="did you mean 'threads'"):
        Problem(["a"]).count(thread=1)


def test_check_accepts_just_the_solutions():
    for case in map(random_case, range(120)):
        if len(case.options) <= 8:
            problem, expected = case.problem(), case.solutions()
            for bits in range(1 << len(case.options)):
                subset = tuple(k for k in range(len(case.options)) if bits >> k & 1)
                if subset in expected:
                    problem.check(subset)
                else:
                    with pytest.raises(InputError):
                        problem.check(subset)


def test_check_knows_given_and_without():
    problem = Problem(["a", "a", "b"])
    for narrowed, solution in [
        (problem, (0, 0, 2)),
        (problem.given([1]), (0, 2)),
        (problem.without("b"), (0, 2)),
    ]:
        with pytest.raises(InputError):
            narrowed.check(solution)
    problem.without("b").check([0])


def test_spare_limits_the_uncovered_secondary_items():
    def problem(spare):
        entries = [0, 1, 0, 1, 2, 0, 1, 2, 3]
        return Problem.from_arrays([0, 2, 5, 9], entries, "pxyz", secondary="xyz", spare=spare)

    assert [sorted(problem(spare).solutions()) for spare in (0, 1, 2)] == [
        [(2,)],
        [(1,), (2,)],
        [(0,), (1,), (2,)],
    ]
    with pytest.raises(InputError, match="2 secondary items are uncovered"):
        problem(1).check([0])


def test_results_repeat_and_survive_pickling():
    problem = dominoes(6, 8)
    first = list(problem.solutions())
    assert len(set(first)) == 167089  # OEIS A099390
    assert list(problem.solutions(limit=50_000)) == first[:50_000]
    assert list(pickle.loads(pickle.dumps(problem)).solutions()) == first


def test_iterators_are_lazy_and_independent():
    problem = dominoes(20, 20)
    one, other = problem.solutions(), problem.solutions()
    assert list(islice(one, 3000)) == list(islice(other, 3000))
    problem.check(next(one))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("engine", ["auto", "links", "bits", "scan"])
def test_a_stopped_run_gives_no_answer(engine, threads):
    with pytest.raises(dlx.Stopped, match="time limit"):
        queens(24).count(engine=engine, threads=threads, time_limit=0.1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("dlx_")]


def test_ctrl_c_as_a_thread_starts_does_not_harm_the_next_count(monkeypatch, ctrl_c):
    problem, start = queens(12), threading.Thread.start

    def interrupted(thread):
        start(thread)
        signal.raise_signal(signal.SIGINT)

    for _ in range(10):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(threading.Thread, "start", interrupted)
            problem.count(threads=2, engine="bits")
        assert problem.count(threads=2, engine="bits") == 14200


def test_cancel_stops_a_listing_and_says_how_many_were_found():
    cancel, taken = threading.Event(), 0
    with pytest.raises(dlx.Stopped) as stop:
        for taken, _ in enumerate(dominoes(10, 10).solutions(cancel=cancel), 1):
            if taken == 1234:
                cancel.set()
    assert stop.value.found == taken == 1234


def test_progress_rises_and_ends_with_the_answer(tune):
    tune(report_seconds=0)
    reports = []
    assert queens(11).count(engine="links", threads=1, progress=reports.append) == 2680
    for field in ("found", "nodes", "fraction", "seconds"):
        values = [getattr(report, field) for report in reports]
        assert values == sorted(values) and len(set(values)) > 3
    assert reports[-1][:2] == ("links", 2680) and reports[-1].fraction == 1


def test_memory_limit():
    with pytest.raises(dlx.Stopped, match=r"needs about .* memory limit"):
        dominoes(40, 40).count(engine="frontier", memory_limit=1 << 20)
    assert dominoes(8, 8).count(memory_limit=1) == 12988816  # a search can finish this one


def test_a_group_too_large_to_list_still_helps_a_plain_count():
    pairs = [[("row", r), ("column", c)] for r in range(9) for c in range(9)]
    swaps = [{("row", r): ("row", r + 1), ("row", r + 1): ("row", r)} for r in range(8)]
    problem = Problem(pairs, symmetries=swaps)
    assert problem.count(engine="bits") == 362880
    with pytest.raises(InputError, match="limit"):
        problem.count(up_to="symmetry")


def test_a_color_written_as_in_xcover_is_refused_with_both_spellings(recwarn):
    options = [["a", "x:A"], ["b", "x:A"]]
    with pytest.raises(InputError, match=r"dlx\.Colored\('x', 'A'\).*`primary`"):
        Problem(options, secondary=["x"])
    with pytest.raises(InputError, match=r"dlx\.Colored\('x', 'A'\)"):
        Problem(options, primary=["a", "b"], secondary=["x"])
    assert Problem([[item, Colored("x", "A")] for item in "ab"], secondary=["x"]).count() == 1
    assert Problem(options, primary=["a", "b", "x:A"], secondary=["x"]).count() == 0
    assert not recwarn


@pytest.mark.parametrize(("used", "secondary"), [("X", ["x"]), (1, ["1"]), ("x ", ["x"]), ("gym", "gym")])
def test_a_secondary_item_that_is_spelt_in_two_ways_is_refused(used, secondary):
    options = [["a"], ["a", used]]
    with pytest.raises(InputError, match=r"in the list `secondary`.*`primary`"):
        Problem(options, secondary=secondary)
    assert Problem(options, secondary=[used]).count() == 2
    assert Problem(options, primary=["a", used], secondary=secondary).count() == 1


def test_a_secondary_item_that_no_option_uses_is_warned_of():
    with pytest.warns(UserWarning, match="no option uses the secondary item 'y'"):
        assert Problem([["a", "x"]], secondary=["x", "y"]).count() == 1


def test_a_symmetry_must_keep_the_colors():
    def problem(*colors):
        options = [
            [p, dlx.Colored(a, color)]
            for (p, a), own in zip(["pa", "qb"], colors, strict=True)
            for color in own
        ]
        return dlx.Problem(options, secondary="ab", symmetries=[{"p": "q", "q": "p", "a": "b", "b": "a"}])

    assert problem(["red", "green"], ["green", "red"]).count("symmetry") == 3
    for other in ["green", "blue"], ["red", "green", "blue"]:
        with pytest.raises(dlx.InputError, match=r"symmetry 0: .* not given the same colors"):
            problem(["red", "green"], other)
