"""Word vectors from counts of contexts: a weighting, then a truncated SVD."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from identifinder.lexicon.vectors import signed
from identifinder.support.arrays import Scores

_CONTEXT_SMOOTHING = 0.75
# A singular value under this share of the largest is rounding error.
_NEGLIGIBLE = 1e-5


def weighted(counts: csr_array) -> csr_array:
    """Square roots of the counts, scaled as in canonical correlation analysis."""
    of_row = counts.sum(axis=1) ** 0.25
    of_column = counts.sum(axis=0) ** (0.25 * _CONTEXT_SMOOTHING)
    roots = counts.sqrt()
    roots.data /= np.repeat(of_row, np.diff(counts.indptr)) * of_column[counts.indices]
    return roots


def left_singular_vectors(matrix: csr_array, count: int) -> Scores:
    """``[row, count]``, strongest first. Those beyond the matrix's rank are zero."""
    padded = matrix.astype(np.float64)
    padded.resize(np.maximum(matrix.shape, count + 1))
    left, values, _ = svds(padded, count, tol=1e-4, rng=0)
    left = signed(left) * (values > _NEGLIGIBLE * values.max())
    return np.asarray(left[: matrix.shape[0], np.argsort(-values)], np.float32)
