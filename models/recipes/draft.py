"""Step 3 of the English recipe: find the sentences that are worth a slow teacher's time.

A draft model learns from the annotated corpora alone. Where it and spaCy find the same names they
are mostly right, so only the other sentences are marked as disputed.
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import identifinder
from identifinder.text import tokenize
from models.recipes import labels, records
from models.recipes.names import NAME_CLASSES, names
from models.recipes.sources import ANNOTATED, VOTED


def _opinions(tagger: identifinder.Tagger, documents: Sequence[Any]) -> Iterator[dict[str, Any]]:
    for document in documents:
        text = document["text"]
        entities = tagger.tag(text).entities
        found = [(e.start, e.end, e.label) for e in entities if e.label in NAME_CLASSES]
        starts = [start for start, _, _ in set(found) ^ set(names(text, document["lg"]))]
        disputed = [(a, b) for a, b in tokenize(text)[1] if any(a <= start < b for start in starts)]
        yield {"names": found, "disputed": disputed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--lexicon", default="en")
    arguments = parser.parse_args()
    work = arguments.work
    annotated = [d for source in (*ANNOTATED, "ewt") for d in labels.annotated(work, source)]
    tagger = identifinder.train(annotated, lexicon=arguments.lexicon)
    for source, count in VOTED.items():
        documents = records.labelled(work, source, ["lg"], count)
        records.answer(work / "draft", source, documents, partial(_opinions, tagger))


if __name__ == "__main__":
    main()
