"""What the editor asks about its pieces. A request has a `lattice`, and `pieces` as in a puzzle file."""

from dataclasses import replace

import dlx
from puzzles import render
from puzzles.checks import integer, located, one_of
from puzzles.files.entries import read_pieces
from puzzles.files.writing import entry_spelt_out
from puzzles.geometry import LATTICES, Lattice, Orientation, sets
from puzzles.model import Piece
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.poses import poses_of


def additions(job: Job) -> Json:
    """The members of a `set`, with their usual moves, beside the pieces that the editor has.

    Each comes with the index of its `twin`, a piece that can lie in just the same ways, and with whether
    any piece `resembles` it in shape.
    """
    lattice = _lattice_of(job)
    members = read_pieces(
        one_of(job.request.get("set"), sets.names(lattice.name)), lattice, lattice.usual_moves
    )
    sizes = {len(member.cells) for member in members}
    rivals = [(index, piece) for index, piece in enumerate(_pieces_of(job)) if len(piece.cells) in sizes]
    twins = {piece.orientation_set: index for index, piece in reversed(rivals)}
    ways = {way for _, piece in rivals for way in replace(piece, moves=lattice.usual_moves).orientations}
    return {
        "members": [
            {
                "piece": entry_spelt_out(member),
                "twin": twins.get(member.orientation_set),
                "resembles": member.orientations[0] in ways,
            }
            for member in members
        ]
    }


def thumbnails(job: Job) -> Json:
    """A picture of each piece, in the color that it has in a tiling."""
    pieces = _pieces_of(job)
    if sum(len(piece.cells) for piece in pieces) > job.limits.cells:
        raise dlx.InputError(f"the pieces have more than {job.limits.cells:,} cells")
    pictures = [
        render.thumbnail(piece.lattice, _as_drawn(piece), index) for index, piece in enumerate(pieces)
    ]
    return {"pictures": pictures}


def poses(job: Job) -> Json:
    """Each way in which the piece at `index` may lie, with its picture and where each motion leads."""
    pieces = _pieces_of(job)
    index = integer(job.request.get("index"), 0, len(pieces) - 1)
    piece = pieces[index]
    if len(piece.cells) > job.limits.cells // 20:
        raise dlx.InputError("this piece is too large to lay by hand")
    return {
        "poses": [
            {**way._asdict(), "leads": leads, "picture": render.thumbnail(piece.lattice, way, index)}
            for way, leads in poses_of(piece.lattice, _as_drawn(piece), piece.moves)
        ]
    }


def _lattice_of(job: Job) -> Lattice:
    with located("lattice"):
        return LATTICES[one_of(job.request.get("lattice"), LATTICES)]


def _pieces_of(job: Job) -> tuple[Piece, ...]:
    lattice, entries = _lattice_of(job), job.request.get("pieces")
    return () if entries == [] else read_pieces(entries, lattice, lattice.usual_moves)


def _as_drawn(piece: Piece) -> Orientation:
    return Orientation(piece.cells, piece.colors)


ACTIONS: dict[str, Action] = {"additions": additions, "thumbnails": thumbnails, "poses": poses}
