"""The little that the features of a token's context need to know about each word."""

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, with_rows
from identifinder.presets.full.features.word_features import KINDS
from identifinder.support.arrays import Keys, aligned_zeros, signed
from identifinder.text.phrases import Phrases, is_phrase

# ``[word, column]``. The kind, whether the word is on a name list, and the number of its folded
# form are packed together, so that four words share a cache line.
WordFacts = Keys
_FOLDED_KEY, _PACKED = range(2)
_ROW = (2,)
_IS_LISTED = KINDS
_FOLDED_SHIFT = 8


def empty_facts(count: int) -> WordFacts:
    return aligned_zeros((count, *_ROW), np.uint64)


@inlined
def note_word(
    facts: WordFacts, word: int, kind: int, folded_key: np.uint64, folded_id: int, phrases: Phrases
) -> None:
    listed = is_phrase(phrases, folded_key)
    facts[word, _FOLDED_KEY] = folded_key
    facts[word, _PACKED] = folded_id << _FOLDED_SHIFT | listed * _IS_LISTED | kind


@inlined
def prefetch_facts(facts: WordFacts, word: int) -> None:
    lanes.prefetch(with_rows(facts, _ROW), (word, 0))


@inlined
def kind_of(facts: WordFacts, word: int) -> int:
    return _packed(facts, word) & (KINDS - 1)


@inlined
def is_listed(facts: WordFacts, word: int) -> bool:
    """Whether the word alone is a name on some list."""
    return _packed(facts, word) & _IS_LISTED != 0


@inlined
def folded_id_of(facts: WordFacts, word: int) -> np.uint64:
    return np.uint64(_packed(facts, word) >> _FOLDED_SHIFT)


@inlined
def folded_key_of(facts: WordFacts, word: int) -> np.uint64:
    return np.uint64(with_rows(facts, _ROW)[np.uint64(word), _FOLDED_KEY])


@inlined
def _packed(facts: WordFacts, word: int) -> int:
    return signed(with_rows(facts, _ROW)[np.uint64(word), _PACKED])
