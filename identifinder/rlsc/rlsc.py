"""Regularised least-squares classification, solved through the normal equations.

The equations of a training set are the sum of those of its folds, and settings differ only in a
few dense features. So the tokens are read once, and one factorisation serves every setting.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from identifinder.support.arrays import Doubles


@dataclass(frozen=True, eq=False)
class Equations:
    """Products of the sparse base features B, the dense extra features E and the targets Y."""

    base_base: Any
    base_extra: Doubles
    base_targets: Doubles
    extra_extra: Doubles
    extra_targets: Doubles

    @classmethod
    def of(cls, base: Any, extra: Doubles, targets: Doubles) -> "Equations":
        return cls(
            base.T @ base, base.T @ extra, base.T @ targets, extra.T @ extra, extra.T @ targets
        )

    def __add__(self, other: "Equations") -> "Equations":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Equations(*(mine + theirs for mine, theirs in pairs))


@dataclass(frozen=True, eq=False)
class Weights:
    base: Doubles  # [base feature, target]
    extra: Doubles  # [extra feature, target], zero for those left out

    def predict(self, base: Any, extra: Doubles) -> Doubles:
        return np.asarray(base @ self.base + extra @ self.extra)


class Solver:
    """Minimises ``|Y - Bv - Ew|^2 + regulariser * (|v|^2 + |w|^2)`` for any choice from E."""

    def __init__(self, equations: Equations, regulariser: float) -> None:
        sides = np.hstack([equations.base_extra, equations.base_targets])
        solved = _solve(equations.base_base, regulariser, sides)
        self._for_extra, self._for_targets = np.hsplit(solved, [len(equations.extra_extra)])
        # What is left of the equations once v has been eliminated: the Schur complement.
        crossed = equations.base_extra.T
        self._left = equations.extra_extra - crossed @ self._for_extra
        self._left += regulariser * np.eye(len(self._left))
        self._right = equations.extra_targets - crossed @ self._for_targets

    def weights(self, columns: Sequence[int]) -> Weights:
        """The solution that uses only these ``columns`` of E."""
        chosen = np.array(columns, np.int64)
        extra = np.zeros_like(self._right)
        extra[chosen] = np.linalg.solve(self._left[np.ix_(chosen, chosen)], self._right[chosen])
        return Weights(self._for_targets - self._for_extra @ extra, extra)


def _solve(gram: Any, regulariser: float, sides: Doubles) -> Doubles:
    """Solve ``(gram + regulariser * I) x = sides``.

    The last features are many and never occur together. Their corner of the matrix is diagonal,
    and eliminating it first leaves far less to factorise.
    """
    gram = sparse.csr_array(gram)
    rest = int(sparse.triu(gram, 1).row.max(initial=0)) + 1
    corner = gram.diagonal()[rest:, None] + regulariser
    edge = gram[rest:, :rest]
    scaled = sparse.csr_array(edge.multiply(1 / corner))
    dense = (gram[:rest, :rest] - edge.T @ scaled).toarray()
    dense[np.diag_indices(rest)] += regulariser
    factors = cho_factor(dense, overwrite_a=True, check_finite=False)
    head = cho_solve(factors, sides[:rest] - scaled.T @ sides[rest:], check_finite=False)
    return np.vstack([head, (sides[rest:] - edge @ head) / corner])
