"""A word's vector from the lexicon, as input to the weights of its token and its neighbours."""

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel
from identifinder.presets.full.features.knowledge import LexiconIndex
from identifinder.presets.full.features.pieces import piece_count, piece_of
from identifinder.presets.full.features.word_features import CAPITALISED, CASELESS, INITIAL_CAPITAL
from identifinder.support.arrays import Counts, Indices, Scores, bounds_of

# Vectors mean different things for small, capitalised and caseless words; each has its weights.
CASINGS = 3
# How many leading dimensions speak from each of ``word_features.OFFSETS``.
_DIMENSIONS = (128, 32, 32, 0, 0)
_HALF_RANGE = 7.5


def input_bounds(dimensions: int) -> Indices:
    """Where each position's rows lie in a table of vector weights."""
    return bounds_of(np.minimum(_DIMENSIONS, dimensions))


def vectors_of(lexicon: LexiconIndex, entries: Counts) -> Scores:
    """The vectors of entries or cuts, as numbers from -1 to 1."""
    vectors = np.zeros((len(entries), 2 * lexicon.vectors.shape[1]), np.float32)
    _unpack_all(lexicon, entries, np.zeros(vectors.shape[1], np.float32), vectors)
    return vectors


@kernel
def _unpack_all(lexicon: LexiconIndex, entries: Counts, centre: Scores, vectors: Scores) -> None:
    for row in range(len(entries)):
        unpack_into(lexicon, entries[row], centre, vectors[row])


@inlined
def prefetch_vector(lexicon: LexiconIndex, entry: int) -> None:
    for number in range(piece_count(lexicon, entry)):
        for byte in (0, lexicon.vectors.shape[1] - 1):
            lanes.prefetch(lexicon.vectors, (piece_of(lexicon, entry, number), byte))


@inlined
def unpack_into(lexicon: LexiconIndex, entry: int, centre: Scores, vector: Scores) -> None:
    count, half = piece_count(lexicon, entry), np.uint64(lexicon.vectors.shape[1])
    for dimension in range(np.uint64(len(vector))):
        vector[dimension] = 0
    for number in range(count):
        packed = lexicon.vectors[piece_of(lexicon, entry, number)]
        for byte in range(half):
            vector[byte] += np.float32(np.int32(packed[byte] & 15))
        for byte in range(half):
            vector[half + byte] += np.float32(np.int32(packed[byte] >> 4))
    step, one = np.float32(1 / (_HALF_RANGE * count)), np.float32(1)
    for dimension in range(np.uint64(len(vector))):
        vector[dimension] = vector[dimension] * step - one - centre[dimension]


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
