"""The type of an array, for kernels and the modules that they import, which keep clear of the model."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
