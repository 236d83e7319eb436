"""Word clusters: k-means on the sphere."""

from collections.abc import Callable

import numpy as np

from identifinder.lexicon.vectors import unit_rows
from identifinder.support.arrays import Indices, Scores

CLUSTER_TRAITS = {"cluster_coarse": 128, "cluster_middle": 512, "cluster_fine": 2000}

_PASSES = 8
_FITTED_WORDS = 60_000
_WORDS_PER_CLUSTER = 4
_BLOCK = 2048

Normalise = Callable[[Scores], Scores]


def cluster_traits(vectors: Scores, normalise: Normalise = unit_rows) -> dict[str, Indices]:
    """Each word's cluster, from 1, at three grains. The words come most frequent first."""
    points = normalise(vectors)
    most = max(len(points) // _WORDS_PER_CLUSTER, 1)
    return {
        name: _nearest(points, _centres(points, min(count, most), normalise)) + 1
        for name, count in CLUSTER_TRAITS.items()
    }


def frequency_sample(words: int, size: int) -> Indices:
    """At most ``size`` ranks below ``words``: all the first, then ever fewer."""
    if words <= size:
        return np.arange(words, dtype=np.int32)
    half = size // 2
    tail = np.geomspace(max(half, 1), words - 1, size - half).astype(np.int32)
    return np.union1d(np.arange(half, dtype=np.int32), tail)


def _centres(points: Scores, count: int, normalise: Normalise) -> Scores:
    sample = points[frequency_sample(len(points), _FITTED_WORDS)]
    centres = sample[np.random.default_rng(count).choice(len(sample), count, replace=False)]
    for _ in range(_PASSES):
        nearest = _nearest(sample, centres)
        sums = np.stack([np.bincount(nearest, column, count) for column in sample.T], axis=1)
        occupied = np.bincount(nearest, minlength=count) > 0
        centres[occupied] = normalise(sums[occupied].astype(np.float32))
    return centres


def _nearest(points: Scores, centres: Scores) -> Indices:
    blocks = (points[start : start + _BLOCK] for start in range(0, len(points), _BLOCK))
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks], dtype=np.int32)
