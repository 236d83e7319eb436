"""Improving a ``full`` model: new weights are fitted on top of its lattice, then added to it."""

from dataclasses import replace

import numpy as np

from identifinder.decoding.lattice import CONTINUE, NOT_A_NAME, OPEN
from identifinder.decoding.model import search_batch
from identifinder.kernels.lanes import padded
from identifinder.labelled.corpus import Corpus
from identifinder.presets.full.features import context
from identifinder.presets.full.features.extraction import without_case
from identifinder.presets.full.model import FullModel
from identifinder.presets.full.weights import (
    UNIT,
    StoredWeights,
    fixed_point,
    pack_features,
    pack_pairs,
    unpack_features,
)
from identifinder.support.arrays import Array, Scores
from identifinder.text.scanner import Tokens

# A new class starts this far from the average of the old name classes toward NOT_A_NAME.
_LIKE_NO_NAME = 0.25


def widened(model: FullModel, class_count: int) -> FullModel:
    """The model with room for more classes, and for the name lists that it now has."""
    weights, old = model.weights, model.class_count

    def widen(rows: Array) -> Scores:
        wide = np.zeros((*rows.shape[:-1], padded(class_count)), np.float32)
        wide[..., :old] = rows[..., :old]
        start = rows[..., 1:old].mean(-1) * (1 - _LIKE_NO_NAME)
        start[..., [OPEN, CONTINUE]] += _LIKE_NO_NAME * rows[..., [CONTINUE], NOT_A_NAME]
        wide[..., old:class_count] = start[..., None]
        return wide

    contexts = np.zeros((context.table_size(model.list_count), *weights.context_rows.shape[1:]))
    contexts[: len(weights.context_rows)] = weights.context_rows
    switches = np.zeros((class_count, padded(class_count)), np.float32)
    switches[:old, :old] = weights.switches[:, :old]
    switches[:old, old:class_count] = weights.switches[:, 1:old].mean(1, keepdims=True)
    switches[old:] = switches[1:old].mean(0)
    wide = weights._replace(
        feature_rows=fixed_point(widen(weights.feature_rows) / UNIT),
        pair_rows=fixed_point(widen(weights.pair_rows) / UNIT),
        context_rows=fixed_point(widen(contexts) / UNIT),
        vector_weights=widen(weights.vector_weights),
        switches=switches,
    )
    return replace(model, weights=wide)


def untaught_classes(corpus: Corpus) -> Array:
    """The classes that the data never labels, and NOT_A_NAME if there are any.

    Their weights must not move: nothing in the data would hold them against each other.
    """
    untaught = np.flatnonzero(corpus.unannotated.all(axis=0))
    return np.append(NOT_A_NAME, untaught) if len(untaught) else untaught


def mostly_new(corpus: Corpus, old_classes: int) -> bool:
    """Whether most of the names are of classes that the base does not have."""
    return bool(np.mean(corpus.names[:, 2] >= old_classes) > 0.5)


def base_scores(model: FullModel, tokens: Tokens) -> Scores:
    """``[view, token, move, class]``: the model's emissions, with and without case."""
    return np.stack(
        [search_batch(model, view, record=True).record for view in (tokens, without_case(tokens))]
    )


def added(base: StoredWeights, fitted: StoredWeights) -> StoredWeights:
    """The fitted switches already hold the base's, from which they started."""
    features = zip(unpack_features(base), unpack_features(fitted), strict=True)
    pair_rows = np.concatenate([base.pair_rows, fitted.pair_rows]) / np.float32(UNIT)
    return StoredWeights(
        *pack_features(*map(np.concatenate, features)),
        *pack_pairs(np.append(base.pair_keys, fitted.pair_keys), pair_rows),
        fixed_point(base.context_rows / UNIT + fitted.context_rows / UNIT),
        base.vector_weights + fitted.vector_weights,
        base.vector_centre,
        fitted.switches,
    )
