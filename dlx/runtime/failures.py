"""The ways in which an engine can fail, while the run may go on without it."""

from dlx.errors import InputError, Stopped


class Refusal(InputError):
    """An engine cannot take a question. That ends its attempt, and the run only if there is no other."""

    def __init__(self, engine: str, reason: str) -> None:
        super().__init__(f"the {engine} engine cannot take this: {reason}")


class LayerLost(Stopped):
    """A cluster has lost every copy of a part of a sweep, which must begin again."""
