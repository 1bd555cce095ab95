"""What all the cursors share that scan one matrix in one order."""

from functools import cached_property

from dlx import limits
from dlx.engines.scan.arrays import LookupTables
from dlx.engines.scan.layout import StateLayout, with_exact_items
from dlx.engines.scan.lookups import TABLE_BYTES, lookup_tables, tested_bytes
from dlx.model.matrix import Array, Matrix

_MOST_WORDS = 64
_TOO_WIDE = f"its state holds {64 * _MOST_WORDS} bits, and these items need more"
_MOST_BYTES = 1 << 28


class ScanTables:
    """A matrix prepared for scanning in one order. Cursors share it."""

    def __init__(self, matrix: Matrix, order: Array) -> None:
        self.real_options = matrix.option_count
        self.matrix, self._order = with_exact_items(matrix, order)

    @cached_property
    def layout(self) -> StateLayout:
        return StateLayout.of(self.matrix, self._order)

    @cached_property
    def _tested(self) -> Array:
        return tested_bytes(self.matrix, self.layout)

    @cached_property
    def table_bytes(self) -> int:
        lookups = len(self._tested) * int(self._tested.sum(axis=1).max(initial=0))
        return lookups * TABLE_BYTES + self.matrix.option_count * self.layout.words * 8

    @cached_property
    def lookups(self) -> LookupTables:
        limits.require_memory(self.table_bytes + 30 * len(self.matrix.items), "the scan engine")
        return lookup_tables(self.matrix, self.layout, self._tested)

    @staticmethod
    def refusal_of(matrix: Matrix) -> str | None:
        if matrix.colors.any():
            return "it does not take colors"
        return _TOO_WIDE if matrix.item_count > 64 * _MOST_WORDS else None

    def refusal(self) -> str | None:
        if refusal := self.refusal_of(self.matrix):
            return refusal
        if self.layout.words > _MOST_WORDS:
            return _TOO_WIDE
        if self.table_bytes > _MOST_BYTES:
            return f"its tables would take {self.table_bytes >> 20} MB, and may take {_MOST_BYTES >> 20}"
        return None
