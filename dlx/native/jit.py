"""The decorators with which kernels are written."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
from numba.core import types
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Arrays = TypeVar("Arrays")

# All of these are documented. The compiling process adds some that are not.
OPTIONS: dict[str, Any] = {"nogil": True, "forceinline": True, "error_model": "numpy"}


def step(function: Function) -> Function:
    """Mark a helper that only kernels call. It is inlined there."""
    return cast(Function, numba.njit(**OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Mark a function that Python calls, through a `dlx.native.Kernel`. It is inlined into its entry."""
    return step(function)


def _raw_type(kind: Any) -> Any:
    if (
        isinstance(kind, types.Array)
        and kind.ndim == 1
        and kind.layout == "C"
        and kind.dtype != types.boolean
    ):
        return kind if numba.config.BOUNDSCHECK else types.CPointer(kind.dtype)
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types(list(map(_raw_type, kind)), getattr(kind, "instance_class", None))
    return kind


def _raw_value(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if _raw_type(kind) == kind:
        return value
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    fields = [_raw_value(context, builder, k, builder.extract_value(value, n)) for n, k in enumerate(kind)]
    return context.make_tuple(builder, _raw_type(kind), fields)


def _raw(_: Any, arrays: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = _raw_value(context, builder, arrays, values[0])
        return impl_ret_borrowed(context, builder, signature.return_type, value)  # some stay arrays

    return _raw_type(arrays)(arrays), generate


if TYPE_CHECKING:

    def raw(arrays: Arrays) -> Arrays:
        """Inside a kernel: a flat array, or the flat arrays of a tuple, as bare pointers.

        Pointers take signed indices without a test for wraparound, and compile much faster. They have
        no length and no slices. Under NUMBA_BOUNDSCHECK=1 the arrays stay arrays, and are checked.
        """

else:
    raw = intrinsic(_raw)
