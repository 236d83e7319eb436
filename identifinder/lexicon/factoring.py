"""Word vectors from counts of contexts: a weighting, then a randomised SVD."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import kernel
from identifinder.lexicon.vectors import signed
from identifinder.support.arrays import Counts, Indices, Scores

_CONTEXT_SMOOTHING = 0.75
_SPARE_DIMENSIONS = 16
_POWER_ITERATIONS = 3


class SparseMatrix(NamedTuple):
    """Row ``i`` has ``values`` in ``columns``, both from ``bounds[i]`` to ``bounds[i + 1]``."""

    bounds: Counts
    columns: Indices
    values: Scores
    width: int


def weighted(counts: SparseMatrix) -> SparseMatrix:
    """Square roots of the counts, scaled as in canonical correlation analysis.

    No row may be empty.
    """
    roots = np.sqrt(counts.values)
    of_row = np.add.reduceat(counts.values, counts.bounds[:-1], dtype=np.float64)
    of_column = np.bincount(counts.columns, counts.values, counts.width) ** _CONTEXT_SMOOTHING
    roots /= np.repeat((of_row**0.25).astype(np.float32), np.diff(counts.bounds))
    roots /= (of_column**0.25).astype(np.float32)[counts.columns]
    return counts._replace(values=roots)


def left_singular_vectors(matrix: SparseMatrix, count: int) -> Scores:
    """``[row, count]``, strongest first. Those beyond the matrix's rank are zero."""
    shape = (matrix.width, count + _SPARE_DIMENSIONS)
    right = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_ITERATIONS):
        right = _orthonormal(_transposed_product(matrix, _orthonormal(_product(matrix, right))))
    return _orthonormal(_product(matrix, right))[:, :count]


def _orthonormal(tall: Scores) -> Scores:
    """The left singular vectors of a matrix with few columns."""
    # In single precision the result would depend on the number of threads.
    precise = tall.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    squares, axes = squares[::-1], axes[:, ::-1]
    scales = np.where(squares > squares[0] * 1e-10, np.maximum(squares, 1e-300) ** -0.5, 0)
    return np.asarray(precise @ (signed(axes) * scales), np.float32)


def _product(matrix: SparseMatrix, dense: Scores) -> Scores:
    result = np.zeros((len(matrix.bounds) - 1, dense.shape[1]), np.float32)
    _add_product(matrix, dense, result, False)
    return result


def _transposed_product(matrix: SparseMatrix, dense: Scores) -> Scores:
    result = np.zeros((matrix.width, dense.shape[1]), np.float32)
    _add_product(matrix, dense, result, True)
    return result


@kernel
def _add_product(matrix: SparseMatrix, dense: Scores, result: Scores, transposed: bool) -> None:
    for row in range(len(matrix.bounds) - 1):
        for cell in range(matrix.bounds[row], matrix.bounds[row + 1]):
            column, value = np.int64(matrix.columns[cell]), matrix.values[cell]
            source, target = (
                (dense[row], result[column]) if transposed else (dense[column], result[row])
            )
            for dimension in range(len(target)):
                target[dimension] += value * source[dimension]
