"""A clock that stands still while kernels are compiled, so that a first run keeps its whole time limit."""

import time

_reading: tuple[float, float | None] = (0.0, None)  # seconds left out so far; when the present pause began


def now() -> float:
    left_out, paused_at = _reading
    return (time.perf_counter() if paused_at is None else paused_at) - left_out


def is_paused() -> bool:
    return _reading[1] is not None


def pause() -> None:
    global _reading
    _reading = (_reading[0], time.perf_counter())


def resume() -> None:
    global _reading
    _reading = (time.perf_counter() - now(), None)
