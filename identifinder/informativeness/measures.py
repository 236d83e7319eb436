"""The scores that have a closed form. Logarithms are natural."""

import numpy as np

from identifinder.support.arrays import Counts, Doubles


def idf(documents: Counts, total: int) -> Doubles:
    """Equation 1, for words that are in ``documents`` of the ``total``."""
    return np.log(total / documents)


def residual_idf(frequency: Counts, documents: Counts, total: int) -> Doubles:
    """Equation 4: IDF, less the IDF expected if each occurrence fell in a document at random."""
    if total <= 1:
        return np.zeros(len(frequency))
    expected_share = -np.expm1(frequency * np.log1p(-1 / total))
    # A single occurrence is always just as expected, which rounding would blur.
    return np.where(frequency == 1, 0.0, np.log(expected_share * total / documents))


def gain(documents: Counts, total: int) -> Doubles:
    """Equation 5."""
    share = documents / total
    return share * (share - 1 + idf(documents, total))


def z_measure(first: Doubles, second: Doubles, third: Doubles) -> Doubles:
    """Equation 3 for two Poissons fitted to the first three factorial moments of a word's counts.

    A word whose counts vary no more than one Poisson's scores 0.
    """
    spread = second - first**2
    z = np.zeros(len(first))
    varied = spread > 0
    first, second, third, spread = first[varied], second[varied], third[varied], spread[varied]
    # The two means are the roots of x^2 - total x + product.
    total = (third - first * second) / spread
    product = (first * third - second**2) / spread
    # Where the lower root is negative it is put at 0, and two moments then fix the higher.
    both = product > 0
    gap = np.sqrt(np.maximum(total**2 - 4 * product, 0))
    z[varied] = np.where(both, gap / np.sqrt(np.where(both, total, 1)), np.sqrt(second / first))
    return z
