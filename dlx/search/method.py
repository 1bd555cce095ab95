"""A depth-first engine as it is set up for one problem."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dlx.model.matrix import Array
from dlx.search.cursor import Cursor


class Method:
    """An engine, and its order of the items if it has one. It lends out cursors, which are slow to build."""

    def __init__(
        self,
        engine: str,
        depth: int,
        build: Callable[[], Cursor],
        set_up: int = 0,
        order: Array | None = None,
        caches: bool = False,
    ) -> None:
        """No solution has more options than `depth`, and `set_up` is the work of building the first cursor.

        With `caches`, cursors remember counts.
        """
        self.engine, self.depth, self.set_up = engine, depth, set_up
        self.order, self.caches = order, caches
        self._build = build
        self._idle: list[Cursor] = []

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_idle": []}  # cursors do not survive pickling

    def borrow(self) -> Cursor:
        try:
            cursor = self._idle.pop()
        except IndexError:
            return self._build()
        cursor.forget()
        return cursor

    def give_back(self, cursor: Cursor) -> None:
        self._idle.append(cursor)

    @contextmanager
    def lent(self) -> Iterator[Cursor]:
        cursor = self.borrow()
        try:
            yield cursor
        finally:
            self.give_back(cursor)
