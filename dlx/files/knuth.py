"""Reading Knuth's DLX text, and the dialects of aaw/cover, xcover, miniexact and `.ec` files."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from dlx import limits
from dlx.errors import InputError
from dlx.files.listing import Contents, Listing
from dlx.files.storage import blocks_of_lines
from dlx.wording import shown

Lines = Iterator[tuple[int, list[str]]]  # the number of each line that says something, and its words

# Two slashes inside a word, as in a//b, are part of a name.
_COMMENT = re.compile(r"(?<!\S)//.*|//(?!\S).*")
_BOUNDS_BEHIND = re.compile(r"(.*)\[(.*):(.*)\]")
_PUNCTUATION = re.compile(r"[<>\[\]:;]|[^<>\[\]:;]+")
_MARKS = frozenset("<>[]:;")
_DIMACS_HEADER = re.compile(r"p xcc? [0-9]+ [0-9]+")
_EC_HEADER = re.compile(r"p ec [0-9]+( [0-9]+)?")
_SLASHED_NAME = re.compile(r"(?<!\S)//\w[^\s:]*")


def parse(text: str, name: str, max_entries: int) -> Contents:
    listing = Listing(name, max_entries)
    _refuse_slashed_names(text, name)
    try:
        if _is_bracketed(text):
            _read_bracketed(_Tokens(lines_of(text), listing), listing)
        elif is_ec(text):
            _read_ec(lines_of(text), listing, len(text))
        elif _is_dimacs(text):
            _read_dimacs(lines_of(text), listing, len(text))
        else:
            _read_plain(lines_of(text), listing)
    except InputError:
        listing.settle()  # a fault in an earlier option comes first
        raise
    return listing.contents()


def resembles(text: str) -> bool:
    """Was this meant as Knuth's text, whatever its faults?"""
    lines = [words for _, words in islice(lines_of(text), 100)]
    if not lines or _is_dimacs(text) or is_ec(text):
        return True
    if lines[0][0].startswith("<"):
        return not re.search(r"</|/>|<[!?]", text)
    names = [{re.sub(r"^[0-9:]*\||[:\[].*|=[0-9]+$", "", word) for word in words} for words in lines]
    known = [name in names[0] for line in names[1:] for name in line]
    return bool(known) and 2 * sum(known) >= len(known)


def lines_of(text: str) -> Lines:
    """The lines without their comments, each joined to the next where it ends in a backslash."""
    start, done, begun = 0, 0, list[str]()
    for block in blocks_of_lines(text):
        lines = block.split("\n")
        if not (begun or "//" in block or "\\" in block):
            for number, words in enumerate(map(str.split, lines), done + 1):
                if words and words[0][0] != "|":
                    yield number, words
        else:
            for number, line in enumerate(map(str.strip, lines), done + 1):
                if line.startswith("//") or (line.startswith("|") and not begun):
                    continue
                line = _COMMENT.sub("", line).rstrip() if "//" in line else line
                start = start if begun else number
                continues = line.endswith("\\") and not line.endswith(":\\")  # it can also be a color
                begun += (line[:-1] if continues else line).split()
                if begun and not continues:
                    yield start, begun
                    begun = []
        done += len(lines)
    if begun:
        yield start, begun


def _refuse_slashed_names(text: str, name: str) -> None:
    """Knuth's own programs would take `//a` for a name. Is it declared like one, and used like one?"""
    if "//" not in text or not _SLASHED_NAME.search(text):
        return
    number, _ = next(lines_of(text), (1, []))
    *top, options = text.split("\n", number)
    declared = set(_SLASHED_NAME.findall(" ".join(line for line in top[-2:] if not line.startswith("|"))))
    for use in _SLASHED_NAME.finditer(options):
        if use[0] in declared:
            line = number + options.count("\n", 0, use.start()) + 1
            word = use[0].removeprefix("//")
            raise InputError(
                f"{name}: line {line}: {shown(use[0])} may begin a comment, or be an item. "
                f"Write {shown('// ' + word)} for a comment, or drop the slashes everywhere for an item"
            )


def _read_plain(lines: Lines, listing: Listing) -> None:
    listing.line, header = next(lines, (1, []))
    _declare_items(header, listing)
    for number, words in lines:
        listing.line = number
        if "|" in "".join(words) and (costs := [word for word in words if word[0] == "|"]):
            total = sum(listing.number(word[1:], f"cost {shown(word)}") for word in costs)
            listing.add([word for word in words if word[0] != "|"], total)
        else:
            listing.add(words)


def _declare_items(header: list[str], listing: Listing) -> None:
    secondary = False
    for word in re.findall(r"(?<!\S)\||\S+", " ".join(header)):  # the separator may cling to the next name
        if word == "|":
            if secondary:
                raise listing.error("a second separator '|': one parts the primary items from the secondary")
            secondary = True
        elif "|" in word:
            bounds, _, item = word.partition("|")
            if not item or not bounds.removeprefix(":")[:1].isdigit():
                raise listing.error(
                    f"bad bounds in {shown(word)}: write 2:3|name for bounds, "
                    "and a space before the '|' that the secondary items follow"
                )
            low, colon, high = bounds.partition(":")
            listing.declare(item, secondary=secondary, bounds=(low or "0", high if colon else low))
        elif behind := _BOUNDS_BEHIND.fullmatch(word):
            listing.declare(behind[1], secondary=secondary, bounds=(behind[2], behind[3]))
        else:
            listing.declare(word, secondary=secondary)


def _is_dimacs(text: str) -> bool:
    return _opens_with(_DIMACS_HEADER, text)


def is_ec(text: str) -> bool:
    return _opens_with(_EC_HEADER, text)


def _opens_with(pattern: re.Pattern[str], text: str) -> bool:
    """Does it open with this header, after any comments? Those could be items, but then `p` is used."""
    lines = dropwhile(lambda line: line[1][0] == "c", lines_of(text))
    _, header = next(lines, (1, []))
    if len(header) > 4 or not pattern.fullmatch(" ".join(header)):
        return False
    return not any("p" in words and words[0] != "c" for _, words in lines)


def _read_dimacs(lines: Lines, listing: Listing, length: int) -> None:
    """Read `p xcc 2 1`, and then `1 3 -7 0`: items 1 and 3, the latter in the color 7."""
    lines = (line for line in lines if line[1][0] != "c")
    listing.line, header = next(lines)
    primary, secondary = (listing.number(word, "number of items") for word in header[2:])
    _declare_numbered(primary, secondary, listing, length)
    option: list[str] = []
    for number, words in lines:
        for word in words:
            listing.line = listing.line if option else number
            if word == "0":
                listing.add(option)
                option = []
            elif word[0] == "-" and option:
                option[-1] += f":{listing.number(word[1:], 'color')}"
            else:
                option.append(word)
    if option:
        raise listing.error("this option has no 0 at its end")


def _read_ec(lines: Lines, listing: Listing, length: int) -> None:
    """Read `p ec 3`, and then `s 1 3`: an option of the items 1 and 3. The header may add how many follow."""
    lines = (line for line in lines if line[1][0] != "c")
    listing.line, header = next(lines)
    _declare_numbered(listing.number(header[2], "number of items"), 0, listing, length)
    promised, options = [listing.number(word, "number of options") for word in header[3:]], 0
    for listing.line, (mark, *words) in lines:
        if mark != "s":
            raise listing.error(f"expected an option, which begins with 's', found {shown(mark)}")
        listing.add(words)
        options += 1
    if promised and promised[0] != options:
        raise listing.error(f"the header promises {promised[0]} options, and there are {options}")


def _declare_numbered(primary: int, secondary: int, listing: Listing, length: int) -> None:
    if primary + secondary > max(length, 10**6):
        raise listing.error(f"{primary + secondary:,} items are more than the options of this file can hold")
    for item in range(1, primary + secondary + 1):
        listing.declare(str(item), secondary=item > primary)


def _is_bracketed(text: str) -> bool:
    """Does the text open as miniexact's does? An item may be called `<` too, but then an option uses it."""
    lines = lines_of(text)
    _, header = next(lines, (1, [""]))
    return header[0].startswith("<") and not any(header[0] in words for _, words in lines)


class _Tokens:
    """The names and punctuation marks of miniexact's dialect, in which a line's end means nothing."""

    def __init__(self, lines: Lines, listing: Listing) -> None:
        self._listing = listing
        self._rest: Iterator[tuple[int, str]] = (
            (number, token)
            for number, words in lines
            for token in chain.from_iterable(map(_PUNCTUATION.findall, words))
        )
        self._line = 1
        self.ahead = ""  # the next token, or nothing at the end
        self.take()

    def take(self) -> str:
        limits.check()
        token, self._listing.line = self.ahead, self._line
        self._line, self.ahead = next(self._rest, (self._line, ""))
        return token

    def skip(self, mark: str) -> bool:
        return self.ahead == mark and bool(self.take())

    def word(self, expected: str) -> str:
        token = self.take()
        if not token or token in _MARKS:
            found = shown(token) if token else "the end of the file"
            raise self._listing.error(f"expected {expected}, found {found}")
        return token


def _read_bracketed(tokens: _Tokens, listing: Listing) -> None:
    """Read `< a b:2;3 > [ x ] a x:red; b;`."""
    tokens.skip("<")
    while not tokens.skip(">"):
        listing.declare(tokens.word("a primary item or '>'"), secondary=False, bounds=_read_bounds(tokens))
    if tokens.skip("["):
        while not tokens.skip("]"):
            listing.declare(tokens.word("a secondary item or ']'"), secondary=True)
    while tokens.ahead:
        _read_option(tokens, listing)


def _read_bounds(tokens: _Tokens) -> tuple[str, str] | None:
    if not tokens.skip(":"):
        return None
    low = tokens.word("a bound")
    return low, tokens.word("an upper bound") if tokens.skip(";") else low


def _read_option(tokens: _Tokens, listing: Listing) -> None:
    words = [_read_use(tokens)]
    first_line = listing.line
    while tokens.ahead not in (";", ""):
        words.append(_read_use(tokens))
    spans_lines, listing.line = listing.line > first_line, first_line
    # The last semicolon may be left out, but a file without any must not pass for one long option.
    if spans_lines and not tokens.ahead:
        raise listing.error("this option has no ';' at its end")
    listing.add(words)
    tokens.skip(";")


def _read_use(tokens: _Tokens) -> str:
    item = tokens.word("an item")
    return f"{item}:{tokens.word('a color')}" if tokens.skip(":") else item
