"""A call that cannot be paused, as an attempt."""

from collections.abc import Callable

from dlx import limits
from dlx.errors import Stopped
from dlx.runtime import Steps
from dlx.scheduling.attempt import Attempt

_FIRST_TRY = 100_000_000


class Retrying(Attempt):
    """Each step is one call, which is stopped once it has taken as long as all before it together.

    That wastes a constant factor at most. It ends when a call returns True.
    """

    def __init__(self, name: str, call: Callable[[], bool]) -> None:
        super().__init__(name, _FIRST_TRY)
        self._call = call

    def steps(self) -> Steps[None]:
        while True:
            seconds = self.next_cost / 1e9
            with limits.Limits(seconds) as own:
                try:
                    if self._call():
                        return
                except Stopped:
                    if own.seconds < seconds:
                        raise
            self.work += int(own.seconds * 1e9)
            self.next_cost = max(self.work, _FIRST_TRY)
            limits.check()
            yield
