"""F1 breakeven and the Wilcoxon signed-rank test, from the paper's sections 7.1 and 7.2."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import PermutationMethod, wilcoxon

from identifinder.support.arrays import Array, Mask


class Breakeven(NamedTuple):
    f1: float
    threshold: float  # the lowest score that counts as a name


def breakeven(scores: Array, names: Mask) -> Breakeven:
    """The highest F1 at any threshold. No threshold can part tokens with equal scores."""
    if not names.any():
        return Breakeven(0.0, np.inf)
    order = np.argsort(-scores)
    ranked = scores[order]
    lasts = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    f1 = 2 * np.cumsum(names[order])[lasts] / (lasts + 1 + names.sum())
    return Breakeven(float(f1.max()), float(ranked[lasts[f1.argmax()]]))


def signed_rank(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """T+ for ``first`` being the higher, and the exact chance of so high a T+ if it is not.

    T+ sums the ranks of the positive differences; the paper's equation 11 misprints this. Equal
    pairs are left out, and tied differences share their ranks.
    """
    differences = np.round(np.subtract(first, second), 12)
    if not differences.any():
        return 0.0, 1.0
    test = wilcoxon(differences, alternative="greater", method=PermutationMethod())
    return float(test.statistic), float(test.pvalue)
