"""A small network that predicts several distributions for a word, from counts of their outcomes."""

from collections.abc import Sequence

import numpy as np

from identifinder.support.arrays import Array, Scores, bounds_of

HIDDEN = 256
BATCH = 256
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.05
INPUT_DROPOUT = 0.15
HIDDEN_DROPOUT = 0.3


def predicted(inputs: Scores, counts: Sequence[Array], steps: int) -> list[Scores]:
    """Fit each ``counts[i][word, outcome]``, and give every word its distributions."""
    totals = [table.sum(axis=1, keepdims=True) for table in counts]
    # A frequent word counts for more, but the rare ones are what the network is for.
    weights = [np.log1p(total) / np.maximum(total, 1e-9) for total in totals]
    targets = np.hstack([t * w for t, w in zip(counts, weights, strict=True)]).astype(np.float32)
    heads = bounds_of([table.shape[1] for table in counts])
    first, first_bias, second, second_bias = _fitted(inputs, targets, heads, steps)
    hidden = np.maximum(inputs @ first + first_bias, 0)
    return np.hsplit(_softmax(hidden @ second + second_bias, heads), heads[1:-1])


def _fitted(inputs: Scores, targets: Scores, heads: Array, steps: int) -> list[Scores]:
    random = np.random.default_rng(0)

    def layer(rows: int, columns: int) -> list[Scores]:
        weights = random.standard_normal((rows, columns), np.float32) / rows**0.5
        return [weights, np.zeros(columns, np.float32)]

    def kept(shape: tuple[int, ...], dropout: float) -> Scores:
        return (random.random(shape, np.float32) >= dropout) / np.float32(1 - dropout)

    parameters = layer(inputs.shape[1], HIDDEN) + layer(HIDDEN, targets.shape[1])
    first, first_bias, second, second_bias = parameters
    moments = [(np.zeros_like(parameter), np.zeros_like(parameter)) for parameter in parameters]
    seen = np.flatnonzero(targets.any(axis=1))
    for step in range(steps):
        rows = random.choice(seen, BATCH)
        batch = inputs[rows] * kept((BATCH, inputs.shape[1]), INPUT_DROPOUT)
        sums = batch @ first + first_bias
        gates = (sums > 0) * kept(sums.shape, HIDDEN_DROPOUT)
        hidden = sums * gates
        chances = _softmax(hidden @ second + second_bias, heads)
        errors = chances * _head_sums(targets[rows], heads) - targets[rows]
        blame = errors @ second.T * gates
        gradients = (batch.T @ blame, blame.sum(axis=0), hidden.T @ errors, errors.sum(axis=0))
        # Adam. The warm-up stands in for its bias correction.
        rate = LEARNING_RATE * min(step / 200, 1 - step / steps)
        for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            parameter -= rate * (mean / np.sqrt(square + 1e-8) + WEIGHT_DECAY * parameter)
    return parameters


def _softmax(logits: Scores, heads: Array) -> Scores:
    powers = np.exp(np.clip(logits, -30, 30))
    return powers / _head_sums(powers, heads)


def _head_sums(values: Scores, heads: Array) -> Scores:
    return np.repeat(np.add.reduceat(values, heads[:-1], axis=1), np.diff(heads), axis=1)
