"""A hash table that threads read and add to at once, with no lock.

A slot is one integer: a key's high bits, and in place of the bits that chose the slot, its row.
Rows are positive and under the number of slots. Nothing is ever removed.
"""

from typing import Any

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.internals import item_pointer
from identifinder.kernels.jit import inlined, primitive
from identifinder.support.arrays import Array, Keys, signed


def empty_shared_table(entries: int) -> Keys:
    """At most two thirds full: a cache line holds eight slots, so long probes cost little."""
    return np.zeros(1 << (3 * entries // 2).bit_length(), np.uint64)


def _plain_next_number(counter: Array) -> Any:
    counter[0] += 1
    return counter[0] - 1


@primitive(_plain_next_number)
def next_number(_: Any, counter: Any) -> Any:
    """Add one to ``counter[0]``, and return what it was. No two threads get the same."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one = context.get_constant(counter.dtype, 1)
        pointer = item_pointer(builder, arguments[0], [one.type(0)])
        return builder.atomic_rmw("add", pointer, one, "monotonic")

    return counter.dtype(counter), generate


def _plain_claim(table: Keys, slot: int, entry: np.uint64) -> Any:
    held = table[slot]
    table[slot] = held or entry
    return held


@primitive(_plain_claim)
def _claim(_: Any, table: Any, slot: Any, entry: Any) -> Any:
    """Fill the slot if it is free, after all earlier writes. Returns what it held."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, entry = item_pointer(builder, arguments[0], [arguments[1]]), arguments[2]
        outcome = builder.cmpxchg(pointer, entry.type(0), entry, "acq_rel", "acquire")
        return builder.extract_value(outcome, 0)

    return table.dtype(table, table.dtype, table.dtype), generate


@inlined
def find_shared(table: Keys, key: np.uint64) -> int:
    """The row of ``key``, or zero."""
    mask, slot = np.uint64(len(table) - 1), key
    while True:
        entry = table[slot & mask]
        if entry ^ key <= mask or not entry:
            return signed(entry & mask)
        slot += np.uint64(1)


@inlined
def share(table: Keys, key: np.uint64, row: int) -> int:
    """The row of ``key``, which becomes ``row`` if the key is new."""
    mask, slot = np.uint64(len(table) - 1), key
    while True:
        entry = table[slot & mask]
        if not entry:
            entry = _claim(table, slot & mask, key & ~mask | np.uint64(row))
        if not entry:
            return row
        if entry ^ key <= mask:
            return signed(entry & mask)
        slot += np.uint64(1)


@inlined
def prefetch_shared(table: Keys, key: np.uint64) -> None:
    lanes.prefetch(table, key & np.uint64(len(table) - 1))
