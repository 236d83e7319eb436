"""Platt scaling: from a name's probability under the model to how often such names are right."""

from typing import NamedTuple

import numpy as np

from identifinder.arrays import Array, Doubles, Mask

# Single floats cannot tell probabilities nearer to one than this.
_EDGE = 1e-7
# Draws a fit on few names toward leaving the probabilities as they are.
_PRIOR_STRENGTH = 2.0
_NEWTON_STEPS = 25


class Calibration(NamedTuple):
    slope: float = 1.0
    intercept: float = 0.0

    def apply(self, probabilities: Array) -> Doubles:
        return _sigmoid(self.slope * _logit(probabilities) + self.intercept)


def calibrate(probabilities: Doubles, correct: Mask) -> Calibration:
    """A logistic regression of being right on the log odds, by damped Newton steps."""
    inputs = np.column_stack([_logit(probabilities), np.ones(len(probabilities))])
    prior = np.array(Calibration())
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        fitted = _sigmoid(inputs @ weights)
        gradient = inputs.T @ (fitted - correct) + _PRIOR_STRENGTH * (weights - prior)
        hessian = (inputs.T * (fitted * (1 - fitted))) @ inputs + _PRIOR_STRENGTH * np.eye(2)
        step = np.linalg.solve(hessian, gradient)
        weights -= step / max(1.0, float(np.abs(step).max()))
    # A higher probability must never give a lower confidence.
    return Calibration(round(max(float(weights[0]), 0.01), 4), round(float(weights[1]), 4))


def _logit(probabilities: Array) -> Doubles:
    bounded = np.clip(probabilities.astype(np.float64), _EDGE, 1 - _EDGE)
    return np.asarray(np.log(bounded / (1 - bounded)))


def _sigmoid(log_odds: Doubles) -> Doubles:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
