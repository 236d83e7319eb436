"""The kernel that tags with a ``full`` model.

All that depends on one word is summed when the word is first met, into a row for each position
of the window. A token then costs one look-up for its word, one for its pair, and additions.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import MOVES
from identifinder.decoding.search import Search, decode_sentence
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel, with_rows
from identifinder.kernels.tables import find, prefetch_slot, sift
from identifinder.presets.full.features import context
from identifinder.presets.full.features.word_features import (
    AFTER,
    BEFORE,
    EDGE,
    OFFSETS,
    SELF,
    TWO_AFTER,
    TWO_BEFORE,
)
from identifinder.presets.full.tagging.word_cache import WordCache, empty_cache, look_up_words
from identifinder.presets.full.weights import UNIT, Tables
from identifinder.support.arrays import Indices, Scores, signed
from identifinder.text.scanner import Tokens

_POSITIONS, _MOVES = len(OFFSETS), len(MOVES)
_AHEAD = 12  # tokens


class Scorer(NamedTuple):
    """What one thread tags with."""

    tables: Tables
    cache: WordCache
    # For the document in hand:
    found: context.Context
    pair_rows: Indices  # [token] into Tables.pair_sums


def new_scorer(tables: Tables, longest_document: int) -> Scorer:
    return Scorer(
        tables,
        empty_cache(tables, longest_document),
        context.empty_context(longest_document),
        np.zeros(longest_document, np.int32),
    )


@kernel
def tag_batch(scorer: Scorer, tokens: Tokens, search: Search) -> int:
    tables, cache = scorer.tables, scorer.cache
    bounds, words = tokens.sentence_bounds, cache.words
    class_count, width = tables.switches.shape
    for previous in range(class_count):
        for following in range(width):
            search.lattice.switches[0, previous, following] = tables.switches[previous, following]
    count = 0
    for document in range(len(tokens.document_bounds) - 1):
        opening, closing = tokens.document_bounds[document], tokens.document_bounds[document + 1]
        base, size = bounds[opening], bounds[closing] - bounds[opening]
        look_up_words(tables, cache, tokens, opening, closing)
        context.fill_context(
            tokens, document, words, cache.ids[:size], tables.phrases, scorer.found
        )
        _look_up_pairs(scorer, size)
        for sentence in range(opening, closing):
            start, stop = bounds[sentence] - base, bounds[sentence + 1] - base
            _fill_emissions(scorer, start, stop, size, search.lattice.emissions)
            count = decode_sentence(search, tokens, document, sentence, count)
    return count


@inlined
def _look_up_pairs(scorer: Scorer, size: int) -> None:
    tables, keys, likely = scorer.tables, scorer.found.pair_keys, scorer.found.candidates
    for token in range(np.uint64(size)):
        scorer.pair_rows[token] = 0
    count = sift(tables.pair_sieve, keys[:size], likely)
    for index in range(count):
        coming = likely[np.uint64(min(index + _AHEAD, count - 1))]
        prefetch_slot(tables.pairs, keys[np.uint64(coming)])
        place = np.uint64(likely[index])
        scorer.pair_rows[place] = find(tables.pairs, keys[place]) + 1


@inlined
def _fill_emissions(scorer: Scorer, start: int, stop: int, size: int, emissions: Scores) -> None:
    """For the tokens ``start`` to ``stop`` of a document that has ``size``."""
    if emissions.shape[2] == lanes.WIDTH:
        # The usual width, compiled apart as a constant.
        _sum_rows(scorer, start, stop, size, emissions, lanes.WIDTH)
    else:
        _sum_rows(scorer, start, stop, size, emissions, emissions.shape[2])


@inlined
def _sum_rows(
    scorer: Scorer, start: int, stop: int, size: int, emissions: Scores, width: int
) -> None:
    tables, found, ids = scorer.tables, scorer.found, scorer.cache.ids
    rows = with_rows(scorer.cache.rows, (_POSITIONS, _MOVES, width))
    pair_sums = with_rows(tables.pair_sums, (_MOVES, width))
    contexts = with_rows(tables.weights.context_rows, (_MOVES, width))
    blocks = with_rows(found.rows, (context.BLOCKS,))
    for run in range(0, _MOVES * width, lanes.RUN):
        two_before = before = EDGE
        word, after = signed(ids[start]), signed(ids[start + 1]) if start + 1 < stop else EDGE
        for place in range(np.uint64(start), np.uint64(stop)):
            token = signed(place)
            # The last index may run on through the word's later rows.
            coming = np.uint64(min(token + _AHEAD, size - 1))
            for line in range(0, _POSITIONS * lanes.RUN + lanes.CACHE_LINE, lanes.CACHE_LINE):
                lanes.prefetch(rows, (ids[coming], 0, 0, _POSITIONS * run + line))
            for end in (0, lanes.RUN - 1):
                lanes.prefetch(pair_sums, (scorer.pair_rows[coming], 0, run + end))
            two_after = signed(ids[np.uint64(token + 2)]) if token + 2 < stop else EDGE
            score = lanes.load(pair_sums, (scorer.pair_rows[place], 0, run))
            if found.definitions[place]:
                score += lanes.load(
                    pair_sums, (find(tables.pairs, found.definitions[place]) + 1, 0, run)
                )
            score += lanes.load(rows, (word, SELF, 0, run))
            score += lanes.load(rows, (before, BEFORE, 0, run))
            score += lanes.load(rows, (after, AFTER, 0, run))
            score += lanes.load(rows, (two_before, TWO_BEFORE, 0, run))
            score += lanes.load(rows, (two_after, TWO_AFTER, 0, run))
            for block in range(context.BLOCKS):
                score += lanes.load(contexts, (blocks[place, block], 0, run))
            lanes.store_scaled(
                with_rows(emissions, (_MOVES, width)), (token - start, 0, run), score, 1 / UNIT
            )
            two_before, before, word, after = before, word, after, two_after
