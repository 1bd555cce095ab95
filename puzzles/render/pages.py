"""Pages of HTML that need no other file: a gallery, and instructions with the viewer."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib import resources

from puzzles.render import figure, vector
from puzzles.render.drawable import Drawable, Sheet
from puzzles.render.instructions import Instructions
from puzzles.render.scene import Scene
from puzzles.render.vector import escaped

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{policy}">
<title>{title}</title>
<style>
body {{ margin: 0; padding: 1rem; background: #f3f4f7; color: #1f2430; font: 16px system-ui, sans-serif }}
h1 {{ margin: 0 0 1rem; font-size: 1.4rem; text-align: center; overflow-wrap: anywhere }}
h2 {{ font-size: 1.1rem }}
main {{ display: flex; flex-wrap: wrap; gap: 1rem; justify-content: center }}
figure, section {{ margin: 0; padding: .5rem; background: #fff; border-radius: 12px }}
figure, section {{ min-width: 0; box-shadow: 0 1px 3px #0002; overflow-wrap: anywhere }}
figure {{ break-inside: avoid }}
section {{ width: 60rem; padding: 1rem }}
figcaption {{ color: #5d6675; font-size: .85rem; text-align: center }}
svg {{ display: block; max-width: 100%; height: auto }}
ol {{ columns: 20rem; padding-left: 0; list-style-position: inside }}
button {{ padding: .5rem .8rem; border: 1px solid #aab1bf; border-radius: 8px }}
button {{ background: #fff; color: inherit; font: inherit }}
button:hover {{ background: #eef0f4 }}
.sheet {{ width: 210mm; padding: 0 }}
.sheet svg {{ width: 100% }}
@page sheet {{ size: A4; margin: 0 }}
@media print {{
  body:has(.sheet) {{ page: sheet; padding: 0; background: none }}
  body:has(.sheet) h1 {{ display: none }}
  main:has(.sheet) {{ display: block }}
  .sheet {{ height: 296mm; overflow: hidden; box-shadow: none }}
}}
</style>
</head>
<body>
<h1>{title}</h1>
<main>
{body}</main>
{script}</body>
</html>
"""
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
# A page may hold a thousand solutions, so only those in sight have a viewer.
_START = """
const viewers = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && !viewers.has(target)) {
      viewers.set(target, new Viewer(target, JSON.parse(target.dataset.model)));
    }
    const [oldest] = viewers.keys();
    if (viewers.size > 5 && oldest !== target) {
      oldest.style.minHeight = `${oldest.offsetHeight}px`;
      viewers.get(oldest).destroy();
      viewers.delete(oldest);
    }
  }
});
for (const holder of document.querySelectorAll("[data-model]")) watcher.observe(holder);
"""


def viewer_script() -> str:
    """The viewer, as the text of a JavaScript module."""
    return (resources.files(__package__) / "viewer.js").read_text(encoding="utf-8")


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
        code = viewer_script() + _START
        policy = f"; script-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        script = f'<script type="module">{code}</script>\n'
        title = title or "Step by step"
    return _PAGE.format(
        title=escaped(title or "Solutions"), body="".join(parts), policy=policy, script=script
    )


def printed(sheets: Sequence[Scene], title: str) -> str:
    """A page that prints each on A4."""
    body = "".join(f'<figure class="sheet">{vector.svg(sheet, title)}</figure>\n' for sheet in sheets)
    return _PAGE.format(title=escaped(title), body=body, policy="", script="")


def _section(instructions: Instructions, name: str, headed: bool, color_by: str | None) -> str:
    sentences = instructions.sentences()
    return _SECTION.format(
        heading=f"<h2>{name}</h2>" if headed else "",
        model=escaped(json.dumps(instructions.model(color_by), separators=(",", ":"))),
        advice=_ADVICE if sentences else "No piece has to be parted from another.",
        steps="".join(f"<li>{escaped(sentence)}</li>" for sentence in sentences),
        picture=vector.svg(figure.page([Sheet(instructions._panels())], color_by=color_by), name),
    )
