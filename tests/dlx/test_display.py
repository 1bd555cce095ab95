"""A problem at the prompt and in a notebook."""

import sys
from types import SimpleNamespace
from unittest.mock import Mock

from oracle import dominoes

import dlx


def test_options_print_as_a_mapping():
    assert repr(dlx.Problem({"A": [1, 2], "B": [2]}).options) == "{'A': (1, 2), 'B': (2,)}"
    assert repr(dlx.Problem([[k] for k in range(60)]).options).endswith("49: (49,), ... and 10 more}")


def test_a_notebook_gets_the_sizes_and_a_corner_of_the_matrix():
    html = dlx.Problem({"<b>": [dlx.Amount("a", 2), "<i>"]}, bounds={"a": (2, None)})._repr_html_()
    assert "1 options, 2 primary items" in html and "<b>" not in html and "<i>" not in html
    assert "<td>≥2</td><td>1</td>" in html and "<th>&lt;b&gt;</th><td>2</td><td>1</td>" in html
    assert len(dominoes(20, 20)._repr_html_()) < 6000


def test_a_notebook_gets_one_bar_that_is_redrawn(monkeypatch, tune):
    tune(report_seconds=0, first_try=0)
    display = Mock()
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: Mock(kernel=True)))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    assert dominoes(4, 4).count(progress=True) == 36 == dominoes(4, 4).count(progress=False)
    assert display.call_count == 1
    assert display.return_value.update.call_args.args[0]["text/plain"].startswith("100.0%  36 found")


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    dominoes(4, 4).count(progress=True)
    assert "100.0%  36 found" in capsys.readouterr().err
