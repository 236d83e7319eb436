"""Hashing, and a linear-probing table from 64-bit keys to row numbers.

Model files store keys made by ``mix``, so it must never change.
"""

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel, trailing_zeros, with_rows
from identifinder.support.arrays import Bytes, Codes, Counts, Indices, Keys, signed

MISSING = -1

EMPTY_KEY = np.uint64(0x243F6A8885A308D3)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SLOT = (2,)
_MASK_BITS = 62
_HALF, _NEXT_THREE, _LAST_THREE = np.uint64(32), np.uint64(58), np.uint64(61)


@inlined
def mix(key: np.uint64, value: int | np.integer) -> np.uint64:
    """Fold ``value`` into ``key``."""
    product = (np.uint64(key) ^ np.uint64(value)) * _MULTIPLIER
    return product ^ (product >> _HALF)


@inlined
def key_of(value: int | np.integer) -> np.uint64:
    return mix(EMPTY_KEY, value)


@inlined
def hash_codes(codes: Codes, start: int, end: int) -> np.uint64:
    key = EMPTY_KEY
    for position in range(start, end):
        key = mix(key, codes[np.uint64(position)])
    return key


def mix_all(keys: Keys | np.uint64, values: object) -> Keys:
    """``mix`` over arrays."""
    product = (np.atleast_1d(keys) ^ np.asarray(values).astype(np.uint64)) * _MULTIPLIER
    return np.asarray(product ^ (product >> _HALF))


def keys_of(values: object) -> Keys:
    """``key_of`` over an array."""
    return mix_all(EMPTY_KEY, values)


def empty_table(entries: int) -> Keys:
    """A table ``[slot, (key, row + 1)]`` that is at most half full with ``entries`` keys."""
    return np.zeros((1 << max(2 * entries - 1, 1).bit_length(), *_SLOT), np.uint64)


def table_of(keys: Keys, rows: Counts | None = None) -> Keys:
    """A table from each key to its row: by default the place where it first stands in ``keys``."""
    table = empty_table(len(keys))
    _insert_all(table, keys, np.arange(len(keys)) if rows is None else rows)
    return table


def plain_table(rows: dict[str, int]) -> Keys:
    """A table from the ``hash_codes`` of a few words, made with no kernel so that a module can."""
    table, multiplier = empty_table(2 * len(rows)), int(_MULTIPLIER)
    for word, row in rows.items():
        key = int(EMPTY_KEY)
        for character in word:
            key = (key ^ ord(character)) * multiplier % (1 << 64)
            key ^= key >> 32
        slot = key % len(table)
        while table[slot, 1]:
            slot = (slot + 1) % len(table)
        table[slot] = key, row + 1
    return table


def sieve_of(keys: Keys) -> Bytes:
    """Two bits of one byte for each key, in little enough memory to be tested at every token."""
    sieve = np.zeros(2 << len(keys).bit_length(), np.uint8)
    bits = (1 << (keys >> _LAST_THREE) | 1 << (keys >> _NEXT_THREE & 7)).astype(np.uint8)
    np.bitwise_or.at(sieve, (keys >> _HALF) & np.uint64(len(sieve) - 1), bits)
    return sieve


def distinct(keys: Keys) -> tuple[Indices, Indices]:
    """Number the keys in order of appearance: each key's number, each number's first place."""
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    # Most inputs repeat themselves, and a small table stays in the processor's cache.
    entries = 1 << 14
    while (count := _number(empty_table(min(entries, len(keys))), keys, numbers, firsts)) < 0:
        entries *= 8
    return numbers, firsts[:count].copy()


def find_all(table: Keys, keys: Keys) -> Indices:
    rows = np.empty(len(keys), np.int32)
    _find_all(table, np.ascontiguousarray(keys), rows)
    return rows


@inlined
def clear_start(table: Keys, entries: int) -> int:
    """Empty only the slots that these entries need, which is quick, and count them."""
    slots = 2
    while slots < min(2 * entries, len(table)):
        slots *= 2
    rows = with_rows(table, _SLOT)
    for slot in range(np.uint64(slots)):
        rows[slot, 0] = rows[slot, 1] = 0
    return slots


@inlined
def slot_of(table: Keys, key: np.uint64) -> np.uint64:
    """The slot that holds ``key``, or the free one where it belongs."""
    table, mask = with_rows(table, _SLOT), np.uint64(table.shape[0] - 1)
    slot = key & mask
    while table[slot, 0] != key and table[slot, 1]:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inlined
def prefetch_slot(table: Keys, key: np.uint64) -> None:
    """Look-ups that were all announced first wait for memory together, and not in turn."""
    lanes.prefetch(with_rows(table, _SLOT), (key & np.uint64(table.shape[0] - 1), 0))


@inlined
def find(table: Keys, key: np.uint64) -> int:
    """The row of ``key``, or ``MISSING``."""
    return signed(with_rows(table, _SLOT)[slot_of(table, key), 1]) - 1


@inlined
def prefetch_sieve(sieve: Bytes, key: np.uint64) -> None:
    lanes.prefetch(sieve, (key >> _HALF) & np.uint64(len(sieve) - 1))


@inlined
def may_hold(sieve: Bytes, key: np.uint64) -> int:
    """One for the keys that the sieve was made of, and zero for nearly all others."""
    byte = signed(sieve[(key >> _HALF) & np.uint64(len(sieve) - 1)])
    return byte >> signed(key >> _LAST_THREE) & byte >> (signed(key >> _NEXT_THREE) & 7) & 1


@inlined
def sift(sieve: Bytes, keys: Keys, places: Indices) -> int:
    """Put in ``places`` those of the keys that the sieve may hold, and return how many they are."""
    count = 0
    for first in range(0, len(keys), _MASK_BITS):
        # Gathered as bits: a store whose place hung on each test would hold up the next test.
        passed = 0
        for index in range(min(_MASK_BITS, len(keys) - first)):
            passed |= may_hold(sieve, keys[np.uint64(first + index)]) << index
        while passed:
            places[np.uint64(count)] = first + trailing_zeros(passed)
            count, passed = count + 1, passed & (passed - 1)
    return count


@inlined
def intern(table: Keys, key: np.uint64, row: int) -> int:
    """The row of ``key``, which becomes ``row`` if the key is new."""
    table, slot = with_rows(table, _SLOT), slot_of(table, key)
    if not table[slot, 1]:
        table[slot, 0] = key
        table[slot, 1] = row + 1
    return signed(table[slot, 1]) - 1


@kernel
def _insert_all(table: Keys, keys: Keys, rows: Counts) -> None:
    for index in range(len(keys)):
        prefetch_slot(table, keys[min(index + 16, len(keys) - 1)])
        intern(table, keys[index], rows[index])


@kernel
def _find_all(table: Keys, keys: Keys, rows: Indices) -> None:
    for index in range(len(keys)):
        rows[index] = find(table, keys[index])


@kernel
def _number(table: Keys, keys: Keys, numbers: Indices, firsts: Indices) -> int:
    """The count of distinct keys, or -1 if the table is too small."""
    count = 0
    for index in range(len(keys)):
        numbers[index] = intern(table, keys[index], count)
        if numbers[index] == count:
            firsts[count] = index
            count += 1
            if 2 * count > len(table):
                return -1
    return count
