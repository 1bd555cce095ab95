"""How a problem shows itself, at the prompt and in a notebook."""

from collections.abc import Hashable, Iterator, Mapping
from html import escape
from itertools import islice
from typing import Any

from dlx.model.description import Colored, amount_of, item_of
from dlx.spaces import StatedSpace
from dlx.wording import printable

_MOST_PRINTED = 50
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME = 12, 24, 24

Option = tuple[Hashable, ...]


class Options(Mapping[Any, Option]):
    """The options by label, to read. It prints as a dict does, with the first few of a large problem."""

    def __init__(self, options: Mapping[Any, Option]) -> None:
        self._options = options

    def __getitem__(self, label: Any) -> Option:
        return self._options[label]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._options)

    def __len__(self) -> int:
        return len(self._options)

    def __repr__(self) -> str:
        first = repr(dict(islice(self.items(), _MOST_PRINTED)))
        more = len(self) - _MOST_PRINTED
        return f"{first.removesuffix('}')}, ... and {more} more}}" if more > 0 else first


def as_html(space: StatedSpace, sizes: str) -> str:
    """The sizes, and the top left corner of the matrix."""
    items, bounds, secondary = [*space.primary, *space.secondary], space.bounds, set(space.secondary)
    columns = items[:_MOST_COLUMNS]
    dots = ["…"] if len(items) > len(columns) else []
    needs = [_need(*bounds.get(item, (int(item not in secondary), 1))) for item in columns]
    rows = [_row("th", ["", *columns, *dots]), _row("td", ["needs", *needs, *dots])]
    for label, option in islice(space.statement.items(), _MOST_ROWS):
        marks = {
            item_of(each): each.color if isinstance(each, Colored) else amount_of(each) for each in option
        }
        rows.append(_row("td", [label, *(marks.get(item, "·") for item in columns), *dots]))
    if len(space.statement) > _MOST_ROWS:
        rows.append(_row("td", ["⋮"]))
    head, body = "".join(rows[:2]), "".join(rows[2:])
    return f"<p>{escape(sizes)}</p><table><thead>{head}</thead><tbody>{body}</tbody></table>"


def _need(low: int, high: int | None) -> str:
    return f"≥{low}" if high is None else str(low) if low == high else f"{low}–{high}"


def _row(tag: str, values: list[Any]) -> str:
    """Its first cell is a heading. Outside `code`, a notebook takes dollar signs for mathematics."""
    texts = [printable(str(value)) for value in values]
    texts = [text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…" for text in texts]
    head, *cells = (f"<code>{escape(text)}</code>" if "$" in text else escape(text) for text in texts)
    return f"<tr><th>{head}</th>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"
