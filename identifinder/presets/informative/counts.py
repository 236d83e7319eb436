"""How a new word's bucket depends on its class, counted on swapped halves as ``_UNK_`` is."""

from collections.abc import Mapping

import numpy as np

from identifinder.decoding.lattice import CONTINUE, NOT_A_NAME, OPEN
from identifinder.informativeness.buckets import BUCKET_COUNT
from identifinder.labelled.corpus import UNKNOWN, Corpus
from identifinder.presets.classic.counts import (
    FEATURE_COUNT,
    features_in_place,
    new_to_other_half,
    second_half,
)
from identifinder.presets.informative.sources import (
    ADAPTED,
    SOURCES,
    TRAINING,
    WordBuckets,
    corpus_buckets,
)
from identifinder.support.arrays import Array, Bytes, Doubles, Scores

# A token's state is its class and whether it opens or continues it.
STATE_MOVES = (OPEN, CONTINUE)

# Pseudo-counts, by which a bucket is taken to be like the others: in how many of its words are
# names, and in how those divide among the states.
NAME_PRIOR = 5.0
STATE_PRIOR = 10.0


def count_ratios(corpus: Corpus, outside: Mapping[int, WordBuckets]) -> Scores:
    """``[source, feature, bucket, move, class]``: log P(b | state, f) - log P(b | f).

    ``outside`` holds the sources that do not depend on the corpus.
    """
    counted = new_to_other_half(corpus) & (corpus.classes != UNKNOWN)
    features = features_in_place(corpus.words.features[corpus.word_ids], corpus.tokens)[counted]
    classes = corpus.classes[counted]
    moves = np.where(corpus.opens[counted] | (classes == NOT_A_NAME), OPEN, CONTINUE)
    shape = (FEATURE_COUNT, BUCKET_COUNT, len(STATE_MOVES), corpus.class_count)
    ratios = np.zeros((len(SOURCES), *shape), np.float32)
    for source, buckets in token_buckets(corpus, outside).items():
        events = np.ravel_multi_index((features, buckets[counted], moves, classes), shape)
        ratios[source] = log_ratios(np.bincount(events, minlength=np.prod(shape)).reshape(shape))
    return ratios


def token_buckets(corpus: Corpus, outside: Mapping[int, WordBuckets]) -> dict[int, Bytes]:
    """Each token's bucket in each source, as if the other half were the training text."""
    second = second_half(corpus)
    halves = [corpus_buckets(corpus.select(half), TRAINING) for half in (~second, second)]
    in_first, in_second = (words.of_tokens(corpus) for words in halves)
    second = second[corpus.sentence_ids]
    return {
        TRAINING: np.where(second, in_first, in_second),
        ADAPTED: np.where(second, in_second, in_first),
        **{source: words.of_tokens(corpus) for source, words in outside.items()},
    }


def log_ratios(counts: Array) -> Doubles:
    """From counts ``[feature, bucket, move, class]``, with all of NOT_A_NAME's under OPEN.

    It is P(state | b, f) that is smoothed, so a bucket that was never seen favours no class.
    """
    totals, named = counts.sum((2, 3), keepdims=True), counts[..., 1:]
    names = named.sum((2, 3), keepdims=True)
    usual_share = (names.sum(1, keepdims=True) + 0.5) / (totals.sum(1, keepdims=True) + 1)
    share = (names + NAME_PRIOR * usual_share) / (totals + NAME_PRIOR)
    usual_states = named.sum(1, keepdims=True) + 0.5
    usual_states /= usual_states.sum((2, 3), keepdims=True)
    states = np.empty(counts.shape)
    states[..., :1] = 1 - share
    states[..., 1:] = share * (named + STATE_PRIOR * usual_states) / (names + STATE_PRIOR)
    sizes = totals + 1 / BUCKET_COUNT
    marginal = (states * sizes).sum(1, keepdims=True) / sizes.sum(1, keepdims=True)
    return np.asarray(np.log(states / marginal))
