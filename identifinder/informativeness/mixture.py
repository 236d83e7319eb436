"""The Mixture score: how much better two unigrams explain a word than one does.

Each token is a coin flip that comes up heads if it is the word. A word's data are ``rows`` of
(heads, tails, documents), each standing for some documents that are alike. A model is a tuple
(lambda, phi1, phi2), where lambda is the chance that a document follows phi1.
"""

import math

import numpy as np

from identifinder.kernels.jit import inlined, kernel
from identifinder.support.arrays import Counts, Doubles

Model = tuple[float, float, float]
Vector = tuple[float, float, float]
# The upper triangle of a symmetric 3 x 3 matrix: 11, 12, 13, 22, 23, 33.
Matrix = tuple[float, float, float, float, float, float]

BINS_PER_OCTAVE = 8
LENGTH_BINS = 32 * BINS_PER_OCTAVE

_NEARLY_ZERO = 1e-30
_NEARLY_ONE = 1 - 1e-15
_TOLERANCE = 5e-4
_MOST_STEPS = 200
_LONGEST_LEAP = 1.5


def mixture_scores(cells: Counts, starts: Counts, bins: Counts) -> Doubles:
    """Equation 8 for every word.

    Args:
        cells: [cell, (length bin, heads, documents, tokens)] for the documents that hold a word.
        starts: Word ``w`` has the cells from ``starts[w]`` up to ``starts[w + 1]``.
        bins: [length bin, (documents, tokens)] for the whole collection.
    """
    sizes = np.diff(starts)
    first = cells[starts[:-1]]
    # Most words are in one document, and those with the same count and length score the same.
    solitary = np.flatnonzero((sizes == 1) & (first[:, 2] == 1))
    _, examples, kinds = np.unique(
        first[solitary, 1] << 32 | first[solitary, 3], return_index=True, return_inverse=True
    )
    twin = np.arange(len(sizes))
    twin[solitary] = solitary[examples][kinds]

    scores = np.zeros(len(sizes))
    fitted = np.flatnonzero(twin == np.arange(len(sizes)))
    used = np.flatnonzero(bins[:, 0])
    rows = np.empty((sizes.max(initial=0) + LENGTH_BINS, 3))
    _score_words(fitted, cells, starts, bins, used, np.empty_like(bins), rows, scores)
    return scores[twin]


@kernel
def _score_words(
    words: Counts,
    cells: Counts,
    starts: Counts,
    bins: Counts,
    used: Counts,
    absent: Counts,
    rows: Doubles,
    scores: Doubles,
) -> None:
    """Fill ``scores[words]``. ``used`` lists the bins; ``absent`` and ``rows`` are scratch."""
    for word in words:
        for length_bin in used:
            absent[length_bin, 0] = bins[length_bin, 0]
            absent[length_bin, 1] = bins[length_bin, 1]
        present = starts[word + 1] - starts[word]
        for row in range(present):
            cell = starts[word] + row
            length_bin, heads = cells[cell, 0], cells[cell, 1]
            documents, tokens = cells[cell, 2], cells[cell, 3]
            absent[length_bin, 0] -= documents
            absent[length_bin, 1] -= tokens
            rows[row, 0] = heads
            rows[row, 1] = tokens / documents - heads
            rows[row, 2] = documents
        # The search makes do with one row of absences per octave; the score is read off them all.
        size = _add_absences(rows, present, absent, used, BINS_PER_OCTAVE)
        found, model, unigram = _search(rows, present, size)
        if found:
            size = _add_absences(rows, present, absent, used, 1)
            scores[word] = max(0.0, _expect(rows, size, model)[0] - unigram)


@inlined
def _add_absences(rows: Doubles, size: int, absent: Counts, used: Counts, pool: int) -> int:
    """Add rows for the documents without the word, ``pool`` bins to a row. Return the new size."""
    documents = tokens = 0
    for place in range(len(used)):
        documents += absent[used[place], 0]
        tokens += absent[used[place], 1]
        if documents and (place + 1 == len(used) or used[place + 1] // pool != used[place] // pool):
            rows[size, 0] = 0.0
            rows[size, 1] = tokens / documents
            rows[size, 2] = documents
            size += 1
            documents = tokens = 0
    return size


@inlined
def _search(rows: Doubles, present: int, size: int) -> tuple[bool, Model, float]:
    """Whether some mixture beats the unigram, the best one, and the unigram's log-likelihood."""
    heads = tokens = documents = holders = held_tokens = 0.0
    for row in range(size):
        heads += rows[row, 0] * rows[row, 2]
        tokens += (rows[row, 0] + rows[row, 1]) * rows[row, 2]
        documents += rows[row, 2]
        if row < present:
            holders, held_tokens = documents, tokens
    theta = _inside(heads / tokens)
    unigram = heads * math.log(theta) + (tokens - heads) * math.log1p(-theta)

    # The paper's two starting points, and one for a word that a few documents dwell on.
    offset = (0.5, 0.6 * theta, _inside(1.4 * theta))
    split = (_inside(1 - holders / documents), _NEARLY_ZERO, _inside(heads / held_tokens))
    burst = _burst(rows, present, theta, documents)
    # EM would only crawl back to the unigram from a start in whose direction the likelihood falls.
    promising = (
        _gains_from(rows, size, theta, split[1]),
        _gains_from(rows, size, theta, burst[2]),
        _overdispersed(rows, size, theta),
    )
    best, best_model = unigram, offset
    for index, start in enumerate((split, burst, offset)):
        if promising[index]:
            likelihood, model = _climb(rows, size, start)
            if likelihood > best:
                best, best_model = likelihood, model
    return best > unigram, best_model, unigram


@inlined
def _burst(rows: Doubles, present: int, theta: float, documents: float) -> Model:
    """A model whose second unigram is fitted to the row that most exceeds the first."""
    most, model = 0.0, (0.5, theta, theta)
    for row in range(present):
        heads, tails = rows[row, 0], rows[row, 1]
        phi = _inside(heads / (heads + tails))
        if phi > theta:
            surprise = heads * math.log(phi / theta) + tails * math.log((1 - phi) / (1 - theta))
            if surprise > most:
                most, model = surprise, (_inside(1 - rows[row, 2] / documents), theta, phi)
    return model


@inlined
def _overdispersed(rows: Doubles, size: int, theta: float) -> bool:
    """Whether the counts vary more than the unigram expects."""
    excess = 0.0
    for row in range(size):
        heads, tails = rows[row, 0], rows[row, 1]
        deviation = heads * (1 - theta) - tails * theta
        excess += rows[row, 2] * (deviation**2 - heads * (1 - theta) ** 2 - tails * theta**2)
    return excess > 0


@inlined
def _gains_from(rows: Doubles, size: int, theta: float, phi: float) -> bool:
    """Whether mixing a little of ``phi`` into the unigram raises the likelihood."""
    per_head, per_tail = math.log(phi / theta), math.log((1 - phi) / (1 - theta))
    slope = 0.0
    for row in range(size):
        slope += rows[row, 2] * (math.exp(rows[row, 0] * per_head + rows[row, 1] * per_tail) - 1)
    return slope > 0


@inlined
def _climb(rows: Doubles, size: int, model: Model) -> tuple[float, Model]:
    """Run EM to a maximum, with Louis's acceleration wherever that raises the likelihood."""
    likelihood, safe, damping = -math.inf, model, 1.0
    for step in range(_MOST_STEPS):
        reached, updated, slope, known, missing = _expect(rows, size, model)
        if reached < likelihood and model != safe:
            model, damping = safe, min(1.0, 8 * damping)
            continue
        gained, likelihood, safe = reached - likelihood, reached, updated
        if step:
            model, damping, expected = _leap(model, slope, known, missing, damping / 8)
            if expected < _TOLERANCE and gained < 20 * _TOLERANCE:
                break
        else:
            model = updated
    return likelihood, safe


@inlined
def _expect(rows: Doubles, size: int, model: Model) -> tuple[float, Model, Vector, Vector, Matrix]:
    """One step of EM.

    Returns the logarithm of equation 7 and the next model. Then, with respect to the logits of
    the parameters: the gradient, the information there would be if each document's unigram were
    known (a diagonal), and the part of it that is missing because they are not.
    """
    weight, phi1, phi2 = model
    prior1, head1, tail1 = math.log(weight), math.log(phi1), math.log(1 - phi1)
    prior2, head2, tail2 = math.log(1 - weight), math.log(phi2), math.log(1 - phi2)
    likelihood = m11 = m12 = m13 = m22 = m23 = m33 = 0.0
    documents1 = heads1 = tokens1 = documents2 = heads2 = tokens2 = _NEARLY_ZERO
    for row in range(size):
        heads, tails, documents = rows[row, 0], rows[row, 1], rows[row, 2]
        first = prior1 + heads * head1 + tails * tail1
        second = prior2 + heads * head2 + tails * tail2
        likelihood += documents * max(first, second)
        odds = 0.0
        if abs(first - second) < 36:
            odds = math.exp(-abs(first - second))
            likelihood += documents * math.log(1 + odds)
        likelier = 1 / (1 + odds)
        more, less = documents * likelier, documents * likelier * odds
        share1, share2 = (more, less) if first > second else (less, more)
        length = heads + tails
        documents1, documents2 = documents1 + share1, documents2 + share2
        heads1, heads2 = heads1 + share1 * heads, heads2 + share2 * heads
        tokens1, tokens2 = tokens1 + share1 * length, tokens2 + share2 * length
        doubt, pull1, pull2 = less * likelier, heads - length * phi1, length * phi2 - heads
        m11, m12, m13 = m11 + doubt, m12 + doubt * pull1, m13 + doubt * pull2
        m22, m23, m33 = m22 + doubt * pull1**2, m23 + doubt * pull1 * pull2, m33 + doubt * pull2**2
    total = documents1 + documents2
    return (
        likelihood,
        (_inside(documents1 / total), _inside(heads1 / tokens1), _inside(heads2 / tokens2)),
        (documents1 - total * weight, heads1 - tokens1 * phi1, heads2 - tokens2 * phi2),
        (total * weight * (1 - weight), tokens1 * phi1 * (1 - phi1), tokens2 * phi2 * (1 - phi2)),
        (m11, m12, m13, m22, m23, m33),
    )


@inlined
def _leap(
    model: Model, slope: Vector, known: Vector, missing: Matrix, damping: float
) -> tuple[Model, float, float]:
    """A step between EM's (much damping) and Newton's (none), damped until it heads uphill.

    Returns the new model, the damping used and the gain expected.
    """
    b, c, e = -missing[1], -missing[2], -missing[4]
    for _ in range(_MOST_STEPS):
        a = (1 + damping) * known[0] - missing[0]
        d = (1 + damping) * known[1] - missing[3]
        f = (1 + damping) * known[2] - missing[5]
        # Eliminate in [[a, b, c], [b, d, e], [c, e, f]], whose pivots must all be positive.
        pivot2, corner = d - b * b / a, e - b * c / a
        pivot3 = f - c * c / a - corner * corner / pivot2
        if a > 0 and pivot2 > 0 and pivot3 > 0:
            rest2 = slope[1] - slope[0] * b / a
            z = (slope[2] - slope[0] * c / a - rest2 * corner / pivot2) / pivot3
            y = (rest2 - corner * z) / pivot2
            x = (slope[0] - b * y - c * z) / a
            scale = _LONGEST_LEAP / max(abs(x), abs(y), abs(z), _LONGEST_LEAP)
            moved = (
                _shifted(model[0], scale * x),
                _shifted(model[1], scale * y),
                _shifted(model[2], scale * z),
            )
            return moved, damping, x * slope[0] + y * slope[1] + z * slope[2]
        damping = max(3 * damping, 1e-6)
    return model, damping, 0.0


@inlined
def _shifted(probability: float, logit_change: float) -> float:
    raised = probability * math.exp(logit_change)
    return _inside(raised / (raised + 1 - probability))


@inlined
def _inside(probability: float) -> float:
    return min(max(probability, _NEARLY_ZERO), _NEARLY_ONE)
