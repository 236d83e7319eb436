"""Training on top of a base model, whose scores at each token are inputs to the new one.

Each new score is a weighted sum of the base's, and each of those is a sum of its rows. So the
same weights turn its rows into rows of the new model, which then tags without running it.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CONTINUE, MOVES, NOT_A_NAME, OPEN
from identifinder.decoding.model import search_batch
from identifinder.kernels.lanes import padded
from identifinder.presets.full.features.extraction import without_case
from identifinder.presets.full.model import FullModel
from identifinder.presets.full.weights import (
    UNIT,
    StoredWeights,
    coarse,
    fixed_point,
    pack_features,
    pack_pairs,
    pair_sums,
    unpack_features,
)
from identifinder.support.arrays import Array, FixedPoint, Mask, Scores
from identifinder.text.scanner import Tokens

# A new class starts this far from the average of the old name classes toward NOT_A_NAME.
_LIKE_NO_NAME = 0.25
_ROWS_AT_ONCE = 4096


class Base(NamedTuple):
    model: FullModel
    # [its class, class] what each class of the new model starts as. A column sums to one, or
    # to zero for a class that the base knows nothing of.
    shares: Scores
    # How many classes, at the end, are found only so that they are not taken for others.
    hidden: int
    # Whether the user chose it, and so counts on its classes to stay as they are.
    chosen: bool

    @property
    def is_new(self) -> Mask:
        """[class]"""
        return np.asarray(~self.shares.any(axis=0))

    def first_opinion_weights(self) -> Scores:
        """``[score of the base, move, class]``"""
        old, new = self.shares.shape
        weights = np.zeros((len(MOVES), old, len(MOVES), padded(new)), np.float32)
        for move in MOVES:
            weights[move, :, move, :new] = self._with_new_classes(1 - _LIKE_NO_NAME)
        for move in OPEN, CONTINUE:
            weights[CONTINUE, NOT_A_NAME, move, :new] += _LIKE_NO_NAME * self.is_new
        return weights.reshape(-1, *weights.shape[2:])

    def first_switches(self) -> Scores:
        shares = self._with_new_classes(1.0)
        return np.asarray(shares.T @ self.model.weights.switches[:, : len(shares)] @ shares)

    def _with_new_classes(self, total: float) -> Scores:
        shares = self.shares.copy()
        shares[1:, self.is_new] = total / (len(shares) - 1)
        return shares


def opinions(model: FullModel | None, tokens: Tokens) -> Scores:
    """``[view, token, score]``: the model's emissions by move and class, with and without case."""
    scores = np.empty((2, len(tokens.keys), len(MOVES), model.class_count if model else 0), "f4")
    if model:
        for view, viewed in enumerate((tokens, without_case(tokens))):
            scores[view] = search_batch(model, viewed, record=True).record[..., : scores.shape[3]]
    return scores.reshape(2, len(tokens.keys), -1)


def added(fitted: StoredWeights, base: StoredWeights, opinion_weights: Scores) -> StoredWeights:
    """The fitted switches already hold the base's, from which they started."""

    def carried(rows: Array) -> Scores:
        scores = rows[..., : len(base.switches)].reshape(*rows.shape[:-2], len(opinion_weights))
        return np.tensordot(scores.astype(np.float32), opinion_weights, 1)

    def carried_rows(rows: FixedPoint) -> FixedPoint:
        parts = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        return np.concatenate([coarse(carried(part) / UNIT) for part in parts])

    features = unpack_features(base)._replace(rows=carried_rows(base.feature_rows))
    pairs = np.pad(carried_rows(pair_sums(base)[1:]), ((0, 0), (0, 1), (0, 0)))
    return StoredWeights(
        *pack_features(features, unpack_features(fitted)),
        *pack_pairs((base.pair_keys, pairs), (fitted.pair_keys, fitted.pair_rows)),
        fixed_point((carried(base.context_rows) + fitted.context_rows) / UNIT),
        carried(base.vector_weights) + fitted.vector_weights,
        base.vector_centre,
        fitted.switches,
    )
