"""The Mixture score by a general optimiser, on every document's true length."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit, xlog1py, xlogy


def optimised_mixture(heads, lengths, random, restarts=20):
    """Equation 8, maximised by L-BFGS from random starting points."""
    (heads, lengths), weights = np.unique([heads, lengths], axis=1, return_counts=True)
    tails = lengths - heads
    theta = weights @ heads / (weights @ lengths)
    unigram = weights @ (xlogy(heads, theta) + xlog1py(tails, -theta))

    def loss(logits):
        mixing, phis = logits[0], logits[1:, None]
        priors = log_expit([[mixing], [-mixing]])
        joint = priors + heads * log_expit(phis) + tails * log_expit(-phis)
        total = np.logaddexp(*joint)
        shares = np.exp(joint - total) * weights
        slopes = (shares * (heads - lengths * expit(phis))).sum(axis=1)
        gradient = np.array([shares[0].sum() - weights.sum() * expit(mixing), *slopes])
        return unigram - weights @ total, -gradient

    best = 0.0
    centre = logit(min(theta, 0.999))
    for _ in range(restarts):
        start = [
            random.uniform(-3, np.log(weights.sum()) + 1),
            centre + random.uniform(-4, 0),
            centre + random.uniform(0, 1 - min(centre, 0)),
        ]
        fit = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(-40, 40)] * 3)
        best = max(best, -fit.fun)
    return best


def topical_documents(seed, count=80):
    """Documents of very unequal length: Zipfian words, and a few that each document dwells on."""
    random = np.random.default_rng(seed)
    documents = []
    for length in np.exp(random.uniform(1.5, 6.5, count)).astype(int):
        words = [f"w{rank}" for rank in random.zipf(1.4, length) % 300]
        topics = random.choice(random.integers(40, size=2), length // 12)
        documents.append(words + [f"topic{topic}" for topic in topics])
    return documents
