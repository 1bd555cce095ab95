"""A report that can name placements."""

from collections.abc import Hashable

from dlx import explain
from dlx.explain import MOST_LISTED
from dlx.wording import first_few
from puzzles.model import Placement, as_data


class Report(explain.Report):
    """What `explain` found out about a puzzle. `str(report)` is the whole of it in words."""

    def _as_text(self, label: Hashable) -> str:
        if not isinstance(label, Placement):
            return super()._as_text(label)
        cells = [str(list(cell)) for cell in label.cells]
        return f"{label.piece} on {first_few(cells, MOST_LISTED, ' ')}"

    def _as_data(self, label: Hashable) -> object:
        return as_data(label) if isinstance(label, Placement) else super()._as_data(label)
