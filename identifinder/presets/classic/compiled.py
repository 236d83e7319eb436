"""The back-off arithmetic, done once and laid out for the kernel.

Most words were seen in one class or two. So there are dense defaults, which hold for a class that
never saw the word, and a cell for each class that did. Memory grows with the events counted, and
not with words times classes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from identifinder.decoding.lattice import legal_switches
from identifinder.kernels.lanes import padded
from identifinder.kernels.tables import find_all, table_of
from identifinder.presets.classic.backoff import Chains
from identifinder.presets.classic.counts import FEATURE_COUNT, MODELS, Counts
from identifinder.presets.classic.frequencies import row_keys
from identifinder.support.arrays import (
    Array,
    Bytes,
    Doubles,
    Indices,
    Keys,
    Scores,
    aligned_zeros,
    bounds_of,
)
from identifinder.text.words import OTHER

# As an index, this spares the kernel a test for a negative one.
Unsigned = NDArray[np.uint32]

# What is kept of a pair in a class. The first two are logarithms: of the first-word chain's base,
# and of +end+ after the pair. A later word's probability is its bigram term plus
# UNIGRAM_SHARE * UNIGRAM + FACTORED_SHARE * FACTORED, with the shares of the pair before it.
OPENING, CLOSING, UNIGRAM, FACTORED, UNIGRAM_SHARE, FACTORED_SHARE = TERMS = range(6)
# A cell's class, its row of ``next_classes``, and its row of ``first_words`` or 0.
CLASS, NEXT_CLASSES, FIRST_WORDS = range(3)
# A bigram's entry. A slot is free if its term is zero.
PREVIOUS, PAIR, IN_CLASS, TERM = range(4)
# Stands for any word or pair that a class never saw.
_UNSEEN = np.array(-1)


class Tables(NamedTuple):
    """K is the number of classes, and stands for the start or end of the sentence."""

    words: Keys  # a table from a form's key to its pair inside a sentence
    unknown_pairs: int  # the pair of _UNK_ with feature 0
    pairs_at_start: Indices
    features: Bytes  # [pair]
    defaults: Scores  # [model, feature, term, class]
    cell_bounds: Unsigned  # [pair * 2 + model + 1]
    cells: Unsigned  # [cell, (CLASS, NEXT_CLASSES, FIRST_WORDS)]
    terms: Scores  # [cell, term]
    # [row, next class] log P(NC | NC-1, w-1). Row model * (K + 1) + NC-1 is the default.
    next_classes: Scores
    # [model, previous class, class] the log of what the first-word chain leaves for its base.
    leftovers: Scores
    first_words: Scores  # [row, previous class] what having opened the class adds to that
    # [slot, (PREVIOUS, PAIR, IN_CLASS, TERM)] A bigram has an entry for each class that saw it.
    # They lie between the slot that its key picks and the next free one: one cache miss finds all.
    bigrams: Unsigned
    bigram_terms: Scores  # the same memory as floats
    bigram_mask: np.uint64


def compile_tables(counts: Counts) -> Tables:
    chains, vocabulary, class_count = Chains(counts), counts.vocabulary, counts.class_count
    pair, model, name_class = _cells(counts)
    word = vocabulary.pair_words[pair]
    terms = _terms(counts, chains, model, name_class, pair, word, vocabulary.pair_features[pair])
    next_classes, class_rows = _next_classes(counts, chains, model, name_class, word)

    models, previous, classes = np.ix_(MODELS, range(class_count + 1), range(class_count))
    leftovers = np.log(chains.first_word(models, classes, previous, _UNSEEN, 1.0))
    first_rows, first = _rows(counts.first_words[:, [0, 1, 3]], (model, name_class, pair))
    opened = chains.first_word(
        model[first, None],
        name_class[first, None],
        previous.ravel(),
        pair[first, None],
        np.exp(terms[OPENING, first, None]),
    )
    never_opened = leftovers[model[first], :, name_class[first]] + terms[OPENING, first, None]
    leftovers = _padded(leftovers, padded(class_count))
    leftovers[:, :class_count] += legal_switches(class_count)

    models, features, classes = np.ix_(MODELS, range(FEATURE_COUNT), range(class_count))
    defaults = _terms(counts, chains, models, classes, _UNSEEN, _UNSEEN, features)
    owners = pair * len(MODELS) + model
    return Tables(
        table_of(vocabulary.keys),
        vocabulary.unknown_word,
        vocabulary.pairs_at_start,
        vocabulary.pair_features,
        _padded(np.moveaxis(defaults, 0, 2), padded(class_count)),
        bounds_of(np.bincount(owners, minlength=vocabulary.pair_count * len(MODELS))).view(
            np.uint32
        ),
        np.column_stack([name_class, class_rows, first_rows + 1]).astype(np.uint32),
        np.ascontiguousarray(terms.T, np.float32),
        _padded(next_classes, padded(class_count) + 1),
        leftovers,
        np.vstack([np.zeros(class_count + 1), np.log(opened) - never_opened]).astype(np.float32),
        *_bigrams(counts, chains),
    )


def _cells(counts: Counts) -> tuple[Array, ...]:
    """Every (pair, model, class), in order, such that the class has met the pair's word."""
    vocabulary, later = counts.vocabulary, counts.later_words
    words, shape = vocabulary.pair_words, (vocabulary.word_count, len(MODELS), counts.class_count)
    met = np.zeros(shape, np.bool_)
    for events, column in ((counts.first_words, 3), (later, 2), (later, 3)):
        met[words[events[:, column]], events[:, 0], events[:, 1]] = True
    return np.nonzero(met[words])


def _terms(
    counts: Counts,
    chains: Chains,
    model: Array,
    name_class: Array,
    pair: Array,
    word: Array,
    feature: Array,
) -> Doubles:
    """[term, ...]"""
    unigram = chains.unigram(model, name_class, pair)
    factored = chains.factored(model, name_class, word, feature)
    opening = chains.first_word_base(model, name_class, unigram, factored)
    shares = chains.later_word_shares(model, name_class, pair)

    vocabulary, every = counts.vocabulary, np.ix_(MODELS, range(counts.class_count))
    end_unigram = chains.unigram(every[0], every[1], vocabulary.end_pair)
    end_factored = chains.factored(
        every[0], every[1], np.array(vocabulary.end_word), np.array(OTHER)
    )
    closing = (
        chains.bigram_term(model, name_class, pair, vocabulary.end_pair)
        + shares[0] * end_unigram[model, name_class]
        + shares[1] * end_factored[model, name_class]
    )
    terms = np.broadcast_arrays(np.log(opening), np.log(closing), unigram, factored, *shares)
    return np.stack(terms)


def _next_classes(
    counts: Counts, chains: Chains, model: Array, name_class: Array, word: Array
) -> tuple[Doubles, Array]:
    """The rows of ``Tables.next_classes``, and each cell's row."""
    states = counts.class_count + 1
    rows, chosen = _rows(counts.classes[:, :3], (model, name_class, word))
    models, previous = np.divmod(np.arange(len(MODELS) * states), states)
    words = np.where(previous == counts.class_count, counts.vocabulary.end_word, _UNSEEN)
    contexts = zip((models, previous, words), (model, name_class, word), strict=True)
    first, second, third = (np.append(usual, own[chosen])[:, None] for usual, own in contexts)
    table = np.log(chains.name_class(first, second, third, np.arange(states)))
    return table, np.where(rows < 0, model * states + name_class, rows + len(models))


def _rows(events: Indices, cells: tuple[Array, ...]) -> tuple[Array, Array]:
    """Give a row to each cell that is among the events: each cell's or -1, and each row's cell."""
    table = table_of(row_keys(tuple(events.T), (len(events),)))
    present = find_all(table, row_keys(cells, cells[0].shape)) >= 0
    return np.where(present, np.cumsum(present) - 1, -1), np.flatnonzero(present)


def _bigrams(counts: Counts, chains: Chains) -> tuple[Unsigned, Scores, np.uint64]:
    vocabulary, events = counts.vocabulary, counts.later_words
    words = vocabulary.pair_words[events[:, 2:4]]
    # The unknown-word model is only ever asked about bigrams that hold _UNK_.
    asked = (words == vocabulary.unknown_word).any(axis=1) == events[:, 0]
    events = events[asked & (words[:, 1] != vocabulary.end_word)]
    mask = np.uint64((1 << (2 * len(events)).bit_length()) - 1)
    homes = (row_keys((events[:, 2], events[:, 3]), (len(events),)) & mask).astype(np.int64)
    order, ranks = np.argsort(homes), np.arange(len(events))
    slots = np.maximum.accumulate(homes[order] - ranks) + ranks
    model, name_class, previous, pair, _ = events[order].T
    table = aligned_zeros((int(slots.max(initial=int(mask))) + 2, 4), np.uint32)
    table[slots, :TERM] = np.column_stack([previous, pair, name_class])
    terms = table.view(np.float32)
    terms[slots, TERM] = chains.bigram_term(model, name_class, previous, pair)
    return table, terms, mask


def _padded(table: Doubles, width: int) -> Scores:
    result = np.zeros((*table.shape[:-1], width), np.float32)
    result[..., : table.shape[-1]] = table
    return result
