"""From fitted weights to stored ones: the strongest rows under their keys, in fixed point."""

import numpy as np

from identifinder.presets.full.fitting.examples import Problem
from identifinder.presets.full.fitting.optimiser import Weights
from identifinder.presets.full.weights import (
    BIGRAM_TERM,
    FeatureRows,
    StoredWeights,
    coarse,
    fixed_point,
    pack_features,
    pack_pairs,
)
from identifinder.support.arrays import Array, Keys, Mask, Scores

# A row with a smaller norm is not stored.
_WEAKEST = 0.03
_MOST_ROWS, _MOST_PAIRS = 120_000, 32_000


def stored(problem: Problem, weights: Weights, counted: Mask) -> StoredWeights:
    """These weights, with an HMM that is counted on the tokens in ``counted``."""
    hmm_rows, bigram_keys, bigram_terms = problem.hmm.weighted(weights.terms, counted)
    blocks = sorted(problem.rows.words.items(), key=lambda item: item[1].first)
    context_size = blocks[0][1].first
    rows = weights.rows[context_size : problem.rows.definitions.first]
    keys = np.concatenate([block.keys for _, block in blocks])
    positions = np.concatenate([np.full(len(b.keys), column.position) for column, b in blocks])
    strong = _strongest(rows, _MOST_ROWS)
    words = FeatureRows(keys[strong], positions[strong], coarse(rows[strong]))
    pair_keys, pairs = _pairs(problem, weights, bigram_keys, bigram_terms)
    strong = _strongest(pairs, _MOST_PAIRS)
    return StoredWeights(
        *pack_features(words, hmm_rows),
        *pack_pairs((pair_keys[strong], coarse(pairs[strong]))),
        fixed_point(weights.rows[:context_size]),
        weights.vectors.copy(),
        problem.vector_centre,
        np.nan_to_num(weights.switches, neginf=0),
    )


def _pairs(
    problem: Problem, weights: Weights, bigram_keys: Keys, bigram_terms: Scores
) -> tuple[Keys, Scores]:
    """Definitions are stored among the pairs, and a bigram's term only with its pair's row."""
    definitions, pairs = problem.rows.definitions, problem.rows.pairs
    keys = np.append(definitions.keys, pairs.keys)
    rows = np.pad(weights.rows[definitions.first : pairs.stop], ((0, 0), (0, 1), (0, 0)))
    _, places, terms = np.intersect1d(keys, bigram_keys, assume_unique=True, return_indices=True)
    rows[places, BIGRAM_TERM] = bigram_terms[terms]
    return keys, rows


def _strongest(rows: Scores, most: int) -> Array:
    strengths = np.sqrt(np.einsum("rmc,rmc->r", rows, rows))
    strong = np.flatnonzero(strengths > _WEAKEST)
    return np.sort(strong[np.argsort(-strengths[strong], kind="stable")[:most]])
