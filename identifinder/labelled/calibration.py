"""Platt scaling: from a name's probability under the model to how often such names are right."""

from typing import NamedTuple

import numpy as np

from identifinder.support.arrays import Array, Doubles, Mask

# Single floats cannot tell probabilities nearer to one than this.
_EDGE = 1e-7
# How firmly the slope and the intercept keep to the prior, which matters with few names.
_PRIOR_STRENGTH = np.array([30.0, 4.0])
_NEWTON_STEPS = 25


class Calibration(NamedTuple):
    slope: float
    intercept: float

    def apply(self, probabilities: Array) -> Doubles:
        return _sigmoid(self.slope * _logit(probabilities) + self.intercept)


def calibrate(probabilities: Doubles, correct: Mask, prior: Calibration) -> Calibration:
    """A logistic regression of being right on the log odds, by damped Newton steps."""
    inputs = np.column_stack([_logit(probabilities), np.ones(len(probabilities))])
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        fitted = _sigmoid(inputs @ weights)
        gradient = inputs.T @ (fitted - correct) + _PRIOR_STRENGTH * (weights - np.array(prior))
        hessian = (inputs.T * (fitted * (1 - fitted))) @ inputs + np.diag(_PRIOR_STRENGTH)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1.0, float(np.abs(step).max()))
    # A higher probability must never give a lower confidence.
    return Calibration(round(max(float(weights[0]), 0.01), 4), round(float(weights[1]), 4))


def _logit(probabilities: Array) -> Doubles:
    bounded = np.clip(probabilities.astype(np.float64), _EDGE, 1 - _EDGE)
    return np.asarray(np.log(bounded / (1 - bounded)))


def _sigmoid(log_odds: Doubles) -> Doubles:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
