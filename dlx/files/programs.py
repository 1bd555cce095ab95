"""Reading a 0/1 integer program, as MPS or LP text: each variable is an option, and each row an item."""

import math
import re
import tempfile
from pathlib import Path

import highspy
import numpy as np

from dlx import limits
from dlx.errors import InputError, warn
from dlx.files.listing import Contents
from dlx.files.storage import too_many_entries
from dlx.model.description import unused_name
from dlx.model.encoding import MOST_AMOUNTS, Entries
from dlx.model.matrix import starts_of
from dlx.wording import shown

_LAST_LINE = {"mps": "ENDATA", "lp": "end"}


def parse(text: str, name: str, max_entries: int, format: str) -> Contents:
    if not re.search(rf"(?im)^\s*{_LAST_LINE[format]}\b", text):
        raise InputError(
            f"{name}: it has no line {_LAST_LINE[format]!r}, so it is cut off or no {format} file"
        )
    program = limits.waited_for(lambda: _read_by_highs(text, name, format))
    labels, items = list(program.col_names_), list(program.row_names_)
    starts, rows = np.array(program.a_matrix_.start_, np.int64), np.array(program.a_matrix_.index_, np.int64)
    amounts = np.array(program.a_matrix_.value_)
    if len(rows) > max_entries:
        raise too_many_entries(name, max_entries)
    _require_binary(program, name)
    if (wrong := np.flatnonzero((amounts < 1) | (amounts % 1 != 0) | (amounts > MOST_AMOUNTS))).size:
        entry = wrong[rows[wrong].argmin()]
        column = labels[np.searchsorted(starts, entry, side="right") - 1]
        raise InputError(
            f"{name}: row {shown(items[rows[entry]])}: the coefficient of {shown(column)} is "
            f"{amounts[entry]:g}, and must be a whole number from 1 to {MOST_AMOUNTS:,}"
        )
    bounds = _bounds(items, program.row_lower_, program.row_upper_)
    costs, constant = list(map(float, program.col_cost_)), program.offset_

    # An option without an item is never chosen, so a variable that is in no row gets an item of its own.
    sizes = np.diff(starts)
    own_bounds: list[tuple[int, int | None]] = [(0, 1)] * int((sizes == 0).sum())
    if constant:  # it is the cost of one more option, which every solution has
        labels.append(unused_name("constant", labels))
        costs.append(constant)
        sizes = np.append(sizes, 0)
        own_bounds.append((1, 1))
    alone = np.flatnonzero(sizes == 0)
    places = starts_of(sizes)[alone]
    rows, amounts = (
        np.insert(rows, places, len(bounds) + np.arange(len(alone))),
        np.insert(amounts, places, 1),
    )
    for column, bound in zip(alone.tolist(), own_bounds, strict=True):
        bounds[unused_name(labels[column], bounds)] = bound

    if program.sense_ == highspy.ObjSense.kMaximize and any(costs):
        warn(f"{name}: the model maximizes, so the costs are its objective with the sign changed")
        costs = [-cost for cost in costs]
    several = amounts.astype(np.int64) if (amounts > 1).any() else None
    entries = Entries(labels, list(bounds), starts_of(np.maximum(sizes, 1)), rows, amounts=several)
    return Contents(entries, (), bounds, [int(cost) if cost.is_integer() else cost for cost in costs])


def _read_by_highs(text: str, name: str, format: str) -> highspy.HighsLp:
    """HiGHS only warns where it leaves something out, so that is refused too."""
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    log: list[str] = []
    highs.setOptionValue("log_to_console", False)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with tempfile.TemporaryDirectory() as folder:  # it reads only from a path
        path = Path(folder, f"model.{format}")
        path.write_text(text, encoding="utf-8")
        status = highs.readModel(str(path))
    remarks = [" ".join(line.replace(str(path), name).split()) for line in log]
    faults = [line for line in remarks if re.match(r"ERROR|WARNING.*(ignor|uplicate|same name)", line)]
    if faults or status == highspy.HighsStatus.kError or not highs.getNumCol():
        cause = faults[0].partition(": ")[2] if faults else "it finds no variables"
        raise InputError(f"{name}: HiGHS cannot read this as {format}: {cause}")
    if highs.getHessianNumNz():
        raise InputError(f"{name}: the objective is quadratic, and must be linear")
    program = highs.getLp()
    if len(set(program.row_names_)) < program.num_row_ or len(set(program.col_names_)) < program.num_col_:
        raise InputError(f"{name}: two rows or two columns have the same name")
    return program


def _require_binary(program: highspy.HighsLp, name: str) -> None:
    kinds = program.integrality_ or [highspy.HighsVarType.kContinuous] * program.num_col_
    for column, kind, low, high in zip(
        program.col_names_, kinds, program.col_lower_, program.col_upper_, strict=True
    ):
        if kind != highspy.HighsVarType.kInteger:
            raise InputError(f"{name}: column {shown(column)} is not binary: it may take fractions")
        if (low, high) != (0, 1):
            raise InputError(
                f"{name}: column {shown(column)} is not binary: it goes from {low:g} to {high:g}"
            )


def _bounds(rows: list[str], lowers: list[float], uppers: list[float]) -> dict[str, tuple[int, int | None]]:
    """In whole numbers of 0 or more. A row that has none adds an item that no option covers."""
    bounds: dict[str, tuple[int, int | None]] = dict.fromkeys(rows, (0, None))
    for row, lower, upper in zip(rows, lowers, uppers, strict=True):
        if (low := math.ceil(max(lower, 0))) <= upper:
            bounds[row] = low, None if upper == math.inf else math.floor(upper)
        else:
            bounds[unused_name(f"{row} (no sum fits its bounds)", bounds)] = 1, 1
    return bounds
