"""Every score of every word, as columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from identifinder.errors import InputError
from identifinder.support.arrays import Array, Counts, Doubles, bounds_of
from identifinder.text import characters
from identifinder.text.scanner import room_for_tokens
from identifinder.text.vocabulary import folded_words

COLUMNS = (
    "frequency",
    "documents",
    "idf",
    "ridf",
    "xi",
    "z",
    "gain",
    "mixture",
    "idf_mixture",
    "idf_ridf",
)

Row = dict[str, str | int | float]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scores:
    """A collection's case-folded words in code point order, and an array beside them per score.

    ``scores["London"]`` is one word's row, as a dict.

    Attributes:
        frequency, documents: How often each word occurs, and in how many documents.
        total_documents, total_tokens: The size of the collection.
    """

    words: list[str]
    frequency: Counts
    documents: Counts
    idf: Doubles
    ridf: Doubles
    xi: Counts
    z: Doubles
    gain: Doubles
    mixture: Doubles
    idf_mixture: Doubles
    idf_ridf: Doubles
    total_documents: int
    total_tokens: int

    def column(self, name: str) -> Array:
        if name not in COLUMNS:
            raise InputError(f"no score is called {name!r}; choose from {', '.join(COLUMNS)}")
        values: Array = getattr(self, name)
        return values

    def find(self, words: Iterable[str]) -> Counts:
        """The place of each word, in whatever case it is given; -1 for one that never occurs."""
        places = self._places
        return np.array([places.get(word, -1) for word in _folded(words)], np.int64)

    def ranking(self, by: str = "idf_mixture") -> Counts:
        """Places from the highest score down. Ties go to the more frequent word, then the first."""
        return np.lexsort((-self.frequency, -self.column(by)))

    def top(self, count: int = 20, by: str = "idf_mixture") -> list[Row]:
        """The rows of the ``count`` highest-scoring words."""
        return [self._row(place) for place in self.ranking(by)[:count]]

    def __getitem__(self, word: str) -> Row:
        return self._row(self._places[_folded([word])[0]])

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and _folded([word])[0] in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Scores of {len(self):,} words in {self.total_documents:,} documents>"

    @cached_property
    def _places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}

    def _row(self, place: int) -> Row:
        values = {name: self.column(name)[place].item() for name in COLUMNS}
        return {"word": self.words[place], **values}


def _folded(words: Iterable[str]) -> list[str]:
    """Words as the statistics spell them: case-folded, accents composed, quotes plain."""
    lines = [word.replace("\n", " ") for word in words]
    text = "\n".join(lines)
    codes = characters.encode(text)
    bounds = bounds_of([len(line) + 1 for line in lines])
    tokens = room_for_tokens(codes, characters.table_for(text, codes), bounds)
    tokens = tokens._replace(starts=bounds[:-1], ends=bounds[1:] - 1)
    return folded_words(tokens, np.arange(len(lines), dtype=np.int32))
