"""Counts of words by document, from which every score follows."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from identifinder import errors
from identifinder.document import Document, several
from identifinder.informativeness import measures
from identifinder.informativeness.histogram import Histogram
from identifinder.informativeness.mixture import mixture_scores
from identifinder.informativeness.scores import Scores
from identifinder.kernels.tables import distinct, keys_of, mix_all
from identifinder.support.arrays import Counts, Indices, bounds_of
from identifinder.text.scanner import Tokens, scan
from identifinder.text.vocabulary import folded_words

FEWEST_DOCUMENTS = 20
SHORTEST_MEAN_LENGTH = 30

_BATCH_CHARACTERS = 1 << 21


class Statistics:
    """Word counts over documents, taken exactly as they are given. Empty ones are not counted.

    Statistics can be pickled and merged. The scores are the same to the last bit however the
    documents were ordered or shared out.

    A document's own tokens stay whole, unless ``split_tokens`` has them split as raw text would
    be, which is how a tagger sees them.
    """

    def __init__(self, texts: Iterable[str | Document] = (), *, split_tokens: bool = False) -> None:
        self._split_tokens = split_tokens
        self._numbers: dict[str, int] = {}
        self._histogram = Histogram()
        self.add(texts)

    @property
    def total_documents(self) -> int:
        return int(self._histogram.bins[:, 0].sum())

    @property
    def total_tokens(self) -> int:
        return int(self._histogram.bins[:, 1].sum())

    def add(self, texts: Iterable[str | Document], *, passages: int = 0) -> Self:
        """Count more documents or, ignoring their bounds, passages of about so many tokens."""
        for batch in _batches(texts):
            tokens = scan(batch) if self._split_tokens else unsplit(scan(batch))
            self.add_tokens(
                tokens, passage_bounds(len(tokens.keys), passages) if passages else None
            )
        return self

    def add_tokens(self, tokens: Tokens, bounds: Indices | Counts | None = None) -> Self:
        """Count a scanned batch.

        ``bounds``, token positions from 0 to the end, replaces the batch's own document bounds.
        """
        if bounds is None:
            bounds = tokens.sentence_bounds[tokens.document_bounds]
        edges = np.unique(bounds).astype(np.int64)
        if edges[0] != 0 or edges[-1] != len(tokens.keys):
            raise ValueError("bounds must run from 0 to the number of tokens")
        spellings, firsts = distinct(tokens.keys)
        words = self._number(folded_words(tokens, firsts))[spellings]
        self._histogram.add(words, edges)
        return self

    def merge(self, other: "Statistics") -> Self:
        """Add the counts of ``other`` to these."""
        self._histogram.merge(other._histogram, self._number(list(other._numbers)))
        return self

    def scores(self, *, warn: bool = True) -> Scores:
        """Score every word. ``warn`` says whether to point out a collection that says little."""
        if warn:
            self._warn_if_weak()
        words = sorted(self._numbers)
        places = np.empty(len(words), np.int32)
        places[[self._numbers[word] for word in words]] = np.arange(len(words))
        cells, starts = self._histogram.by_word(places)
        counts, holders, total = cells[:, 1], cells[:, 2], self.total_documents
        documents = np.add.reduceat(holders, starts[:-1])
        frequency = np.add.reduceat(holders * counts, starts[:-1])
        pairs = holders * counts * (counts - 1.0)
        second = np.add.reduceat(pairs, starts[:-1])
        third = np.add.reduceat(pairs * (counts - 2), starts[:-1])
        idf = measures.idf(documents, total)
        ridf = measures.residual_idf(frequency, documents, total)
        mixture = mixture_scores(cells, starts, self._histogram.bins)
        return Scores(
            words=words,
            frequency=frequency,
            documents=documents,
            idf=idf,
            ridf=ridf,
            xi=frequency - documents,
            z=measures.z_measure(frequency / total, second / total, third / total),
            gain=measures.gain(documents, total),
            mixture=mixture,
            idf_mixture=idf * mixture,
            # Adding zero turns -0.0 into 0.0.
            idf_ridf=idf * ridf + 0.0,
            total_documents=total,
            total_tokens=self.total_tokens,
        )

    def __repr__(self) -> str:
        return f"<Statistics of {self.total_tokens:,} tokens in {self.total_documents:,} documents>"

    def _number(self, words: list[str]) -> Indices:
        numbers = self._numbers
        return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)

    def _warn_if_weak(self) -> None:
        documents = self.total_documents
        if not documents:
            errors.warn("there are no words to score")
        elif documents < FEWEST_DOCUMENTS:
            errors.warn(
                f"the collection is too small for reliable scores: they compare documents, and "
                f"need about {FEWEST_DOCUMENTS} or more, not {documents}; add text, or cut long "
                "documents up with --passages N (passages=N)"
            )
        elif self.total_tokens < SHORTEST_MEAN_LENGTH * documents:
            errors.warn(
                f"the documents average {self.total_tokens / documents:.0f} tokens, so words "
                "seldom repeat in one and only IDF says much; they were scored as given, but if "
                "they are sentences of running text, join them with --passages N (passages=N)"
            )


def passage_bounds(size: int, length: int) -> Counts:
    """Cut ``size`` tokens into equal passages of about ``length``."""
    if length <= 0:
        raise errors.InputError(f"a passage cannot be {length} tokens long")
    count = max(1, round(size / length))
    return np.arange(count + 1) * size // count


def unsplit(tokens: Tokens) -> Tokens:
    """Put together the pieces of each given token, except across white space."""
    if not tokens.glued.any():
        return tokens
    opens = ~tokens.glued
    opens[1:] |= tokens.starts[1:] != tokens.ends[:-1]
    firsts, numbers = np.flatnonzero(opens), bounds_of(opens)
    places = np.arange(len(opens)) - firsts[numbers[1:] - 1]
    return tokens._replace(
        starts=tokens.starts[firsts],
        ends=np.maximum.reduceat(tokens.ends, firsts),
        keys=np.add.reduceat(mix_all(keys_of(places), tokens.keys), firsts),
        glued=tokens.glued[firsts],
        sentence_bounds=numbers[tokens.sentence_bounds],
    )


def _batches(texts: Iterable[str | Document]) -> Iterator[list[str | Document]]:
    """Texts in lists long enough to scan quickly and short enough to need little memory."""
    batch: list[str | Document] = []
    size = 0
    for item in checked(texts):
        batch.append(item)
        size += len(text_of(item)) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def checked(texts: Iterable[str | Document]) -> Iterator[str | Document]:
    for item in several(texts):
        if not isinstance(item, str | Document):
            raise TypeError(f"expected a string or a Document, not {type(item).__name__}")
        yield item


def text_of(item: str | Document) -> str:
    return item if isinstance(item, str) else item.text
