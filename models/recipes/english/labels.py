"""Step 4 of the English recipe: store the models' labels. Also makes training documents of them."""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from benchmarks.convention.mentions import Mention, document_of
from benchmarks.convention.names import names
from benchmarks.convention.quantities import doubtful, quantities
from identifinder import Document
from models.recipes import records
from models.recipes.english.sources import ANNOTATED, SOURCES

_PERIODICALS = ("magazine", "academicjournal")
_NATIONALITY = re.compile(r"(?:ans?|ish|ese|ic|i|ch|Greek|Swiss|Soviet|Welsh|Arab)$")


def merged(work: Path, source: str) -> Iterator[tuple[str, list[Mention]]]:
    """The teacher's mentions in the sentences that it has read, and the draft's in the rest."""
    shards = sorted((work / "teacher").glob(f"{source}.*.jsonl"))
    answers = [answer for shard in shards for answer in records.load(shard)]
    for draft, taught in zip_longest(records.load(work / "draft" / f"{source}.jsonl"), answers):
        read = [] if taught is None else draft["doubted"]
        kept = [m for m in draft["draft"] if not any(a < m[1] and m[0] < b for a, b in read)]
        yield draft["text"], sorted(map(tuple, kept + (taught or [])))


def documents(work: Path, source: str) -> list[Document]:
    """Names as the annotators gave them, if there were any, and all else from the models."""
    texts = {record["text"]: record for record in records.load(work / "texts" / f"{source}.jsonl")}
    return [
        annotated(source, texts[text], found) if source in ANNOTATED else taught(text, found)
        for text, found in records.with_labels(f"en-{source}", texts).items()
    ]


def annotated(source: str, record: dict[str, Any], found: Sequence[Mention]) -> Document:
    text = record["text"]
    given = sorted(record["human"], key=lambda mention: (mention[0], -mention[1]))
    if source == "redocred":  # It calls "French" a location.
        ends = {end for _, end, _ in found}
        given = [(a, b, c) for a, b, c in given if b in ends or not _NATIONALITY.search(text, a, b)]
    periodicals = [(start, end) for start, end, label in given if label in _PERIODICALS]
    mentions = [*names(text, given, by_hand=True), *quantities(text, found)]
    return document_of(text, mentions, [*periodicals, *doubtful(text, found)])


def taught(text: str, found: Sequence[Mention]) -> Document:
    """The teacher saw one sentence at a time, so it is told which names are surnames."""
    named = names(text, found)
    surnames = {text[a:b].split()[-1] for a, b, c in named if c == "PERSON" and " " in text[a:b]}
    named = [(a, b, "PERSON" if text[a:b] in surnames else label) for a, b, label in named]
    return document_of(text, [*named, *quantities(text, found)], doubtful(text, found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    work = parser.parse_args().work
    for source in SOURCES:
        records.save_labels(f"en-{source}", merged(work, source))


if __name__ == "__main__":
    main()
