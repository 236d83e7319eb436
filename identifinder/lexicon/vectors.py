"""Dense word vectors: their principal components, and their four-bit form."""

import numpy as np

from identifinder.support.arrays import Array, Bytes, Scores

_TOP = 15
_SPREAD = 2.5


def unit_rows(vectors: Scores) -> Scores:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def signed(axes: Array) -> Array:
    """Eigenvectors with a fixed sign, which linear algebra libraries leave to chance."""
    largest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return np.asarray(axes * np.sign(largest))


def principal_components(vectors: Scores, count: int, sample: Scores) -> Scores:
    """``vectors`` on the ``count`` axes along which ``sample`` varies most, widest first."""
    mean = sample.mean(axis=0)
    centred = sample - mean
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1][:, :count]
    projection = signed(axes).astype(np.float32)
    return np.asarray(vectors @ projection - mean @ projection)


def standardised(vectors: Scores, spread: float = _SPREAD) -> Scores:
    """Each dimension with its mean at 0, and ``spread`` standard deviations at 1."""
    centred = vectors - vectors.mean(axis=0)
    return np.asarray(centred / np.maximum(spread * centred.std(axis=0), 1e-6), np.float32)


def coarsened(values: Scores, levels: int) -> Scores:
    """Values rounded to ``levels`` even steps from -1 to 1. Fewer levels compress better."""
    half = (levels - 1) / 2
    return np.asarray(np.rint((np.clip(values, -1, 1) + 1) * half) / half - 1, np.float32)


def packed(values: Scores) -> Bytes:
    """Values from -1 to 1 in the form of ``Lexicon.vectors``. Others are clipped."""
    bits = np.rint((np.clip(values, -1, 1) + 1) * (_TOP / 2)).astype(np.uint8)
    low, high = np.hsplit(bits, 2)
    return np.asarray(low | high << 4, np.uint8)
