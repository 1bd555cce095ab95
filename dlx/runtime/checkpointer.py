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
        self._states: list[QuestionState] = []  # as the next save will have them
        self._index = -1  # of the question at hand among them
        self._has_written = False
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
            self._unsaved |= self._has_written  # the file does not yet say that the run is over
            self._save(is_over=True)

    @property
    def upcoming(self) -> QuestionState | None:
        """Where an earlier run left the next question."""
        return _at(self._states, self._index + 1)

    def begin(self, terms: Sequence[BurnsideTerm], identify: Callable[[], tuple[str, str]], run: Run) -> None:
        """Take up the next question where the file has it. `identify` gives the problem and the question."""
        if self._path is None:
            self.state = QuestionState(tuple(terms))
            return
        self._fresh = QuestionState(tuple(terms), *identify())
        state = self._resumed(self.upcoming)
        run.found = state.found
        self._move_on(state)

    def skip(self, label: str) -> int | None:
        """If the next question is a finished count with this label, pass over it and give its answer."""
        state = self.upcoming
        if state is None or not state.finished or state.label != label:
            return None
        self._move_on(state)
        return state.tally.found

    def label(self, label: str) -> None:
        """For the question at hand, once it is finished."""
        self._keep(replace(self.state, label=label))

    def fall_back(self) -> None:
        """Go back to the last save, since something that a later state needs has been lost."""
        if self._path is not None:
            self._keep(self._resumed(_at(self._read(), self._index)))

    def _move_on(self, state: QuestionState) -> None:
        assert self._path is not None
        if self.upcoming is None:
            self._states.append(state)
        self._index += 1
        self.state = self._states[self._index] = state
        if self._index == 0:
            if not self._path.exists():
                with _writable(self._path):
                    self._write(is_over=False)
            self._run.report()

    def _keep(self, state: QuestionState) -> None:
        self.state = state
        if self._path is not None:
            self._states[self._index], self._unsaved = state, True

    def _resumed(self, stored: QuestionState | None) -> QuestionState:
        """The fresh state, with each term as far as the stored one has it."""
        fresh = self._fresh
        if stored is None:
            return fresh
        if stored.problem != fresh.problem:
            raise InputError(f"{self._path}: this checkpoint belongs to another problem")
        if (question := stored.question) != fresh.question:
            raise InputError(f"{self._path}: this checkpoint is for {question!r}, not for {fresh.question!r}")
        terms = []
        for term in fresh.terms:
            same = (each.snapshot for each in stored.terms if each.symmetry == term.symmetry)
            terms.append(term._replace(snapshot=next(same, term.snapshot)))
        return replace(fresh, terms=tuple(terms))

    def damage(self) -> InputError:
        return InputError(f"{self._path}: damaged: it names options or items that the problem does not have")

    def note(self, index: int, snapshot: Snapshot | None) -> None:
        """Where one term stands."""
        if snapshot is not None:
            self._keep(self.state.replacing(index, snapshot))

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

    def _save(self, is_over: bool = False) -> None:
        if not self._unsaved:
            return
        self._run.report()  # the caller's chance to flush the solutions that this state accounts for
        try:
            self._write(is_over)
            self._unsaved = False
        except (OSError, Stopped) as error:  # the second from a cluster that holds the layers
            cause = getattr(error, "strerror", None) or error
            warnings.warn(f"{self._path}: could not save ({cause}); the last checkpoint stands", stacklevel=1)

    def _read(self) -> list[QuestionState]:
        from dlx.runtime import checkpoint_file

        assert self._path is not None
        return checkpoint_file.read(self._path) if self._path.exists() else []

    def _write(self, is_over: bool) -> None:
        from dlx.runtime import checkpoint_file

        assert self._path is not None
        checkpoint_file.write(self._path, self._states, is_over)
        self._has_written = True

    def _next(self, began: float, least_wait: float) -> float:
        """When to do again what has just taken since `began`."""
        return began + max((self._run.seconds - began) / TUNING.saving_share, least_wait)


def _at(states: list[QuestionState], index: int) -> QuestionState | None:
    return states[index] if index < len(states) else None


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
