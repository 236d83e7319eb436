"""A named tuple of arrays, passed to a kernel as one address.

numba takes a tuple apart at every call: from Python that costs microseconds, and between
subroutines it multiplies the code to compile. A packed tuple's fields read the same in a kernel,
but it cannot be indexed or unpacked.
"""

from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox

from identifinder.kernels import internals
from identifinder.kernels.jit import INTERPRETED
from identifinder.support.arrays import address_of

Fields = TypeVar("Fields")

_WORD = ir.IntType(64)


class _Packed(int):
    """The address of ``words``, which point into ``fields``."""

    _numba_type_: "_PackedType"  # numba's dispatcher reads this with no call into Python
    fields: object
    words: object


def pack(fields: Fields) -> Fields:
    """What stands for ``fields`` as a kernel's argument. Its arrays must be contiguous."""
    if INTERPRETED or isinstance(fields, _Packed):
        return fields
    listed: list[int] = []
    layout = _flatten(fields, listed)
    words = np.array(listed, np.int64)
    packed = _Packed(address_of(words))
    packed._numba_type_, packed.fields, packed.words = _type_of(layout), fields, words
    return cast(Fields, packed)


def _flatten(value: Any, words: list[int]) -> Any:
    """Append an array's address and shape, or a number's bits. Returns what its type depends on."""
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("only contiguous arrays can be packed")
        words += address_of(value), *value.shape
        return value.dtype, value.ndim
    if isinstance(value, tuple):
        return type(value), tuple([_flatten(field, words) for field in value])
    if value is None:
        return None, None
    words.append(int.from_bytes(np.array(value).tobytes().ljust(8, b"\0"), "little", signed=True))
    return np.array(value).dtype, None


@cache
def _type_of(layout: Any) -> Any:
    kind, parts = layout
    if isinstance(parts, tuple):
        return _PackedType(kind.__name__, kind._fields, tuple(map(_type_of, parts)))
    if kind is None:
        return types.none
    return (
        numba.from_dtype(kind) if parts is None else types.Array(numba.from_dtype(kind), parts, "C")
    )


class _PackedType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, names: tuple[str, ...], kinds: tuple[Any, ...]) -> None:
        self.fields, self.size = {}, 0
        for field, kind in zip(names, kinds, strict=True):
            self.fields[field] = kind, self.size
            plain = kind != types.none
            self.size += (
                kind.size if isinstance(kind, _PackedType) else plain + getattr(kind, "ndim", 0)
            )
        super().__init__(f"{name}_{blake2b(repr(self.fields).encode(), digest_size=8).hexdigest()}")


class _PackedModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _PackedType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


def _unbox(kind: _PackedType, value: Any, unboxer: Any) -> Any:
    address = unboxer.pyapi.long_as_voidptr(value)
    return NativeValue(unboxer.builder.bitcast(address, _WORD.as_pointer()))


def _field(context: Any, builder: Any, packed: _PackedType, words: Any, name: str) -> Any:
    kind, first = packed.fields[name]
    if isinstance(kind, _PackedType):
        return builder.gep(words, [_WORD(first)], inbounds=True)
    if kind == types.none:
        return context.get_dummy_value()

    def load(place: int, stored: Any) -> Any:
        pointer = builder.gep(words, [_WORD(first + place)], inbounds=True)
        value = builder.load(builder.bitcast(pointer, stored.as_pointer()), align=8)
        # Or every store to an array would make LLVM read its address again.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if not isinstance(kind, types.Array):
        model = context.data_model_manager[kind]
        return model.from_data(builder, load(0, model.get_data_type()))
    data = load(0, context.get_data_type(kind.dtype).as_pointer())
    shape = [load(1 + axis, _WORD) for axis in range(kind.ndim)]
    return internals.contiguous_array(context, builder, kind, data, shape)


register_model(_PackedType)(_PackedModel)
typeof_impl.register(_Packed)(lambda packed, _: packed._numba_type_)
unbox(_PackedType)(_unbox)
internals.define_attributes(
    _PackedType, lambda packed, name: packed.fields.get(name, [None])[0], _field
)
