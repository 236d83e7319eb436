"""The words that a model has met, each with the sum of all that depends on it alone.

Threads share them, and a full cache gives way to an empty one. Neither changes a result.

A new word reads from tables far larger than the processor's cache. So new words are taken in
groups, one stage at a time, and each stage sets on its way the memory that the next will need.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import MOVES
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, trailing_zeros, with_rows
from identifinder.kernels.packing import pack
from identifinder.kernels.sharing import (
    empty_shared_table,
    find_shared,
    next_number,
    prefetch_shared,
    share,
)
from identifinder.kernels.tables import (
    EMPTY_KEY,
    MISSING,
    clear_start,
    empty_table,
    find,
    intern,
    key_of,
    mix,
    prefetch_sieve,
    prefetch_slot,
)
from identifinder.presets.full.features import word_facts
from identifinder.presets.full.features.knowledge import prefetch_entry, prefetch_word
from identifinder.presets.full.features.vectors import casing, prefetch_vector, project, unpack_into
from identifinder.presets.full.features.word_features import (
    ABSENT,
    CASELESS,
    HMM_UNKNOWN,
    HMM_WORD,
    INSIDE,
    OFFSETS,
    SENTENCE_INITIAL,
    TEMPLATES,
    describe_word,
)
from identifinder.presets.full.tagging import skipping
from identifinder.presets.full.weights import LARGEST, UNIT, Tables
from identifinder.support.arrays import (
    Bytes,
    Codes,
    Counts,
    FixedPoint,
    Indices,
    Keys,
    Scores,
    aligned_zeros,
    signed,
)
from identifinder.text import characters as ch
from identifinder.text.scanner import Tokens
from identifinder.text.token_end import kind_at
from identifinder.text.words import spelling_buffer

_POSITIONS, _MOVES, _TEMPLATES = len(OFFSETS), len(MOVES), len(TEMPLATES)
_CACHE_BYTES = 40 << 20
_MOST_CACHED_WORDS = 1 << 18
_RECENT_WORDS = 1 << 14
_GROUP = 32
_MASK_BITS = 62
_AHEAD = 16  # tokens
# Added to a token's key for each step of its setting.
_SETTING_STEP = np.uint64((1 << 61) + 1)
# Columns of ``Lookup.waiting``, and of ``Lookup.described``.
_TOKEN, _WORD = range(2)
_KIND, _ENTRY, _SETTING, _FEATURE_COUNT = range(4)

_numbers = itertools.count(1)


class WordCache(NamedTuple):
    table: Keys  # from a token's key and setting to its word; see kernels.sharing
    folded_table: Keys  # from a folded key to the first word that had it
    size: Counts
    number: int  # no two caches have the same
    rows: FixedPoint  # [word, position, move, class]
    facts: word_facts.WordFacts


class SharedWords:
    """A model's caches, by their capacity: only a document of unusual length needs a second."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.latest: dict[int, WordCache] = {}
        self._row = (_POSITIONS, _MOVES, tables.switches.shape[1])

    def capacity_for(self, longest_document: int) -> int:
        usual = min(_CACHE_BYTES // (2 * math.prod(self._row)), _MOST_CACHED_WORDS)
        return usual if longest_document < usual else 1 + (1 << longest_document.bit_length())

    def new_cache(self, capacity: int) -> WordCache:
        """Packed. Its memory is taken up only as it fills."""
        table, folded_table = empty_shared_table(capacity), empty_shared_table(capacity)
        rows, size = aligned_zeros((capacity, *self._row), np.int16), np.zeros(1, np.int64)
        facts = word_facts.empty_facts(capacity)
        return pack(WordCache(table, folded_table, size, next(_numbers), rows, facts))


class Lookup(NamedTuple):
    """One thread's room to find the words of a run of documents."""

    ids: Indices  # [token]
    settings: Bytes  # [token]
    recent: Keys  # as WordCache.table, but small: a word takes its slot from any other
    recent_of: Counts  # the number of the cache that those words are in
    missed: Indices  # tokens whose word is not among them
    new_words: Keys  # a table from such a key to its word, until that is shared
    waiting: Indices  # [new word, column]
    # For the group of new words in hand:
    described: Counts  # [word, column]
    folded_keys: Keys  # [word]
    features: Keys  # [word, template]
    spelling: Codes
    vector: Scores


def empty_lookup(tables: Tables, longest_document: int) -> Lookup:
    return Lookup(
        np.zeros(longest_document, np.int32),
        np.zeros(longest_document, np.uint8),
        np.zeros(_RECENT_WORDS, np.uint64),
        np.zeros(1, np.int64),
        np.zeros(longest_document, np.int32),
        empty_table(longest_document),
        np.zeros((longest_document + 1, 2), np.int32),
        np.zeros((_GROUP, 4), np.int64),
        np.zeros(_GROUP, np.uint64),
        np.zeros((_GROUP, _TEMPLATES), np.uint64),
        spelling_buffer(),
        np.zeros(len(tables.weights.vector_centre), np.float32),
    )


@inlined
def look_up_words(
    tables: Tables, cache: WordCache, lookup: Lookup, tokens: Tokens, opening: int, closing: int
) -> bool:
    """Fill ``lookup.ids`` for sentences ``opening`` to ``closing``. False: the cache is full."""
    base, stop = signed(tokens.sentence_bounds[opening]), tokens.sentence_bounds[closing]
    keys, count = tokens.keys[base:stop], 0
    _find_settings(tokens, opening, closing, lookup.settings)
    missed = _find_shared(cache, lookup, keys, _find_recent(cache, lookup, keys))
    if cache.size[0] == 0:
        lookup.waiting[0, _TOKEN], lookup.waiting[0, _WORD] = MISSING, next_number(cache.size)
        count = 1
    new_words = lookup.new_words[: clear_start(lookup.new_words, missed)]
    for index in range(missed):
        token = np.uint64(lookup.missed[index])
        word = find(new_words, _key(lookup, keys, token))
        if word == MISSING:
            word = next_number(cache.size)
            if word >= len(cache.rows):
                return False
            intern(new_words, _key(lookup, keys, token), word)
            lookup.waiting[count, _TOKEN], lookup.waiting[count, _WORD] = token, word
            lanes.prefetch(tokens.codes, tokens.starts[base + signed(token)])
            count += 1
        lookup.ids[token] = word
    for first in range(0, count, _GROUP):
        waiting = lookup.waiting[first : min(first + _GROUP, count)]
        _add_words(tables, cache, lookup, tokens, base, waiting)
    return True


@inlined
def _key(lookup: Lookup, keys: Keys, token: np.uint64) -> np.uint64:
    return np.uint64(keys[token] + np.uint64(lookup.settings[token]) * _SETTING_STEP)


@inlined
def _find_recent(cache: WordCache, lookup: Lookup, keys: Keys) -> int:
    """Fill in the recent words, list the other tokens in ``lookup.missed``, and count those."""
    if lookup.recent_of[0] != cache.number:
        lookup.recent_of[0] = cache.number
        for slot in range(np.uint64(_RECENT_WORDS)):
            lookup.recent[slot] = 0
    mask, missed = np.uint64(len(cache.table) - 1), 0
    for first in range(0, len(keys), _MASK_BITS):
        # Gathered as bits, as in ``tables.sift``.
        others = 0
        for index in range(min(_MASK_BITS, len(keys) - first)):
            key = _key(lookup, keys, np.uint64(first + index))
            entry = lookup.recent[key & np.uint64(_RECENT_WORDS - 1)]
            lookup.ids[np.uint64(first + index)] = entry & mask
            others |= signed(entry ^ key > mask) << index
        while others:
            lookup.missed[np.uint64(missed)] = first + trailing_zeros(others)
            missed, others = missed + 1, others & (others - 1)
    return missed


@inlined
def _find_shared(cache: WordCache, lookup: Lookup, keys: Keys, count: int) -> int:
    """Fill in the words that the cache has, and leave only the others in ``lookup.missed``."""
    mask, left = np.uint64(len(cache.table) - 1), 0
    for index in range(count):
        coming = np.uint64(lookup.missed[np.uint64(min(index + _AHEAD, count - 1))])
        prefetch_shared(cache.table, _key(lookup, keys, coming))
        token = np.uint64(lookup.missed[index])
        key = _key(lookup, keys, token)
        word = lookup.ids[token] = find_shared(cache.table, key)
        if word:
            lookup.recent[key & np.uint64(_RECENT_WORDS - 1)] = key & ~mask | np.uint64(word)
        else:
            lookup.missed[np.uint64(left)] = token
            left += 1
    return left


@inlined
def _find_settings(tokens: Tokens, opening: int, closing: int, settings: Bytes) -> None:
    bounds = tokens.sentence_bounds
    base = np.uint64(bounds[opening])
    for token in range(np.uint64(bounds[closing]) - base):
        settings[token] = INSIDE
    for sentence in range(opening, closing):
        lanes.prefetch(tokens.starts, bounds[min(sentence + 2 * _AHEAD, closing - 1)])
        lanes.prefetch(tokens.codes, tokens.starts[bounds[min(sentence + _AHEAD, closing - 1)]])
        has_case = tokens.sentence_case[sentence] == ch.CASED
        for token in range(np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])):
            settings[token - base] = SENTENCE_INITIAL if has_case else CASELESS
            start = signed(tokens.starts[token])
            if has_case and kind_at(tokens.codes, tokens.characters, start) & ch.ALPHANUMERIC:
                break


@inlined
def _span(tokens: Tokens, base: int, token: int) -> tuple[int, int]:
    """No token stands for the EDGE, whose span is empty."""
    if token == MISSING:
        return 0, 0
    return signed(tokens.starts[base + token]), signed(tokens.ends[base + token])


@inlined
def _add_words(
    tables: Tables, cache: WordCache, lookup: Lookup, tokens: Tokens, base: int, waiting: Indices
) -> None:
    codes, characters, knowledge = tokens.codes, tokens.characters, tables.knowledge
    count, described, folded_keys = np.uint64(len(waiting)), lookup.described, lookup.folded_keys
    keys = with_rows(lookup.features, (_TEMPLATES,))
    for new in range(count):
        # Only a guess at the folded key, since marks are not composed.
        start, end = _span(tokens, base, waiting[new, _TOKEN])
        key = EMPTY_KEY
        for position in range(np.uint64(start), np.uint64(end)):
            key = mix(key, characters[codes[position], ch.FOLDED])
        folded_keys[new] = key
        prefetch_word(knowledge.lexicon, knowledge.buckets, key)
        prefetch_shared(cache.folded_table, key)
        prefetch_sieve(tables.phrases.sieve, key_of(key))
    for new in range(count):
        prefetch_entry(knowledge.lexicon, folded_keys[new])
    for new in range(count):
        token = waiting[new, _TOKEN]
        start, end = _span(tokens, base, token)
        setting = described[new, _SETTING] = INSIDE if token == MISSING else lookup.settings[token]
        described[new, _KIND], described[new, _ENTRY], folded_keys[new] = describe_word(
            codes, characters, start, end, setting, knowledge, lookup.spelling, keys[new]
        )
        prefetch_vector(knowledge.lexicon, max(described[new, _ENTRY], 0))
        for template in range(np.uint64(_TEMPLATES)):
            prefetch_slot(tables.features, keys[new, template])
    for new in range(count):
        word, kind, folded = signed(waiting[new, _WORD]), described[new, _KIND], folded_keys[new]
        for line in range(0, _POSITIONS * lanes.RUN, lanes.CACHE_LINE):
            lanes.prefetch(
                cache.rows, (waiting[min(signed(new) + 2, len(waiting) - 1), _WORD], 0, 0, line)
            )
        described[new, _FEATURE_COUNT] = _find_features(tables, keys[new])
        word_casing = casing(kind, described[new, _SETTING])
        _start_from_vector(
            tables, described[new, _ENTRY], word_casing, lookup.vector, cache.rows[word]
        )
        folded_id = share(cache.folded_table, folded, word) if word else 0
        word_facts.note_word(cache.facts, word, kind, folded, folded_id, tables.phrases)
    for new in range(count):
        word, found = signed(waiting[new, _WORD]), keys[new, : described[new, _FEATURE_COUNT]]
        _add_features(tables.weights.feature_rows, found, cache.rows[word])
        lift = skipping.lift(cache.rows[word], described[new, _KIND], len(tables.switches))
        word_facts.note_lift(cache.facts, word, lift)
    for new in range(count):
        if waiting[new, _TOKEN] != MISSING:
            key = _key(lookup, tokens.keys[base:], np.uint64(waiting[new, _TOKEN]))
            share(cache.table, key, signed(waiting[new, _WORD]))


@inlined
def _find_features(tables: Tables, keys: Keys) -> int:
    """The keys give way to the first row and the positions of each feature, which are counted."""
    rows, count = tables.weights.feature_rows, 0
    for template in range(np.uint64(_TEMPLATES)):
        found = MISSING if keys[template] == ABSENT else find(tables.features, keys[template])
        if found > 0:
            if template == HMM_WORD:
                keys[HMM_UNKNOWN] = ABSENT
            keys[np.uint64(count)] = found
            count += 1
            # Features of more positions are of shapes and classes of words, and so are at hand.
            size = (1 + 2 * (found >> 1 & 1)) * _MOVES * rows.shape[2]
            for place in (0, size // 2, size - 1):
                lanes.prefetch(rows, (found >> 8, 0, place))
    return count


@inlined
def _add_features(features: FixedPoint, found: Keys, rows: FixedPoint) -> None:
    for feature in range(np.uint64(len(found))):
        row, positions = signed(found[feature]) >> 8, signed(found[feature]) & 0xFF
        while positions:
            for run in range(0, _MOVES * features.shape[2], lanes.RUN):
                score = lanes.load(features, (row, 0, run))
                lanes.add(rows, (trailing_zeros(positions), 0, run), score)
            row, positions = row + 1, positions & (positions - 1)


@inlined
def _start_from_vector(
    tables: Tables, entry: int, word_casing: int, vector: Scores, rows: FixedPoint
) -> None:
    weights, bounds = tables.weights, tables.input_bounds
    if entry != MISSING:
        unpack_into(tables.knowledge.lexicon, entry, weights.vector_centre, vector)
    for position in range(_POSITIONS):
        stop = bounds[position + (entry != MISSING)]
        for lane in range(0, rows.shape[2], lanes.WIDTH):
            scores = project(
                vector, weights.vector_weights[word_casing], bounds[position], stop, lane
            )
            for move in range(_MOVES):
                score = lanes.maximum(lanes.minimum(scores[move] * UNIT, LARGEST), -LARGEST)
                lanes.store(rows, (position, move, lane), lanes.rint(score))
