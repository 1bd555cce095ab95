"""Pages of HTML that need no other file: a gallery, and instructions with the viewer."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib import resources
from string import Template

from puzzles.render import figure, vector
from puzzles.render.drawable import Drawable, Sheet
from puzzles.render.instructions import Instructions
from puzzles.render.scene import Scene
from puzzles.render.vector import escaped

_SECTION = """<section>{heading}
<div data-model="{model}"></div>
<h2>To take it apart</h2>
<p>{advice}</p>
<ol>{steps}</ol>
<h2>The pieces in place</h2>
{picture}</section>
"""
_ADVICE = (
    "Drag the puzzle to turn it. Directions are the puzzle's own, as the axes beside it show, and distances "
    "are in cells. To put it together, undo the steps from the last."
)


def _beside_this(name: str) -> str:
    return (resources.files(__package__) / name).read_text(encoding="utf-8")


def viewer_script() -> str:
    """The viewer, as the text of a JavaScript module."""
    return _beside_this("viewer.js")


def _page(title: str, body: str, policy: str = "", script: str = "") -> str:
    page = Template(_beside_this("page.html"))
    return page.substitute(title=escaped(title), body=body, policy=policy, script=script)


def html(drawables: Sequence[Drawable], title: str, color_by: str | None) -> str:
    """A page that shows them all. It has a script only if there are instructions among them."""
    parts, policy, script = [], "", ""
    for number, drawable in enumerate(drawables, 1):
        if isinstance(drawable, Instructions):
            parts.append(_section(drawable, f"Solution {number}", len(drawables) > 1, color_by))
        else:
            picture = vector.svg(figure.page([drawable], color_by=color_by), f"Solution {number}")
            parts.append(f"<figure>{picture}<figcaption>{number}</figcaption></figure>\n")
    if any(isinstance(drawable, Instructions) for drawable in drawables):
        code = viewer_script() + _beside_this("viewers.js")
        policy = f"; script-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        script = f'<script type="module">{code}</script>\n'
        title = title or "Step by step"
    return _page(title or "Solutions", "".join(parts), policy, script)


def single(scene: Scene, title: str) -> str:
    return _page(title, f"<figure>{vector.svg(scene, title)}</figure>\n")


def printed(sheets: Sequence[Scene], title: str) -> str:
    """A page that prints each on A4."""
    body = "".join(f'<figure class="sheet">{vector.svg(sheet, title)}</figure>\n' for sheet in sheets)
    return _page(title, body)


def _section(instructions: Instructions, name: str, headed: bool, color_by: str | None) -> str:
    sentences = instructions.sentences()
    return _SECTION.format(
        heading=f"<h2>{name}</h2>" if headed else "",
        model=escaped(json.dumps(instructions.model(color_by), separators=(",", ":"))),
        advice=_ADVICE if sentences else "No piece has to be parted from another.",
        steps="".join(f"<li>{escaped(sentence)}</li>" for sentence in sentences),
        picture=vector.svg(figure.page([Sheet(instructions._panels())], color_by=color_by), name),
    )
