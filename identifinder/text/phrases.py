"""Lists of names of one or more words, matched on tokens whatever their case."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from identifinder.arrays import Array, Bytes, Indices, Keys, owners_of
from identifinder.jit import inlined, kernel
from identifinder.tables import EMPTY_KEY, MISSING, find, mix, mix_all, table_of
from identifinder.text.scanner import scan
from identifinder.text.vocabulary import vocabulary

# The value of the first words of a phrase, if they are no phrase themselves.
PREFIX = 0
_SIEVE_BITS = 20
_SIEVE_SHIFT = np.uint64(64 - _SIEVE_BITS)


class Phrases(NamedTuple):
    """A trie, as a hash table of every phrase and every beginning of one."""

    table: Keys
    keys: Keys  # [row]
    values: Indices  # [row] positive, or PREFIX
    sieve: Bytes  # a bit for each key's leading bits: small enough to test at every token


def phrase_keys(phrases: Sequence[str]) -> tuple[Keys, Keys]:
    """The key of each phrase, and those of all their beginnings. A blank phrase has EMPTY_KEY."""
    tokens = scan(phrases)
    ids, _, words = vocabulary(tokens)
    bounds = tokens.sentence_bounds[tokens.document_bounds]
    owners = owners_of(bounds)
    positions = np.arange(len(ids)) - bounds[owners]
    order = np.argsort(positions, kind="stable")
    whole = np.full(len(phrases), EMPTY_KEY)
    beginnings = np.empty(len(ids), np.uint64)
    for step in np.split(order, np.flatnonzero(np.diff(positions[order])) + 1):
        extended = mix_all(whole[owners[step]], words.folded_keys[ids[step]])
        whole[owners[step]] = beginnings[step] = extended
    return whole, beginnings


def phrase_table(keys: Keys, values: Array) -> Phrases:
    """Of rows with the same key, the first counts."""
    keys, firsts = np.unique(keys, return_index=True)
    return index_phrases(keys, values[firsts].astype(np.int32))


def index_phrases(keys: Keys, values: Indices) -> Phrases:
    sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
    sieve[keys >> _SIEVE_SHIFT] = True
    return Phrases(table_of(keys), keys, values, np.packbits(sieve, bitorder="little"))


def phrases_of(phrases: Sequence[str], values: Array) -> Phrases:
    whole, beginnings = phrase_keys(phrases)
    prefixes = np.full(len(beginnings), PREFIX)
    return phrase_table(np.append(whole, beginnings), np.append(values, prefixes))


def match_all(phrases: Phrases, folded_keys: Keys, bounds: Indices) -> Indices:
    """``[match, (first, stop, value)]``: leftmost and longest, none crossing ``bounds``."""
    matches = np.empty((len(folded_keys), 3), np.int32)
    return matches[: _match_all(phrases, folded_keys, bounds, matches)]


@inlined
def may_begin_phrase(phrases: Phrases, key: np.uint64) -> int:
    """Zero if no phrase begins with the words that have this key."""
    bit = key >> _SIEVE_SHIFT
    return np.int64(phrases.sieve[bit >> np.uint64(3)]) >> np.int64(bit & np.uint64(7)) & 1  # type: ignore[return-value]


@inlined
def is_phrase(phrases: Phrases, folded_key: np.uint64) -> bool:
    key = mix(EMPTY_KEY, folded_key)
    row = find(phrases.table, key) if may_begin_phrase(phrases, key) else MISSING
    return bool(row != MISSING and phrases.values[row] != PREFIX)


@inlined
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of a phrase of two folded words."""
    return mix(mix(EMPTY_KEY, first), second)


@inlined
def longest_match(phrases: Phrases, folded_keys: Keys, first: int, limit: int) -> tuple[int, int]:
    """Where the longest phrase from ``first`` stops, and its value; or ``first`` and PREFIX."""
    key, stop, value = EMPTY_KEY, np.int64(first), np.int64(PREFIX)
    for token in range(first, limit):
        key = mix(key, folded_keys[token])
        row = find(phrases.table, key)
        if row == MISSING:
            break
        if phrases.values[row] != PREFIX:
            stop, value = token + 1, np.int64(phrases.values[row])
    return stop, value  # type: ignore[return-value]


@kernel
def _match_all(phrases: Phrases, folded_keys: Keys, bounds: Indices, matches: Indices) -> int:
    count = 0
    for run in range(len(bounds) - 1):
        token = np.int64(bounds[run])
        while token < bounds[run + 1]:
            stop, value = longest_match(phrases, folded_keys, token, bounds[run + 1])
            if value != PREFIX:
                matches[count, 0], matches[count, 1], matches[count, 2] = token, stop, value
                count += 1
            token = max(stop, token + 1)
    return count
