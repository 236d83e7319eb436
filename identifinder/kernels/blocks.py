"""Sixty-four characters at a time, for kernels: a test on all of them gives one bit each."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from identifinder.kernels.internals import cgutils
from identifinder.kernels.jit import primitive
from identifinder.support.arrays import Bytes, Codes

BLOCK = 64
# What every code point from here up reads as.
HIGHEST = 255
PACKED = 16

_BYTE, _INT32, _INT64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class _BlockType(types.Type):  # type: ignore[misc]
    pass


class _BlockModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, block: _BlockType) -> None:
        super().__init__(manager, block, ir.VectorType(_BYTE, BLOCK))


register_model(_BlockType)(_BlockModel)
_BLOCK = _BlockType("Block")


def _plain_block(codes: Codes, start: int) -> Bytes:
    stretch = codes[start : start + BLOCK]
    return np.pad(np.minimum(stretch, HIGHEST).astype(np.uint8), (0, BLOCK - len(stretch)))


@primitive(_plain_block)
def block_at(_: Any, codes: Any, start: Any) -> Any:
    """The characters from ``codes[start]`` on, as bytes. Those past the end are zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = _load(context, builder, signature, arguments, BLOCK)
        highest = ir.Constant(wide.type, [HIGHEST] * BLOCK)
        bounded = builder.select(builder.icmp_unsigned("<", wide, highest), wide, highest)
        return builder.trunc(bounded, ir.VectorType(_BYTE, BLOCK))

    return _BLOCK(codes, types.int64), generate


def _plain_between(block: Bytes, low: int, high: int) -> np.int64:
    bits = np.packbits((low <= block) & (block <= high), bitorder="little")
    return np.int64(bits.view("<i8")[0])


@primitive(_plain_between)
def between(_: Any, block: Any, low: Any, high: Any) -> Any:
    """A bit for each character from ``low`` to ``high``; the first one's is the lowest."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        low, high = (_spread(builder, value, BLOCK) for value in arguments[1:])
        inside = builder.icmp_unsigned("<=", builder.sub(arguments[0], low), builder.sub(high, low))
        return builder.bitcast(inside, _INT64)

    return types.int64(block, types.uint8, types.uint8), generate


def _plain_packed(codes: Codes, start: int, length: int) -> tuple[np.uint64, ...]:
    low_bytes = codes[start : start + length].astype(np.uint8)
    return tuple(np.pad(low_bytes, (0, PACKED - length)).view("<u8"))


@primitive(_plain_packed)
def packed(_: Any, codes: Any, start: Any, length: Any) -> Any:
    """The low bytes of up to ``PACKED`` characters, and then zeros, as two integers."""
    result = types.UniTuple(types.uint64, 2)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = _load(context, builder, signature, arguments, PACKED)
        narrow = builder.trunc(wide, ir.VectorType(_BYTE, PACKED))
        kept = builder.select(_first(builder, arguments[2], PACKED), narrow, narrow.type(None))
        halves = builder.bitcast(kept, ir.VectorType(_INT64, 2))
        parts = [builder.extract_element(halves, _INT32(half)) for half in range(2)]
        return context.make_tuple(builder, result, parts)

    return result(codes, types.int64, types.uint8), generate


def _load(context: Any, builder: Any, signature: Any, arguments: Any, count: int) -> Any:
    array, start = (
        context.make_array(signature.args[0])(context, builder, arguments[0]),
        arguments[1],
    )
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, start, array.nitems)
    vector, left = ir.VectorType(_INT32, count), builder.sub(array.nitems, start)
    source = builder.gep(array.data, [start])
    spare = cgutils.alloca_once(builder, vector)
    whole = builder.bitcast(source, vector.as_pointer())
    before = builder.block
    with builder.if_then(builder.icmp_signed("<", left, _INT64(count)), likely=False):
        builder.store(vector(None), spare)
        cgutils.raw_memcpy(builder, spare, source, left, 4)
        near_end = builder.block
    pointer = builder.phi(whole.type)
    pointer.add_incoming(whole, before)
    pointer.add_incoming(spare, near_end)
    return builder.load(pointer, align=4)


def _spread(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, count)(None))


def _first(builder: Any, length: Any, count: int) -> Any:
    places = ir.Constant(ir.VectorType(_BYTE, count), list(range(count)))
    return builder.icmp_signed("<", places, _spread(builder, length, count))
