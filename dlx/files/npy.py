"""numpy's `.npy`: an array of 0 and 1, one option a row, one item a column."""

import io

import numpy as np
from numpy.typing import NDArray

from dlx import limits
from dlx.errors import InputError
from dlx.files.listing import Contents
from dlx.files.storage import too_many_entries
from dlx.model.encoding import Entries
from dlx.wording import shown

_BLOCK = 1 << 24  # cells that are looked at between two checks of the limits


def parse(data: bytes, name: str, max_entries: int) -> Contents:
    table = _array_in(data, name, max_entries)
    height, width = table.shape
    step, places, entries = max(_BLOCK // width, 1), [np.zeros(0, np.int64)], 0
    for top in range(0, height, step):
        limits.check()
        block = table[top : top + step].ravel()
        filled = np.flatnonzero(block != 0)
        for wrong in filled[block[filled] != 1][:1].tolist():
            place = f"row {top + wrong // width + 1}, column {wrong % width + 1}"
            raise InputError(f"{name}: {place}: expected 0 or 1, found {shown(str(block[wrong]))}")
        if (entries := entries + len(filled)) > max_entries:
            raise too_many_entries(name, max_entries)
        places.append(filled + top * width)
    ones = np.concatenate(places)
    starts = np.searchsorted(ones, np.arange(height + 1) * width)
    return Contents(Entries(range(height), range(width), starts, ones % width))


def _array_in(data: bytes, name: str, max_entries: int) -> NDArray[np.generic]:
    """The array, read without `numpy.load`, which would allocate whatever the header claims."""
    file = io.BytesIO(data)
    try:
        major, _ = np.lib.format.read_magic(file)
        read = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        shape, by_columns, dtype = read(file)
    except Exception:  # the header is Python source, and numpy lets many errors of its parser through
        raise InputError(f"{name}: not a .npy file, or its header is damaged") from None
    if dtype.kind not in "biufc":
        held = "pickled objects, which are never loaded" if dtype.hasobject else f"values of type {dtype}"
        raise InputError(f"{name}: expected an array of 0 and 1, found {held}")
    if len(shape) != 2 or shape[0] < 0 or shape[1] < 1:
        raise InputError(f"{name}: expected an array of options × items, found the shape {shape}")
    needed, present = shape[0] * shape[1] * dtype.itemsize, len(data) - file.tell()
    if needed != present:
        raise InputError(f"{name}: damaged: its header announces {needed} bytes, and {present} follow")
    if max(shape) > max_entries:
        raise too_many_entries(name, max_entries)
    cells = np.frombuffer(data, dtype, offset=file.tell())
    return cells.reshape(int(shape[0]), int(shape[1]), order="F" if by_columns else "C")
