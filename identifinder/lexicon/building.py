"""Build a lexicon from raw text."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from identifinder.document import Document
from identifinder.errors import InputError, warn
from identifinder.informativeness import collect
from identifinder.informativeness.statistics import checked
from identifinder.lexicon.contents import DIMENSIONS, Lexicon
from identifinder.lexicon.contexts import context_counts
from identifinder.lexicon.counting import TOTAL, Numbered, WordCounts
from identifinder.lexicon.defaults import DEFAULT_DIMENSIONS, DEFAULT_MAX_WORDS, DEFAULT_MIN_COUNT
from identifinder.lexicon.factoring import left_singular_vectors, weighted
from identifinder.lexicon.traits import capitalisation_trait, informativeness_trait
from identifinder.lexicon.vectors import packed, standardised, unit_rows
from identifinder.support.progress import announce, track
from identifinder.text.batching import batches
from identifinder.text.scanner import scan
from identifinder.text.words import LONGEST_WORD

FEWEST_USEFUL_TOKENS = 100_000


def build_lexicon(
    texts: Iterable[str | Document],
    *,
    name: str = "custom",
    licence: str = "",
    dimensions: int = DEFAULT_DIMENSIONS,
    max_words: int = DEFAULT_MAX_WORDS,
    min_count: int = DEFAULT_MIN_COUNT,
) -> Lexicon:
    """Learn word vectors and statistics from raw text, which is read once.

    Args:
        texts: One item a document. Any entities are ignored.
        name, licence: What ``identifinder info`` shows for a model that holds the lexicon.
        dimensions: The length of the vectors: a multiple of 16, up to 128.
        max_words, min_count: Keep the most frequent words, if they occur so many times.
    """
    if dimensions not in DIMENSIONS:
        raise InputError(f"dimensions must be one of {list(DIMENSIONS)}, not {dimensions}")
    if min(max_words, min_count) < 1:
        raise InputError("the number of words and the least count must both be 1 or more")
    counts = WordCounts()
    # Contexts are counted once the vocabulary is known, and a pipe cannot be read again.
    with tempfile.TemporaryFile() as spool:
        reading = _counted(track(checked(texts), "Reading", "documents"), counts, spool)
        statistics = collect(reading, split_tokens=True, warn=False)
        words = _vocabulary(counts, max_words, min_count)
        announce(f"Finding vectors for {len(words):,} words in {statistics.total_tokens:,} tokens.")
        numbers = [counts.numbers[word] for word in words]
        ranks = np.full(len(counts.numbers), len(words), np.int32)
        ranks[numbers] = np.arange(len(words))
        contexts = context_counts(_replayed(spool), ranks, words)
    vectors = unit_rows(left_singular_vectors(weighted(contexts), dimensions))
    traits = {
        "capitalisation": capitalisation_trait(*counts.counts[numbers, TOTAL + 1 :].T),
        "informativeness": informativeness_trait(statistics.scores(warn=False), words),
    }
    table = np.column_stack(list(traits.values())).astype(np.uint16)
    return Lexicon(
        name, licence, "\n".join(words), packed(standardised(vectors)), table, tuple(traits)
    )


def _counted(
    texts: Iterable[str | Document], counts: WordCounts, spool: IO[bytes]
) -> Iterator[str | Document]:
    """Pass the texts on, once they are counted and their tokens are in the spool."""
    for batch in batches(texts):
        for column in counts.add(scan([passage.content for passage in batch])):
            np.save(spool, column)
        yield from (passage.source for passage in batch if passage.last)


def _replayed(spool: IO[bytes]) -> Iterator[Numbered]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield Numbered(*(np.load(spool) for _ in Numbered._fields))


def _vocabulary(counts: WordCounts, max_words: int, min_count: int) -> list[str]:
    """The most frequent words, with ties in code point order."""
    totals = counts.counts[:, TOTAL].tolist()
    ranked = sorted(
        (-total, word)
        for word, total in zip(counts.numbers, totals, strict=True)
        if total >= min_count and _can_be_stored(word)
    )
    tokens = sum(totals)
    if not ranked:
        cause = f"no word occurs {min_count} times or more" if tokens else "there is no text"
        raise InputError(f"cannot build a lexicon: {cause}")
    if tokens < FEWEST_USEFUL_TOKENS:
        warn(f"a lexicon from {tokens:,} tokens will add little; give it millions if you can")
    return [word for _, word in ranked[:max_words]]


def _can_be_stored(word: str) -> bool:
    return 0 < len(word) <= LONGEST_WORD and word.isprintable()
