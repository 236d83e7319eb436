"""Lists of names of one or more words, matched on tokens whatever their case."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.tables import (
    EMPTY_KEY,
    MISSING,
    find,
    may_hold,
    mix,
    mix_all,
    sieve_of,
    table_of,
)
from identifinder.support.arrays import Array, Bytes, Indices, Keys, owners_of, signed
from identifinder.text.rules import VERSION
from identifinder.text.scanner import scan
from identifinder.text.vocabulary import vocabulary

# The value of the first words of a phrase, if they are no phrase themselves.
PREFIX = 0


class Phrases(NamedTuple):
    """A trie, as a hash table of every phrase and every beginning of one."""

    table: Keys
    keys: Keys  # [row]
    values: Indices  # [row] positive, or PREFIX
    sieve: Bytes


def phrase_keys(phrases: Sequence[str], version: int = VERSION) -> tuple[Keys, Keys]:
    """The key of each phrase, and those of all their beginnings. A blank phrase has EMPTY_KEY."""
    tokens = scan(phrases, version, repaired=True)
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


def with_and_without_stop(names: Sequence[str], version: int = VERSION) -> tuple[list[str], Array]:
    """Add "Acme Inc." for "Acme Inc" and the reverse, as a last word can take a full stop in.

    Also returns the place in ``names`` that each came from.
    """
    others = [name[:-1] if name.endswith(".") else f"{name}." for name in names]
    tokens = scan([*names, *others], version, repaired=True)
    lengths = np.diff(tokens.sentence_bounds[tokens.document_bounds]).reshape(2, -1)
    alike = np.flatnonzero(lengths[0] == lengths[1])
    return [*names, *(others[index] for index in alike)], np.append(np.arange(len(names)), alike)


def phrase_table(keys: Keys, values: Array) -> Phrases:
    """Of rows with the same key, the first counts."""
    keys, firsts = np.unique(keys, return_index=True)
    return index_phrases(keys, values[firsts].astype(np.int32))


def index_phrases(keys: Keys, values: Indices) -> Phrases:
    return Phrases(table_of(keys), keys, values, sieve_of(keys))


def phrases_of(phrases: Sequence[str], values: Array, version: int = VERSION) -> Phrases:
    whole, beginnings = phrase_keys(phrases, version)
    prefixes = np.full(len(beginnings), PREFIX)
    return phrase_table(np.append(whole, beginnings), np.append(values, prefixes))


def match_all(phrases: Phrases, folded_keys: Keys, bounds: Indices) -> Indices:
    """``[match, (first, stop, value)]``: leftmost and longest, none crossing ``bounds``."""
    matches = np.empty((len(folded_keys), 3), np.int32)
    return matches[: _match_all(phrases, folded_keys, bounds, matches)]


@inlined
def is_phrase(phrases: Phrases, folded_key: np.uint64) -> bool:
    key = mix(EMPTY_KEY, folded_key)
    row = find(phrases.table, key) if may_hold(phrases.sieve, key) else MISSING
    return bool(row != MISSING and phrases.values[row] != PREFIX)


@inlined
def pair_key(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of a phrase of two folded words."""
    return mix(mix(EMPTY_KEY, first), second)


@inlined
def longest_match(phrases: Phrases, folded_keys: Keys, first: int, limit: int) -> tuple[int, int]:
    """Where the longest phrase from ``first`` stops, and its value; or ``first`` and PREFIX."""
    key, stop, value = EMPTY_KEY, signed(first), signed(PREFIX)
    for token in range(first, limit):
        key = mix(key, folded_keys[token])
        row = find(phrases.table, key) if may_hold(phrases.sieve, key) else MISSING
        if row == MISSING:
            break
        if phrases.values[row] != PREFIX:
            stop, value = token + 1, signed(phrases.values[row])
    return stop, value


@kernel
def _match_all(phrases: Phrases, folded_keys: Keys, bounds: Indices, matches: Indices) -> int:
    count = 0
    for run in range(len(bounds) - 1):
        token = signed(bounds[run])
        while token < bounds[run + 1]:
            stop, value = longest_match(phrases, folded_keys, token, bounds[run + 1])
            if value != PREFIX:
                matches[count, 0], matches[count, 1], matches[count, 2] = token, stop, value
                count += 1
            token = max(stop, token + 1)
    return count
