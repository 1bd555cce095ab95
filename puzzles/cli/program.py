"""What surrounds every command: messages on standard error, and how each ending becomes an exit status."""

import copy
import errno
import gc
import io
import logging
import os
import signal
import stat
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from types import FrameType
from typing import Any

import click

import dlx
from puzzles.checks import shown
from puzzles.cli.terminal import say


class Status(IntEnum):
    ANSWERED = 0
    NO_SOLUTION = 1
    BAD_INPUT = 2
    STOPPED = 3
    INTERNAL_ERROR = 70  # EX_SOFTWARE
    INTERRUPTED = 130


class CommandGroup(click.Group):
    """A group whose commands may return a `Status`, and never end in a traceback for a user's mistake."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """As a process. One that was cut short does not wait for an outside solver to notice."""
        try:
            return self.main(*args, **kwargs, windows_expand_args=False)  # in a drawing, * and ? are cells
        except SystemExit as end:
            if end.code in (Status.STOPPED, Status.INTERRUPTED) and _has_stragglers():
                os._exit(int(end.code))
            gc.freeze()  # spares the collections on the way out
            raise

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            _refuse_repeats(command, rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        _prepare_streams()
        with _messages_shown(), on_signals(signal.default_int_handler):
            status = self._status(ctx)
        _settle_output()
        ctx.exit(int(status))

    def _status(self, ctx: click.Context) -> Status:
        try:
            status: Status = super().invoke(ctx) or Status.ANSWERED
            sys.stdout.flush()
        except dlx.InputError as error:
            return _report(error, f"error: {error}", Status.BAD_INPUT)
        except OSError as error:
            if _is_closed_pipe(error):
                return Status.ANSWERED  # the reader has all that it wanted
            place = f"{error.filename}: " if error.filename else ""
            return _report(error, f"error: {place}{error.strerror or error}", Status.BAD_INPUT)
        except dlx.Stopped as stop:
            return _report(stop, str(stop), Status.STOPPED)
        except MemoryError as error:
            return _report(error, "stopped at the limit of this machine's memory", Status.STOPPED)
        except KeyboardInterrupt as interrupt:
            return _report(interrupt, "interrupted", Status.INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:  # left to Python, it would exit 1, as if there were no solution
            import traceback

            say("".join(traceback.format_exception(error)).rstrip())
            say("dlx: internal error: this is a fault of the program, and says nothing about the puzzle")
            return Status.INTERNAL_ERROR
        return status


def _refuse_repeats(command: click.Command, args: list[str]) -> None:
    """Of a flag that takes one value, click keeps the last without a word. So parse once with all kept."""
    params = [copy.copy(param) for param in command.params]
    flags = [
        each for each in params if isinstance(each, click.Option) and not (each.multiple or each.is_flag)
    ]
    for flag in flags:
        flag.multiple = True
    keeping_all = click.Command(command.name, params=params)
    given, _, _ = keeping_all.make_parser(click.Context(keeping_all, resilient_parsing=True)).parse_args(
        list(args)
    )
    for flag in flags:
        values = given.get(flag.name or "")
        if isinstance(values, list) and len(set(values)) > 1:
            choices = " or ".join(f"{flag.opts[-1]} {quoted}" for quoted in map(shown, dict.fromkeys(values)))
            raise dlx.InputError(
                f"{flag.opts[-1]} is given {len(values)} times, but takes one value: give either {choices}"
            )


def _has_stragglers() -> bool:
    others = [each for each in threading.enumerate() if each is not threading.current_thread()]
    return any(not each.daemon for each in others)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument, as it does many other errors. So ask the pipe itself."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        return _output_is_pipe() and not _takes_a_line_end()
    return isinstance(error, BrokenPipeError)


def _output_is_pipe() -> bool:
    try:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False


def _takes_a_line_end() -> bool:
    try:
        print(file=sys.stdout, flush=True)
    except OSError:
        return False
    return True


def _report(cause: BaseException, message: str, status: Status) -> Status:
    say("\n".join([f"dlx: {message}", *getattr(cause, "__notes__", ())]))
    return status


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # the process was started with that one closed
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "r+"), "utf-8"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _settle_output() -> None:
    """Flush standard output, or else discard it, so that Python does not complain of it on the way out."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())


@contextmanager
def on_signals(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Let `handler` take Ctrl-C and SIGTERM."""
    before = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def _messages_shown() -> Iterator[None]:
    """Show the library's warnings and notices, such as that of compiling, as plain lines."""
    logger, handler = logging.getLogger("dlx"), _Notices()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"dlx: warning: {message}")
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
