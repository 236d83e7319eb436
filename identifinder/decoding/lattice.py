"""The scores of every way to cut a sentence into name classes."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.lanes import padded
from identifinder.support.arrays import Scores, aligned_zeros

NOT_A_NAME = 0
# What a path does with its class at a token. It opens or continues, and then may close.
OPEN, CONTINUE, CLOSE = MOVES = range(3)


class Lattice(NamedTuple):
    """Log scores, which add along a path. The last axis is the class, padded for ``lanes``.

    Starting and ending the sentence are part of the first OPEN and the last CLOSE.
    ``switches[t, previous, next]`` scores a change of class between tokens ``t - 1`` and ``t``;
    where that does not depend on the words, one table serves every token. A switch from
    NOT_A_NAME to itself, and any into padding, is minus infinity.
    """

    emissions: Scores  # [token, move, class]
    switches: Scores  # [token or 1, class, class]


def empty_lattice(length: int, class_count: int, *, per_token: bool) -> Lattice:
    """Zeros, for a sentence of up to ``length`` tokens."""
    width = padded(class_count)
    return Lattice(
        aligned_zeros((length, len(MOVES), width), np.float32),
        aligned_zeros((max(length, 2) if per_token else 1, class_count, width), np.float32),
    )


def legal_switches(class_count: int) -> Scores:
    """A table of switches that is zero where a switch is allowed and minus infinity elsewhere."""
    table = np.zeros((class_count, padded(class_count)), np.float32)
    table[:, class_count:] = table[NOT_A_NAME, NOT_A_NAME] = -np.inf
    return table
