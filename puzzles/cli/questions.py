"""What `--up-to` and `--separable` ask, and of which subjects they can be asked."""

from typing import Any

import dlx
from dlx.runtime import UpTo
from puzzles.cli.terminal import rounded, say
from puzzles.formats import Subject
from puzzles.packing import Packing
from puzzles.tiling import puzzle_of


def is_separable(subject: Subject, flag: bool | None) -> bool:
    """As `--separable` or `--no-separable` says, or else as the puzzle's key does."""
    if flag is None:
        return isinstance(subject, Packing) and puzzle_of(subject).separable
    return flag


def question(subject: Subject, up_to: UpTo, separable: bool | None) -> dict[str, Any]:
    """The arguments for a verb of `subject`."""
    # A matrix file names no symmetries, so the plain count would pass for the number of classes.
    if up_to and isinstance(subject, dlx.Problem):
        raise dlx.InputError("--up-to needs a board and pieces: a bare matrix has no geometry")
    if not is_separable(subject, separable):
        _note_stored_solutions(subject)
        is_overruled = is_separable(subject, None)
        return {"up_to": up_to, "separable": False} if is_overruled else {"up_to": up_to}
    if not isinstance(subject, Packing):
        raise dlx.InputError("--separable needs a packing of cubes or prisms, and SOURCE is not a packing")
    return {"up_to": up_to, "separable": True}


def packing_for_flag(subject: Subject, asked: str) -> Packing:
    if not isinstance(subject, Packing):
        raise dlx.InputError(f"{asked} needs a board and pieces, and SOURCE is not a packing")
    return subject


def _note_stored_solutions(subject: Subject) -> None:
    if not isinstance(subject, Packing) or not puzzle_of(subject).lattice.slides:
        return
    if (stored := puzzle_of(subject).stored) and stored.solutions < stored.assemblies:
        say(
            f"dlx: note: the file records fewer solutions ({rounded(stored.solutions)}) than assemblies "
            f"({rounded(stored.assemblies)}). Add --separable for only those that come apart."
        )
