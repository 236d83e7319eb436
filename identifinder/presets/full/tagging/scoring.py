"""The rows of the lattice for some of a document's tokens.

All that depends on one word is summed when the word is first met, into a row for each position
of the window. A token then costs one look-up for its word, one for its pair, and additions.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import MOVES
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, subroutine, with_rows
from identifinder.kernels.tables import find, prefetch_slot, sift
from identifinder.presets.full.features import context
from identifinder.presets.full.features.recurrence import Recurrences, empty_recurrences
from identifinder.presets.full.features.word_features import (
    AFTER,
    BEFORE,
    OFFSETS,
    SELF,
    TWO_AFTER,
    TWO_BEFORE,
)
from identifinder.presets.full.tagging import second_pass
from identifinder.presets.full.tagging.word_cache import Lookup, WordCache, empty_lookup
from identifinder.presets.full.weights import UNIT, Tables
from identifinder.support.arrays import Indices, Mask, Scores, aligned_zeros, signed
from identifinder.text.scanner import Tokens

_POSITIONS, _MOVES = len(OFFSETS), len(MOVES)
_AHEAD = 8  # tokens


class Scorer(NamedTuple):
    """What one thread tags with. Tokens are counted from the start of the document in hand."""

    tables: Tables
    lookup: Lookup
    ids: Indices  # [token] its word
    recurrences: Recurrences
    found: context.Context
    pair_rows: Indices  # [chosen token] into Tables.pair_sums
    emissions: Scores  # [token, move, class]
    scored: Mask  # [token] whether it and its neighbours in the sentence have emissions
    windows: Indices  # see skipping.list_windows
    poll: second_pass.Poll


def new_scorer(tables: Tables, longest_document: int, most_words: int) -> Scorer:
    return Scorer(
        tables,
        empty_lookup(tables, longest_document),
        np.zeros(longest_document, np.int32),
        empty_recurrences(most_words),
        context.empty_context(longest_document),
        np.zeros(longest_document, np.int32),
        aligned_zeros((longest_document, _MOVES, tables.switches.shape[1]), np.float32),
        np.zeros(longest_document, np.bool_),
        np.zeros((longest_document, 3), np.int32),
        second_pass.empty_poll(longest_document, len(tables.switches)),
    )


@subroutine
def score_tokens(
    scorer: Scorer, cache: WordCache, tokens: Tokens, base: int, has_case: bool, count: int
) -> None:
    """Fill ``scorer.emissions`` for the first ``count`` of ``scorer.found.places``."""
    tables, found = scorer.tables, scorer.found
    context.fill_context(tokens, base, has_case, scorer.recurrences, tables.phrases, found, count)
    _look_up_pairs(scorer, count)
    if scorer.emissions.shape[2] == lanes.WIDTH:
        # The usual width, compiled apart as a constant.
        _sum_rows(scorer, cache, tokens.sentence_bounds, base, count, lanes.WIDTH)
    else:
        _sum_rows(scorer, cache, tokens.sentence_bounds, base, count, scorer.emissions.shape[2])


@inlined
def _look_up_pairs(scorer: Scorer, count: int) -> None:
    tables, keys, likely = scorer.tables, scorer.found.pair_keys, scorer.found.candidates
    for index in range(np.uint64(count)):
        scorer.pair_rows[index] = 0
    sifted = np.uint64(sift(tables.pair_sieve, keys[:count], likely))
    for index in range(sifted):
        prefetch_slot(tables.pairs, keys[np.uint64(likely[index])])
    for index in range(sifted):
        place = np.uint64(likely[index])
        scorer.pair_rows[place] = find(tables.pairs, keys[place]) + 1


@inlined
def _sum_rows(
    scorer: Scorer, cache: WordCache, bounds: Indices, base: int, count: int, width: int
) -> None:
    tables, found, ids = scorer.tables, scorer.found, scorer.ids
    rows = with_rows(cache.rows, (_POSITIONS, _MOVES, width))
    pair_sums = with_rows(tables.pair_sums, (_MOVES, width))
    contexts = with_rows(tables.weights.context_rows, (_MOVES, width))
    blocks = with_rows(found.rows, (context.BLOCKS,))
    emissions = with_rows(scorer.emissions, (_MOVES, width))
    for index in range(np.uint64(count)):
        coming = np.uint64(min(signed(index) + _AHEAD, count - 1))
        later, highest = signed(found.places[coming]), len(ids) - 1
        for line in range(0, _POSITIONS * lanes.RUN + lanes.CACHE_LINE, lanes.CACHE_LINE):
            # The last index runs on through the word's later rows.
            lanes.prefetch(rows, (ids[np.uint64(later)], 0, 0, line))
        # The words beyond a window's edge are never the coming one.
        for offset, position in ((-2, TWO_BEFORE), (-1, BEFORE), (1, AFTER), (2, TWO_AFTER)):
            neighbour = ids[np.uint64(min(max(later + offset, 0), highest))]
            lanes.prefetch(rows, (neighbour, position, 0, 0))
            lanes.prefetch(rows, (neighbour, position, 0, lanes.RUN - 1))
        lanes.prefetch(emissions, (later, _MOVES - 1, 0))
        lanes.prefetch(pair_sums, (scorer.pair_rows[coming], 0, 0))
        lanes.prefetch(pair_sums, (scorer.pair_rows[coming], 0, lanes.RUN - 1))

        token, sentence = signed(found.places[index]), np.uint64(found.sentences[index])
        first, last = bounds[sentence] - base, bounds[sentence + np.uint64(1)] - base - 1
        before, two_before = _word(ids, token - 1, first, last), _word(ids, token - 2, first, last)
        after, two_after = _word(ids, token + 1, first, last), _word(ids, token + 2, first, last)
        for run in range(0, _MOVES * width, lanes.RUN):
            score = lanes.load(pair_sums, (scorer.pair_rows[index], 0, run))
            if found.definitions[index]:
                defined = find(tables.pairs, found.definitions[index]) + 1
                score += lanes.load(pair_sums, (defined, 0, run))
            score += lanes.load(rows, (ids[np.uint64(token)], SELF, 0, run))
            score += lanes.load(rows, (before, BEFORE, 0, run))
            score += lanes.load(rows, (after, AFTER, 0, run))
            score += lanes.load(rows, (two_before, TWO_BEFORE, 0, run))
            score += lanes.load(rows, (two_after, TWO_AFTER, 0, run))
            for block in range(context.BLOCKS):
                score += lanes.load(contexts, (blocks[index, block], 0, run))
            lanes.store_scaled(emissions, (token, 0, run), score, 1 / UNIT)


@inlined
def _word(ids: Indices, token: int, first: int, last: int) -> int:
    """Beyond the sentence it is the EDGE, which is word zero."""
    nearest = min(max(token, first), last)
    return signed(ids[np.uint64(nearest)]) * (nearest == token)
