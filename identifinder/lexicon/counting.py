"""One pass over raw text: its words, and how often each has a capital."""

from typing import NamedTuple

import numpy as np

from identifinder.support.arrays import Bytes, Counts, Indices, Mask
from identifinder.text import characters as ch
from identifinder.text import words as features
from identifinder.text.scanner import Tokens
from identifinder.text.vocabulary import folded_words, vocabulary

# Columns of ``WordCounts.counts``. The three casings are counted inside sentences only.
TOTAL, LOWER_CASE, CAPITALISED, ALL_CAPS = range(4)

# After these a capital says nothing about the word.
_OPENERS = np.array([ord(character) for character in "\"'“‘«:¿¡—"], np.uint32)
_CASING = np.zeros(len(features.WORD_FEATURES), np.int64)
_CASING[features.LOWER_CASE] = LOWER_CASE
_CASING[[features.INIT_CAP, features.CAP_PERIOD]] = CAPITALISED
_CASING[features.ALL_CAPS] = ALL_CAPS


class Numbered(NamedTuple):
    """The tokens of a batch."""

    words: Indices  # the number of the case-folded word
    features: Bytes  # see text.words.WORD_FEATURES
    opens_sentence: Mask


class WordCounts:
    """Case-folded words, numbered in order of appearance, with ``counts[word, column]``."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._counts: Counts = np.zeros((0, 4), np.int64)

    @property
    def counts(self) -> Counts:
        return self._counts[: len(self.numbers)]

    def add(self, tokens: Tokens) -> Numbered:
        forms, firsts, described = vocabulary(tokens)
        numbers = self.numbers
        folded = [numbers.setdefault(word, len(numbers)) for word in folded_words(tokens, firsts)]
        if len(numbers) > len(self._counts):
            self._counts = np.pad(self._counts, ((0, len(numbers)), (0, 0)))
        word_of_form = np.array(folded, np.int32)
        opens = np.zeros(len(forms) + 1, np.bool_)
        opens[tokens.sentence_bounds] = True
        opens = opens[:-1]

        casings = _CASING[described.features]
        telling = forms[_case_is_telling(tokens, opens) & (casings[forms] != TOTAL)]
        np.add.at(self._counts[:, TOTAL], word_of_form, np.bincount(forms, minlength=len(firsts)))
        np.add.at(
            self._counts, (word_of_form, casings), np.bincount(telling, minlength=len(firsts))
        )
        return Numbered(word_of_form[forms], described.features[forms], opens)


def _case_is_telling(tokens: Tokens, opens_sentence: Mask) -> Mask:
    """The tokens inside a sentence that has both cases."""
    mixed = np.repeat(tokens.sentence_case == ch.CASED, np.diff(tokens.sentence_bounds))
    after_opener = np.roll(np.isin(tokens.codes[tokens.starts], _OPENERS), 1)
    return np.asarray(mixed & ~opens_sentence & ~after_opener)
