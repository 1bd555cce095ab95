"""A trace as one page of HTML that needs no other file. `Data` in trace.js describes what it is given."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib import resources
from string import Template
from typing import Any

import numpy as np

import dlx
from dlx import limits
from puzzles.model import Placement
from puzzles.render import palette
from puzzles.render.stage import Stage
from puzzles.render.vector import escaped
from puzzles.showing.narration import Narrator, short
from puzzles.showing.tracing import Filler, Trace

MOST_STEPS, _MOST_OPTIONS, _MOST_ITEMS = 5_000, 20_000, 500


def html(trace: Trace, title: str) -> str:
    options, items = trace.matrix.option_count, trace.matrix.item_count
    if options > _MOST_OPTIONS or items > _MOST_ITEMS:
        raise dlx.InputError(
            f"a page shows at most {_MOST_OPTIONS:,} options and {_MOST_ITEMS} items, and this matrix has "
            f"{options:,} and {items:,}; `dlx trace` can write the steps to a .jsonl file instead"
        )
    return Template(_beside_this("trace.html")).substitute(
        title=escaped(title),
        style=_beside_this("trace.css"),
        data=json.dumps(_data(trace), separators=(",", ":")).replace("<", "\\u003c"),
        script=_beside_this("trace.js"),
        digest=digest_of("trace.js"),
    )


def digest_of(name: str) -> str:
    """How a content security policy names the page's script, trace.js, or its style, trace.css."""
    return f"'sha256-{b64encode(sha256(_beside_this(name).encode()).digest()).decode()}'"


def _beside_this(name: str) -> str:
    return (resources.files(__package__) / name).read_text(encoding="utf-8")


def _data(trace: Trace) -> dict[str, Any]:
    narrator, matrix = Narrator(trace), trace.matrix
    stage = Stage(trace.puzzle) if trace.puzzle else None
    options = [_option(trace, narrator, option) for option in range(len(trace.labels))]
    for turn, option in enumerate(dict.fromkeys(s.option for s in trace.steps if s.option is not None)):
        label = trace.labels[option]
        if stage and isinstance(label, Placement):
            options[option] |= {"picture": stage.piece(label), "color": stage.color(label)}
        else:
            options[option]["color"] = palette.UNUSED if stage else palette.piece_color(turn)
    shown = np.flatnonzero((matrix.degrees > 0) | (matrix.low > 0)).tolist()
    return {
        "engine": trace.engine,
        "complete": trace.complete,
        "board": stage and stage.board(),
        "rows": matrix.option_count,
        "items": [
            {"id": k, "name": short(trace.items[k]), "low": int(matrix.low[k]), "high": int(matrix.high[k])}
            for k in shown
        ],
        "options": options,
        "steps": [
            {
                "kind": step.kind,
                "item": step.item,
                "option": step.option,
                "alive": b64encode(np.packbits(step.alive, bitorder="little").tobytes()).decode(),
                "says": sentence,
            }
            for step, sentence in zip(trace.steps, narrator.sentences(), strict=True)
        ],
    }


def _option(trace: Trace, narrator: Narrator, option: int) -> dict[str, Any]:
    limits.check()
    matrix, label = trace.matrix, trace.labels[option]
    span = slice(*matrix.starts[option : option + 2]) if option < matrix.option_count else slice(0)
    stated = () if isinstance(label, Filler) or option >= matrix.option_count else trace.statement[label]
    colors = {entry.item: short(entry.color) for entry in stated if isinstance(entry, dlx.Colored)}
    entries = [
        [item, amount, colors.get(trace.items[item], str(amount))]
        for item, amount in zip(matrix.items[span].tolist(), matrix.amounts[span].tolist(), strict=True)
    ]
    cells = list(map(short, label.cells)) if isinstance(label, Placement) else []
    return {"name": narrator.row(option), "entries": entries, "cells": cells}
