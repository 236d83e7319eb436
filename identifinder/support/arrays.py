"""Names for the array types that pass between modules."""

import ctypes
import math
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint32]
Keys = NDArray[np.uint64]
Indices = NDArray[np.int32]
Counts = NDArray[np.int64]
Scores = NDArray[np.float32]
Doubles = NDArray[np.float64]
FixedPoint = NDArray[np.int16]
Mask = NDArray[np.bool_]
Array = NDArray[Any]

# For kernels, where mixing signed and unsigned integers silently makes a float.
signed: Callable[[Any], int] = cast(Any, np.int64)


def address_of(array: Array) -> int:
    """Of a contiguous array."""
    if array.size and array.flags.writeable:
        # Several times quicker than NumPy's way.
        return ctypes.addressof(ctypes.c_char.from_buffer(cast(Any, array)))
    return array.ctypes.data


def aligned_zeros(shape: tuple[int, ...], dtype: type[np.generic]) -> Array:
    """Zeros that start on a cache line, so that a row spans as few lines as it can."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.zeros(size + 64, np.uint8)
    start = -address_of(buffer) % 64
    return buffer[start : start + size].view(dtype).reshape(shape)


# Makes an array of a length and type, with any contents, for the use that it is given the name of.
Allocator = Callable[[str, int, type[np.generic]], Array]


def fresh(_: str, length: int, dtype: type[np.generic]) -> Array:
    return np.empty(length, dtype)


def recycling(longest: int) -> Allocator:
    """Gives each use the same memory every time, since fresh memory costs a fault for each page."""
    kept: dict[str, Array] = {}

    def allocate(use: str, length: int, dtype: type[np.generic]) -> Array:
        if length > longest:
            return np.empty(length, dtype)
        if use not in kept:
            kept[use] = np.empty(longest, dtype)
        return kept[use][:length]

    return allocate


def bounds_of(lengths: Any) -> Indices:
    """The running total of ``lengths``, from zero: item ``i`` spans ``[i]`` to ``[i + 1]``."""
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def owners_of(bounds: Indices) -> Indices:
    """For each place that ``bounds`` covers, the item that spans it."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
