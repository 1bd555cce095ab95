"""When a checkpoint is read and saved."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from dlx import limits
from dlx.errors import InputError, Stopped
from dlx.runtime.run import Run
from dlx.runtime.state import BurnsideTerm, QuestionState, Snapshot
from dlx.runtime.tuning import TUNING


class Checkpointer:
    """Holds the last consistent state of a run, and saves that: now and then, at the end, and on a stop.

    A run may ask several questions, always in the same order. The file has a state for each of them.
    Since a state is never changed, an interrupt at any moment finds a whole one. Without a checkpoint
    in the settings, nothing is saved.
    """

    def __init__(self, run: Run) -> None:
        self.state = self._fresh = QuestionState(())  # of the question at hand
        self._run, self._unsaved = run, False
        self._path = None if run.checkpoint is None else Path(os.path.realpath(run.checkpoint))
        self._states: list[QuestionState] = []
        self._begun = 0  # questions
        self._next_note, self._next_save = 0.0, TUNING.first_save_seconds

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lock the file, and read it if there is one."""
        assert self._path is not None
        with _locked(self._path):
            self._states = self._read()
            try:
                yield
            except (Stopped, KeyboardInterrupt):
                self._save()
                raise
            self._save()

    @property
    def next_problem(self) -> str | None:
        """The fingerprint of the space in which an earlier run put the next question."""
        return self._states[self._begun].problem if self._begun < len(self._states) else None

    def begin(self, terms: Sequence[BurnsideTerm], identify: Callable[[], tuple[str, str]], run: Run) -> None:
        """Take up the next question where the file has it. `identify` gives the problem and the question."""
        if self._path is None:
            self.state = QuestionState(tuple(terms))
            return
        self._fresh = QuestionState(tuple(terms), *identify())
        self.state = self._resumed(self._states[self._begun :])
        self._begun += 1
        self._states[self._begun - 1 : self._begun] = [self.state]
        run.found = self.state.found
        if self._begun == 1:
            if not self._path.exists():
                with _writable(self._path):
                    self._write()
            self._run.report()

    def fall_back(self) -> None:
        """Go back to the last save, since something that a later state needs has been lost."""
        if self._path is not None:
            self.state = self._states[self._begun - 1] = self._resumed(self._read()[self._begun - 1 :])

    def _resumed(self, stored: Sequence[QuestionState]) -> QuestionState:
        """The fresh state, with each term as far as the first of the stored states has it."""
        fresh = self._fresh
        if not stored:
            return fresh
        if stored[0].problem != fresh.problem:
            raise InputError(f"{self._path}: this checkpoint belongs to another problem")
        if (question := stored[0].question) != fresh.question:
            raise InputError(f"{self._path}: this checkpoint is for {question!r}, not for {fresh.question!r}")
        terms = []
        for term in fresh.terms:
            same = (each.snapshot for each in stored[0].terms if each.symmetry == term.symmetry)
            terms.append(term._replace(snapshot=next(same, term.snapshot)))
        return replace(fresh, terms=tuple(terms))

    def damage(self) -> InputError:
        return InputError(f"{self._path}: damaged: it names options or items that the problem does not have")

    def note(self, index: int, snapshot: Snapshot | None) -> None:
        """Where one term stands."""
        if snapshot is not None:
            self.state = self.state.replacing(index, snapshot)
            if self._path is not None:
                self._states[self._begun - 1], self._unsaved = self.state, True

    def note_for_later(self, index: int, snapshot: Callable[[], Snapshot | None]) -> None:
        """As `note`, where only a later run would care."""
        if self._path is not None:
            self.note(index, snapshot())

    def pause(self, index: int, snapshot: Callable[[], Snapshot | None]) -> None:
        """The work stands still: note its state, save it if that is due, and stop if the run must."""
        try:
            limits.check()
        except Stopped:
            self.note_for_later(index, snapshot)
            raise
        if self._path is not None and (began := self._run.seconds) >= self._next_note:
            self.note(index, snapshot())
            self._next_note = self._next(began, TUNING.note_seconds)
            self.save_if_due()

    def save_if_due(self) -> None:
        if self._path is not None and (began := self._run.seconds) >= self._next_save:
            self._save()
            self._next_save = self._next(began, TUNING.save_seconds)

    def _save(self) -> None:
        if not self._unsaved:
            return
        self._run.report()  # the caller's chance to flush the solutions that this state accounts for
        try:
            self._write()
            self._unsaved = False
        except (OSError, Stopped) as error:  # the second from a cluster that holds the layers
            cause = getattr(error, "strerror", None) or error
            warnings.warn(f"{self._path}: could not save ({cause}); the last checkpoint stands", stacklevel=1)

    def _read(self) -> list[QuestionState]:
        from dlx.runtime import checkpoint_file

        assert self._path is not None
        return checkpoint_file.read(self._path) if self._path.exists() else []

    def _write(self) -> None:
        from dlx.runtime import checkpoint_file

        assert self._path is not None
        checkpoint_file.write(self._path, self._states)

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
