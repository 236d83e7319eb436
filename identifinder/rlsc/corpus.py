"""A labelled corpus as one table of tokens."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, Span, document_error
from identifinder.errors import InputError
from identifinder.informativeness import Scores, Statistics
from identifinder.informativeness.statistics import unsplit
from identifinder.rlsc.folds import deal, into_units
from identifinder.support.arrays import Counts, Indices, Mask, bounds_of
from identifinder.text import tokenize
from identifinder.text.scanner import scan


@dataclass(frozen=True, eq=False)
class Corpus:
    documents: list[Document]  # all tokenised, and with only the entities that count
    units: Counts  # [document] see folds.into_units
    folds: Counts  # [document]
    bounds: Indices  # [document + 1] into the tokens
    labels: list[str]
    spellings: list[str]
    spelling: Counts  # [token] into spellings
    opens_sentence: Mask  # [token]
    classes: Counts  # [token] 0 outside names, else 1 + the place in labels
    known: Mask  # [token] whether anybody labelled it

    @property
    def names(self) -> Mask:
        return self.classes > 0

    def in_fold(self, fold: int) -> Mask:
        """[token]"""
        return np.repeat(self.folds == fold, np.diff(self.bounds))

    def documents_where(self, chosen: Mask) -> list[Document]:
        return [self.documents[index] for index in np.flatnonzero(chosen)]

    def sentences(self) -> Iterator[list[str]]:
        for start, end in pairwise([*np.flatnonzero(self.opens_sentence), len(self.spelling)]):
            yield [self.spellings[index] for index in self.spelling[start:end]]

    def scores(self, warn: bool) -> Scores:
        """The informativeness of words over all folds, which takes no labels."""
        tokens = unsplit(scan(self.documents))
        firsts = np.flatnonzero(np.diff(self.units, prepend=-1, append=-1))
        bounds = tokens.sentence_bounds[tokens.document_bounds[firsts]]
        return Statistics().add_tokens(tokens, bounds).scores(warn=warn)

    def places(self, scores: Scores) -> Counts:
        """[token] its word's place in ``scores``; -1 for a given token with white space in it."""
        return scores.find(self.spellings)[self.spelling]


def prepare(given: Iterable[Document], classes: Collection[str] | None, seed: int) -> Corpus:
    """Tokenise and split a corpus, keeping the names of ``classes``, or all with ``None``."""
    documents = [_tokenised(document) for document in given if document.text.strip()]
    labels = _chosen_labels(documents, classes)
    documents, units = into_units(
        [
            replace(document, entities=[name for name in document.entities if name.label in labels])
            for document in documents
        ]
    )
    numbers: dict[str, int] = {}
    spelling = [
        numbers.setdefault(document.text[start:end], len(numbers))
        for document in documents
        for start, end in document.tokens or ()
    ]
    columns = zip(*(_columns(document, labels) for document in documents), strict=True)
    opens_sentence, token_classes, known = map(np.concatenate, columns)
    has_names = np.bincount(units, [len(document.entities) for document in documents]) > 0
    return Corpus(
        documents=documents,
        units=units,
        folds=deal(has_names.tolist(), seed)[units],
        bounds=bounds_of([len(document.tokens or ()) for document in documents]),
        labels=labels,
        spellings=list(numbers),
        spelling=np.array(spelling),
        opens_sentence=opens_sentence,
        classes=token_classes,
        known=known,
    )


def _tokenised(document: Document) -> Document:
    if not document.labelled:
        raise document_error(document, "it is not labelled, and the benchmark needs labels")
    # Tokens cut at the edges of the names would give the answer away.
    tokens, sentences = tokenize(replace(document, entities=[]))
    return replace(document, tokens=tokens, sentences=sentences)


def _chosen_labels(documents: Sequence[Document], classes: Collection[str] | None) -> list[str]:
    labels = sorted({entity.label for document in documents for entity in document.entities})
    if not labels:
        raise InputError("the corpus has no labelled names")
    if unknown := [label for label in classes or () if label not in labels]:
        raise InputError(f"the corpus has no class {unknown[0]!r}, only {', '.join(labels)}")
    return [label for label in labels if classes is None or label in classes]


def _columns(document: Document, labels: list[str]) -> tuple[Mask, Counts, Mask]:
    """One document's part of ``opens_sentence``, ``classes`` and ``known``."""
    starts, ends = np.array(document.tokens, np.int64).reshape(-1, 2).T

    def overlapping(span: Span) -> slice:
        return slice(np.searchsorted(ends, span[0], "right"), np.searchsorted(starts, span[1]))

    opens = np.zeros(len(starts) + 1, np.bool_)
    opens[[0, *np.searchsorted(starts, [start for start, _ in document.sentences or ()])]] = True
    classes = np.zeros(len(starts), np.int64)
    for entity in document.entities:
        classes[overlapping((entity.start, entity.end))] = 1 + labels.index(entity.label)
    known = (classes > 0) | (document.classes is None or document.classes.issuperset(labels))
    for span in document.unlabelled_spans:
        known[overlapping(span)] = False
    return opens[:-1], classes, known
