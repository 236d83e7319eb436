"""All that the HMM learns from a corpus: its words, and how often each event happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.errors import ModelError
from identifinder.kernels.tables import distinct
from identifinder.labelled.corpus import UNKNOWN, Corpus
from identifinder.support.arrays import Array, Bytes, Indices, Keys, Mask
from identifinder.support.container import Arrays, checked_array
from identifinder.text.scanner import Tokens
from identifinder.text.words import FIRST_WORD, INIT_CAP, OTHER, WORD_FEATURES

KNOWN_MODEL, UNKNOWN_MODEL = MODELS = range(2)
FEATURE_COUNT = len(WORD_FEATURES)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Numbers for words, and for the pairs <word, feature> that can occur.

    Words are the known ones, then ``_UNK_`` and ``+end+``. Pairs are each known word as it is
    inside a sentence, ``_UNK_`` with each feature, the known words that can have firstWord,
    and ``<+end+, other>``.
    """

    keys: Keys  # [known word] of its form
    features: Bytes  # [known word]

    @property
    def unknown_word(self) -> int:
        return len(self.keys)

    @property
    def end_word(self) -> int:
        return len(self.keys) + 1

    @property
    def word_count(self) -> int:
        return len(self.keys) + 2

    @property
    def pair_count(self) -> int:
        return len(self.pair_words)

    @property
    def end_pair(self) -> int:
        return self.pair_count - 1

    @cached_property
    def pair_words(self) -> Indices:
        known = np.arange(len(self.keys))
        unknown = np.full(FEATURE_COUNT, self.unknown_word)
        first = known[self._changes_at_start(self.features)]
        return np.hstack([known, unknown, first, self.end_word]).astype(np.int32)

    @cached_property
    def pair_features(self) -> Bytes:
        features = np.full(self.pair_count, FIRST_WORD, np.uint8)
        features[: len(self.keys) + FEATURE_COUNT] = np.append(self.features, range(FEATURE_COUNT))
        features[self.end_pair] = OTHER
        return features

    @cached_property
    def pairs_at_start(self) -> Indices:
        """[pair inside a sentence] the same word's pair as a sentence's first token."""
        inside = len(self.keys) + FEATURE_COUNT
        pairs = np.arange(inside, dtype=np.int32)
        pairs[self._changes_at_start(self.pair_features[:inside])] = len(self.keys) + FIRST_WORD
        pairs[self.pair_words[inside:-1]] = np.arange(inside, self.end_pair)
        return pairs

    def _changes_at_start(self, features: Bytes) -> Mask:
        return np.asarray(features == INIT_CAP)


@dataclass(frozen=True, eq=False)
class Counts:
    """Events, one a row, with their count in the last column.

    With K classes, previous class K is the start of a sentence, and K + 1 one that nobody
    annotated. Next class K is the end of a sentence.
    """

    class_count: int
    vocabulary: Vocabulary
    classes: Indices  # model, previous class, its last word, next class
    first_words: Indices  # model, class, previous class, pair
    later_words: Indices  # model, class, previous pair, pair

    def arrays(self) -> Arrays:
        events = {name: getattr(self, name) for name in _limits(self.class_count, self.vocabulary)}
        return {"words": self.vocabulary.keys, "features": self.vocabulary.features, **events}

    @classmethod
    def from_arrays(cls, class_count: int, arrays: Arrays) -> Self:
        """Any positive counts of events that are in range make a sound model."""
        keys = checked_array(arrays, "words", np.uint64, (None,))
        features = checked_array(arrays, "features", np.uint8, keys.shape, below=FEATURE_COUNT)
        vocabulary = Vocabulary(keys, features)
        events = {}
        for name, limits in _limits(class_count, vocabulary).items():
            rows = events[name] = checked_array(arrays, name, np.int32, (None, len(limits) + 1))
            if (rows < 0).any() or (rows[:, :-1] >= limits).any() or not rows[:, -1].all():
                raise ModelError(f"the file is damaged: {name} is out of range")
        return cls(class_count, vocabulary, **events)


def count_events(corpus: Corpus) -> Counts:
    """Count the corpus as it is, and again with each half's new words as ``_UNK_``."""
    vocabulary, words = _vocabulary(corpus)
    unknown = vocabulary.unknown_word + corpus.words.features[corpus.word_ids].astype(np.int32)
    new = new_to_other_half(corpus) | (corpus.classes == UNKNOWN)
    pairs = np.stack([np.where(words < 0, unknown, words), np.where(new, unknown, words)])
    starts = corpus.tokens.sentence_bounds[:-1]
    pairs[:, starts] = vocabulary.pairs_at_start[pairs[:, starts]]

    boundary, unstated = corpus.class_count, corpus.class_count + 1
    classes = np.where(corpus.classes == UNKNOWN, unstated, corpus.classes)
    before, after = np.roll(classes, 1), np.roll(classes, -1)
    before[starts] = after[starts - 1] = boundary
    stated = classes != unstated
    # Beside a gap in the annotation a name still has its edges, but NOT_A_NAME may run on.
    named = stated & (classes != NOT_A_NAME)
    opens = np.flatnonzero(corpus.opens & (named | (stated & (before != unstated))))
    closes = np.flatnonzero(corpus.closes & (named | (stated & (after != unstated))))
    continues = np.flatnonzero(stated & ~corpus.opens)
    switches, starts = closes[after[closes] != unstated], starts[stated[starts]]

    models, last_words = np.array(MODELS)[:, None], vocabulary.pair_words[pairs[:, switches]]
    events = {
        "classes": [
            (models, classes[switches], last_words, after[switches]),
            (models, boundary, vocabulary.end_word, classes[starts]),
        ],
        "first_words": [(models, classes[opens], before[opens], pairs[:, opens])],
        "later_words": [
            (models, classes[continues], pairs[:, continues - 1], pairs[:, continues]),
            (models, classes[closes], pairs[:, closes], vocabulary.end_pair),
        ],
    }
    limits = _limits(corpus.class_count, vocabulary)
    tallies = {name: _tally(events[name], limits[name]) for name in events}
    return Counts(corpus.class_count, vocabulary, **tallies)


def second_half(corpus: Corpus) -> Mask:
    """[sentence] Interleaved halves are alike, where the ends of a corpus may differ."""
    return np.asarray(corpus.folds % 2 == 1)


def features_in_place(features: Bytes, tokens: Tokens) -> Bytes:
    """[token] the features, with firstWord for a capitalised word that starts a sentence."""
    starts, placed = tokens.sentence_bounds[:-1], features.copy()
    placed[starts[features[starts] == INIT_CAP]] = FIRST_WORD
    return placed


def new_to_other_half(corpus: Corpus) -> Mask:
    """[token] whether its word is missing from the other half of the annotated text."""
    half = second_half(corpus).astype(np.intp)[corpus.sentence_ids]
    forms = distinct(corpus.words.form_keys)[0][corpus.word_ids]
    present = np.zeros((2, len(corpus.words.form_keys)), np.bool_)
    stated = corpus.classes != UNKNOWN
    present[half[stated], forms[stated]] = True
    return np.asarray(~present[1 - half, forms])


def _vocabulary(corpus: Corpus) -> tuple[Vocabulary, Indices]:
    """The annotated words, and each token's place among them or -1."""
    numbers, firsts = distinct(corpus.words.form_keys)
    forms = numbers[corpus.word_ids]
    frequencies = np.bincount(forms[corpus.classes != UNKNOWN], minlength=len(firsts))
    # The most frequent come first, so that their rows share the processor's cache.
    order = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
    places = np.full(len(firsts), -1, np.int32)
    places[order] = np.arange(len(order))
    keys, features = corpus.words.form_keys[firsts[order]], corpus.words.features[firsts[order]]
    return Vocabulary(keys, features), places[forms]


def _limits(class_count: int, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
    """How many values each column of each kind of event can take."""
    models, pairs = len(MODELS), vocabulary.pair_count
    return {
        "classes": (models, class_count + 1, vocabulary.word_count, class_count + 1),
        "first_words": (models, class_count, class_count + 2, pairs),
        "later_words": (models, class_count, pairs, pairs),
    }


def _tally(events: Sequence[tuple[Array | int, ...]], limits: tuple[int, ...]) -> Indices:
    keys = [np.ravel_multi_index(np.broadcast_arrays(*columns), limits) for columns in events]
    found, counts = np.unique(np.concatenate(keys, axis=None), return_counts=True)
    return np.column_stack([*np.unravel_index(found, limits), counts]).astype(np.int32)
