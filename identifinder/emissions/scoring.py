"""The kernel that tags with a ``full`` model.

All that depends on one word is summed when the word is first met, into a row for each position
of the window. A token then costs one look-up for its word, one for its pair, and additions.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from identifinder import lanes
from identifinder.arrays import (
    Bytes,
    Codes,
    FixedPoint,
    Indices,
    Keys,
    Scores,
    aligned_zeros,
    signed,
)
from identifinder.decoding.lattice import MOVES
from identifinder.decoding.search import Search, decode_sentence
from identifinder.emissions import context
from identifinder.emissions.vectors import casing, project, unpack_into
from identifinder.emissions.weights import LARGEST, UNIT, StoredWeights
from identifinder.emissions.word_features import (
    AFTER,
    BEFORE,
    CASELESS,
    EDGE,
    HMM_UNKNOWN,
    HMM_WORD,
    INSIDE,
    OFFSETS,
    SELF,
    SENTENCE_INITIAL,
    TEMPLATES,
    TWO_AFTER,
    TWO_BEFORE,
    Knowledge,
    describe_word,
)
from identifinder.jit import inlined, kernel, subroutine
from identifinder.tables import (
    MISSING,
    empty_table,
    find,
    intern,
    may_hold,
    mix,
    prefetch_slot,
)
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases
from identifinder.text.scanner import Tokens
from identifinder.text.token_end import kind_at
from identifinder.text.words import spelling_buffer

_POSITIONS, _MOVES, _BLOCKS = len(OFFSETS), len(MOVES), len(context.GROUPS)
_CACHE_LINE = 32  # in weights
_CACHE_BYTES = 64 << 20
_MOST_CACHED_WORDS = 1 << 18
# Entries of ``Cache.sizes``.
_WORDS, _FOLDED_WORDS = range(2)


class Tables(NamedTuple):
    """A model's weights, and the indexes into them. Shared by all threads."""

    weights: StoredWeights
    features: Keys  # from a key to its first row times 256, plus its positions
    pairs: Keys
    pair_sieve: Bytes
    pair_sums: FixedPoint
    input_bounds: Indices
    switches: Scores
    knowledge: Knowledge
    phrases: Phrases


class Cache(NamedTuple):
    """The words that one thread has met. It is emptied when full."""

    table: Keys  # from a token's key and setting to its word
    folded_table: Keys
    sizes: Indices
    rows: FixedPoint  # [word, position, move, class]
    words: context.Words
    # For the document in hand:
    ids: Indices  # [token]
    found: context.Context
    pair_rows: Indices  # [token] into Tables.pair_sums
    # For the word in hand:
    spelling: Codes
    keys: Keys  # [template]
    vector: Scores


def empty_cache(tables: Tables, longest_document: int) -> Cache:
    width = tables.switches.shape[1]
    shape = (_POSITIONS, _MOVES, width)
    size = max(
        min(_CACHE_BYTES // (2 * int(np.prod(shape))), _MOST_CACHED_WORDS), longest_document + 1
    )
    return Cache(
        empty_table(size),
        empty_table(size),
        np.zeros(2, np.int32),
        aligned_zeros((size, *shape), np.int16),
        context.Words(aligned_zeros((size, 2), np.uint64), np.zeros((size, 2), np.int64)),
        np.zeros(longest_document, np.int32),
        context.empty_context(longest_document),
        np.zeros(longest_document, np.int32),
        spelling_buffer(),
        np.zeros(len(TEMPLATES), np.uint64),
        np.zeros(len(tables.weights.vector_centre), np.float32),
    )


@kernel
def tag_batch(state: tuple[Tables, Cache], tokens: Tokens, search: Search) -> int:
    tables, cache = state
    bounds, words = tokens.sentence_bounds, cache.words
    class_count, width = tables.switches.shape
    for previous in range(class_count):
        for following in range(width):
            search.lattice.switches[0, previous, following] = tables.switches[previous, following]
    count = 0
    for document in range(len(tokens.document_bounds) - 1):
        opening, closing = tokens.document_bounds[document], tokens.document_bounds[document + 1]
        base, size = bounds[opening], bounds[closing] - bounds[opening]
        _look_up_words(tables, cache, tokens, opening, closing)
        has_case = context.count_mentions(tokens, base, words, cache.ids[:size])
        for sentence in range(opening, closing):
            ids = cache.ids[bounds[sentence] - base : bounds[sentence + 1] - base]
            context.fill_context(
                tokens, sentence, has_case, words, ids, tables.phrases, cache.found
            )
            _fill_emissions(tables, cache, ids, search.lattice.emissions)
            count = decode_sentence(search, tokens, document, sentence, count)
        context.forget_mentions(words, cache.ids[:size])
    return count


@inlined
def _look_up_words(
    tables: Tables, cache: Cache, tokens: Tokens, opening: int, closing: int
) -> None:
    bounds = tokens.sentence_bounds
    base, stop = np.uint64(bounds[opening]), np.uint64(bounds[closing])
    if cache.sizes[_WORDS] + signed(stop - base) > len(cache.rows):
        for slot in range(len(cache.table)):
            cache.table[slot, 1] = cache.folded_table[slot, 1] = 0
        cache.sizes[_WORDS] = cache.sizes[_FOLDED_WORDS] = 0
    if cache.sizes[_WORDS] == 0:
        _add_word(tables, cache, tokens.codes, tokens.characters, 0, 0, INSIDE)
    for token in range(base, stop):
        prefetch_slot(cache.table, mix(tokens.keys[token], INSIDE))
    for sentence in range(opening, closing):
        setting = SENTENCE_INITIAL if tokens.sentence_case[sentence] == ch.CASED else CASELESS
        for token in range(np.uint64(bounds[sentence]), np.uint64(bounds[sentence + 1])):
            word = intern(cache.table, mix(tokens.keys[token], setting), cache.sizes[_WORDS])
            cache.ids[token - base] = word
            lanes.prefetch(cache.words.facts, (word, 0))
            start, end = tokens.starts[token], tokens.ends[token]
            if word == cache.sizes[_WORDS]:
                _add_word(tables, cache, tokens.codes, tokens.characters, start, end, setting)
            if (
                setting == SENTENCE_INITIAL
                and kind_at(tokens.codes, tokens.characters, start) & ch.ALPHANUMERIC
            ):
                setting = INSIDE


@inlined
def _look_up_pairs(tables: Tables, cache: Cache, ids: Indices) -> None:
    """Each loop also sets on its way the memory that the next one, or the sums, will need."""
    keys, likely, count = cache.found.pair_keys, cache.found.candidates, np.uint64(0)
    for token in range(np.uint64(len(ids))):
        likely[count], cache.pair_rows[token] = token, 0
        count += np.uint64(may_hold(tables.pair_sieve, keys[token]))
    for index in range(count):
        prefetch_slot(tables.pairs, keys[np.uint64(likely[index])])
    for token in range(np.uint64(len(ids))):
        for line in range(0, _POSITIONS * lanes.RUN, _CACHE_LINE):
            lanes.prefetch(cache.rows, (ids[token], 0, 0, line))
    for index in range(count):
        place = np.uint64(likely[index])
        cache.pair_rows[place] = find(tables.pairs, keys[place]) + 1
        lanes.prefetch(tables.pair_sums, (cache.pair_rows[place], 0, 0))


@subroutine
def _fill_emissions(tables: Tables, cache: Cache, ids: Indices, emissions: Scores) -> None:
    _look_up_pairs(tables, cache, ids)
    rows, contexts, length = cache.rows, tables.weights.context_rows, np.uint64(len(ids))
    size, pairs, blocks = _MOVES * emissions.shape[2], cache.pair_rows, cache.found.rows
    for run in range(0, size, lanes.RUN):
        two_before = before = EDGE
        word, after = signed(ids[0]), signed(ids[1]) if length > 1 else EDGE
        for token in range(length):
            ahead = token + np.uint64(2)
            two_after = signed(ids[ahead]) if ahead < length else EDGE
            definition = cache.found.definitions[token]
            defined = find(tables.pairs, definition) + 1 if definition else 0
            score = lanes.load(tables.pair_sums, (pairs[token], 0, run))
            score += lanes.load(tables.pair_sums, (defined, 0, run))
            score += lanes.load(rows, (word, SELF, 0, run))
            score += lanes.load(rows, (before, BEFORE, 0, run))
            score += lanes.load(rows, (after, AFTER, 0, run))
            score += lanes.load(rows, (two_before, TWO_BEFORE, 0, run))
            score += lanes.load(rows, (two_after, TWO_AFTER, 0, run))
            for block in range(_BLOCKS):
                score += lanes.load(contexts, (blocks[token, block], 0, run))
            lanes.store_scaled(emissions, (token, 0, run), score, 1 / UNIT)
            two_before, before, word, after = before, word, after, two_after


@subroutine
def _add_word(
    tables: Tables,
    cache: Cache,
    codes: Codes,
    characters: Codes,
    start: int,
    end: int,
    setting: int,
) -> None:
    word, keys, features = cache.sizes[_WORDS], cache.keys, tables.weights.feature_rows
    kind, entry, folded = describe_word(
        codes, characters, start, end, setting, tables.knowledge, cache.spelling, keys
    )
    prefetch_slot(cache.folded_table, folded)
    for template in range(np.uint64(len(keys))):
        prefetch_slot(tables.features, keys[template])
    _start_from_vector(tables, entry, casing(kind, setting), cache.vector, cache.rows[word])
    folded_id = intern(cache.folded_table, folded, cache.sizes[_FOLDED_WORDS])
    cache.sizes[_FOLDED_WORDS] += folded_id == cache.sizes[_FOLDED_WORDS]
    cache.sizes[_WORDS] += 1
    context.note_word(cache.words, word, kind, folded, folded_id, tables.phrases)

    # Each key gives way to the feature's first row and its positions, or to zero.
    for template in range(np.uint64(len(keys))):
        keys[template] = max(find(tables.features, keys[template]), 0)
        lanes.prefetch(features, (keys[template] >> np.uint64(8), 0, 0))
    if keys[HMM_WORD]:
        keys[HMM_UNKNOWN] = 0
    for template in range(np.uint64(len(keys))):
        row, positions = signed(keys[template]) >> 8, signed(keys[template]) & 0xFF
        while positions:
            for run in range(0, _MOVES * features.shape[2], lanes.RUN):
                score = lanes.load(features, (row, 0, run))
                lanes.add(cache.rows, (word, trailing_zeros(positions), 0, run), score)
            row, positions = row + 1, positions & (positions - 1)


@inlined
def _start_from_vector(
    tables: Tables, entry: int, word_casing: int, vector: Scores, rows: FixedPoint
) -> None:
    weights, bounds = tables.weights, tables.input_bounds
    if entry != MISSING:
        unpack_into(tables.knowledge.lexicon.vectors[entry], weights.vector_centre, vector)
    for position in range(_POSITIONS):
        stop = bounds[position + (entry != MISSING)]
        for lane in range(0, rows.shape[2], lanes.WIDTH):
            scores = project(
                vector, weights.vector_weights[word_casing], bounds[position], stop, lane
            )
            for move in range(_MOVES):
                score = lanes.maximum(lanes.minimum(scores[move] * UNIT, LARGEST), -LARGEST)
                lanes.store(rows, (position, move, lane), lanes.rint(score))
