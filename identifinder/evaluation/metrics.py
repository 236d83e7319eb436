"""Precision, recall and F1: exact match, MUC's partial credit, and seen against unseen names."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from identifinder.document import Document
from identifinder.evaluation.alignment import Aligned, Kind, Seen, align, labelled_only

_EXACT = {Kind.CORRECT: 1.0}
_MUC_TYPE = {Kind.CORRECT: 1.0, Kind.WRONG_BOUNDARY: 1.0}
_MUC_TEXT = {Kind.CORRECT: 1.0, Kind.WRONG_TYPE: 1.0}
_MUC = {Kind.CORRECT: 1.0, Kind.WRONG_BOUNDARY: 0.5, Kind.WRONG_TYPE: 0.5}


@dataclass(frozen=True)
class Score:
    """Fractions of 1 (0 where nothing divides), and the numbers of gold and predicted names."""

    precision: float
    recall: float
    f1: float
    gold: int
    predicted: int


@dataclass(frozen=True)
class Scores(Score):
    """The micro-averaged score, and in ``classes`` that of each label."""

    classes: dict[str, Score] = field(repr=False)


@dataclass(frozen=True)
class Evaluation(Scores):
    """Exact-match scores, with the other measures as attributes.

    Attributes:
        muc: Half a point for the type of an overlapping name, half for the exact span.
        muc_type, muc_text: Each of those two slots alone.
        seen, unseen: Exact match on the names that were, or were not, names in training.
    """

    muc: Scores = field(repr=False)
    muc_type: Scores = field(repr=False)
    muc_text: Scores = field(repr=False)
    seen: Scores | None = field(repr=False)
    unseen: Scores | None = field(repr=False)


def evaluate(
    gold: Iterable[Document] | Document,
    predicted: Iterable[Document] | Document,
    *,
    seen: Seen | Container[str] | None = None,
) -> Evaluation:
    """Score ``predicted`` against ``gold``, which hold the same texts in the same order.

    ``seen`` says which strings were names in training: ``tagger.has_seen``, or a set.
    Unlabelled documents and stretches, and labels outside a document's ``classes``, are not scored.
    """
    has_seen = seen if seen is None or callable(seen) else seen.__contains__
    documents = _listed(gold, "gold")
    labelled_only(documents)
    return measure(align(documents, _listed(predicted, "predicted"), has_seen))


def measure(aligned: Sequence[Aligned]) -> Evaluation:
    knows_training = all(document.seen is not None for document in aligned)
    return Evaluation(
        **vars(_scores(aligned, _EXACT)),
        muc=_scores(aligned, _MUC),
        muc_type=_scores(aligned, _MUC_TYPE),
        muc_text=_scores(aligned, _MUC_TEXT),
        seen=_scores(aligned, _EXACT, seen=True) if knows_training else None,
        unseen=_scores(aligned, _EXACT, seen=False) if knows_training else None,
    )


def _listed(documents: Iterable[Document] | Document, role: str) -> list[Document]:
    listed = [documents] if isinstance(documents, Document) else list(documents)
    for document in listed:
        if not isinstance(document, Document):
            raise TypeError(
                f"{role} must hold Documents, not {type(document).__name__}; "
                "identifinder.read makes them from a file"
            )
    return listed


def _scores(
    aligned: Iterable[Aligned], credit: Mapping[Kind, float], seen: bool | None = None
) -> Scores:
    """Recall is credited to the gold name's class, and precision to the predicted name's."""
    gold: dict[str, list[float]] = defaultdict(list)
    predicted: dict[str, list[float]] = defaultdict(list)
    for _, matches, has_seen in aligned:
        for match in matches:
            for side, entity in ((gold, match.gold), (predicted, match.predicted)):
                if entity is None:
                    continue
                credits = side[entity.label]
                if seen is None or has_seen is None or bool(has_seen(entity.text)) is seen:
                    credits.append(credit.get(match.kind, 0.0))
    classes = {
        label: _score(gold[label], predicted[label]) for label in sorted({*gold, *predicted})
    }
    total = _score(
        [credit for credits in gold.values() for credit in credits],
        [credit for credits in predicted.values() for credit in credits],
    )
    return Scores(**vars(total), classes=classes)


def _score(gold: Sequence[float], predicted: Sequence[float]) -> Score:
    precision = sum(predicted) / len(predicted) if predicted else 0.0
    recall = sum(gold) / len(gold) if gold else 0.0
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return Score(precision, recall, f1, len(gold), len(predicted))
