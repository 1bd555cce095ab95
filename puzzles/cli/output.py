"""Where solutions go: a terminal, a pipe, pictures, or a file that can be resumed."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable

import dlx
from dlx.formats import replacing
from puzzles import render
from puzzles.cli.flags import Destination
from puzzles.cli.growing import GrowingFile
from puzzles.cli.paths import MaybePath, ending_of
from puzzles.cli.records import BestSoFar, Record, speller_for
from puzzles.cli.terminal import bar, color_console, draw, rounded, say
from puzzles.formats import Subject
from puzzles.packing import Packing

_SOLID_ENDINGS = (".stl", ".3mf")
_OTHER_SOLIDS = (".amf", ".dxf", ".glb", ".gltf", ".obj", ".ply", ".scad", ".step", ".stp")
JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_OTHER_PICTURES = (".bmp", ".eps", ".gif", ".htm", ".jpeg", ".jpg", ".tiff", ".webp")


def write_lines(lines: Iterable[str], path: str | None) -> None:
    """To standard output, or to a file that gets all of them or none."""
    if path is None:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
        return
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


class Output(ABC):
    """Takes the solutions of one run. `total` includes those that earlier runs of a checkpoint wrote."""

    total = 0

    @abstractmethod
    def write(self, records: Iterable[Record]) -> None: ...

    def write_best(self, best: BestSoFar) -> None:
        self.write(best.records)

    def hear(self, progress: dlx.Progress) -> None:  # noqa: B027  what is saved whole has nothing to do
        """Called during the search, and just before a checkpoint is saved."""


def output_for(subject: Subject, destination: Destination, most: int | None, checkpoint: MaybePath) -> Output:
    """The output for at most `most` solutions. All that can be refused is refused here, before the search."""
    path, as_json = destination.path, destination.as_json
    resumable = checkpoint if most != 1 else None
    ending = ending_of(path)
    if destination.sizes and ending not in _SOLID_ENDINGS:
        raise dlx.InputError("--cell and --clearance go with -o FILE.stl or -o FILE.3mf")
    if path is None:
        return _Stream(subject, as_json, most != 1, resumable, destination.color_by)
    if ending in _OTHER_PICTURES:
        raise dlx.InputError(f"{path}: a picture is one of {', '.join(render.ENDINGS)}")
    if ending in _OTHER_SOLIDS:
        raise dlx.InputError(f"{path}: solids are written as {' or '.join(_SOLID_ENDINGS)}")
    if ending not in (*render.ENDINGS, *_SOLID_ENDINGS):
        return _File(path, subject, as_json or ending in JSON_ENDINGS, resumable)
    are_solids = ending in _SOLID_ENDINGS
    refusals = {
        "a bare matrix has no picture; write text or .jsonl": isinstance(subject, dlx.Problem),
        "--json does not go with a picture or with solids": as_json,
        "a file of solids holds one solution; leave out --limit and --all": are_solids and most != 1,
        "pictures cannot be resumed; with --checkpoint write text or .jsonl": resumable,
        f"the limit is {render.MOST_PICTURES} pictures; lower --limit": (most or 0) > render.MOST_PICTURES,
    }
    for why, applies in refusals.items():
        if applies:
            raise dlx.InputError(f"{path}: {why}")
    if are_solids:
        return _Solids(path, subject, destination.sizes)
    if isinstance(subject, Packing):
        puzzle = subject.puzzle
        labels = [label for cell, label in puzzle.labels.items() if cell in puzzle.left_open]
        render.check_lettering([*labels, *(piece.name for piece in puzzle.pieces)], path)
    return _Pictures(path, destination.color_by)


class _Pictures(Output):
    def __init__(self, path: str, color_by: str | None) -> None:
        self._path, self._color_by = path, color_by

    def write(self, records: Iterable[Record], title: str = "") -> None:
        self.total = render.save((each.picture for each in records), self._path, title, self._color_by)

    def write_best(self, best: BestSoFar) -> None:
        """A picture is passed on without the message that came with it, so it bears that as its title."""
        self.write(*best)


class _Solids(Output):
    """The pieces as they lie in one solution."""

    def __init__(self, path: str, subject: Subject, sizes: dict[str, float]) -> None:
        from puzzles import fabrication

        if not isinstance(subject, Packing):
            raise dlx.InputError(f"{path}: only the solution of a packing is written as solids")
        self._path, self._puzzle, self._sizes = path, subject.puzzle, sizes
        fabrication.check(self._puzzle, path, **sizes)

    def write(self, records: Iterable[Record]) -> None:
        from puzzles import fabrication

        for record in records:
            laid = record.solution.placements
            for warning in fabrication.write_solution(self._puzzle, laid, self._path, **self._sizes):
                say(f"dlx: warning: {warning}")
            self.total = 1

    def write_best(self, best: BestSoFar) -> None:
        self.write(each for each in best.records if each.solution.placements)


class _Stream(Output):
    """Standard output. A line of JSON ends with its line, and a solution in text with an empty line."""

    def __init__(
        self,
        subject: Subject,
        as_json: bool,
        several: bool,
        checkpoint: MaybePath,
        color_by: str | None = None,
    ) -> None:
        self._color_by = color_by
        self._spell = speller_for(subject, as_json)
        self._end = "\n\n" if several and not as_json else "\n"
        self._drawn = not as_json and not isinstance(subject, dlx.Problem)
        self._resuming = checkpoint is not None and os.path.isfile(checkpoint)

    def write(self, records: Iterable[Record]) -> None:
        console = color_console() if self._drawn else None
        shares_screen = sys.stdout.isatty()
        for record in records:
            if shares_screen:
                bar.hide()
            if console:
                draw(record.picture, console, self._color_by)
                sys.stdout.write(self._end[1:])
            else:
                sys.stdout.write(self._spell(record) + self._end)
            self.total += 1

    def hear(self, progress: dlx.Progress) -> None:
        # The first report of a resumed run tells how many solutions the checkpoint accounts for.
        if self._resuming and not self.total:
            self._resume(progress.found)
        self._resuming = False
        self._flush()

    def _resume(self, found: int) -> None:
        self.total = found
        say(f"Resuming after {rounded(found)} solutions.")

    def _flush(self) -> None:
        sys.stdout.flush()


class _File(_Stream):
    """A file of text or JSON lines.

    With a checkpoint, every solution is on the disk before the checkpoint that counts it. So after a crash
    the file has at least those, and whatever follows them will be found again.
    """

    def __init__(self, path: str, subject: Subject, as_json: bool, checkpoint: MaybePath) -> None:
        super().__init__(subject, as_json, True, checkpoint)
        self._path, self._as_json = path, as_json
        self._file = GrowingFile(path, resumable=bool(checkpoint))
        if checkpoint and os.path.exists(path) and not os.path.isfile(path):
            raise dlx.InputError(f"{path}: with --checkpoint the output must be an ordinary file")

    def write(self, records: Iterable[Record]) -> None:
        with self._file:
            for record in records:
                self._file.write(self._spell(record) + self._end)
                self.total += 1

    def _resume(self, found: int) -> None:
        if found:
            self._file.resume_after(self._length_of(found))
        super()._resume(found)

    def _length_of(self, wanted: int) -> int:
        """The number of bytes that the file's first `wanted` solutions take."""
        seen = length = 0
        if os.path.exists(self._path):
            with open(self._path, "rb") as file:
                for line in file:
                    length += len(line)
                    seen += (line[:2] == b'{"' and line[-2:] == b"}\n") if self._as_json else line == b"\n"
                    if seen == wanted:
                        return length
        raise dlx.InputError(
            f"{self._path}: the checkpoint accounts for {wanted} solutions, but this file has {seen} "
            f"{'in JSON' if self._as_json else 'as text'}. Name the file of the earlier run, "
            "or delete the checkpoint to start again"
        )

    def _flush(self) -> None:
        self._file.flush()
