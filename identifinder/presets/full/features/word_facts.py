"""The little that the features of a token's context need to know about each word."""

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, with_rows
from identifinder.presets.full.features.word_features import KINDS
from identifinder.support.arrays import Keys, aligned_zeros, signed
from identifinder.text.phrases import Phrases, is_phrase

# ``[word, column]``. All but the folded key is packed into one number, the word's traits: its
# kind, whether it is on a name list, its lift, and the number of its folded form.
WordFacts = Keys
_FOLDED_KEY, _TRAITS = range(2)
_ROW = (2,)
_IS_LISTED = KINDS
_LIFT_SHIFT, _FOLDED_SHIFT = 8, 16
HIGHEST_LIFT = 255


def empty_facts(count: int) -> WordFacts:
    return aligned_zeros((count, *_ROW), np.uint64)


@inlined
def note_word(
    facts: WordFacts, word: int, kind: int, folded_key: np.uint64, folded_id: int, phrases: Phrases
) -> None:
    listed = is_phrase(phrases, folded_key)
    facts[word, _FOLDED_KEY] = folded_key
    facts[word, _TRAITS] = folded_id << _FOLDED_SHIFT | listed * _IS_LISTED | kind


@inlined
def note_lift(facts: WordFacts, word: int, lift: int) -> None:
    """See ``tagging.skipping``."""
    facts[word, _TRAITS] |= np.uint64(lift << _LIFT_SHIFT)


@inlined
def prefetch_facts(facts: WordFacts, word: int) -> None:
    lanes.prefetch(with_rows(facts, _ROW), (word, 0))


@inlined
def facts_of(facts: WordFacts, word: int) -> tuple[np.uint64, int]:
    """The folded key, and the traits."""
    rows = with_rows(facts, _ROW)
    return rows[np.uint64(word), _FOLDED_KEY], signed(rows[np.uint64(word), _TRAITS])


@inlined
def kind_of(traits: int) -> int:
    return traits & (KINDS - 1)


@inlined
def is_listed(traits: int) -> bool:
    """Whether the word alone is a name on some list."""
    return traits & _IS_LISTED != 0


@inlined
def lift_of(traits: int) -> int:
    return traits >> _LIFT_SHIFT & HIGHEST_LIFT


@inlined
def folded_id_of(traits: int) -> np.uint64:
    return np.uint64(traits >> _FOLDED_SHIFT)
