"""The protocol of the depth-first engines: a cursor is a search of one task that can be paused and split."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from dlx import limits
from dlx.model.matrix import Array, Matrix, Task
from dlx.runtime import prices
from dlx.search.path import ANY_ITEM, DONE, METER, NOTHING, Path
from dlx.transform.restrict import Residue, Restrictor

# The places of the meter's words. Python reads them several times faster so than through the record.
_LEVEL, _NODES, _WORK, _FOUND, _ROWS, _LISTING = (
    list(METER.names or ()).index(name) for name in ("level", "nodes", "work", "found", "rows", "listing")
)
_CLEARED = memoryview(bytes(METER.itemsize)).cast("q")


class Cursor(ABC):
    """One thread's search, whose kernel keeps its place in a `Path`."""

    nbytes = 0  # about the most memory that it will take

    def __init__(self, levels: int) -> None:
        meters = np.zeros(1, METER)
        self.path, self._words = Path.empty(meters[0], levels), meters.view(np.uint8).data.cast("q")
        self.meter = self.path.meter
        self.task = Task()

    def _claim(self, size: int, engine: str) -> None:
        """For a subclass to call before it allocates so many bytes."""
        limits.require_memory(size, f"the {engine} engine")
        self.nbytes = size

    @abstractmethod
    def _enter(self, task: Task) -> bool:
        """Stand at the root of the task. Returns False if the task contradicts itself."""

    @abstractmethod
    def _forks(self) -> Iterator[tuple[int, Task]]:
        """The untried branches of each level that has some, and last the node about to be entered."""

    @abstractmethod
    def _advance(self, budget: int) -> None:
        """Search until the work passes the budget, the buffer is full, or the level is DONE."""

    def forget(self) -> None:  # noqa: B027
        """Drop whatever earlier tasks left behind, so that the work of the next ones repeats."""

    def start(self, task: Task, listing: bool = False) -> None:
        # Should compiling be cancelled below, the whole task is then still open.
        self.task, self._words[:] = task, _CLEARED
        self._words[_LISTING] = listing
        if not self._enter(task):
            self._words[_LEVEL] = DONE

    def advance(self, budget: int) -> bool:
        """Work for about so many nanoseconds. Returns whether the task is finished."""
        words = self._words
        words[_ROWS] = 0
        if words[_LEVEL] != DONE:
            self._advance(int(budget))
        return words[_LEVEL] == DONE

    @property
    def found(self) -> int:
        """The solutions of this task so far. None of them is in an open task."""
        return self._words[_FOUND]

    @property
    def nodes(self) -> int:
        return self._words[_NODES]

    @property
    def work(self) -> int:
        return self._words[_WORK]

    @property
    def start_work(self) -> int:
        """About what it costs to start a task."""
        return prices.ROUTINE

    def solutions(self) -> Array:
        """Those met in the last advance, one a row: NOTHING as padding, then the options in order."""
        count, chosen = self._words[_ROWS], self.task.chosen
        levels = self.path.levels
        rows = np.empty((count, levels + len(chosen)), np.int32)
        rows[:, :levels] = self.path.buffer[: count * levels].reshape(count, levels)
        rows[:, levels:] = chosen
        rows.sort(axis=1)
        return rows

    def taken(self) -> Array:
        """The options on the path, without those that the task chose."""
        options = self.path.option[: max(self._words[_LEVEL], 0)]
        taken: Array = options[options != NOTHING]
        return taken

    def open_tasks(self) -> list[Task]:
        """Everything that is still to be searched, in the order in which the cursor would do it."""
        if self._words[_LEVEL] == DONE:
            return []
        return [task for _, task in self._forks()][::-1]

    def split(self) -> Task | None:
        """Give away the untried branches nearest to the root, if there are any."""
        depth = self._words[_LEVEL]
        if depth == DONE or not self.path.left[:depth].any():
            return None
        level, task = next(self._forks())
        self._abandon(level)
        return task

    def _abandon(self, level: int) -> None:
        self.path.left[level] = 0


class MatrixCursor(Cursor):
    """A cursor on a matrix. An engine supplies `_start` and `_advance`; the rest is read off the path."""

    def __init__(self, matrix: Matrix, levels: int) -> None:
        super().__init__(levels)
        self.matrix, self._restrictor = matrix, Restrictor(matrix)

    @abstractmethod
    def _start(self, left: Residue) -> None:
        """Stand at the root of what is left."""

    def _enter(self, task: Task) -> bool:
        if (left := self._restrictor.residue(task)) is not None:
            self._start(left)
        return left is not None

    @property
    def start_work(self) -> int:
        return super().start_work + 2 * len(self.matrix.items)

    def _forks(self) -> Iterator[tuple[int, Task]]:
        depth = self._words[_LEVEL]
        chosen, excluded, dropped = list(self.task.chosen), list(self.task.excluded), self.task.dropped
        decided = {*chosen, *excluded}
        for level in range(depth):
            item, option = int(self.path.item[level]), int(self.path.option[level])
            tried = [other for other in self._options_before(item, option) if other not in decided]
            if self.path.left[level]:
                yield level, Task(tuple(chosen), (*excluded, *tried, option), dropped)
            if option == NOTHING or item == ANY_ITEM or self.matrix.high[item] > 1:
                excluded += tried  # otherwise they clash with the option anyway
                decided.update(tried)
            if option != NOTHING:
                chosen.append(option)
                decided.add(option)
        yield depth, Task(tuple(chosen), tuple(excluded), dropped)

    def _options_before(self, item: int, option: int) -> list[int]:
        options = np.arange(self.matrix.option_count) if item == ANY_ITEM else self.matrix.options_of(item)
        before: list[int] = (options if option == NOTHING else options[options < option]).tolist()
        return before


class RankedCursor(MatrixCursor):
    """A cursor that can try the options in another order. It cannot be split while it does."""

    def __init__(self, matrix: Matrix, levels: int) -> None:
        super().__init__(matrix, levels)
        self.ranking: Array | None = None

    def forget(self) -> None:
        self.ranking = None

    def _ranked(self, alive: Array) -> Array:
        return alive.nonzero()[0] if self.ranking is None else self.ranking[alive[self.ranking]]
