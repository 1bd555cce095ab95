"""From what the command line says about the problem to the problem."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import click

import dlx
import puzzles
from dlx.formats import MAX_ENTRIES, debris_named, decode, read_bytes
from puzzles import formats
from puzzles.cli.piece_sets import read_set
from puzzles.packing import Packing

_SIZE_OR_DRAWING = r"\s*[0-9]+( *[xX×] *[0-9]+){1,2}\s*|[#Xx*1■█^vV?._0·/\s-]*"
_FILE_NAME = r"(?i).*\w\.(txt|text|toml|json|md|dat|csv)(:[\w.]+)?|(~|\.\.?)?/\w+/.*"


@dataclass(frozen=True)
class Source:
    path: str | None = None
    board: str | None = None
    pieces: tuple[str, ...] = ()
    moves: str | None = None
    goal: str | None = None
    lattice: str | None = None
    wrap: str | None = None
    rule: tuple[str, ...] = ()
    symmetric: str | None = None
    without: tuple[str, ...] = ()
    set: str | None = None
    separable: bool | None = None
    share: bool = False
    format: str | None = None
    problem: int | None = None
    max_entries: int = MAX_ENTRIES

    def load(self) -> formats.Subject:
        subject = self._shaped()
        if self.set is not None:
            if not isinstance(subject, Packing):
                raise click.UsageError("--set chooses pieces of a packing, and SOURCE is not one.")
            subject = subject.with_set(read_set(self.set))
        if not isinstance(subject, Packing):
            self._refuse(
                "separable", because="needs a packing of cubes or prisms, and SOURCE is not a packing"
            )
        elif self.separable not in (None, subject.puzzle.separable):
            return Packing.of(replace(subject.puzzle, separable=bool(self.separable)), self.max_entries)
        return subject

    def _shaped(self) -> formats.Subject:
        if self.without and self.symmetric:  # the motion need keep only what is left of the board
            opened = replace(self, symmetric=None)._shaped()
            return self._with_rules(opened) if isinstance(opened, Packing) else opened
        subject = self._typed_in() if self.path is None else self._from_file(self.path)
        return subject.without(self.without) if self.without and isinstance(subject, Packing) else subject

    def keys(self) -> dict[str, Any]:
        """The arguments of `Packing` besides the board."""
        entries = list(map(_pieces_entry, self.pieces))
        return {
            "pieces": entries[0] if len(entries) == 1 else entries,
            "lattice": self.lattice,
            "moves": self.moves,
            "goal": self.goal,
            "wrap": self.wrap,
            "rules": self.rule,
            "symmetric": self.symmetric,
            "max_entries": self.max_entries,
        }

    @contextmanager
    def bare_board(self) -> Iterator[str]:
        """The text of --board, for a command that has no pieces. Read it within this context."""
        assert self.board is not None
        with _explained(self.board):
            yield _drawing(self.board)

    def title(self, subject: formats.Subject) -> str:
        """For a chart or a page."""
        name = subject.puzzle.name if isinstance(subject, Packing) else None
        return name or (os.path.basename(self.path) if self.path and self.path != "-" else "A puzzle")

    def files(self) -> list[str]:
        """Those that are read, and so must not be written."""
        named = [self.path] if self.path and self.path != "-" and os.path.isfile(self.path) else []
        values = [self.board or "", *(_shape_and_count(entry)[0] for entry in self.pieces)]
        return named + list(filter(_is_file, values))

    def _typed_in(self) -> Packing:
        if self.board is None or not self.pieces:
            raise click.UsageError("Give a file, - or an example's name, or else both --board and --pieces.")
        self._refuse("format", "problem", "share", because="speaks of a file, and there is none")
        board = _drawing(self.board)
        with ExitStack() as explanations:
            for value in self.board, *self.pieces:
                explanations.enter_context(_explained(value))
            return Packing(board, **self.keys())

    def _from_file(self, path: str) -> formats.Subject:
        self._refuse("board", "pieces", "goal", "lattice", because="describes a puzzle in place of SOURCE")
        subject = self._read(path)
        if not isinstance(subject, Packing):
            self._refuse(
                "wrap", "rule", "symmetric", "without", because="changes a packing, and SOURCE is not one"
            )
        if isinstance(subject, Packing | dlx.Problem):
            self._refuse("moves", because="goes with --board or a hole filling; a puzzle file has its own")
            self._refuse("share", because="changes a hole filling, and SOURCE is not one")
        elif self.moves or self.share:
            moves, share = self.moves or subject.moves, self.share or subject.share
            return puzzles.HoleFilling(subject.game_board, subject.table, moves, share)
        return self._with_rules(subject) if isinstance(subject, Packing) else subject

    def _read(self, path: str) -> formats.Subject:
        how: dict[str, Any] = {
            "format": self.format,
            "problem": self.problem,
            "max_entries": self.max_entries,
        }
        if path == "-":
            return formats.parse(read_bytes(sys.stdin.buffer), "<stdin>", **how)
        return formats.load(path, **how)

    def _with_rules(self, packing: Packing) -> Packing:
        """These flags add to a file, and never overrule it."""
        if not (self.wrap or self.rule or self.symmetric):
            return packing
        puzzle = packing.puzzle
        changes: dict[str, Any] = {"rules": puzzle.rules.union(self.rule)}
        for key in "wrap", "symmetric":
            if (own := getattr(puzzle, key)) not in (None, getattr(self, key)):
                self._refuse(key, because=f"cannot overrule the file, which has {key} = {own!r}")
            changes[key] = own or getattr(self, key)
        return Packing.of(replace(puzzle, stored=None, **changes), self.max_entries)

    def _refuse(self, *flags: str, because: str) -> None:
        for flag in flags:
            if getattr(self, flag):
                raise click.UsageError(f"--{flag} {because}.")


def _is_file(value: str) -> bool:
    """A size, a drawing in `#` and a set's name come before a file of that name."""
    if not os.path.exists(value) or os.path.isdir(value) or re.fullmatch(_SIZE_OR_DRAWING, value):
        return False
    from puzzles.geometry import sets

    family, dot, member = value.lower().partition(".")
    return family not in sets.SETS or bool(dot and member.upper() not in {*sets.members(family), "J", "Z"})


def _drawing(value: str) -> str:
    return decode(read_bytes(value), value, has_words=False) if _is_file(value) else value


def _shape_and_count(entry: str) -> tuple[str, str]:
    shape, colon, count = entry.rpartition(":")
    return (shape, colon + count) if colon and not _is_file(entry) else (entry, "")


def _pieces_entry(entry: str) -> object:
    if entry.startswith("{") and not _is_file(_shape_and_count(entry)[0]):
        return _inline_table(entry)
    shape, count = _shape_and_count(entry)
    return _drawing(shape).rstrip() + count if _is_file(shape) else entry


def _inline_table(entry: str) -> object:
    import tomllib

    try:
        return tomllib.loads(f"entry = {entry}")["entry"]
    except (tomllib.TOMLDecodeError, RecursionError):
        raise dlx.InputError(
            f'--pieces {entry}: this is no table such as {{shape = "#.#", count = 2}}'
        ) from None


@contextmanager
def _explained(value: str) -> Iterator[None]:
    """Add to an error what may be wrong with the value of a flag, beyond its being no shape."""
    try:
        with debris_named(value):
            yield
    except dlx.InputError as error:
        path = _shape_and_count(value)[0]
        if re.fullmatch(_FILE_NAME, value) and not _is_file(path):
            error.add_note(f"There is no file {path}.")
        raise
