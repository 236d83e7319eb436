"""Statistics of a word, as the categories that a lexicon stores."""

from collections.abc import Sequence

import numpy as np

from identifinder.informativeness import Scores
from identifinder.informativeness.buckets import NO_STATISTICS, buckets
from identifinder.support.arrays import Array, Indices

_CAPITAL_SHARES = (0.01, 0.08, 0.3, 0.65, 0.9, 0.98)
_ACRONYM = len(_CAPITAL_SHARES) + 2


def capitalisation_trait(lower: Array, capitalised: Array, all_caps: Array) -> Indices:
    """From 1, hardly ever with a capital, to 7, nearly always; 8 is mostly all capitals.

    The arguments count each casing of each word inside sentences. A word with none gets 0.
    """
    total = lower + capitalised + all_caps
    # Smoothed, so that the buckets at either end take more than one sighting.
    share = (capitalised + all_caps + 0.1) / (total + 0.2)
    grades = np.where(2 * all_caps > total, _ACRONYM, np.digitize(share, _CAPITAL_SHARES) + 1)
    return np.where(total > 0, grades, 0).astype(np.int32)


def informativeness_trait(scores: Scores, words: Sequence[str]) -> Indices:
    """Each word's bucket, the same that a tagger would take from the scored text itself."""
    return np.append(buckets(scores), NO_STATISTICS)[scores.find(words)].astype(np.int32)
