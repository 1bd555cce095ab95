"""How keys are laid out in a TOML file: a drawing in lines, a table to a line, and all else on one line."""

from collections.abc import Mapping

import tomlkit
from tomlkit.items import Item


def laid_out(keys: Mapping[str, object]) -> str:
    document = tomlkit.document()
    for key, value in keys.items():
        document[key] = _item(value)
    return document.as_string()


def _item(value: object) -> Item:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(each) if isinstance(each, dict) else each for each in value)
        return array.multiline(any(isinstance(each, dict) for each in value))
    if isinstance(value, str) and _reads_well_in_lines(value):
        # The text begins on the line after its quotes, so that the rows of a drawing line up.
        quoted = tomlkit.string(value, multiline=True).as_string()
        return tomlkit.value(quoted.replace('"""', '"""\n', 1))
    return tomlkit.item(value)


def _reads_well_in_lines(text: str) -> bool:
    return "\n" in text and "\r" not in text and not text.startswith("\n")
