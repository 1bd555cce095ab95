"""When a checkpoint is read and saved."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dlx.errors import InputError, Stopped
from dlx.model.matrix import Array, Matrix
from dlx.runtime.run import Run
from dlx.runtime.state import RunState, Snapshot
from dlx.runtime.tuning import TUNING


class Checkpointer:
    """Holds the last consistent state of a run, and saves that: now and then, at the end, and on a stop.

    Since a state is never changed, an interrupt at any moment finds a whole one. Without a checkpoint
    in the settings, nothing is saved.
    """

    def __init__(self, run: Run, fresh: RunState) -> None:
        self.state, self._run, self._unsaved = fresh, run, False
        self._path = None if run.checkpoint is None else Path(os.path.realpath(run.checkpoint))
        self._next_note, self._next_save = 0.0, run.seconds + TUNING.first_save_seconds

    @contextmanager
    def opened(
        self, fingerprint: Callable[[], str], question: str, group: Array | None = None
    ) -> Iterator[None]:
        """Take up the state in the file, if any. For classes, `group` has the images of the items."""
        if self._path is None:
            yield
            return
        from dlx.runtime import checkpoint_file

        self._problem, self._question = fingerprint(), question
        if group is not None:
            elements = checkpoint_file.digest(*sorted(group.tolist()))
            self._question += f" up to {len(group)} symmetries {elements[:16]}"
        with _locked(self._path):
            if self._path.exists():
                self.state = checkpoint_file.read(self._path, self._problem, self._question)
                self._run.found = self.state.found
            else:
                with _writable(self._path):
                    checkpoint_file.write(self._path, self.state, self._problem, self._question)
            self._run.report()
            try:
                yield
            except (Stopped, KeyboardInterrupt):
                self._save(self._path)
                raise
            self._save(self._path)

    def require_fit(self, snapshot: Snapshot, matrix: Matrix) -> None:
        """Kernels do not check their indices, so those from a file are checked here."""
        for (chosen, excluded, dropped), _ in snapshot.tasks:
            options = max(chosen + excluded, default=-1)
            if options >= matrix.option_count or max(dropped, default=-1) >= matrix.item_count:
                raise self.damage()

    def damage(self) -> InputError:
        return InputError(f"{self._path}: damaged: it names options or items that the problem does not have")

    def note(self, index: int, snapshot: Snapshot | None) -> None:
        """Where one term stands."""
        if snapshot is not None:
            self.state, self._unsaved = self.state.replacing(index, snapshot), True

    def pause(self, index: int, snapshot: Callable[[], Snapshot | None]) -> None:
        """The work stands still: note its state, save it if that is due, and stop if the run must."""
        if self._path is None:
            return self._run.check()
        try:
            self._run.check()
        except Stopped:
            self.note(index, snapshot())
            raise
        if (began := self._run.seconds) >= self._next_note:
            self.note(index, snapshot())
            self._next_note = self._next(began, TUNING.note_seconds)
            if (began := self._run.seconds) >= self._next_save:
                self._save(self._path)
                self._next_save = self._next(began, TUNING.save_seconds)
        return None

    def _save(self, path: Path) -> None:
        from dlx.runtime import checkpoint_file

        if not self._unsaved:
            return
        self._run.report()  # the caller's chance to flush the solutions that this state accounts for
        try:
            checkpoint_file.write(path, self.state, self._problem, self._question)
            self._unsaved = False
        except (OSError, Stopped) as error:  # the second from a cluster that holds the layers
            cause = getattr(error, "strerror", None) or error
            warnings.warn(f"{path}: could not save ({cause}); the last checkpoint stands", stacklevel=1)

    def _next(self, began: float, least_wait: float) -> float:
        """When to do again what has just taken since `began`."""
        return began + max((self._run.seconds - began) / TUNING.saving_share, least_wait)


@contextmanager
def _writable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write a checkpoint there: {error.strerror}") from error


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    import filelock

    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: a checkpoint must be a file in a folder that exists")
    lock = filelock.FileLock(f"{path}.lock", timeout=0, thread_local=False)
    with _writable(path):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{path}: this checkpoint is in use by another run") from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock.release()
