"""Short names for long arrays, by which a checkpoint knows its problem."""

from typing import Any

import numpy as np


def digest(*parts: Any) -> str:
    """Of some lists or arrays of 64-bit numbers."""
    import hashlib

    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(len(part).to_bytes(8, "little"))
        hashed.update(np.ascontiguousarray(part, "<i8").tobytes())
    return hashed.hexdigest()
