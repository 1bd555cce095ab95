"""Writing a matrix so that it reads back with the same count. What a format cannot hold is refused."""

import csv
import io
import os
import re
import string
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from pathlib import PurePath
from typing import BinaryIO

import numpy as np

from dlx import limits
from dlx.errors import InputError
from dlx.files.listing import MAX_DIGITS
from dlx.files.rows import is_header
from dlx.files.storage import DELIMITERS, ENDINGS, MAX_BYTES, PathLike, replacing
from dlx.model.description import Amount, Colored, Description, item_of
from dlx.wording import shown

# Knuth's programs take 8 characters a name and one a color. Marks that mean something in a dialect stay out.
_SAFE = string.ascii_letters + string.digits + "!\"#$%&'()*+,-.=?@^_`{}~"
_NAME = re.compile(f"[{re.escape(_SAFE)}]{{1,8}}")
_NAME_BESIDE_AMOUNTS = re.compile(f"[{re.escape(_SAFE.replace('=', ''))}]{{1,8}}")
_COLORS = _SAFE + "/;<>[]"


def write(matrix: Description, path: PathLike) -> None:
    """Write in the format that the ending names. A refusal leaves an existing file as it was."""
    name = os.fspath(path)
    format = ENDINGS.get(PurePath(name).suffix.lower())
    if format is None:
        raise InputError(f"{name}: a matrix is written to a file that ends in one of {', '.join(ENDINGS)}")
    with replacing(path) as file:
        if format == "dlx":
            write_knuth(matrix, file, name)
        elif format == "npy":
            write_npy(matrix, file, name)
        else:
            write_table(matrix, file, name, DELIMITERS[format])


def write_knuth(matrix: Description, file: BinaryIO, name: str) -> None:
    file.writelines(f"{line}\n".encode("ascii") for line in _KnuthText(matrix, name).lines())


class _KnuthText:
    """A matrix in Knuth's words. Options keep their order, so that their numbers mean the same."""

    def __init__(self, matrix: Description, name: str) -> None:
        self._matrix, self._name = matrix, name
        self._secondary = set(matrix.secondary)
        spellings = {item: _spelling(item) for item in matrix.items}
        taken = set(spellings.values())
        fresh = (word for k in count() if (word := f"#{k}") not in taken)
        amounts = _amounts(matrix)
        self._words = _named(spellings, _NAME_BESIDE_AMOUNTS if amounts else _NAME, fresh)
        self._notes = [
            f"| {word} is item {item!a}" for item, word in self._words.items() if word != spellings[item]
        ]
        self._name_colors()
        self._words |= {use: f"{self._words[use.item]}={use.k}" for use in amounts}
        self._supply = Counter[Hashable]()  # of the items that have amounts
        for use in amounts:
            self._supply[use.item] += use.k
        # The format has no empty option and no upper bound of 0. It does have options that are never
        # chosen, those with only a secondary item, and they stand in for both.
        self._barred = {item for item, (_, high) in matrix.bounds.items() if high == 0}
        self._never, self._idle = next(fresh), next(fresh)

    def _name_colors(self) -> None:
        colors: dict[Hashable, dict[Hashable, str]] = {}
        for use in _colored_uses(self._matrix):
            colors.setdefault(use.item, {})[use.color] = str(use.color)
        for item, spellings in colors.items():
            if len(spellings) > len(_COLORS):
                raise InputError(
                    f"{self._name}: Knuth's format cannot hold the {len(spellings)} colors of item "
                    f"{shown(item)}: a color is one character, and there are {len(_COLORS)}"
                )
            for color, letter in _letters(spellings).items():
                word = self._words[Colored(item, color)] = f"{self._words[item]}:{letter}"
                if letter != spellings[color]:
                    self._notes.append(f"| {word} is color {color!a}")

    def lines(self) -> Iterator[str]:
        # Every comment comes before the items, because xcover takes a later one for an option.
        yield "| An exact cover problem in Knuth's DLX format"
        yield from self._notes
        primary = [self._declared(item) for item in self._matrix.items if item not in self._secondary]
        secondary = [self._words[item] for item in self._matrix.items if item in self._secondary]
        if not primary:
            yield f"| {self._idle} is in no option: the format needs a primary item"
            primary.append(f"0:1|{self._idle}")
        if any(map(self._is_void, _options(self._matrix))):
            yield f"| {self._never} alone stands for an option that can never be chosen"
            secondary.append(self._never)
        yield " ".join([*primary, "|", *secondary] if secondary else primary)
        for number, option in enumerate(_options(self._matrix)):
            words = self._never if self._is_void(option) else " ".join(map(self._words.__getitem__, option))
            yield words + self._cost(number)

    def _is_void(self, option: tuple[Hashable, ...]) -> bool:
        return not option or not self._barred.isdisjoint(map(item_of, option))

    def _declared(self, item: Hashable) -> str:
        low, high = self._matrix.bounds.get(item, (1, 1))
        if high is None:
            high = max(low, len(self._matrix.options) + self._supply[item])
        high = max(high, 1)
        bounds = "" if low == high == 1 else f"{low}|" if low == high else f"{low}:{high}|"
        return bounds + self._words[item]

    def _cost(self, number: int) -> str:
        if self._matrix.costs is None:
            return ""
        cost = self._matrix.costs[number]
        if not 0 <= cost < 10**MAX_DIGITS or cost != int(cost):
            raise InputError(
                f"{self._name}: Knuth's format cannot hold the cost {cost} of option {number}: "
                f"its costs are whole numbers of 0 or more, of at most {MAX_DIGITS} digits"
            )
        return f" |{int(cost)}"


def _spelling(item: Hashable) -> str:
    return ",".join(map(str, item)) if isinstance(item, tuple) else str(item)


def _named(
    spellings: dict[Hashable, str], legal: re.Pattern[str], fresh: Iterator[str]
) -> dict[Hashable, str]:
    """A word for each key: its own spelling where that is legal and still free, or else a fresh one."""
    words: dict[str, Hashable] = {}
    for key, spelling in spellings.items():
        words[spelling if legal.fullmatch(spelling) and spelling not in words else next(fresh)] = key
    return {key: word for word, key in words.items()}


def _letters(spellings: dict[Hashable, str]) -> dict[Hashable, str]:
    taken = set(spellings.values())
    fresh = (letter for letter in _COLORS if letter not in taken)
    return _named(spellings, re.compile(f"[{re.escape(_COLORS)}]"), fresh)


def _colored_uses(matrix: Description) -> Iterable[Colored]:
    options = _options(matrix) if matrix.secondary else ()
    return dict.fromkeys(use for option in options for use in option if isinstance(use, Colored))


def _amounts(matrix: Description) -> list[Amount]:
    return [use for option in _options(matrix) for use in option if type(use) is Amount]


def _options(matrix: Description) -> Iterator[tuple[Hashable, ...]]:
    for option in matrix.options:
        limits.check()
        yield option


def write_table(matrix: Description, file: BinaryIO, name: str, delimiter: str) -> None:
    matrix = _without_idle_items(matrix)
    _check_fits_table(matrix, name, bytes_a_cell=2)
    header = io.StringIO()
    csv.writer(header, delimiter=delimiter, lineterminator="\n").writerow(_column_names(matrix))
    file.write(header.getvalue().encode())
    line = np.full(2 * len(matrix.items), ord(delimiter), np.uint8)
    line[-1] = ord("\n")
    for row in _rows(matrix):
        line[::2] = np.frombuffer(row, np.uint8) + ord("0")
        file.write(line.tobytes())


def write_npy(matrix: Description, file: BinaryIO, name: str) -> None:
    matrix = _without_idle_items(matrix)
    _check_fits_table(matrix, name, bytes_a_cell=1)
    shape = len(matrix.options), len(matrix.items)
    np.lib.format.write_array_header_1_0(file, {"descr": "|u1", "fortran_order": False, "shape": shape})
    file.writelines(_rows(matrix))


def _rows(matrix: Description) -> Iterator[bytearray]:
    columns = {item: column for column, item in enumerate(matrix.items)}
    for option in _options(matrix):
        row = bytearray(len(columns))
        for item in option:
            row[columns[item]] = 1
        yield row


def _column_names(matrix: Description) -> list[str]:
    names = [_spelling(item).strip() for item in matrix.items]
    # A spreadsheet would run a name that starts like a formula.
    names = [f"'{name}" if name.startswith(tuple("=+-@")) else name for name in names]
    usable = all(name and name.isprintable() and not name.startswith("sep=") for name in names)
    if usable and len(set(names)) == len(names) and is_header(names):
        return names
    return [f"item {name if name.isprintable() else ''} #{k}" for k, name in enumerate(names)]


def _without_idle_items(matrix: Description) -> Description:
    """An item that may be covered any number of times rules out nothing, so a table can do without it."""
    idle = {item for item, bounds in matrix.bounds.items() if bounds == (0, None)}
    if not idle or any(option and idle.issuperset(map(item_of, option)) for option in matrix.options):
        return matrix  # an option left with no item could no longer be chosen
    return matrix._replace(
        items=tuple(item for item in matrix.items if item not in idle),
        bounds={item: bounds for item, bounds in matrix.bounds.items() if item not in idle},
        options=[tuple(use for use in option if item_of(use) not in idle) for option in _options(matrix)],
    )


def _check_fits_table(matrix: Description, name: str, bytes_a_cell: int) -> None:
    features = {
        "secondary items": bool(matrix.secondary),
        "colors": bool(_colored_uses(matrix)),
        "amounts": bool(_amounts(matrix)),
        "bounds": any(bounds != (1, 1) for bounds in matrix.bounds.values()),
        "costs": matrix.costs is not None,
        "a problem without items": not matrix.items,
    }
    if lost := [feature for feature, present in features.items() if present]:
        raise InputError(f"{name}: a 0/1 table cannot hold {' or '.join(lost)}; write a .dlx file instead")
    options, items = len(matrix.options), len(matrix.items)
    if options * items * bytes_a_cell > MAX_BYTES:
        raise InputError(
            f"{name}: a table of {options} × {items} cells is past the limit of {MAX_BYTES >> 30} GiB "
            "for a file; write a .dlx file instead"
        )
