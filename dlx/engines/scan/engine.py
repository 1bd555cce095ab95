"""The scan engine: what it takes, and what it costs to set up."""

from collections.abc import Iterator
from functools import partial

from dlx.engines.scan.cursor import Scan
from dlx.engines.scan.tables import ScanTables
from dlx.model.matrix import Matrix
from dlx.runtime import Refusal, prices
from dlx.search.engine import SearchEngine
from dlx.search.method import Method
from dlx.subproblem import PreparedMatrix


class ScanEngine(SearchEngine):
    name, follows_order = "scan", True

    def refusal(self, matrix: Matrix) -> str | None:
        return ScanTables.refusal_of(matrix)

    def set_up(self, matrix: Matrix) -> int:
        return prices.ENTRY * len(matrix.items)

    def make_methods(self, prepared: PreparedMatrix) -> Iterator[Method]:
        """One for each good order of the items."""
        refusals = []
        for order in prepared.orders:
            tables = ScanTables(prepared.matrix, order)
            if refusal := tables.refusal():
                refusals.append(refusal)
            else:
                yield Method(
                    self.name, prepared.matrix.depth, partial(Scan, tables), tables.table_bytes, order, True
                )
        if len(refusals) == len(prepared.orders):
            raise Refusal(self.name, refusals[0])


ENGINE = ScanEngine()
