"""What `--up-to` and `--separable` ask, and of which subjects they can be asked."""

import dlx
from dlx.runtime import UpTo
from puzzles.cli.terminal import rounded, say
from puzzles.conflicts import require_compatible
from puzzles.formats import Subject
from puzzles.packing import Packing


def is_separable(subject: Subject) -> bool:
    """As the flag has said, or else the puzzle's key."""
    return isinstance(subject, Packing) and subject.puzzle.separable


def check_question(subject: Subject, up_to: UpTo) -> None:
    if up_to and isinstance(subject, dlx.Problem):
        require_compatible(["up_to", "a bare matrix"])
    if not is_separable(subject):
        _note_stored_solutions(subject)


def packing_for_flag(subject: Subject, asked: str) -> Packing:
    if not isinstance(subject, Packing):
        raise dlx.InputError(f"{asked} needs a board and pieces, and SOURCE is not a packing")
    return subject


def packing_or_matrix(subject: Subject, asked: str) -> Packing | dlx.Problem:
    if not isinstance(subject, Packing | dlx.Problem):
        raise dlx.InputError(f"{asked} needs a packing or a matrix, and SOURCE is a hole filling")
    return subject


def _note_stored_solutions(subject: Subject) -> None:
    if not isinstance(subject, Packing) or not subject.puzzle.lattice.slides:
        return
    if (stored := subject.puzzle.stored) and stored.solutions < stored.assemblies:
        say(
            f"dlx: note: the file records fewer solutions ({rounded(stored.solutions)}) than assemblies "
            f"({rounded(stored.assemblies)}). Add --separable for only those that come apart."
        )
