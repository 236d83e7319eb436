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
    bounds_of,
)
from identifinder.text.phrases import Phrases

# One is stored as this.
UNIT = 256
LARGEST = np.iinfo(np.int16).max
# Rows are multiples of this. Finer ones would change no tag, and make a larger file.
_GRAIN = 4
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


class FeatureRows(NamedTuple):
    """Rows one by one. No two have the same key and position."""

    keys: Keys
    positions: Array  # among OFFSETS
    rows: FixedPoint  # [row, move, class]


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
    first_hidden: int  # the names of this class and later ones are found but not reported
    second_pass: float  # its strength, or zero


def fixed_point(values: Array) -> FixedPoint:
    result = aligned_zeros(values.shape, np.int16)
    result[...] = np.clip(np.rint(values * UNIT), -LARGEST, LARGEST)
    return result


def pack_features(*given: FeatureRows) -> tuple[Keys, Bytes, FixedPoint]:
    """Rows that share a key and a position are added."""
    keys = np.concatenate([part.keys for part in given])
    positions = np.concatenate([part.positions for part in given]).astype(np.uint8)
    distinct, features = np.unique(keys, return_inverse=True)
    masks = np.zeros(len(distinct), np.uint8)
    np.bitwise_or.at(masks, features, 1 << positions)
    bounds = bounds_of(row_counts(masks))
    places = bounds[features] + row_counts(masks[features] & ((1 << positions) - 1))
    summed = aligned_zeros((bounds[-1], *given[0].rows.shape[1:]), np.int16)
    for part, own in zip(
        given, np.split(places, np.cumsum([len(p.keys) for p in given])), strict=False
    ):
        summed[own] += part.rows
    return distinct, masks, summed


def unpack_features(weights: StoredWeights) -> FeatureRows:
    """The inverse of ``pack_features``."""
    features, positions = np.nonzero(_bits(weights.feature_positions))
    return FeatureRows(weights.feature_keys[features], positions, weights.feature_rows)


def pack_pairs(*given: tuple[Keys, FixedPoint]) -> tuple[Keys, FixedPoint]:
    """Each part has distinct keys, and their rows. The rows of one key are added."""
    distinct = np.unique(np.concatenate([keys for keys, _ in given]))
    summed = aligned_zeros((len(distinct), *given[0][1].shape[1:]), np.int16)
    for keys, rows in given:
        summed[np.searchsorted(distinct, keys)] += rows
    return distinct, summed


def coarse(values: Array) -> FixedPoint:
    """In multiples of the grain, and so small that a few can be added."""
    most = LARGEST // _GRAIN // 4
    return np.asarray(np.rint(values * (UNIT / _GRAIN)).clip(-most, most).astype(np.int16) * _GRAIN)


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
