"""A sweep under way as plain arrays, which depend on no heuristic.

options, starts   the schedule: step s decides options[starts[s]:starts[s + 1]]
mirror, turns     the symmetry to meet by (empty for none), and the halfway and meeting steps
offsets, widths   the bits of each field in a state; layout.py says what they mean
tally             the work so far, for the progress and the forecast only
reaching_*        the layer: its `step`, its `factor` in bytes, lowest first, and its chunks 0, 1, ...
finishing_*       after the halfway step, the ways to finish from each state at the meeting step
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

from dlx.engines.frontier.arrays import TALLY
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.schedule import LARGEST_STEP, Schedule, usable
from dlx.engines.frontier.tracks import Track
from dlx.errors import InputError
from dlx.model.matrix import Array, Matrix


@dataclass
class Position:
    layout: FieldLayout
    track: Track
    finishing: Layer | None = None

    @property
    def reaching(self) -> Layer:
        return self.track.layer

    @property
    def layers(self) -> list[Layer]:
        return [self.reaching] if self.finishing is None else [self.reaching, self.finishing]


def pack(position: Position, tally: Array) -> dict[str, Array]:
    layout, schedule = position.layout, position.layout.schedule
    arrays = {
        "options": schedule.options,
        "starts": schedule.starts,
        "mirror": np.zeros(0, np.int64) if schedule.mirror is None else schedule.mirror,
        "turns": np.array([schedule.halfway, schedule.meeting]),
        "offsets": layout.offsets,
        "widths": layout.widths,
        "tally": tally.copy(),
    }
    for name, layer in ("reaching", position.reaching), ("finishing", position.finishing):
        if layer is not None:
            factor = layer.factor.to_bytes(layer.factor.bit_length() // 8 + 1, "little")
            arrays |= {
                f"{name}_step": np.array([layer.step]),
                f"{name}_factor": np.frombuffer(factor, np.uint8),
            }
            arrays |= {f"{name}_{number}": chunk for number, chunk in enumerate(layer.chunks)}
    return arrays


def unpack(arrays: Mapping[str, Array], matrix: Matrix) -> tuple[Position, Array]:
    """The position and the tally. The kernels check no index, so all that they rely on is checked here."""
    try:
        layout = _layout(arrays, matrix)
        position = Position(layout, Track(_layer(arrays, "reaching", layout)))
        if "finishing_step" in arrays:
            position.finishing = _layer(arrays, "finishing", layout)
        elif layout.schedule.mirror is not None:
            _require(position.reaching.step <= layout.schedule.halfway)
        return position, _integers(arrays["tally"])[list(TALLY)]
    except (LookupError, TypeError, ValueError) as error:
        raise InputError("the saved frontier is damaged, or belongs to another problem") from error


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _integers(array: Array) -> Array:
    return np.require(array.astype(np.int64, casting="safe", copy=False), requirements=["C", "W", "A"])


def _layout(arrays: Mapping[str, Array], matrix: Matrix) -> FieldLayout:
    options, starts, mirror, offsets = (
        _integers(arrays[key]) for key in ("options", "starts", "mirror", "offsets")
    )
    halfway, meeting = _integers(arrays["turns"]).tolist()
    sizes = np.diff(starts)
    _require(np.array_equal(np.sort(options), usable(matrix)))
    _require(starts[0] == 0 and starts[-1] == len(options) and ((sizes > 0) & (sizes <= LARGEST_STEP)).all())
    _require(not len(mirror) or np.array_equal(np.sort(mirror), np.arange(matrix.item_count)))
    _require(0 <= halfway <= meeting < len(starts))
    layout = FieldLayout(
        matrix, Schedule(options, starts, mirror if len(mirror) else None, halfway, meeting), offsets
    )
    _require(np.array_equal(layout.widths, arrays["widths"]) and offsets.shape == layout.widths.shape)
    _require(((offsets >= 0) & (layout.shift + layout.widths <= 64)).all())
    return layout


def _layer(arrays: Mapping[str, Array], name: str, layout: FieldLayout) -> Layer:
    keys = takewhile(arrays.__contains__, (f"{name}_{number}" for number in count()))
    chunks = [arrays[key] for key in keys]
    (step,) = _integers(arrays[f"{name}_step"]).tolist()
    _require(0 <= step <= layout.schedule.end)
    _require(all(len(chunk.shape) == 2 and chunk.shape[1] > layout.words for chunk in chunks))
    return Layer(step, layout.words, chunks, int.from_bytes(arrays[f"{name}_factor"].tobytes(), "little"))
