"""Step 2 of the English recipe: find the sentences that are worth a slow teacher's time.

An earlier model labels everything. Where it is sure of every name it is nearly always right, and
the teacher would say the same.
"""

import argparse
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import identifinder
from benchmarks.convention.names import NAME_CLASSES
from identifinder.text import tokenize
from models.recipes import records
from models.recipes.english.sources import SOURCES

SURE = 0.9
EAGER = 3.0
MOST_DOCUMENTS = {"wikinews": 6000, "wikipedia": 1800, "senate": 300, "congress": 2400}
# Names that the draft does not so much as suspect are often spelled like "OpenAI".
_BRAND = re.compile(r"\b[A-Za-z][a-z]*[a-z][A-Z](?<!Mc.)")


def _drafted(tagger: identifinder.Tagger, documents: Sequence[Any]) -> Iterator[dict[str, Any]]:
    texts = [document["text"] for document in documents]
    eager = tagger.tag_many(texts, recall=EAGER)
    for best, more in zip(tagger.tag_many(texts, confidence=True), eager, strict=True):
        sure = {(e.start, e.end) for e in best.entities if (e.confidence or 0) >= SURE}
        doubts = [
            entity.start
            for entity in best.entities + more.entities
            if entity.label in NAME_CLASSES and (entity.start, entity.end) not in sure
        ]
        doubts += [brand.start() for brand in _BRAND.finditer(best.text)]
        sentences = tokenize(best.text)[1] if doubts else []
        numbers = {bisect(sentences, (start, len(best.text))) - 1 for start in doubts}
        doubted = [sentences[number] for number in sorted(numbers)]
        found = [(entity.start, entity.end, entity.label) for entity in best.entities]
        yield {"text": best.text, "draft": found, "doubted": doubted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", default="en")
    arguments = parser.parse_args()
    tagger = identifinder.load(arguments.model)
    for source in SOURCES:
        documents = records.load(arguments.work / "texts" / f"{source}.jsonl")
        documents.sort(key=lambda document: records.checksum(document["text"]))  # A shuffle.
        drafted = _drafted(tagger, documents[: MOST_DOCUMENTS.get(source)])
        records.save(arguments.work / "draft" / f"{source}.jsonl", drafted)


if __name__ == "__main__":
    main()
