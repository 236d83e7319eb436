"""Turn what annotators and teachers said of an English text into one training document."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from identifinder import Document
from identifinder.document import Span
from models.recipes import records
from models.recipes.documents import document_of
from models.recipes.names import names
from models.recipes.quantities import doubtful, quantities
from models.recipes.records import Mention

VOTERS = ("bert", "lg", "draft")
SURE = 0.9
_PERIODICALS = ("magazine", "academicjournal")
_NATIONALITIES = ("NORP", "LANGUAGE")


def annotated(work: Path, source: str) -> list[Document]:
    """Names as the corpus's annotators gave them, and the other four classes from spaCy."""
    return [_annotated(source, record) for record in records.labelled(work, source, ["lg"])]


def _annotated(source: str, record: dict[str, Any]) -> Document:
    given = sorted(record["human"], key=lambda mention: (mention[0], -mention[1]))
    if source == "redocred":  # It calls "French" a location.
        nationalities = {(a, b) for a, b, label in record["lg"] if label in _NATIONALITIES}
        given = [(a, b, label) for a, b, label in given if (a, b) not in nationalities]
    periodicals = [(start, end) for start, end, label in given if label in _PERIODICALS]
    return _with_quantities(record, names(record["text"], given, by_hand=True), periodicals)


def voted(record: dict[str, Any]) -> Document:
    """A name needs two votes of three, or BERT sure of it. One with less is unknown."""
    text = record["text"]
    opinions = (
        names(text, record["bert"]),
        names(text, record["lg"]),
        [tuple(mention) for mention in record["draft"]["names"]],
    )
    votes = Counter(mention for opinion in opinions for mention in opinion)
    agreed = [mention for mention, count in votes.items() if count > 1]
    sure = names(text, [mention for mention in record["bert"] if mention[3] >= SURE])
    surnames = {text[a:b].split()[-1] for a, b, c in agreed if c == "PERSON" and " " in text[a:b]}
    people = [(start, end, "PERSON") for start, end, _ in votes if text[start:end] in surnames]
    longer = [mention for mention in agreed if " " in text[mention[0] : mention[1]]]
    unknown = [(start, end) for start, end, _ in votes]
    return _with_quantities(record, [*longer, *people, *agreed, *sure], unknown)


def _with_quantities(
    record: dict[str, Any], found: Sequence[Mention], unknown: Iterable[Span]
) -> Document:
    text, teacher = record["text"], record["lg"]
    mentions = [*found, *quantities(text, teacher)]
    return document_of(text, mentions, [*unknown, *doubtful(text, teacher)])
