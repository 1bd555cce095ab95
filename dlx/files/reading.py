"""From the bytes of a file, through the reader of its format, to what it says."""

from itertools import islice
from pathlib import PurePath

from dlx.errors import InputError
from dlx.files import knuth, npy, table
from dlx.files.listing import Contents
from dlx.files.recognition import UnknownFormat, debris_named, is_drawing, is_solid, is_sudoku, no_puzzle_file
from dlx.files.storage import DELIMITERS, READ_ENDINGS, decode
from dlx.wording import shown

_SAY_DLX = "For Knuth's text, say --format dlx"


def contents_of(data: bytes, name: str, format: str | None, max_entries: int) -> Contents:
    ending = PurePath(name).suffix.lower()
    told = None if format is None else _known(format, name)
    format = told or (None if ending == ".txt" else READ_ENDINGS.get(ending))  # any text gets that ending
    if format == "npy" or (format is None and data.startswith(b"\x93NUMPY")):
        return npy.parse(data, name, max_entries)
    if format is None:
        return _recognised(data, name, max_entries)
    text = decode(data, name)
    with debris_named(text):
        if format in ("mps", "lp"):
            from dlx.files import programs

            return programs.parse(text, name, max_entries, format)
        if format == "ec" and not knuth.is_ec(text):
            raise InputError(
                f"{name}: expected a first line such as 'p ec 3', which gives the number of items"
            )
        if format in DELIMITERS:
            return table.parse(text, name, max_entries, DELIMITERS[format])
        if not told:
            _refuse_other_puzzles(text, name)
        return knuth.parse(text, name, max_entries)


def _recognised(data: bytes, name: str, max_entries: int) -> Contents:
    """The matrix in a text whose name tells nothing."""
    if is_solid(name, data):
        raise UnknownFormat(f"{name}: this is no puzzle file: it is a solid to print, which has no cells")
    try:
        text = decode(data, name)
    except InputError as error:
        raise no_puzzle_file(name, data, str(error).removeprefix(name)) from None
    _refuse_other_puzzles(text, name)
    with debris_named(text):
        if _is_table(text, name):
            return table.parse(text, name, max_entries)
        try:
            contents = knuth.parse(text, name, max_entries)
        except InputError:
            if not _opens_with_comment(text) and table.resembles_table(text):
                return table.parse(text, name, max_entries)
            if _opens_with_comment(text) or knuth.resembles(text):
                raise
            raise no_puzzle_file(name, data) from None
    # Any one line reads as a list of items, and would be answered with a count of 0.
    if not contents.entries.labels and not _opens_with_comment(text) and not knuth.resembles(text):
        raise no_puzzle_file(name, data, ", or else items without any option: then say --format dlx")
    return contents


def _refuse_other_puzzles(text: str, name: str) -> None:
    """These can be valid in Knuth's format, but no one means them so."""
    if is_sudoku(text):
        advice = "state it as options and items, as the guide to modelling does"
        raise InputError(f"{name}: this is no matrix: it looks like a sudoku; {advice}. {_SAY_DLX}")
    if is_drawing(text):
        advice = "it looks like the drawing of a board, which goes with --board FILE and --pieces"
        raise InputError(f"{name}: this is no matrix: {advice}. {_SAY_DLX}")


def _known(format: str, name: str) -> str:
    if format.lower() not in READ_ENDINGS.values():
        raise InputError(
            f"{name}: unknown format {shown(format)}: a matrix is dlx, csv, tsv, npy, ec, mps or lp"
        )
    return format.lower()


def _opens_with_comment(text: str) -> bool:
    return text.lstrip().startswith(("|", "//"))


def _is_table(text: str, name: str) -> bool:
    """Is it a table at first sight? A text that is Knuth's as well is his only in a `.txt` file."""
    if _opens_with_comment(text) or not table.is_plain_table(text):
        return False
    lines = [words for _, words in islice(knuth.lines_of(text), 100)]
    items = set(lines[0])
    if len(lines) < 2 or len(items) < len(lines[0]) or not all(map(items.issuperset, lines)):
        return True
    if not name.lower().endswith(".txt"):
        raise InputError(f"{name}: reads both as a 0/1 table and as Knuth's text: say --format csv or dlx")
    return False
