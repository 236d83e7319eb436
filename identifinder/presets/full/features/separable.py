"""The HMM's three distributions, smoothed so that each log probability is a sum of word terms.

Every level takes the weight c / (c + u) alone, and one model serves known and unknown words.
Then nothing depends on both a word and the class before it, so the terms can join the rows that
``full`` keeps for each word. They are log ratios to a background, to be weighted one by one.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.kernels.lanes import padded
from identifinder.kernels.tables import distinct, keys_of
from identifinder.labelled.corpus import UNKNOWN, Corpus
from identifinder.support.arrays import Array, Indices, Mask, Scores

# Of a token's own word: that it is first, later or last in the class. Of the word before: the
# class that follows it, and the weight it leaves to unseen bigrams. Of both: a seen bigram.
FIRST_WORD, LATER_WORD, END, NEXT_CLASS, BACK_OFF, BIGRAM = TERMS = range(6)
WORD_TERMS = 5

_INSIDE, _FIRST, _LAST, _PRECEDES, _FOLLOWERS = range(5)
# A large corpus keeps terms only for words seen once in so many tokens; the rest are _UNK_.
_RAREST = 400_000


class Terms(NamedTuple):
    """Rows of terms, and which row each item takes."""

    words: Scores  # [row, term, class]
    word_rows: Indices  # MISSING for an unknown word
    bigrams: Scores  # [row, class]
    bigram_rows: Indices


class SeparableHmm:
    def __init__(self, corpus: Corpus, words: Indices, bigrams: Indices) -> None:
        """``words`` and ``bigrams`` number each token's word, and it with the word before."""
        self._corpus, self._words, self._bigrams = corpus, words, bigrams
        self._least = 1 + len(words) // _RAREST
        self._folds = corpus.folds[corpus.sentence_ids]
        self._counted = corpus.classes != UNKNOWN
        self._classes = np.maximum(corpus.classes, NOT_A_NAME)
        self._following = np.append(corpus.classes[1:], UNKNOWN)
        self._following[corpus.tokens.sentence_bounds[1:] - 1] = UNKNOWN
        everything = self._word_counts(words, self._counted)
        self._totals = everything.sum(0)
        self._outcomes = np.count_nonzero(everything, axis=0)

    def terms(self, chosen: Mask) -> Terms:
        """The terms of every word and bigram, from the chosen tokens."""
        counted = chosen & self._counted
        bigram_counts = self._bigram_counts(self._bigrams, counted)
        counts = self._word_counts(self._words, counted)
        examples = _examples(self._bigrams)
        counts[:, _FOLLOWERS] = _sum_by(self._words[examples - 1], bigram_counts > 0, len(counts))
        return self._terms(counts, bigram_counts, self._words[examples - 1], self._words[examples])

    def jackknifed(self) -> Terms:
        """The terms of every token, from the folds that it is not in.

        An HMM is too sure of its own training data for weights to be fitted on that.
        """
        words, word_examples = distinct(keys_of(self._words.astype(np.int64) << 8 | self._folds))
        bigrams, examples = distinct(keys_of(self._bigrams.astype(np.int64) << 8 | self._folds))
        all_bigrams = self._bigram_counts(self._bigrams, self._counted)
        bigram_counts = all_bigrams[self._bigrams[examples]]
        own_only = bigram_counts > 0
        bigram_counts -= self._bigram_counts(bigrams, self._counted)
        own_only &= bigram_counts == 0

        everything = self._word_counts(self._words, self._counted)
        leaders = self._words[_examples(self._bigrams) - 1]
        everything[:, _FOLLOWERS] = _sum_by(leaders, all_bigrams > 0, len(everything))
        counts = everything[self._words[word_examples]] - self._word_counts(words, self._counted)
        counts[:, _FOLLOWERS] -= _sum_by(words[examples - 1], own_only, len(counts))
        terms = self._terms(counts, bigram_counts, words[examples - 1], words[examples])
        return terms._replace(
            word_rows=terms.word_rows[words], bigram_rows=terms.bigram_rows[bigrams]
        )

    def unknown_terms(self, features: Indices, size: int, unknown: Mask) -> Scores:
        """``[feature, term, class]`` for _UNK_, counted on the tokens new to the other folds."""
        return self._word_terms(self._word_counts(features, unknown & self._counted, size))[0]

    def _word_counts(self, rows: Indices, counted: Mask, size: int = 0) -> Scores:
        corpus, size = self._corpus, size or int(rows.max()) + 1
        counts = np.zeros((size, _FOLLOWERS + 1, corpus.class_count), np.float32)
        outside = counted & (corpus.classes == NOT_A_NAME) & (self._following != UNKNOWN)
        for statistic, chosen, classes in (
            (_INSIDE, counted, self._classes),
            (_FIRST, counted & corpus.opens, self._classes),
            (_LAST, counted & corpus.closes, self._classes),
            (_PRECEDES, outside, self._following),
        ):
            counts[:, statistic] = _tally(rows[chosen], classes[chosen], size, corpus.class_count)
        return counts

    def _bigram_counts(self, rows: Indices, counted: Mask) -> Scores:
        chosen = counted & ~self._corpus.opens
        size = int(rows.max()) + 1
        return _tally(rows[chosen], self._classes[chosen], size, self._corpus.class_count)

    def _terms(
        self, counts: Scores, bigram_counts: Scores, before: Indices, after: Indices
    ) -> Terms:
        known = counts[:, _INSIDE].sum(1) >= self._least
        word_rows = _rows_of(known)
        word_terms, unigrams, outcomes = self._word_terms(counts[known])
        seen = (bigram_counts.sum(1) >= self._least) & known[before] & known[after]
        expected = outcomes[word_rows[before[seen]]] * unigrams[word_rows[after[seen]]]
        return Terms(
            word_terms, word_rows, _padded(np.log1p(bigram_counts[seen] / expected)), _rows_of(seen)
        )

    def _word_terms(self, counts: Scores) -> tuple[Scores, Scores, Scores]:
        """The terms, P(word | class), and how many distinct things follow the word in the class."""
        totals, inside = self._totals, counts[:, _INSIDE]
        background = (inside.sum(1, keepdims=True) + 0.5) / totals[_INSIDE].sum()
        spread = np.maximum(self._outcomes, 1).astype(np.float32)
        unigrams = _smooth(inside, totals[_INSIDE], spread[_INSIDE], background)
        firsts = _smooth(counts[:, _FIRST], totals[_FIRST], spread[_FIRST], unigrams)
        outcomes = np.maximum(counts[:, _FOLLOWERS] + (counts[:, _LAST] > 0), 1)
        ending = (totals[_LAST] + 1) / (totals[_INSIDE] + 2)
        precedes = counts[:, _PRECEDES]
        prior = (totals[_PRECEDES] + 1) / (totals[_PRECEDES] + 1).sum()
        choices = np.maximum((precedes > 0).sum(1, keepdims=True, dtype=np.float32), 1)

        ratios = np.empty_like(counts)
        ratios[:, FIRST_WORD] = firsts / background
        ratios[:, LATER_WORD] = unigrams / background
        ratios[:, END] = _smooth(counts[:, _LAST], inside, outcomes, ending) / ending
        ratios[:, NEXT_CLASS] = (
            _smooth(precedes, precedes.sum(1, keepdims=True), choices, prior) / prior
        )
        ratios[:, NEXT_CLASS, NOT_A_NAME] = 1
        ratios[:, BACK_OFF] = np.where(counts[:, _FOLLOWERS] > 0, outcomes / (inside + outcomes), 1)
        return _padded(np.log(ratios)), unigrams, outcomes


def _smooth(count: Array, context: Array, outcomes: Array, back_off: Array) -> Array:
    """Relative frequency with weight c / (c + u), and the rest to ``back_off``."""
    return np.asarray((count + outcomes * back_off) / (context + outcomes))


def _tally(rows: Array, classes: Array, size: int, class_count: int) -> Scores:
    cells = np.bincount(rows.astype(np.int64) * class_count + classes, minlength=size * class_count)
    return cells.reshape(size, class_count).astype(np.float32)


def _sum_by(rows: Indices, cells: Mask, size: int) -> Scores:
    items, classes = np.nonzero(cells)
    return _tally(rows[items], classes, size, cells.shape[1])


def _examples(numbers: Indices) -> Indices:
    """A token with each number."""
    examples = np.zeros(int(numbers.max()) + 1, np.int32)
    examples[numbers] = np.arange(len(numbers))
    return examples


def _rows_of(present: Mask) -> Indices:
    return np.where(present, np.cumsum(present) - 1, -1).astype(np.int32)


def _padded(values: Array) -> Scores:
    result = np.zeros((*values.shape[:-1], padded(values.shape[-1])), np.float32)
    result[..., : values.shape[-1]] = values
    return result
