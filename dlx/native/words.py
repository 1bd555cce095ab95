"""Bit operations for kernels. A word is an int64, since numba turns mixed signedness into floats."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from dlx.native.jit import step
from dlx.native.target import current_target

WORD = ir.IntType(64)
GOLDEN = -0x61C8864680B583EB  # 2**64 over the golden ratio: the usual multiplier of a hash


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    def typed(_: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, signature, words: emit(builder, *words)

    return intrinsic(typed)


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(_: Any, first: Any, second: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda context, builder, signature, words: emit(builder, *words)

    return intrinsic(typed)


popcount: Callable[[int], int] = _unary(lambda builder, word: builder.ctpop(word))

# The position of the lowest 1, or 64 if there is none.
lowest: Callable[[int], int] = _unary(lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))

without_lowest: Callable[[int], int] = _unary(
    lambda builder, word: builder.and_(word, builder.sub(word, WORD(1)))
)

# A shift by 0 to 63 that brings in zeros.
shift_right: Callable[[int, int], int] = _binary(lambda builder, word, by: builder.lshr(word, by))

# Sums and products modulo 2**64. The compiler may assume that plain + and * never overflow.
wrapping_add: Callable[[int, int], int] = _binary(lambda builder, first, second: builder.add(first, second))
wrapping_mul: Callable[[int, int], int] = _binary(lambda builder, first, second: builder.mul(first, second))


@step
def next_random(state: int) -> int:
    """Knuth's linear congruential generator. Its high bits are the best."""
    return wrapping_add(wrapping_mul(state, 6364136223846793005), 1442695040888963407)


def _high_product(builder: Any, first: Any, second: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(first, wide), builder.zext(second, wide))
    return builder.trunc(builder.lshr(product, wide(64)), WORD)


# The upper word of the product of two unsigned words.
high_product: Callable[[int, int], int] = _binary(_high_product)

_pext = _binary(lambda builder, word, mask: call_llvm(builder, "llvm.x86.bmi.pext.64", WORD, word, mask))


@step
def _portable_pext(word: int, mask: int) -> int:
    packed = 0
    word &= mask
    while word:
        packed |= 1 << popcount(mask & ~(-1 << lowest(word)))
        word = without_lowest(word)
    return packed


# The bits of a word that a mask selects, moved together to the low end.
extract: Callable[[int, int], int] = _pext if current_target().has_fast_pext else _portable_pext


def _prefetch(_: Any, words: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if not isinstance(words, types.Array):  # as it is only when bounds are checked
            for_reading, into_every_cache, as_data = map(ir.IntType(32), (0, 3, 1))
            place = builder.gep(values[0], values[1:])
            call_llvm(
                builder, "llvm.prefetch.p0", ir.VoidType(), place, for_reading, into_every_cache, as_data
            )
        return context.get_dummy_value()

    return types.none(words, types.int64), generate


# Has the processor fetch words[index] while other work goes on.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
