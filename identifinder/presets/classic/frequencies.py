"""Relative frequencies, and the paper's weight for them."""

import numpy as np

from identifinder.kernels.tables import distinct, find_all, keys_of, mix_all, table_of
from identifinder.support.arrays import Array, Doubles, Keys

Columns = tuple[Array | int, ...]


class Tally:
    """Totals of the rows that agree in some columns."""

    def __init__(self, columns: Columns, counts: Array) -> None:
        keys = row_keys(columns, counts.shape)
        numbers, self.firsts = distinct(keys)
        self._table = table_of(keys[self.firsts])
        # A row that is missing is found at -1, where the total is zero.
        self._totals = np.bincount(numbers, counts, len(self.firsts) + 1)
        self._sizes = np.bincount(numbers, minlength=len(self.firsts) + 1)
        self.distinct_totals = self._totals[:-1]

    def __call__(self, *columns: Array | int) -> tuple[Doubles, Array]:
        """The total count and the number of the rows that have these values. They broadcast."""
        shape = np.broadcast_shapes(*map(np.shape, columns))
        rows = find_all(self._table, row_keys(columns, shape).ravel()).reshape(shape)
        return np.asarray(self._totals[rows], np.float64), self._sizes[rows]


class Level:
    """One level of a back-off chain: outcomes, counted in their contexts."""

    def __init__(self, context: tuple[Array, ...], outcome: Array, counts: Array) -> None:
        self._events = Tally((*context, outcome), counts)
        firsts = self._events.firsts
        self._contexts = Tally(
            tuple(part[firsts] for part in context), self._events.distinct_totals
        )

    def given(self, *context: Array | int) -> "Given":
        return Given(self._events, context, *self._contexts(*context))


class Given:
    """A level in some contexts Y, with c(Y) and the number of unique outcomes of each."""

    def __init__(self, events: Tally, context: Columns, count: Doubles, unique: Array) -> None:
        self._events, self._context = events, context
        self.count, self.unique = count, unique

    def frequency(self, outcome: Array | int) -> Doubles:
        return self._events(*self._context, outcome)[0] / np.maximum(self.count, 1)

    def weight(self, old_count: Doubles | float = 0.0, data: int = 1) -> Doubles:
        """(1 - old c / c) / (1 + unique / c), where c is ``data`` times the count; 0 if c is."""
        count = data * self.count
        return np.asarray((count - old_count) / np.maximum(count + self.unique, 1))


def interpolate(weight: Doubles, estimate: Doubles, fallback: Doubles | float) -> Doubles:
    return weight * estimate + (1 - weight) * fallback


def row_keys(columns: Columns, shape: tuple[int, ...]) -> Keys:
    keys = keys_of(columns[0])
    for column in columns[1:]:
        keys = mix_all(keys, column)
    return np.ascontiguousarray(np.broadcast_to(keys, shape or (1,)))
