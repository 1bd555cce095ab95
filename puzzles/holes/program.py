"""An integer program, solved to proven optimality by HiGHS."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dlx.costs.highs import whole_optimum
from dlx.costs.program import LinearProgram


class Column(NamedTuple):
    """A whole number from 0 to `most`. Each unit earns `gain` and adds `uses` to the rows that it names."""

    gain: int
    most: int
    uses: Mapping[Hashable, int]


def maximise(columns: Sequence[Column], rows: Mapping[Hashable, tuple[int, int]]) -> list[int]:
    """The columns' values with the greatest gain that keep each row within its (low, high). Zeros must do."""
    if not columns:
        return []
    number = {row: k for k, row in enumerate(rows)}
    low, high = np.array(list(rows.values()), float).T.copy()
    program = LinearProgram(
        starts=np.cumsum([0] + [len(column.uses) for column in columns]),
        rows=np.array([number[row] for column in columns for row in column.uses], np.int64),
        values=np.array([amount for column in columns for amount in column.uses.values()], float),
        costs=np.array([-column.gain for column in columns], float),
        low=low,
        high=high,
        option_count=len(columns),
    )
    values: list[int] = whole_optimum(program, np.array([column.most for column in columns], float)).tolist()
    return values
