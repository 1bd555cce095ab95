"""Writing an unsolved puzzle: as a file that states it, as a picture, or as pieces to make."""

import click

import dlx
from puzzles import formats, render
from puzzles.cli.paths import check_results, ending_of
from puzzles.cli.terminal import say
from puzzles.packing import Packing

_TO_MAKE = (".stl", ".3mf", ".svg")
_TO_DRAW = (".png", ".pdf", ".html")


class Export:
    """A file to write. Making one refuses an ending or flags that are wrong for any puzzle."""

    def __init__(self, path: str, sizes: dict[str, float], tray: bool) -> None:
        self._path, self._sizes, self._tray = path, sizes, tray
        self._ending = ending_of(path)
        known = [*formats.ENDINGS, *_TO_MAKE, *_TO_DRAW]
        if self._ending not in known:
            raise dlx.InputError(f"{path}: the ending names no format; use one of {', '.join(known)}")
        if self._ending not in _TO_MAKE:
            refuse_making_flags(sizes, tray)

    def write(self, subject: formats.Subject) -> None:
        path = self._path
        if self._ending in formats.ENDINGS:
            subject.write(path)
            return
        check_results(path)
        if self._ending in _TO_DRAW:
            if isinstance(subject, dlx.Problem):
                raise dlx.InputError(f"{path}: a bare matrix has no picture")
            name = subject.puzzle.name if isinstance(subject, Packing) else None
            render.save([subject], path, name or ("Puzzle" if self._ending == ".html" else ""))
            return
        if not isinstance(subject, Packing):
            raise dlx.InputError(f"{path}: only a packing has pieces to make, and SOURCE is not one")
        from puzzles.fabrication import write_pieces

        for warning in write_pieces(subject.puzzle, path, tray=self._tray, **self._sizes):
            say(f"dlx: warning: {warning}")


def refuse_making_flags(sizes: dict[str, float], tray: bool) -> None:
    if sizes or tray:
        raise click.UsageError(f"--cell, --clearance and --tray go with {', '.join(_TO_MAKE)}.")
