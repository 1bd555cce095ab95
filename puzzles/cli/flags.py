"""The flags that commands share: where the problem comes from, and how to search."""

import functools
import logging
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple, cast

import click

import dlx
from dlx.formats import MAX_ENTRIES
from puzzles import formats, render
from puzzles.cli.source import Source
from puzzles.compile.rules import RULES
from puzzles.conflicts import PuzzleDriver
from puzzles.geometry import LATTICES, MOVES
from puzzles.model import GOALS, MOTIONS, WRAPS

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

ENGINES = PuzzleDriver.engines


def _quantity(kind: type[float], units: dict[str, int], examples: str) -> Callable[[object], float]:
    """A reader of numbers of 0 or more, with or without one of these units."""

    def read(value: object) -> float:
        text = str(value).strip().lower().replace("_", "")
        match = re.fullmatch(r"((?:[0-9]{1,30}\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,2})?) *([a-z]*)", text)
        if not match or match[2] not in ("", *units):
            raise click.BadParameter(f"{value!r} is not of a form such as {examples}.")
        return kind(Decimal(match[1]) * units.get(match[2], 1))

    return read


_BYTES = {
    prefix + ending: base**power
    for power, prefix in enumerate("kmgt", 1)
    for ending, base in (("", 1024), ("ib", 1024), ("b", 1000))
}
SIZE = _quantity(int, {"b": 1, **_BYTES}, "500M, 2GB or 1.5GiB")
TIME = _quantity(float, {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}, "30, 2.5s, 10m or 8h")
LENGTH = _quantity(float, {"mm": 1, "cm": 10}, "12, 0.15mm or 2cm")
NUMBER = _quantity(int, {}, "50000000 or 2e8")


def one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


class Destination(NamedTuple):
    """Where solutions go, and in what form."""

    path: str | None  # None for standard output
    as_json: bool
    color_by: str | None
    sizes: dict[str, float]  # of solids, as far as they are given


def output(help: str) -> Decorator:
    """The flag -o. Its value is None for standard output."""
    return click.option("-o", "--output", metavar="FILE", help=help, callback=_unless_dash)


def _unless_dash(_context: click.Context, _flag: click.Parameter, path: str | None) -> str | None:
    return None if path == "-" else path


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _destination(output: str | None, json: bool, color_by: str | None, **sizes: float | None) -> Destination:
    return Destination(output, json, color_by, _given(**sizes))


def _settings(verbose: bool, **flags: object) -> dlx.Settings:
    if verbose:
        logging.getLogger("dlx").setLevel(logging.DEBUG)
    return cast("dlx.Settings", _given(**flags))


def _bundle(name: str, build: Callable[..., object], *parameters: click.Parameter) -> Decorator:
    """Give a command several flags, which reach it as the one argument `name`, made by `build`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**values: object) -> object:
            mine = {parameter.name: values.pop(parameter.name) for parameter in parameters if parameter.name}
            return command(**values, **{name: build(**mine)})

        earlier = getattr(command, "__click_params__", [])
        bundled.__dict__["__click_params__"] = [*earlier, *reversed(parameters)]
        return bundled

    return decorate


def _flag(name: str, help: str, **details: Any) -> click.Option:
    return click.Option([name], help=help, **details)


_MOVES = _flag("--moves", "Pieces turn and mirror, only turn, or only slide.", type=one_of(*MOVES))
_BOARD_HELP = "A size (6x10, 3x4x5), a drawing (###/#.#), or a file with one."
_LATTICE = _flag("--lattice", "The kind of cell.", type=one_of(*LATTICES))
_SHARE = _flag("--share", "Hole filling: several pieces may fill one hole.", is_flag=True)
_FORMAT = _flag("--format", f"The format of the input: {', '.join(formats.FORMATS)}.", metavar="NAME")
_MAX_ENTRIES = _flag(
    "--max-entries",
    "Refuse a larger matrix.",
    type=NUMBER,
    metavar="N",
    default=MAX_ENTRIES,
    show_default=True,
)
_SHAPING = (
    _flag(
        "--pieces",
        "Such as soma, pentominoes.Y:10, ##:any or a file. Repeatable.",
        metavar="WHAT",
        multiple=True,
    ),
    _MOVES,
    _flag("--goal", "Fill all cells, place all pieces, fill the most, or overlap.", type=one_of(*GOALS)),
    _LATTICE,
    _flag("--wrap", "Join the left and right edges, or also the top and bottom.", type=one_of(*WRAPS)),
    _flag("--rule", "How pieces may touch and lie. Repeatable.", type=one_of(*RULES), multiple=True),
    _flag("--symmetric", "Only the tilings that this motion keeps.", type=one_of(*MOTIONS)),
)
_SIZES = (
    _flag(
        "--cell", "For files to make it from: a cell's edge. The default is 10.", type=LENGTH, metavar="MM"
    ),
    _flag("--clearance", "For files to make it from: what comes off each face.", type=LENGTH, metavar="MM"),
)
_TIME_LIMIT = _flag("--time-limit", "Stop after this long: 30 (seconds), 10m, 8h.", type=TIME, metavar="TIME")
_MEMORY_LIMIT = _flag(
    "--memory-limit", "For all that the command takes: 500M, 2G.", type=SIZE, metavar="SIZE"
)
_RUNNING = (
    _flag("--threads", "By default all cores count, and one solves.", type=click.IntRange(1), metavar="N"),
    _flag("--seed", "For random choices: a sample, or which solution is found.", type=int, metavar="S"),
    _TIME_LIMIT,
    _MEMORY_LIMIT,
    _flag("--checkpoint", "Save the search here, and resume from it.", metavar="FILE"),
)
_ENGINE = _flag("--engine", "The algorithm. The default is auto.", type=one_of(*ENGINES))
_CLUSTER = _flag("--cluster", "Spread the work over a Dask scheduler's workers.", metavar="ADDRESS")
_VERBOSE = _flag("--verbose", "Say how the search is made.", is_flag=True)
_OUTPUT_HELP = "Write text, JSON lines (.jsonl), pictures (.svg, .png, .pdf, .html) or solids (.stl, .3mf)."
_COLOR_BY = _flag("--color-by", "What the colors of a picture tell apart.", type=one_of(*render.COLOR_BY))

source = _bundle(
    "source",
    Source,
    click.Argument(["path"], metavar="[SOURCE]", required=False),
    _flag("--board", _BOARD_HELP, metavar="SHAPE"),
    *_SHAPING,
    _flag(
        "--without", "Leave a cell open: a label, or such as 1,5. Repeatable.", metavar="CELL", multiple=True
    ),
    _flag("--set", "Use just these pieces, spelt as --by-set prints them: 'L:2 P'.", metavar="PIECES"),
    _flag(
        "--separable/--no-separable",
        "Only the assemblies that come apart by sliding, or all. By default, as the file says.",
        default=None,
    ),
    _SHARE,
    _FORMAT,
    _flag("--problem", "Which of a file's problems, from 1.", type=click.IntRange(1), metavar="N"),
    _MAX_ENTRIES,
)
shaping = _bundle(
    "source", Source, _flag("--board", "A size with N in it.", metavar="SIZE"), *_SHAPING, _MAX_ENTRIES
)
bare_board = _bundle(
    "source", Source, _flag("--board", _BOARD_HELP, metavar="SHAPE", required=True), _LATTICE
)
holes_source = _bundle(
    "source", Source, click.Argument(["path"], metavar="FILE"), _MOVES, _SHARE, _FORMAT, _MAX_ENTRIES
)
settings = _bundle("settings", _settings, _ENGINE, *_RUNNING, _CLUSTER, _VERBOSE)
local_settings = _bundle("settings", _settings, *_RUNNING, _VERBOSE)  # for a search that uses no engine
means = _bundle("settings", _settings, _MEMORY_LIMIT, _VERBOSE)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
up_to = click.option(
    "--up-to",
    type=one_of("symmetry", "rotation"),
    help="Take solutions that differ only by a symmetry, or by a rotation, as one.",
)
destination = _bundle(
    "destination",
    _destination,
    click.Option(["-o", "--output"], metavar="FILE", help=_OUTPUT_HELP, callback=_unless_dash),
    _flag("--json", "Print JSON.", is_flag=True),
    _COLOR_BY,
    *_SIZES,
)
sizes = _bundle("sizes", _given, *_SIZES)
tray = click.option(
    "--tray", is_flag=True, help="With .stl, .3mf or .svg: also make a tray that holds the pieces."
)
time_limit = _bundle("time_limit", lambda time_limit: time_limit, _TIME_LIMIT)
