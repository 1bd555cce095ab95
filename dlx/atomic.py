"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast


@contextmanager
def written(path: str | os.PathLike[str], draft: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well, and otherwise vanishes.

    Until then it lies beside `path`, under a new name that ends in `.part`, or as `draft`.
    """
    import safer

    draft = draft or Path(os.path.realpath(path)).with_name(f"dlx-{os.urandom(6).hex()}.part")
    with safer.open(path, "wb", temp_file=draft) as opened:
        file = cast(BinaryIO, opened)
        yield file
        file.flush()
        os.fsync(file.fileno())  # or a power cut could keep the new name, and lose the content
