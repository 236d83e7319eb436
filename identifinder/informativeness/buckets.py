"""A word's scores as one of a few categories, which is how a tagger can use them.

Models and lexicons store these numbers, so their meaning must never change.
"""

import numpy as np

from identifinder.informativeness.scores import Scores
from identifinder.support.arrays import Bytes

NO_STATISTICS = 0
SEEN_ONCE = 1

# IDF's ceiling grows with the collection, so it is cut where a word is in so many documents
# for each million tokens.
_DOCUMENTS_PER_MILLION = (2, 10, 50, 250)
_RARITIES = ("very rare", "rare", "uncommon", "common", "very common")
RARITY_COUNT = 1 + len(_RARITIES)
# Mixture grows with a word's frequency, so it is taken per occurrence.
_MIXTURE_PER_OCCURRENCE = (0.1, 0.5, 1.2, 2.4)
_BURSTS = ("evenly spread", "slightly bursty", "bursty", "very bursty", "extremely bursty")
BURST_COUNT = len(_BURSTS)
BUCKET_COUNT = 2 + RARITY_COUNT * BURST_COUNT


def buckets(scores: Scores) -> Bytes:
    """Each word's bucket: ``SEEN_ONCE``, or ``2 + rarity * BURST_COUNT + burst``."""
    rate = scores.documents * 1e6 / max(scores.total_tokens, 1)
    rarity = np.where(scores.documents == 1, 0, 1 + np.digitize(rate, _DOCUMENTS_PER_MILLION))
    burst = np.digitize(scores.mixture / scores.frequency, _MIXTURE_PER_OCCURRENCE)
    bucket = np.where(scores.frequency == 1, SEEN_ONCE, 2 + rarity * BURST_COUNT + burst)
    return bucket.astype(np.uint8)


def describe_bucket(bucket: int) -> str:
    if bucket <= SEEN_ONCE:
        return "seen once" if bucket == SEEN_ONCE else "no statistics"
    rarity, burst = divmod(bucket - 2, BURST_COUNT)
    return f"{('in one document', *_RARITIES)[rarity]}, {_BURSTS[burst]}"
