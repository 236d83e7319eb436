"""``lanes`` in NumPy: what runs with ``NUMBA_DISABLE_JIT=1``, and the reference for its tests."""

from typing import Any

import numpy as np

from identifinder.support.arrays import Array

OPERATIONS = (
    *("load", "store", "store_scaled", "add", "prefetch", "spread", "single", "double"),
    *("maximum", "minimum", "largest", "total", "sqrt", "rint", "exp"),
)
_WIDTH, _RUN = 8, 24


class Lanes:
    """A value: unlike an array, ``+=`` leaves other names for it alone."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers

    def like(self, other: Any) -> Array:
        return np.asarray(getattr(other, "numbers", other)).astype(self.numbers.dtype)

    def __add__(self, other: Any) -> "Lanes":
        if self.numbers.dtype != np.int16:
            return Lanes(self.numbers + self.like(other))
        wide = self.numbers.astype(np.int32) + self.like(other)
        return Lanes(wide.clip(-(2**15), 2**15 - 1).astype(np.int16))

    def __sub__(self, other: Any) -> "Lanes":
        return Lanes(self.numbers - self.like(other))

    def __mul__(self, other: Any) -> "Lanes":
        return Lanes(self.numbers * self.like(other))

    def __truediv__(self, other: Any) -> "Lanes":
        return Lanes(self.numbers / self.like(other))


def _view(array: Array, index: Any, count: int) -> Array:
    places = zip(index if isinstance(index, tuple) else (index,), array.strides, strict=True)
    start = sum(int(place) * stride for place, stride in places) // array.itemsize
    if not 0 <= start <= array.size - count:
        raise IndexError(f"{count} lanes at {index} lie outside an array of {array.shape}")
    return array.reshape(-1)[start : start + count]


def load(array: Array, index: Any) -> Lanes:
    return Lanes(_view(array, index, _RUN if array.dtype == np.int16 else _WIDTH).copy())


def store(array: Array, index: Any, lanes: Lanes) -> None:
    _view(array, index, len(lanes.numbers))[:] = lanes.numbers


def store_scaled(array: Array, index: Any, run: Lanes, scale: float) -> None:
    store(array, index, Lanes(run.numbers.astype(array.dtype)) * scale)


def add(array: Array, index: Any, lanes: Lanes) -> None:
    store(array, index, load(array, index) + lanes)


def prefetch(array: Array, index: Any) -> None:
    """Only a hint."""


def spread(lanes: Lanes, lane: int) -> Lanes:
    return Lanes(np.full_like(lanes.numbers, lanes.numbers[lane]))


def single(value: Any) -> Lanes:
    return Lanes(np.full(_WIDTH, getattr(value, "numbers", value), np.float32))


def double(value: Any) -> Lanes:
    return Lanes(np.full(_WIDTH, getattr(value, "numbers", value), np.float64))


def maximum(left: Lanes, right: Any) -> Lanes:
    return Lanes(np.where(left.numbers > left.like(right), left.numbers, left.like(right)))


def minimum(left: Lanes, right: Any) -> Lanes:
    return Lanes(np.where(left.numbers < left.like(right), left.numbers, left.like(right)))


def largest(lanes: Lanes) -> Any:
    return lanes.numbers.max()


def total(lanes: Lanes) -> Any:
    return lanes.numbers.reshape(2, 2, 2).sum(axis=0).sum(axis=0).sum()


def sqrt(lanes: Lanes) -> Lanes:
    return Lanes(np.sqrt(lanes.numbers))


def rint(lanes: Lanes) -> Lanes:
    return Lanes(np.rint(lanes.numbers))


def exp(lanes: Lanes) -> Lanes:
    return Lanes(np.exp(lanes.numbers.clip(-200, 200)) * (lanes.numbers > -np.inf))
