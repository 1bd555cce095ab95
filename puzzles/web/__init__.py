"""`dlx serve`: a page on which to draw puzzles and see them solved.

    static/ (the page) → guard → app → jobs (threads, limits) → the actions

The actions are in editing, pieces, searching, judging, designing, showing and saving.

The server keeps nothing between requests: each one brings its puzzle (`sources`).
The page's own state is described in static/state.js.
"""

from collections.abc import Callable
from importlib.util import find_spec

from dlx import InputError


def serve(
    port: int | None = None, open_browser: bool = True, announce: Callable[[str], None] = print
) -> None:
    """Serve the page on 127.0.0.1 until Ctrl-C. `announce` is given its address."""
    if missing := [name for name in ("starlette", "uvicorn") if find_spec(name) is None]:
        advice = """install the web extra: pip install ".[web]" in the project's folder"""
        raise InputError(f"`dlx serve` needs {' and '.join(missing)}; {advice}")
    from puzzles.web import server

    server.run(port, open_browser, announce)
