"""The join's inner loop in vector instructions: test four terms at once, and pack those that pass."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from dlx.native.target import current_target
from dlx.native.widths import LANES
from dlx.native.words import WORD, call_llvm

_WORDS, _HALVES = ir.VectorType(WORD, LANES), ir.VectorType(ir.IntType(32), 2 * LANES)


def _fitting(_: Any, terms: Any, biased: Any, carries: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        terms, biased, carries = values
        carried = builder.xor(builder.xor(terms, biased), builder.add(terms, biased))
        fits = builder.icmp_signed("==", builder.and_(carried, carries), _WORDS(None))
        return builder.zext(builder.bitcast(fits, ir.IntType(LANES)), WORD)

    return types.int64(terms, biased, carries), generate


def _permuted(builder: Any, halves: Any, sources: Any) -> Any:
    if "+avx2" in current_target().features.split(","):
        return call_llvm(builder, "llvm.x86.avx2.permd", _HALVES, halves, sources)
    permuted = _HALVES(None)
    for lane in map(WORD, range(2 * LANES)):
        half = builder.extract_element(halves, builder.extract_element(sources, lane))
        permuted = builder.insert_element(permuted, half, lane)
    return permuted


def _store_packed(_: Any, out: Any, index: Any, terms: Any, addend: Any, shuffle: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target, start, terms, addend, shuffle = values
        if isinstance(out, types.Array):  # only when bounds are checked
            last = types.int64(out, types.int64)
            context.compile_internal(builder, lambda a, k: a[k + LANES - 1], last, [target, start])
            target = context.make_array(out)(context, builder, target).data
        halves = builder.bitcast(builder.add(terms, addend), _HALVES)
        packed = _permuted(builder, halves, builder.bitcast(shuffle, _HALVES))
        builder.store(packed, builder.bitcast(builder.gep(target, [start]), _HALVES.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(out, types.int64, terms, addend, shuffle), generate


# A bit for each lane in which terms + biased has none of the carries.
fitting: Callable[[Any, Any, Any], int] = intrinsic(_fitting)
# out[index : index + LANES] = terms + addend, with its half words in the order that `shuffle` gives.
store_packed: Callable[[Any, int, Any, Any, Any], None] = intrinsic(_store_packed)
