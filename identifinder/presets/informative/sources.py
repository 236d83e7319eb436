"""The collections that give a word its informativeness, and the buckets kept from each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from identifinder.informativeness import Scores, Statistics
from identifinder.informativeness.buckets import (
    BUCKET_COUNT,
    NO_STATISTICS,
    SEEN_ONCE,
    buckets,
    describe_bucket,
)
from identifinder.informativeness.collection import inferred_bounds
from identifinder.kernels.tables import distinct, find_all, table_of
from identifinder.labelled.corpus import Corpus
from identifinder.lexicon import Lexicon
from identifinder.support.arrays import Bytes, Keys
from identifinder.text.vocabulary import describe

# Each is emitted apart from the others: a word that is common in this text and rare in the
# language is not the same as one that is middling in their sum.
SOURCES = ("training text", "lexicon", "unlabelled text", "tagged text")
TRAINING, LEXICON, UNLABELLED, ADAPTED = range(len(SOURCES))

# The training text and the tagged text are not of the size that the emission was counted with,
# and rarity shifts with size. They keep only the burst, in three steps.
_SPREADS = ("evenly spread", "bursty", "very bursty")
_SPREAD_OF_BURST = np.array([0, 1, 1, 2, 2])
_REPEATED = SEEN_ONCE + 1
_COARSE = np.array(
    [NO_STATISTICS, SEEN_ONCE, *np.resize(_REPEATED + _SPREAD_OF_BURST, BUCKET_COUNT - _REPEATED)],
    np.uint8,
)
_TRAIT = "informativeness"


class WordBuckets(NamedTuple):
    """The bucket of each case-folded word of one source."""

    keys: Keys
    values: Bytes

    def of_tokens(self, corpus: Corpus) -> Bytes:
        rows = find_all(table_of(self.keys), corpus.words.folded_keys)
        return np.asarray(np.append(self.values, np.uint8(NO_STATISTICS))[rows][corpus.word_ids])


NO_BUCKETS = WordBuckets(np.zeros(0, np.uint64), np.zeros(0, np.uint8))


def bucket_limit(source: int) -> int:
    return _REPEATED + len(_SPREADS) if source in (TRAINING, ADAPTED) else BUCKET_COUNT


def scored_buckets(scores: Scores, source: int) -> WordBuckets:
    values = _COARSE[buckets(scores)] if source in (TRAINING, ADAPTED) else buckets(scores)
    return _once_each(describe(scores.words).folded_keys, values)


def corpus_buckets(corpus: Corpus, source: int) -> WordBuckets:
    statistics = Statistics().add_tokens(corpus.tokens, inferred_bounds(corpus.tokens))
    return scored_buckets(statistics.scores(warn=False), source)


def lexicon_buckets(lexicon: Lexicon | None) -> WordBuckets:
    if lexicon is None or _TRAIT not in lexicon.trait_names:
        return NO_BUCKETS
    values = lexicon.traits[:, lexicon.trait_names.index(_TRAIT)]
    usable = (values != NO_STATISTICS) & (values < BUCKET_COUNT)
    return _once_each(describe(lexicon.words).folded_keys[usable], values[usable].astype(np.uint8))


def merged(sources: Mapping[int, WordBuckets]) -> tuple[Keys, Bytes]:
    """A table from a word's key to a row of ``[word, source]``. The last row is for the rest."""
    keys = np.concatenate([words.keys for words in sources.values()])
    table = table_of(keys[distinct(keys)[1]])
    values = np.zeros((np.count_nonzero(table[:, 1]) + 1, len(SOURCES)), np.uint8)
    for source, words in sources.items():
        values[find_all(table, words.keys), source] = words.values
    return table, values


def in_words(row: Bytes) -> str:
    """Describe a row of ``merged``."""
    parts = []
    for source, bucket in enumerate(row.tolist()):
        if bucket >= _REPEATED and source in (TRAINING, ADAPTED):
            parts.append(f"{SOURCES[source]}: {_SPREADS[bucket - _REPEATED]}")
        elif bucket != NO_STATISTICS:
            parts.append(f"{SOURCES[source]}: {describe_bucket(bucket)}")
    return "; ".join(parts) or describe_bucket(NO_STATISTICS)


def _once_each(keys: Keys, values: Bytes) -> WordBuckets:
    firsts = distinct(keys)[1]
    return WordBuckets(keys[firsts], values[firsts])
