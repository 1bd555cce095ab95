"""Compiling, caching and loading kernels, and the intrinsics that they use. See docs/internals/kernels.md.

`jit`, `words`, `lanes`, `pipeline`, `entry` and `compiler` import numba, and only the compiling process
imports them, unless kernels run the `plain` way.
"""

from dlx.native.handle import BoundKernel, Kernel

__all__ = ["BoundKernel", "Kernel"]
