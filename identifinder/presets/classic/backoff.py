"""The three back-off chains, for whole arrays of events at once.

``model`` is KNOWN_MODEL or UNKNOWN_MODEL, each of which backs off through its own counts.
"""

import numpy as np

from identifinder.presets.classic.counts import FEATURE_COUNT, Counts
from identifinder.presets.classic.frequencies import Given, Level, interpolate
from identifinder.support.arrays import Array, Doubles

# How many times the data of P(<w,f> | NC) the level P(w | NC) P(f | NC) counts as having.
FACTORED_DATA = 10


class Chains:
    def __init__(self, counts: Counts) -> None:
        vocabulary = counts.vocabulary
        self._class_floor = 1 / (counts.class_count + 1)
        self._word_floor = 1 / (vocabulary.word_count * FEATURE_COUNT)

        model, previous, word, following, count = counts.classes.T
        contexts = [(model, previous, word), (model, previous), (model,)]
        self._classes = [Level(context, following, count) for context in contexts]

        model, name_class, previous, pair, count = counts.first_words.T
        self._after_class = Level((model, name_class, previous), pair, count)
        self._after_begin = Level((model, name_class), pair, count)

        model, name_class, previous, pair, count = counts.later_words.T
        self._bigrams = Level((model, name_class, previous), pair, count)

        model, name_class, _, pair, count = np.vstack([counts.first_words, counts.later_words]).T
        self._pairs = Level((model, name_class), pair, count)
        self._words = Level((model, name_class), vocabulary.pair_words[pair], count)
        self._features = Level((model, name_class), vocabulary.pair_features[pair], count)

    def name_class(self, model: Array, previous: Array, word: Array, following: Array) -> Doubles:
        """P(NC | NC-1, w-1)"""
        top = self._classes[0].given(model, previous, word)
        middle, prior = self._classes[1].given(model, previous), self._classes[2].given(model)
        estimate = self._mixed(prior, middle, following, self._class_floor)
        estimate = self._mixed(middle, top, following, estimate)
        return interpolate(top.weight(), top.frequency(following), estimate)

    def factored(self, model: Array, name_class: Array, word: Array, feature: Array) -> Doubles:
        """The foot of both word chains: P(w | NC) P(f | NC), and then the uniform floor."""
        words, features = (part.given(model, name_class) for part in (self._words, self._features))
        weight = words.weight(self._old(words), FACTORED_DATA)
        product = words.frequency(word) * features.frequency(feature)
        return interpolate(weight, product, self._word_floor)

    def unigram(self, model: Array, name_class: Array, pair: Array | int) -> Doubles:
        """The relative frequency of <w,f> in NC."""
        return self._pairs.given(model, name_class).frequency(pair)

    def first_word_base(
        self, model: Array, name_class: Array, unigram: Doubles, factored: Doubles
    ) -> Doubles:
        """The first-word chain from P(<w,f> | NC) down, where NC-1 no longer matters."""
        old_count = self._old(self._after_begin.given(model, name_class))
        return interpolate(
            self._pairs.given(model, name_class).weight(old_count), unigram, factored
        )

    def first_word(
        self, model: Array, name_class: Array, previous: Array, pair: Array, base: Doubles | float
    ) -> Doubles:
        """P(<w,f>first | NC, NC-1)"""
        top = self._after_class.given(model, name_class, previous)
        estimate = self._mixed(self._after_begin.given(model, name_class), top, pair, base)
        return interpolate(top.weight(), top.frequency(pair), estimate)

    def bigram_term(
        self, model: Array, name_class: Array, previous: Array, pair: Array | int
    ) -> Doubles:
        """What the top level adds to P(<w,f> | <w,f>-1, NC)."""
        top = self._bigrams.given(model, name_class, previous)
        return top.weight() * top.frequency(pair)

    def later_word_shares(
        self, model: Array, name_class: Array, previous: Array
    ) -> tuple[Doubles, Doubles]:
        """The shares of ``unigram`` and of ``factored`` in P(<w,f> | <w,f>-1, NC)."""
        top = self._bigrams.given(model, name_class, previous)
        left, weight = 1 - top.weight(), self._pairs.given(model, name_class).weight(self._old(top))
        return left * weight, left * (1 - weight)

    def _mixed(self, level: Given, above: Given, outcome: Array, rest: Doubles | float) -> Doubles:
        return interpolate(level.weight(self._old(above)), level.frequency(outcome), rest)

    def _old(self, above: Given) -> Doubles:
        """The paper's "old c(Y)", by which the level above reduces a level's weight."""
        return above.count
