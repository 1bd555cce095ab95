"""Which pieces to make, how many of each and which way up, and what to warn their maker of."""

from collections.abc import Iterable, Iterator

from dlx import InputError, limits
from dlx.components import connected_parts
from puzzles.geometry.lattice import Cells, Lattice
from puzzles.geometry.orientations import Orientation, orientations, ways_to_lie
from puzzles.model import Piece, Puzzle
from puzzles.render import printable


def copies(puzzle: Puzzle) -> list[int]:
    """Of each piece, as many as one tiling could use."""
    needed = [puzzle.copies(piece)[0] * len(piece.cells) for piece in puzzle.pieces]
    spare = len(puzzle.board) + len(puzzle.left_open) - sum(needed)
    numbers = []
    for piece, own in zip(puzzle.pieces, needed, strict=True):
        room = max((spare + own) // len(piece.cells), piece.low, 1)
        numbers.append(room if piece.high is None else min(room, piece.high))
    return numbers


def on_the_bed(piece: Piece) -> Orientation:
    """The piece turned, never mirrored, so that little of it hangs in the air and much of it rests."""
    drawn = Orientation(piece.cells, piece.colors)
    if piece.lattice.dimensions == 2:
        return drawn

    def trouble(way: Orientation) -> tuple[int, int]:
        inside, bed = set(way.cells), way.cells[0][0]
        raised = [(layer, *rest) for layer, *rest in inside if layer > bed]
        hanging = [cell for cell in raised if piece.lattice.balls or (cell[0] - 1, *cell[1:]) not in inside]
        return len(hanging), len(raised)

    return min(orientations(piece.lattice, drawn, "one-sided"), key=trouble)


def lying_flat(piece: Piece) -> Orientation:
    """The piece within one layer, as it can be cut from a sheet."""
    if piece.lattice.balls:
        raise InputError("balls cannot be cut from a sheet; write .stl or .3mf")
    drawn = Orientation(piece.cells, piece.colors)
    for way in drawn, *orientations(piece.lattice, drawn, "one-sided"):
        if len({cell[:-2] for cell in way.cells}) == 1:
            return way
    raise InputError(f"{named(piece)} is not flat, so it cannot be cut from a sheet; write .stl or .3mf")


def named(piece: Piece) -> str:
    return f"the piece {printable(piece.name)}"


def weaknesses(pieces: Iterable[Piece]) -> Iterator[str]:
    """A warning for each piece that would not be made in one part."""
    for piece in pieces:
        limits.check()
        if len(parts := piece.lattice.parts(piece.cells)) == 1:
            continue
        if _touch(piece.lattice, parts):
            yield f"{named(piece)} hangs together only by edges or corners: it will fall apart"
        else:
            yield f"{named(piece)} is in {len(parts)} separate parts, which nothing will hold together"


def surprises(puzzle: Puzzle, numbers: Iterable[int]) -> Iterator[str]:
    """Where the things made are not quite the pieces of the puzzle."""
    lattice = puzzle.lattice
    for piece, number in zip(puzzle.pieces, numbers, strict=True):
        limits.check()
        if piece.high is None:
            yield f"{named(piece)} may be used any number of times; the file has {number:,}"
        if lattice.dimensions == 3 and piece.moves == "free":
            turned, mirrored = (ways_to_lie(lattice, piece.cells, moves) for moves in ("one-sided", "free"))
            if len(turned) < len(mirrored):
                yield f"{named(piece)} may be mirrored, which a solid cannot be; the file has it as drawn"


def _touch(lattice: Lattice, parts: list[Cells]) -> bool:
    """Whether the parts all hang together by corners of their cells."""
    if lattice.balls:
        return False
    owners: dict[object, set[int]] = {}
    for number, part in enumerate(parts):
        for corner in {corner for cell in part for _, face in lattice.faces(cell) for corner in face}:
            owners.setdefault(corner, set()).add(number)
    beside: list[set[int]] = [set() for _ in parts]
    for sharing in owners.values():
        for number in sharing:
            beside[number] |= sharing
    return len(connected_parts(range(len(parts)), beside.__getitem__)) == 1
