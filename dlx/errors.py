"""The two ways in which a call can end without an answer."""


class InputError(ValueError):
    """The input is wrong. The message names the place and the cause."""


class Stopped(Exception):
    """A limit or `cancel` ended the run. `found` solutions were known by then, which is not the answer."""

    def __init__(self, message: str, found: int = 0) -> None:
        super().__init__(message)
        self.found = found
