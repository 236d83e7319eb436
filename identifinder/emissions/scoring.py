"""The kernel that tags with a ``full`` model.

All that depends on one word is summed when the word is first met, into a row for each position
of the window. A token then costs one look-up for its word, one for its pair, and additions.
"""

from typing import NamedTuple

import numpy as np

from identifinder import lanes
from identifinder.arrays import Codes, FixedPoint, Indices, Keys, Scores, aligned_zeros
from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN
from identifinder.decoding.search import Search, decode_sentence
from identifinder.emissions import context
from identifinder.emissions.vectors import casing, project, unpack_into
from identifinder.emissions.weights import BIGRAM_TERM, LARGEST, UNIT, StoredWeights
from identifinder.emissions.word_features import (
    ABSENT,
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
from identifinder.tables import MISSING, empty_table, find, intern, mix, prefetch_slot
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases, begins_phrase
from identifinder.text.scanner import Tokens
from identifinder.text.token_end import kind_at
from identifinder.text.words import spelling_buffer

_POSITIONS, _MOVES, _BLOCKS = len(OFFSETS), len(MOVES), len(context.GROUPS)
_CACHE_BYTES = 64 << 20
_MOST_CACHED_WORDS = 1 << 18
# Entries of ``Cache.sizes``.
_WORDS, _FOLDED_WORDS = range(2)


class Tables(NamedTuple):
    """A model's weights, and the indexes into them. Shared by all threads."""

    weights: StoredWeights
    features: Keys  # from a key to its first row times 256, plus its positions
    pairs: Keys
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
    context_rows: Indices  # [token, block]
    folded_keys: Keys  # [token]
    # For the word in hand:
    spelling: Codes
    keys: Keys  # [template]
    vector: Scores
    sums: Scores  # [position, move, class]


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
        context.Words(
            aligned_zeros((size, 4), np.int32),
            np.zeros(size, np.uint64),
            np.zeros(size, np.int64),
        ),
        np.zeros(longest_document, np.int32),
        np.zeros((longest_document, _BLOCKS), np.int32),
        np.zeros(longest_document, np.uint64),
        spelling_buffer(),
        np.zeros(len(TEMPLATES), np.uint64),
        np.zeros(len(tables.weights.vector_centre), np.float32),
        aligned_zeros(shape, np.float32),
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
        base, size = np.int64(bounds[opening]), np.int64(bounds[closing] - bounds[opening])
        _look_up_words(tables, cache, tokens, opening, closing)
        has_case = context.count_mentions(words, cache.ids, size)
        for sentence in range(opening, closing):
            ids = cache.ids[bounds[sentence] - base : bounds[sentence + 1] - base]
            context.fill_context(
                tokens,
                sentence,
                has_case,
                words,
                ids,
                tables.phrases,
                cache.folded_keys,
                cache.context_rows,
            )
            _fill_emissions(tables, cache, ids, search.lattice.emissions)
            count = decode_sentence(search, tokens, document, sentence, count)
        context.forget_mentions(words, cache.ids, size)
    return count


@inlined
def _look_up_words(
    tables: Tables, cache: Cache, tokens: Tokens, opening: int, closing: int
) -> None:
    bounds = tokens.sentence_bounds
    base, stop = np.uint64(bounds[opening]), np.uint64(bounds[closing])
    if cache.sizes[_WORDS] + np.int64(stop - base) > len(cache.rows):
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
            start, end = tokens.starts[token], tokens.ends[token]
            if word == cache.sizes[_WORDS]:
                _add_word(tables, cache, tokens.codes, tokens.characters, start, end, setting)
            if (
                setting == SENTENCE_INITIAL
                and kind_at(tokens.codes, tokens.characters, start) & ch.ALPHANUMERIC
            ):
                setting = INSIDE


@inlined
def _fill_emissions(tables: Tables, cache: Cache, ids: Indices, emissions: Scores) -> None:
    rows, weights, length = cache.rows, tables.weights, len(ids)
    two_before = before = EDGE
    word, after = np.int64(ids[0]), np.int64(ids[1]) if length > 1 else EDGE
    folded = cache.words.folded_keys[EDGE]
    for token in range(np.uint64(length)):
        ahead = np.int64(token) + 2
        two_after = np.int64(ids[np.uint64(ahead)]) if ahead < length else EDGE
        pair = find(tables.pairs, pair_key(folded, cache.folded_keys[token]))
        folded = cache.folded_keys[token]
        for lane in range(0, emissions.shape[2], lanes.WIDTH):
            for move in range(_MOVES):
                score = lanes.load(rows, (word, SELF, move, lane))
                score += lanes.load(rows, (before, BEFORE, move, lane))
                score += lanes.load(rows, (after, AFTER, move, lane))
                score += lanes.load(rows, (two_before, TWO_BEFORE, move, lane))
                score += lanes.load(rows, (two_after, TWO_AFTER, move, lane))
                for block in range(_BLOCKS):
                    score += lanes.load(
                        weights.context_rows, (cache.context_rows[token, block], move, lane)
                    )
                if pair != MISSING:
                    score += lanes.load(weights.pair_rows, (pair, move, lane))
                    if move == CONTINUE:
                        score += lanes.load(weights.pair_rows, (pair, BIGRAM_TERM, lane))
                lanes.store(emissions, (token, move, lane), score * (1 / UNIT))
        two_before, before, word, after = before, word, after, two_after  # type: ignore[assignment]


@inlined
def pair_key(before: np.uint64, word: np.uint64) -> np.uint64:
    return mix(mix(before, 0), word)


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
    word, keys, sums = cache.sizes[_WORDS], cache.keys, cache.sums
    kind, entry, folded = describe_word(
        codes, characters, start, end, setting, tables.knowledge, cache.spelling, keys
    )
    for template in range(len(keys)):
        prefetch_slot(tables.features, keys[template])
    folded_id = intern(cache.folded_table, folded, cache.sizes[_FOLDED_WORDS])
    cache.sizes[_FOLDED_WORDS] += folded_id == cache.sizes[_FOLDED_WORDS]
    cache.sizes[_WORDS] += 1
    cache.words.facts[word, context.KIND] = kind
    cache.words.facts[word, context.FOLDED_ID] = folded_id
    cache.words.facts[word, context.BEGINS_PHRASE] = begins_phrase(tables.phrases, folded)
    cache.words.folded_keys[word] = folded

    _start_from_vector(tables, entry, casing(kind, setting), cache.vector, sums)
    known = find(tables.features, keys[HMM_WORD]) != MISSING
    keys[HMM_UNKNOWN if known else HMM_WORD] = ABSENT
    for template in range(len(keys)):
        found = MISSING if keys[template] == ABSENT else find(tables.features, keys[template])
        row = found >> 8
        for position in range(0 if found == MISSING else _POSITIONS):
            if found >> position & 1:
                for lane in range(0, sums.shape[2], lanes.WIDTH):
                    for move in range(_MOVES):
                        score = lanes.load(tables.weights.feature_rows, (row, move, lane))
                        lanes.add(sums, (position, move, lane), score)
                row += 1
    for position in range(_POSITIONS):
        for move in range(_MOVES):
            for lane in range(0, sums.shape[2], lanes.WIDTH):
                score = lanes.minimum(lanes.load(sums, (position, move, lane)), LARGEST)
                lanes.store(
                    cache.rows, (word, position, move, lane), lanes.maximum(score, -LARGEST)
                )


@inlined
def _start_from_vector(
    tables: Tables, entry: int, word_casing: int, vector: Scores, sums: Scores
) -> None:
    weights, bounds = tables.weights, tables.input_bounds
    if entry != MISSING:
        unpack_into(tables.knowledge.lexicon.vectors[entry], weights.vector_centre, vector)
    for position in range(_POSITIONS):
        stop = bounds[position + (entry != MISSING)]
        for lane in range(0, sums.shape[2], lanes.WIDTH):
            scores = project(
                vector, weights.vector_weights[word_casing], bounds[position], stop, lane
            )
            for move in (OPEN, CONTINUE, CLOSE):
                lanes.store(sums, (position, move, lane), lanes.rint(scores[move] * UNIT))
