"""The kernel that tags with a ``full`` model.

All that depends on one word is summed when the word is first met, into a row for each position
of the window. A token then costs one look-up for its word, one for its pair, and additions.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import MOVES, NOT_A_NAME
from identifinder.decoding.search import CLASS, DOCUMENT, Search, decode_sentence
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel, subroutine, with_rows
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
from identifinder.presets.full.tagging import second_pass
from identifinder.presets.full.tagging.second_pass import COUNTS, FAVOURED, SENTENCE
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
    poll: second_pass.Poll


def new_scorer(tables: Tables, longest_document: int) -> Scorer:
    return Scorer(
        tables,
        empty_cache(tables, longest_document),
        context.empty_context(longest_document),
        np.zeros(longest_document, np.int32),
        second_pass.empty_poll(longest_document, len(tables.switches)),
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
        size, earlier = bounds[closing] - bounds[opening], count
        look_up_words(tables, cache, tokens, opening, closing)
        context.fill_context(
            tokens, document, words, cache.ids[:size], tables.phrases, scorer.found
        )
        _look_up_pairs(scorer, size)
        count = _decode(
            scorer, tokens, search, document, signed(opening), signed(closing), 0, 0, count
        )
        if tables.second_pass and closing - opening > 1 and count > earlier:
            count = _decode_again(scorer, tokens, search, document, earlier, count)
    if tables.first_hidden < class_count:
        count = _without_hidden(search, count, tables.first_hidden)
    return count


@subroutine
def _decode(
    scorer: Scorer,
    tokens: Tokens,
    search: Search,
    document: int,
    opening: int,
    closing: int,
    first_mention: int,
    stop_mention: int,
    count: int,
) -> int:
    """Decode some sentences; or one, with the bonuses of its mentions in the second pass."""
    for sentence in range(opening, closing):
        _fill_emissions(scorer, tokens, document, sentence, search.lattice.emissions)
        for mention in range(first_mention, stop_mention):
            origin = tokens.sentence_bounds[sentence]
            second_pass.add_bonus(scorer.poll, mention, origin, search.lattice.emissions)
        count = decode_sentence(search, tokens, document, sentence, count)
    return count


@subroutine
def _decode_again(
    scorer: Scorer, tokens: Tokens, search: Search, document: int, earlier: int, count: int
) -> int:
    """The second pass, on the document's names ``earlier`` to ``count``. Returns the new count."""
    poll, mentions, filled = scorer.poll, scorer.poll.mentions, -1
    total = second_pass.find_mentions(poll, tokens, document, search, earlier, count)
    for number in range(total):
        if mentions[number, COUNTS]:
            if filled != mentions[number, SENTENCE]:
                filled = signed(mentions[number, SENTENCE])
                _fill_emissions(scorer, tokens, document, filled, search.lattice.emissions)
            second_pass.cast_votes(poll, total, number, tokens, search)
    if not second_pass.count_votes(poll, total, scorer.tables.second_pass):
        return count
    first, count = 0, earlier
    while first < total:
        sentence, stop, moved = signed(mentions[first, SENTENCE]), first, False
        while stop < total and mentions[stop, SENTENCE] == sentence:
            moved |= mentions[stop, FAVOURED] != NOT_A_NAME
            stop += 1
        if moved:
            count = _decode(
                scorer, tokens, search, document, sentence, sentence + 1, first, stop, count
            )
        for number in range(first, first if moved else stop):
            if mentions[number, CLASS] != NOT_A_NAME:
                _put_name(search, count, mentions[number], poll.probabilities, number)
                search.names[count, DOCUMENT] = document
                count += 1
        first = stop
    return count


@inlined
def _without_hidden(search: Search, count: int, first_hidden: int) -> int:
    kept = 0
    for name in range(count):
        if search.names[name, CLASS] < first_hidden:
            _put_name(search, kept, search.names[name], search.probabilities, name)
            kept += 1
    return kept


@inlined
def _put_name(search: Search, place: int, name: Indices, probabilities: Scores, row: int) -> None:
    for column in range(search.names.shape[1]):
        search.names[place, column] = name[column]
    if len(search.probabilities):
        search.probabilities[place] = probabilities[row]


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
def _fill_emissions(
    scorer: Scorer, tokens: Tokens, document: int, sentence: int, emissions: Scores
) -> None:
    """For a sentence of the document in hand."""
    bounds = tokens.sentence_bounds
    base = signed(bounds[tokens.document_bounds[document]])
    start, stop = bounds[sentence] - base, bounds[sentence + 1] - base
    size = bounds[tokens.document_bounds[document + 1]] - base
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
