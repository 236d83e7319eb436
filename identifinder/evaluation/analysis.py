"""Patterns in the errors: confusions, repeats, likely labelling mistakes, and confidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from identifinder.evaluation.alignment import Aligned, Kind, Match

ERROR_KINDS = tuple(kind for kind in Kind if kind is not Kind.CORRECT)

# Most tokens are not names, so a model is quicker to be sure that there is none.
SURE_OF_NAME = 0.9
SURE_OF_NO_NAME = 0.999


class Error(NamedTuple):
    """A match that is not correct, and the document it is in, counted from 1."""

    match: Match
    aligned: Aligned
    number: int


class Operating(NamedTuple):
    """The scores when only names of at least this confidence are kept."""

    confidence: float
    precision: float
    recall: float


def error_counts(aligned: Sequence[Aligned]) -> dict[Kind, int]:
    counts = Counter(error.match.kind for error in _errors(aligned))
    return {kind: counts[kind] for kind in ERROR_KINDS}


def confusions(aligned: Sequence[Aligned]) -> Counter[tuple[Kind, str | None, str | None]]:
    """Counts by kind, gold label and predicted label."""
    return Counter(
        (kind, gold.label if gold else None, predicted.label if predicted else None)
        for document in aligned
        for kind, gold, predicted, _ in document.matches
    )


def repeated_errors(aligned: Sequence[Aligned]) -> list[list[Error]]:
    """The errors grouped by their names and labels, the most frequent first."""
    groups = defaultdict(list)
    for error in _errors(aligned):
        names = [(entity.label, *entity.text.split()) for entity in error.match.entities]
        groups[error.match.kind, *names].append(error)
    return sorted(groups.values(), key=len, reverse=True)


def likely_mistakes(aligned: Sequence[Aligned]) -> list[Error]:
    """The errors that the system is sure of: names it found first, then the surest first."""
    sure = [
        error
        for error in _errors(aligned)
        if (error.match.confidence or 0)
        >= (SURE_OF_NAME if error.match.predicted else SURE_OF_NO_NAME)
    ]
    return sorted(sure, key=lambda e: (not e.match.predicted, -(e.match.confidence or 0)))


def precision_recall_curve(aligned: Sequence[Aligned], label: str | None = None) -> list[Operating]:
    """One point for each confidence, from the highest. Empty if some prediction has none."""
    gold, predictions = 0, []
    for document in aligned:
        for kind, ours, theirs, _ in document.matches:
            gold += ours is not None and label in (None, ours.label)
            if theirs is not None and label in (None, theirs.label):
                if theirs.confidence is None:
                    return []
                predictions.append((theirs.confidence, kind is Kind.CORRECT))
    curve, kept, correct = [], 0, 0
    for confidence, tied in groupby(sorted(predictions, reverse=True), key=lambda pair: pair[0]):
        for _confidence, is_correct in tied:
            kept += 1
            correct += is_correct
        curve.append(Operating(confidence, correct / kept, correct / max(gold, 1)))
    return curve


def calibration_error(aligned: Sequence[Aligned], bins: int = 10) -> float | None:
    """The mean gap between confidence and precision, over equal bins weighted by their names."""
    gaps, total = [0.0] * bins, 0
    for document in aligned:
        for kind, _, predicted, _ in document.matches:
            if predicted is None:
                continue
            if predicted.confidence is None:
                return None
            place = max(0, min(int(predicted.confidence * bins), bins - 1))
            gaps[place] += predicted.confidence - (kind is Kind.CORRECT)
            total += 1
    return sum(map(abs, gaps)) / total if total else None


def _errors(aligned: Sequence[Aligned]) -> Iterator[Error]:
    for number, document in enumerate(aligned, 1):
        for match in document.matches:
            if match.kind is not Kind.CORRECT:
                yield Error(match, document, number)
