"""The `pieces` of a puzzle: sets, members and shapes, with their counts, and a unique name for each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import count, product
from numbers import Integral
from string import ascii_uppercase
from typing import Any, NamedTuple

from dlx import InputError, limits
from puzzles.checks import advice, integer, keyed, listed, located, one_of, real, shown, table, text
from puzzles.files.marks import colored
from puzzles.geometry import MOVES, Lattice, Moves, Orientation, Shape, doubts, sets
from puzzles.geometry.forms import MOST_PIECE_CELLS, ShapeReader
from puzzles.geometry.letters import is_picture, read_pieces_picture
from puzzles.model import Piece

MOST_PIECES = 10_000
MOST_COPIES = 10**9
HEAVIEST = 2**31 - 1  # as in BurrTools
MOST_CELLS = 10 * MOST_PIECE_CELLS  # of all entries together

_OPTIONAL_KEYS = ("name", "count", "moves", "colors", "group", "cost", "value", "weight")
_COUNT = re.compile(r"([0-9]{1,18})(?: *(\.\.) *([0-9]{1,18}|any|))?")
_WORD = re.compile(r"\s*(?=[x_ -]*[a-uwyz])[a-z][a-z_ -]{2}", re.IGNORECASE)  # x and v alone are a drawing


class Entry(NamedTuple):
    """A piece whose name is not settled: it is empty, the user's own, or that within `family`."""

    piece: Piece
    family: str = ""


def read_pieces(value: object, lattice: Lattice, moves: Moves) -> tuple[Piece, ...]:
    with located("pieces"):
        single = isinstance(value, str | Mapping) or _is_set_of_cells(value)
        values = [value] if single else listed(value, "a set's name, a drawing, a table or a list of them")
        if not values:
            raise InputError("the list is empty")
    entries: list[Entry] = []
    cells = 0
    for number, entry in enumerate(values, 1):
        with located("pieces" if single else f"pieces, entry {number}"):
            limits.check()
            more = _read_entry(entry, lattice, moves, is_listed=not single)
            entries += more
            cells += sum(len(piece.cells) for piece, _ in more)
            check_supply(len(entries), cells)
    with located("pieces"):
        return named(entries)


def _is_set_of_cells(value: object) -> bool:
    cells = value if isinstance(value, Set) else ()
    return any(isinstance(cell, tuple) and any(isinstance(each, Integral) for each in cell) for cell in cells)


def check_supply(pieces: int, cells: int) -> None:
    if pieces > MOST_PIECES:
        raise InputError(f"there are more different pieces than the limit of {MOST_PIECES:,}")
    if cells > MOST_CELLS:
        raise InputError(f"the different pieces together have more cells than the limit of {MOST_CELLS:,}")


def _read_entry(value: object, lattice: Lattice, moves: Moves, is_listed: bool) -> list[Entry]:
    keys: dict[str, Any] = {"shape": value}
    if isinstance(value, Mapping):
        keys = keyed(value, ("shape",), _OPTIONAL_KEYS)
    elif isinstance(value, str) and ":" in value:
        keys["shape"], _, keys["count"] = value.rpartition(":")
    with located("count"):
        low, high = _read_count(keys.get("count", 1))
    may_be_several = isinstance(value, str) and (not is_listed or "\n" in value.strip())
    family, shapes = _read_shapes(keys, lattice, may_be_several)
    with located("group"):
        groups = _read_groups(keys["group"]) if "group" in keys else (0, ())
    with located("weight"):
        weight = integer(keys.get("weight", 1), -HEAVIEST, HEAVIEST)
    with located("cost"):
        cost = real(keys["cost"]) if "cost" in keys else None
    with located("value"):
        worth = real(keys["value"]) if "value" in keys else None
    if "moves" in keys:
        with located("moves"):
            moves = one_of(keys["moves"], MOVES)
    elif family.startswith(sets.ONE_SIDED) and moves == "free":
        moves = "one-sided"
    source = family
    if "name" in keys:
        with located("name"):
            if not (own := text(keys["name"])).strip():
                raise InputError("it is empty")
            if len(shapes) > 1:
                raise InputError(f"one name cannot serve the {len(shapes)} {family or 'pieces of a picture'}")
        family, shapes = "", {own: next(iter(shapes.values()))}
    entries = []
    for name, shape in shapes.items():
        times = sets.COPIES.get(source, {}).get(name, 1) if len(shapes) > 1 else 1
        copies = times * low, high and times * high
        piece = Piece(name, lattice, shape.cells, moves, *copies, shape.colors, *groups, cost, source, weight)
        entries.append(Entry(replace(piece, value=worth), family))
    return entries


def _read_count(value: object) -> tuple[int, int | None]:
    if not isinstance(value, str):
        return (number := integer(value, 0, MOST_COPIES)), number
    word = value.strip().lower()
    if word == "any":
        return 0, None
    if not (found := _COUNT.fullmatch(word)):
        raise InputError(f"expected a number, a range such as 0..3, or 'any', found {shown(value)}")
    low = integer(int(found[1]), 0, MOST_COPIES)
    if not found[2]:
        return low, low
    high = integer(int(found[3]), 0, MOST_COPIES) if found[3].isdigit() else None
    if high is not None and high < low:
        raise InputError(f"the range {word} runs backwards")
    return low, high


def _read_groups(value: object) -> tuple[int, tuple[tuple[int, int], ...]]:
    """The group of all the copies, or else how many of them may belong to each of several."""
    if not isinstance(value, list | tuple):
        return integer(value, 1, MOST_COPIES), ()
    shares: dict[int, int] = {}
    for entry in value:
        keys = keyed(table(entry, "a group with its copies"), ("group", "copies"))
        group = integer(keys["group"], 1, MOST_COPIES)
        if group in shares:
            raise InputError(f"group {group} is listed twice")
        shares[group] = integer(keys["copies"], 1, MOST_COPIES)
    return 0, tuple(sorted(shares.items()))


def _read_shapes(
    keys: Mapping[str, Any], lattice: Lattice, may_be_several: bool
) -> tuple[str, dict[str, Orientation]]:
    """The name of the set, if it is one, and the shapes by their names in it or in their picture.

    `may_be_several` holds where nothing says that the entry's drawing is a single piece.
    """
    family, value, colors = "", keys["shape"], keys.get("colors")
    if is_picture(value, lattice):
        shapes = read_pieces_picture(value, lattice)
    elif isinstance(value, str) and _WORD.match(value):
        family, members = sets.lookup(value, lattice)
        if colors is None:
            return family, members
        shapes = {name: Shape.of(lattice, member.cells) for name, member in members.items()}
    else:
        shapes = {"": ShapeReader(lattice, MOST_PIECE_CELLS, is_board=False).read(value)}
    if (largest := max(map(len, shapes.values()))) > MOST_PIECE_CELLS:
        raise InputError(f"it has {largest:,} cells, over the limit of {MOST_PIECE_CELLS:,} for a piece")
    if not family and (may_be_several or len(shapes) > 1):
        for name, shape in shapes.items():
            doubts.refuse_parts(shape, name, keys.get("count", 1))
    if colors is not None:
        with located("colors"):
            if len(shapes) > 1:
                raise InputError(f"one drawing cannot color {len(shapes)} pieces; give each an entry")
            shapes = {name: colored(shape, colors) for name, shape in shapes.items()}
    return family, {name: shape.lying_on(lattice) for name, shape in shapes.items()}


def pieces_called(pieces: Sequence[Piece], word: str) -> list[Piece]:
    """The piece of that name, in any case; or else those from that set, or from that member of a set."""
    if exact := [piece for piece in pieces if piece.name == word]:
        return exact
    wanted = word.strip().casefold()
    if len(alike := [piece for piece in pieces if piece.name.casefold() == wanted]) == 1:
        return alike
    families = {piece.family: None for piece in pieces if piece.family}
    if members := [piece for piece in pieces if piece.family and wanted in _names_in_set(piece)]:
        return members
    known = [*(piece.name for piece in pieces), *families]
    raise InputError(f"no piece is named {shown(word)}; {advice(word, known)}")


def _names_in_set(piece: Piece) -> tuple[str, str]:
    member = piece.name.removeprefix(f"{piece.family}.").partition("#")[0]
    return piece.family, f"{piece.family}.{member}".casefold()


def named(entries: list[Entry]) -> tuple[Piece, ...]:
    """The user's own names stay; a member whose name clashes is written out; the rest get free letters."""
    own = Counter(piece.name for piece, family in entries if piece.name and not family)
    for name, times in own.items():
        if times > 1:
            raise InputError(f"{times} entries are named {shown(name)}; for copies, give one entry a count")
    claims = Counter(name for name, _ in {(piece.name, family) for piece, family in entries})
    taken = own.copy()
    names = []
    for piece, family in entries:
        name = piece.name
        if family:
            name = unique(name if claims[name] == 1 else f"{family}.{name}", taken)
        names.append(name)
    in_use = {name.upper() for name in taken}
    free = (letters for letters in _letters() if letters not in in_use)
    pairs = zip(entries, names, strict=True)
    return tuple(replace(entry.piece, name=name or next(free)) for entry, name in pairs)


def unique(name: str, taken: Counter[str]) -> str:
    """Take `name`, or if it is taken, the next of `name#2`, `name#3`, ... that is not."""
    candidate = name
    while taken[candidate]:
        taken[name] += 1
        candidate = f"{name}#{taken[name]}"
    taken[candidate] = 1
    return candidate


def _letters() -> Iterator[str]:
    """A to Z, AA, AB and so on."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))
