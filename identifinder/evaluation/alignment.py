"""Pairing gold and predicted entities one to one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from identifinder.document import Document, Entity
from identifinder.errors import InputError, warn
from identifinder.evaluation.lineup import line_up
from identifinder.formats.spans.policy import ALTERNATIVE_SPANS, OPTIONAL_SPANS

Seen = Callable[[str], bool]


class Kind(StrEnum):
    """How a name came out. With type and boundary both wrong, it is missed and another spurious."""

    CORRECT = "correct"
    MISSED = "missed"
    SPURIOUS = "spurious"
    WRONG_TYPE = "wrong type"
    WRONG_BOUNDARY = "wrong boundary"


class Match(NamedTuple):
    """For a missed name, ``denial`` is the model's probability that there is no name here."""

    kind: Kind
    gold: Entity | None
    predicted: Entity | None
    denial: float | None = None

    @property
    def confidence(self) -> float | None:
        """How sure the system is of its own reading, if it says."""
        return self.denial if self.predicted is None else self.predicted.confidence

    @property
    def entities(self) -> list[Entity]:
        """Those of the two that are there, gold first."""
        return [entity for entity in (self.gold, self.predicted) if entity is not None]


class Aligned(NamedTuple):
    """A gold document, with every scored entity of either side in exactly one match."""

    document: Document
    matches: list[Match]
    seen: Seen | None


def labelled_only(gold: Sequence[Document]) -> list[Document]:
    """The documents that can be scored. Warns of the others, and raises if there are none."""
    if not gold:
        raise InputError("there are no gold documents to score against")
    labelled = [document for document in gold if document.labelled]
    if not labelled:
        raise InputError("the gold text is not labelled, so there is nothing to score against")
    if left_out := len(gold) - len(labelled):
        warn(f"not scored, as nobody labelled them: {left_out:,} of {len(gold):,} documents")
    return labelled


def align(
    gold: Sequence[Document], predicted: Sequence[Document], seen: Seen | None = None
) -> list[Aligned]:
    """Align the labelled gold documents, leaving out what their annotators did not look for."""
    entities = line_up(gold, predicted)
    return [
        Aligned(document, _matches(document, found), seen)
        for document, found in zip(gold, entities, strict=True)
        if document.labelled
    ]


def _matches(document: Document, predicted: list[Entity]) -> list[Match]:
    gold = document.entities
    if document.classes is not None:
        gold = [entity for entity in gold if entity.label in document.classes]
        predicted = [entity for entity in predicted if entity.label in document.classes]
    gold, optional = _with_leeway(document, gold, predicted)
    correct, gold, predicted = _pair_equal(gold, predicted, lambda e: (e.start, e.end, e.label))
    retyped, gold, predicted = _pair_equal(gold, predicted, lambda e: (e.start, e.end))
    matches = [Match(Kind.CORRECT, *pair) for pair in correct]
    matches += [Match(Kind.WRONG_TYPE, *pair) for pair in retyped]
    for label in sorted({entity.label for entity in (*gold, *predicted)}):
        matches += _pair_overlapping(_of_class(gold, label), _of_class(predicted, label))
    matches = [m for m in matches if not (m.kind is Kind.MISSED and m.gold in optional)]
    if document.unlabelled_spans:
        matches = [match for match in matches if not _is_unknowable(match, document)]
    return sorted(matches, key=lambda match: match.entities[0].start)


def _with_leeway(
    document: Document, gold: list[Entity], predicted: list[Entity]
) -> tuple[list[Entity], set[Entity]]:
    """The gold names, each at MUC's ALT extent if that was predicted, and the optional ones."""

    def listed(key: str, length: int) -> list[tuple[int, ...]]:
        given = document.fields.get(key)
        rows = [row for row in given if isinstance(row, list)] if isinstance(given, list) else []
        return [tuple(row) for row in rows if list(map(type, row)) == [int] * length]

    if document.fields.keys().isdisjoint((OPTIONAL_SPANS, ALTERNATIVE_SPANS)):
        return gold, set()
    found = {(entity.start, entity.end): entity for entity in predicted}
    taken = {
        row[:2]: found[row[2], row[3]] for row in listed(ALTERNATIVE_SPANS, 4) if row[2:] in found
    }
    optional = set(listed(OPTIONAL_SPANS, 2))
    names = [
        Entity(other.start, other.end, name.label, other.text)
        if (other := taken.get((name.start, name.end)))
        else name
        for name in gold
    ]
    return names, {name for name in gold if (name.start, name.end) in optional}


def _pair_equal(
    gold: list[Entity], predicted: list[Entity], key: Callable[[Entity], Hashable]
) -> tuple[list[tuple[Entity, Entity]], list[Entity], list[Entity]]:
    """The pairs with the same key, then what is left of each side."""
    waiting = defaultdict(list)
    for entity in predicted:
        waiting[key(entity)].append(entity)
    pairs, unpaired = [], []
    for entity in gold:
        if partners := waiting.get(key(entity)):
            pairs.append((entity, partners.pop()))
        else:
            unpaired.append(entity)
    return pairs, unpaired, [entity for group in waiting.values() for entity in group]


def _of_class(entities: Iterable[Entity], label: str) -> list[Entity]:
    """Rightmost first, so that popping goes through the text from the left."""
    chosen = [entity for entity in entities if entity.label == label]
    return sorted(chosen, key=lambda entity: (entity.start, entity.end), reverse=True)


def _pair_overlapping(gold: list[Entity], predicted: list[Entity]) -> Iterator[Match]:
    """Pair from the left, which makes the most pairs when neither side overlaps itself."""
    while gold or predicted:
        if not predicted or (gold and gold[-1].end <= predicted[-1].start):
            yield Match(Kind.MISSED, gold.pop(), None)
        elif not gold or predicted[-1].end <= gold[-1].start:
            yield Match(Kind.SPURIOUS, None, predicted.pop())
        else:
            yield Match(Kind.WRONG_BOUNDARY, gold.pop(), predicted.pop())


def _is_unknowable(match: Match, document: Document) -> bool:
    """Whether this is a prediction that no gold name answers, on text that nobody annotated."""
    entity = match.entities[0]
    return match.kind is Kind.SPURIOUS and any(
        start < entity.end and entity.start < end for start, end in document.unlabelled_spans
    )
