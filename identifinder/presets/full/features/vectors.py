"""A word's vector from the lexicon, as input to the weights of its token and its neighbours."""

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined
from identifinder.presets.full.features.word_features import CAPITALISED, CASELESS, INITIAL_CAPITAL
from identifinder.support.arrays import Bytes, Indices, Scores, bounds_of

# Vectors mean different things for small, capitalised and caseless words; each has its weights.
CASINGS = 3
# How many leading dimensions speak from each of ``word_features.OFFSETS``.
_DIMENSIONS = (128, 32, 32, 0, 0)
_HALF_RANGE = 7.5


def input_bounds(dimensions: int) -> Indices:
    """Where each position's rows lie in a table of vector weights."""
    return bounds_of(np.minimum(_DIMENSIONS, dimensions))


def unpack(packed: Bytes) -> Scores:
    """``Lexicon.vectors`` as numbers from -1 to 1."""
    return (np.hstack([packed & 15, packed >> 4]) * np.float32(1 / _HALF_RANGE) - 1).astype(
        np.float32
    )


@inlined
def unpack_into(packed: Bytes, centre: Scores, vector: Scores) -> None:
    half, step, one = np.uint64(len(packed)), np.float32(1 / _HALF_RANGE), np.float32(1)
    for byte in range(half):
        vector[byte] = np.float32(np.int32(packed[byte] & 15)) * step - one - centre[byte]
    for byte in range(half):
        vector[half + byte] = (
            np.float32(np.int32(packed[byte] >> 4)) * step - one - centre[half + byte]
        )


@inlined
def casing(kind: int, setting: int) -> int:
    capital = CAPITALISED <= kind <= INITIAL_CAPITAL
    return 2 if setting == CASELESS else int(capital)


@inlined
def project(
    vector: Scores, weights: Scores, first: int, stop: int, lane: int
) -> tuple[lanes.Lanes, lanes.Lanes, lanes.Lanes]:
    """The scores of the three moves from ``weights[first:stop, move, class]``."""
    opening = continuing = closing = lanes.single(0.0)
    for dimension in range(np.uint64(stop - first)):
        row, value = np.uint64(first) + dimension, lanes.single(vector[dimension])
        opening += lanes.load(weights, (row, OPEN, lane)) * value
        continuing += lanes.load(weights, (row, CONTINUE, lane)) * value
        closing += lanes.load(weights, (row, CLOSE, lane)) * value
    return opening, continuing, closing
