"""Training samples and arrays for the benchmarks of the counting presets."""

import random
from collections.abc import Sequence

from benchmarks.learning_curves import passages
from identifinder import Document
from identifinder.labelled.corpus import Corpus, build_corpus
from identifinder.text import tokenize

SMALL = 25_000
SAMPLES = 5


def sample(documents: Sequence[Document], tokens: int, seed: int) -> list[Document]:
    """Random documents, up to the one that brings them to this many tokens.

    Documents much longer than the sample are first cut into passages.
    """
    pool = []
    for document in documents:
        pool += passages([document]) if len(document.text) > tokens else [document]
    random.Random(seed).shuffle(pool)
    chosen = []
    while pool and tokens > 0:
        chosen.append(pool.pop())
        tokens -= len(tokenize(chosen[-1])[0])
    return chosen


def as_corpora(train: Sequence[Document], other: Sequence[Document]) -> tuple[Corpus, Corpus]:
    labels = sorted({entity.label for document in (*train, *other) for entity in document.entities})
    return build_corpus(train, labels), build_corpus(other, labels)
