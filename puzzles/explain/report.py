"""A report that can name placements."""

from collections.abc import Hashable

from dlx import explain
from dlx.explain import MOST_LISTED
from puzzles.model import Placement, as_data


class Report(explain.Report):
    """What `explain` found out about a puzzle. `str(report)` is the whole of it in words."""

    def _as_text(self, label: Hashable) -> str:
        if not isinstance(label, Placement):
            return super()._as_text(label)
        cells = " ".join(str(list(cell)) for cell in label.cells[:MOST_LISTED])
        more = len(label.cells) - MOST_LISTED
        return f"{label.piece} on {cells}" + (f" and {more} more" if more > 0 else "")

    def _as_data(self, label: Hashable) -> object:
        return as_data(label) if isinstance(label, Placement) else super()._as_data(label)
