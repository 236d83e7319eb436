"""The words that a thread has met, each with the sum of all that depends on it alone.

A new word reads from tables far larger than the processor's cache. So new words are taken in
groups, one stage at a time, and each stage sets on its way the memory that the next will need.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import MOVES
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, trailing_zeros, with_rows
from identifinder.kernels.tables import (
    EMPTY_KEY,
    MISSING,
    empty_table,
    find,
    intern,
    mix,
    prefetch_slot,
)
from identifinder.presets.full.features import context, word_facts
from identifinder.presets.full.features.knowledge import prefetch_entry, prefetch_word
from identifinder.presets.full.features.vectors import casing, prefetch_vector, project, unpack_into
from identifinder.presets.full.features.word_features import (
    CASELESS,
    HMM_UNKNOWN,
    HMM_WORD,
    INSIDE,
    OFFSETS,
    SENTENCE_INITIAL,
    TEMPLATES,
    describe_word,
)
from identifinder.presets.full.weights import LARGEST, UNIT, Tables
from identifinder.support.arrays import (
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
_CACHE_BYTES = 64 << 20
_MOST_CACHED_WORDS = 1 << 18
_GROUP = 8
_AHEAD = 16  # tokens
# Entries of ``WordCache.sizes``.
_WORDS, _FOLDED_WORDS = range(2)
# Columns of ``WordCache.waiting``, and of ``WordCache.described``.
_START, _END, _SETTING = range(3)
_KIND, _ENTRY = range(2)


class WordCache(NamedTuple):
    """It is emptied when full."""

    table: Keys  # from a token's key and setting to its word
    folded_table: Keys
    sizes: Indices
    rows: FixedPoint  # [word, position, move, class]
    words: context.Words
    # For the document in hand:
    ids: Indices  # [token]
    waiting: Indices  # [new word, column]
    # For the group of new words in hand:
    described: Counts  # [word, column]
    folded_keys: Keys  # [word]
    keys: Keys  # [word, template]
    spelling: Codes
    vector: Scores


def empty_cache(tables: Tables, longest_document: int) -> WordCache:
    shape = (_POSITIONS, _MOVES, tables.switches.shape[1])
    size = max(
        min(_CACHE_BYTES // (2 * int(np.prod(shape))), _MOST_CACHED_WORDS), longest_document + 1
    )
    return WordCache(
        empty_table(size),
        empty_table(size),
        np.zeros(2, np.int32),
        aligned_zeros((size, *shape), np.int16),
        context.empty_words(size),
        np.zeros(longest_document, np.int32),
        np.zeros((longest_document + 1, 3), np.int32),
        np.zeros((_GROUP, 2), np.int64),
        np.zeros(_GROUP, np.uint64),
        np.zeros((_GROUP, _TEMPLATES), np.uint64),
        spelling_buffer(),
        np.zeros(len(tables.weights.vector_centre), np.float32),
    )


@inlined
def look_up_words(
    tables: Tables, cache: WordCache, tokens: Tokens, opening: int, closing: int
) -> None:
    """Fill ``cache.ids`` for the document of sentences ``opening`` to ``closing``."""
    bounds, keys, table = tokens.sentence_bounds, tokens.keys, cache.table
    base, last = np.uint64(bounds[opening]), np.uint64(len(keys) - 1)
    if cache.sizes[_WORDS] + bounds[closing] - bounds[opening] > len(cache.rows):
        for slot in range(len(table)):
            table[slot, 1] = cache.folded_table[slot, 1] = 0
        cache.sizes[_WORDS] = cache.sizes[_FOLDED_WORDS] = 0
    known = count = signed(cache.sizes[_WORDS])
    if count == 0:
        _wait(cache, 0, 0, 0, INSIDE)  # the EDGE
        count = 1
    for sentence in range(opening, closing):
        coming = bounds[min(sentence + 2, closing - 1)]
        lanes.prefetch(tokens.codes, tokens.starts[coming])
        usual = INSIDE if tokens.sentence_case[sentence] == ch.CASED else CASELESS
        setting = SENTENCE_INITIAL if usual == INSIDE else CASELESS
        for token in range(np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])):
            prefetch_slot(table, mix(keys[min(token + np.uint64(_AHEAD), last)], usual))
            word = cache.ids[token - base] = intern(table, mix(keys[token], setting), count)
            word_facts.prefetch_facts(cache.words.facts, word)
            if word == count:
                _wait(cache, count - known, tokens.starts[token], tokens.ends[token], setting)
                count += 1
            if (
                setting == SENTENCE_INITIAL
                and kind_at(tokens.codes, tokens.characters, tokens.starts[token]) & ch.ALPHANUMERIC
            ):
                setting = INSIDE
    for first in range(0, count - known, _GROUP):
        waiting = cache.waiting[first : min(first + _GROUP, count - known)]
        _add_words(tables, cache, tokens.codes, tokens.characters, waiting)


@inlined
def _wait(cache: WordCache, place: int, start: int, end: int, setting: int) -> None:
    row = cache.waiting[place]
    row[_START], row[_END], row[_SETTING] = start, end, setting


@inlined
def _add_words(
    tables: Tables, cache: WordCache, codes: Codes, characters: Codes, waiting: Indices
) -> None:
    count, first, knowledge = np.uint64(len(waiting)), signed(cache.sizes[_WORDS]), tables.knowledge
    keys, described, folded_keys = (
        with_rows(cache.keys, (_TEMPLATES,)),
        cache.described,
        cache.folded_keys,
    )
    for new in range(count):
        # Only a guess at the folded key, since marks are not composed.
        key = EMPTY_KEY
        for position in range(np.uint64(waiting[new, _START]), np.uint64(waiting[new, _END])):
            key = mix(key, characters[codes[position], ch.FOLDED])
        folded_keys[new] = key
        prefetch_word(knowledge.lexicon, knowledge.buckets, key)
        prefetch_slot(cache.folded_table, key)
    for new in range(count):
        prefetch_entry(knowledge.lexicon, folded_keys[new])
    for new in range(count):
        start, end, setting = waiting[new, _START], waiting[new, _END], waiting[new, _SETTING]
        described[new, _KIND], described[new, _ENTRY], folded_keys[new] = describe_word(
            codes, characters, start, end, setting, knowledge, cache.spelling, keys[new]
        )
        prefetch_vector(knowledge.lexicon, max(described[new, _ENTRY], 0))
        for template in range(np.uint64(_TEMPLATES)):
            prefetch_slot(tables.features, keys[new, template])
    for new in range(count):
        word, kind, folded = first + signed(new), described[new, _KIND], folded_keys[new]
        _find_features(tables, keys[new])
        word_casing = casing(kind, waiting[new, _SETTING])
        _start_from_vector(
            tables, described[new, _ENTRY], word_casing, cache.vector, cache.rows[word]
        )
        folded_id = intern(cache.folded_table, folded, cache.sizes[_FOLDED_WORDS])
        cache.sizes[_FOLDED_WORDS] += folded_id == cache.sizes[_FOLDED_WORDS]
        word_facts.note_word(cache.words.facts, word, kind, folded, folded_id, tables.phrases)
    for new in range(count):
        _add_features(tables.weights.feature_rows, keys[new], cache.rows[first + signed(new)])
    cache.sizes[_WORDS] += len(waiting)


@inlined
def _find_features(tables: Tables, keys: Keys) -> None:
    """Each key gives way to the feature's first row and its positions, or to zero."""
    for template in range(np.uint64(_TEMPLATES)):
        keys[template] = max(find(tables.features, keys[template]), 0)
        for line in range(0, 2 * lanes.CACHE_LINE, lanes.CACHE_LINE):
            lanes.prefetch(tables.weights.feature_rows, (keys[template] >> np.uint64(8), 0, line))
    if keys[HMM_WORD]:
        keys[HMM_UNKNOWN] = 0


@inlined
def _add_features(features: FixedPoint, found: Keys, rows: FixedPoint) -> None:
    for template in range(np.uint64(_TEMPLATES)):
        row, positions = signed(found[template]) >> 8, signed(found[template]) & 0xFF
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
