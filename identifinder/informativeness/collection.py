"""Scoring a whole collection, and making documents for one that has no boundaries."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter

import numpy as np

from identifinder import errors
from identifinder.document import Document
from identifinder.informativeness.scores import Scores
from identifinder.informativeness.statistics import Statistics, checked, passage_bounds, text_of
from identifinder.support.arrays import Counts
from identifinder.text.scanner import Tokens

# About the length of the paper's threads.
PASSAGE_LENGTH = 400
# So many lone sentences in a row are a token file that marks no documents.
SHORTEST_RUN = 50


def score(
    texts: Iterable[str | Document], *, passages: int | None = None, warn: bool = True
) -> Scores:
    """Score every word of a collection, which is read once. The options are those of `collect`."""
    return collect(texts, passages=passages, warn=warn).scores(warn=warn)


def collect(
    texts: Iterable[str | Document],
    *,
    passages: int | None = None,
    split_tokens: bool = False,
    warn: bool = True,
) -> Statistics:
    """Count a collection, with passages of about 400 tokens standing in for missing documents.

    Documents are missing if there is only one text, and in a long run of tokenised documents of
    one sentence each, which is how a token file without boundaries is read.

    Args:
        passages: Ignore all boundaries and use passages of about this many tokens. With 0, take
            the documents as they are, whatever they look like.
        split_tokens: As for `Statistics`.
        warn: Whether to say that passages stood in.
    """
    statistics = Statistics(split_tokens=split_tokens)
    if passages is not None:
        return statistics.add(texts, passages=passages)

    written = (item for item in checked(texts) if text_of(item).strip())
    head = list(islice(written, 2))
    made = 0
    if len(head) == 1:
        cause = "there is only one document"
        made = statistics.add(head, passages=PASSAGE_LENGTH).total_documents
    else:
        cause = "the sentences have no document boundaries"
        for unbounded, run in groupby(_marked(chain(head, written)), key=itemgetter(0)):
            before = statistics.total_documents
            statistics.add((item for _, item in run), passages=PASSAGE_LENGTH if unbounded else 0)
            made += statistics.total_documents - before if unbounded else 0
    if warn and made > (len(head) == 1):
        errors.warn(
            f"{cause}, so passages of about {PASSAGE_LENGTH} tokens stand in for documents "
            f"({made:,} of them)"
        )
    return statistics


def inferred_bounds(tokens: Tokens) -> Counts:
    """Bounds for `Statistics.add_tokens` when one scanned batch is the whole collection.

    They are those of passages if it is one document, or many with a sentence each.
    """
    sentences = np.diff(tokens.document_bounds)
    documents = np.count_nonzero(sentences)
    if documents == 1 or SHORTEST_RUN <= documents == sentences.sum():
        return passage_bounds(len(tokens.keys), PASSAGE_LENGTH)
    return tokens.sentence_bounds[tokens.document_bounds].astype(np.int64)


def _marked(texts: Iterable[str | Document]) -> Iterator[tuple[bool, str | Document]]:
    """Each text, after whether it is in a long run of lone sentences."""
    for lone, run in groupby(texts, key=_is_lone_sentence):
        head = list(islice(run, SHORTEST_RUN if lone else 0))
        for item in chain(head, run):
            yield len(head) == SHORTEST_RUN, item


def _is_lone_sentence(item: str | Document) -> bool:
    return isinstance(item, Document) and item.tokens is not None and len(item.sentences or ()) == 1
