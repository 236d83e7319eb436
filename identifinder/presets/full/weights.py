"""The weights of a ``full`` model as they are stored: sparse, and in fixed point.

Sums of fixed-point numbers are exact, so a score does not depend on the order of its parts.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CONTINUE
from identifinder.presets.full.features.word_features import OFFSETS, Knowledge
from identifinder.support.arrays import (
    Array,
    Bytes,
    FixedPoint,
    Indices,
    Keys,
    Scores,
    aligned_zeros,
)
from identifinder.text.phrases import Phrases

# One is stored as this.
UNIT = 256
LARGEST = np.iinfo(np.int16).max
# The row of a pair holds three moves, and then the HMM's bigram term, which is for continuing.
BIGRAM_TERM = 3


class StoredWeights(NamedTuple):
    feature_keys: Keys  # [feature] sorted
    feature_positions: Bytes  # [feature] a bit for each of OFFSETS at which it has a row
    feature_rows: FixedPoint  # [row, move, class] by feature, then by position
    pair_keys: Keys  # [pair] sorted
    pair_rows: FixedPoint  # [pair, move or BIGRAM_TERM, class]
    context_rows: FixedPoint  # [row, move, class]
    vector_weights: Scores  # [casing, input, move, class]
    vector_centre: Scores  # [dimension]
    switches: Scores  # [class, class] zero where there is no such switch


class Tables(NamedTuple):
    """A model's weights, and the indexes into them. Shared by all threads."""

    weights: StoredWeights
    features: Keys  # from a key to its first row times 256, plus its positions
    pairs: Keys
    pair_sieve: Bytes
    pair_sums: FixedPoint
    input_bounds: Indices
    switches: Scores
    knowledge: Knowledge
    phrases: Phrases


def fixed_point(values: Array) -> FixedPoint:
    result = aligned_zeros(values.shape, np.int16)
    result[...] = np.clip(np.rint(values * UNIT), -LARGEST, LARGEST)
    return result


def pack_features(keys: Keys, positions: Array, rows: Array) -> tuple[Keys, Bytes, FixedPoint]:
    """Rows given one by one, each with its key and position. Those that share both are added."""
    order = np.lexsort((positions, keys))
    keys, positions = keys[order], positions[order].astype(np.uint8)
    new_key = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
    firsts = np.flatnonzero(new_key | np.append(True, np.diff(positions) != 0)[: len(keys)])
    masks = np.bitwise_or.reduceat(1 << positions, np.flatnonzero(new_key))
    summed = rows[order] if len(firsts) == len(keys) else np.add.reduceat(rows[order], firsts)
    return keys[new_key], masks.astype(np.uint8), fixed_point(summed)


def unpack_features(weights: StoredWeights) -> tuple[Keys, Array, Array]:
    """The inverse of ``pack_features``."""
    features, positions = np.nonzero(_bits(weights.feature_positions))
    return weights.feature_keys[features], positions, weights.feature_rows.astype(np.float32) / UNIT


def pack_pairs(keys: Keys, rows: Array) -> tuple[Keys, FixedPoint]:
    distinct, places = np.unique(keys, return_inverse=True)
    summed = np.zeros((len(distinct), *rows.shape[1:]), np.float32)
    np.add.at(summed, places, rows)
    return distinct, fixed_point(summed)


def pair_sums(weights: StoredWeights) -> FixedPoint:
    """``[1 + pair, move, class]``, with the bigram term added in. Row 0, for no pair, is zero."""
    rows = weights.pair_rows
    sums = aligned_zeros((len(rows) + 1, BIGRAM_TERM, rows.shape[2]), np.int16)
    sums[1:] = rows[:, :BIGRAM_TERM]
    sums[1:, CONTINUE] += rows[:, BIGRAM_TERM]
    return sums


def row_counts(positions: Bytes) -> Indices:
    counts = _bits(np.arange(256, dtype=np.uint8)).sum(1, dtype=np.int32)
    return np.asarray(counts[positions])


def _bits(positions: Bytes) -> Bytes:
    return np.unpackbits(positions[:, None], axis=1, count=len(OFFSETS), bitorder="little")
