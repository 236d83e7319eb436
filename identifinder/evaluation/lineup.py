"""Putting predictions on the gold documents' texts."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, zip_longest

from identifinder.document import Document, Entity
from identifinder.errors import InputError

_WORD = re.compile(r"\S+")
_EXCERPT = 30


def line_up(gold: Sequence[Document], predicted: Sequence[Document]) -> list[list[Entity]]:
    """The predicted entities of each gold document, with offsets into the gold text.

    Other systems re-space text and cut it into other documents, so only the characters that are
    not white space must agree. Documents that carry the gold ids may come in any order.
    """
    if not _same_texts(gold, predicted):
        predicted = _in_gold_order(gold, predicted)
    if _same_texts(gold, predicted):
        return [document.entities for document in predicted]

    target, source = _Unspaced(gold), _Unspaced(predicted)
    if target.text != source.text:
        raise InputError(_first_difference(target, source))
    moved: list[list[Entity]] = [[] for _ in gold]
    for number, document in enumerate(predicted):
        for entity in document.entities:
            first = source.position(number, entity.start)
            last = source.position(number, entity.end) - 1
            if last < first:
                raise InputError(
                    f"predicted {_name(predicted, number)} has a {entity.label} "
                    f"of white space only, at {entity.start}"
                )
            home, start = target.place(first)
            end_home, end = target.place(last)
            # A name that runs into the next gold document stays too long, and so stays wrong.
            end = end + 1 if end_home == home else len(gold[home].text) + 1
            text = gold[home].text[start:end]
            moved[home].append(Entity(start, end, entity.label, text, entity.confidence))
    return moved


def _same_texts(gold: Sequence[Document], predicted: Sequence[Document]) -> bool:
    return len(gold) == len(predicted) and all(
        ours.text == theirs.text for ours, theirs in zip(gold, predicted, strict=True)
    )


def _in_gold_order(gold: Sequence[Document], predicted: Sequence[Document]) -> Sequence[Document]:
    by_id = {str(document.id): document for document in predicted if document.id is not None}
    ids = [str(document.id) for document in gold]
    if len(by_id) == len(predicted) == len(ids) and by_id.keys() == set(ids):
        return [by_id[id] for id in ids]
    return predicted


class _Unspaced:
    """Documents as one string without white space, and the way between the two."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._places: list[tuple[int, int]] = []
        words = []
        for number, document in enumerate(documents):
            for word in _WORD.finditer(document.text):
                self._places.append((number, word.start()))
                words.append(word[0])
        self.text = "".join(words)
        self._starts = list(accumulate(map(len, words), initial=0))

    def position(self, number: int, offset: int) -> int:
        """How many characters of the string come before an offset into a document."""
        word = bisect_right(self._places, (number, offset)) - 1
        if word < 0 or self._places[word][0] != number:
            return self._starts[word + 1]
        return min(self._starts[word] + offset - self._places[word][1], self._starts[word + 1])

    def place(self, position: int) -> tuple[int, int]:
        """The document and the offset of one character of the string."""
        word = bisect_right(self._starts, position) - 1
        number, start = self._places[word]
        return number, start + position - self._starts[word]

    def describe(self, position: int) -> str:
        if position == len(self.text):
            count = len(self.documents)
            return f"ends after {count:,} document{'s' * (count != 1)}"
        number, offset = self.place(position)
        excerpt = self.documents[number].text[max(0, offset - _EXCERPT) : offset + _EXCERPT]
        return f"has {excerpt!r} in {_name(self.documents, number)}"


def _first_difference(gold: _Unspaced, predicted: _Unspaced) -> str:
    pairs = enumerate(zip_longest(gold.text, predicted.text))
    position = next(position for position, (ours, theirs) in pairs if ours != theirs)
    return (
        f"the predictions are not for the gold texts: the gold side {gold.describe(position)}, "
        f"where the predicted side {predicted.describe(position)}"
    )


def _name(documents: Sequence[Document], number: int) -> str:
    id = documents[number].id
    return f"document {number + 1}" + ("" if id is None else f" (id {id})")
