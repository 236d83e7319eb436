"""Bootstrap intervals, and a paired test between two systems.

Names in one document are not independent, so whole documents are resampled. A corpus of only a
few documents is resampled by sentence.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from identifinder.evaluation.alignment import Aligned, Kind, Match
from identifinder.text import tokenize

BOOTSTRAP_ROUNDS = 2_000
RANDOMISATION_ROUNDS = 10_000
FEWEST_DOCUMENTS = 20

Interval = tuple[float, float]
Counts = NDArray[np.int64]  # The last axis is correct, gold, predicted.


@dataclass(frozen=True)
class Intervals:
    """95% percentile intervals."""

    precision: Interval
    recall: Interval
    f1: Interval


@dataclass(frozen=True)
class Comparison:
    """The first system's F1 less the second's, its 95% interval, and the two-sided p-value."""

    difference: float
    interval: Interval
    p_value: float


def unit_name(aligned: Sequence[Aligned]) -> str:
    return "documents" if len(aligned) >= FEWEST_DOCUMENTS else "sentences"


def intervals(aligned: Sequence[Aligned]) -> dict[str | None, Intervals]:
    """The intervals of each class, and under ``None`` those of all together."""
    units = list(_units(aligned))
    labels = {entity.label for unit in units for match in unit for entity in match.entities}
    result = {}
    for label in (None, *sorted(labels)):
        totals = _bootstrap(_counts(units, label))
        correct, gold, predicted = totals.T
        result[label] = Intervals(
            precision=_interval(correct / np.maximum(predicted, 1)),
            recall=_interval(correct / np.maximum(gold, 1)),
            f1=_interval(_f1(totals)),
        )
    return result


def compare(first: Sequence[Aligned], second: Sequence[Aligned]) -> Comparison:
    """Test by approximate randomisation: swap the two systems' output on each unit at random."""
    ours, theirs = _counts(list(_units(first))), _counts(list(_units(second)))
    observed = float(_f1(ours.sum(0)) - _f1(theirs.sum(0)))

    gaps, repeats = np.unique(ours - theirs, axis=0, return_counts=True)
    swapped = _generator().binomial(repeats, 0.5, (RANDOMISATION_ROUNDS, len(gaps))) @ gaps
    by_chance = _f1(ours.sum(0) - swapped) - _f1(theirs.sum(0) + swapped)
    as_large = int(np.sum(np.abs(by_chance) >= abs(observed) - 1e-12))

    totals = _bootstrap(np.hstack([ours, theirs]))
    return Comparison(
        difference=observed,
        interval=_interval(_f1(totals[:, :3]) - _f1(totals[:, 3:])),
        p_value=(as_large + 1) / (RANDOMISATION_ROUNDS + 1),
    )


def _units(aligned: Sequence[Aligned]) -> Iterator[list[Match]]:
    for document, matches, _ in aligned:
        if len(aligned) >= FEWEST_DOCUMENTS:
            yield matches
            continue
        breaks = [start for start, _ in tokenize(document)[1][1:]]
        sentences: list[list[Match]] = [[] for _ in range(len(breaks) + 1)]
        for match in matches:
            sentences[bisect_right(breaks, match.entities[0].start)].append(match)
        yield from sentences


def _counts(units: Sequence[list[Match]], label: str | None = None) -> Counts:
    rows = []
    for unit in units:
        correct = gold = predicted = 0
        for match in unit:
            if match.gold is not None and label in (None, match.gold.label):
                gold += 1
                correct += match.kind is Kind.CORRECT
            if match.predicted is not None and label in (None, match.predicted.label):
                predicted += 1
        rows.append((correct, gold, predicted))
    return np.array(rows, np.int64)


def _bootstrap(counts: Counts) -> Counts:
    """Each resample's totals. Equal rows are drawn together, so a large corpus costs no more."""
    rows, repeats = np.unique(counts, axis=0, return_counts=True)
    draws = _generator().multinomial(len(counts), repeats / len(counts), BOOTSTRAP_ROUNDS)
    totals: Counts = draws @ rows
    return totals


def _f1(totals: Counts) -> NDArray[np.float64]:
    f1: NDArray[np.float64] = 2 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)
    return f1


def _interval(values: NDArray[np.floating]) -> Interval:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def _generator() -> np.random.Generator:
    return np.random.default_rng(0)
