"""Names that a user wants found whatever the model thinks."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from identifinder.arrays import Doubles, Indices, Keys, bounds_of, owners_of
from identifinder.decoding.search import FIRST, STOP
from identifinder.errors import InputError
from identifinder.text import characters as ch
from identifinder.text.phrases import match_all, phrases_of
from identifinder.text.scanner import Tokens
from identifinder.text.vocabulary import vocabulary

NameLists = Mapping[str, Iterable[str]]


def checked_lists(lists: NameLists) -> dict[str, list[str]]:
    checked = {}
    for label, names in lists.items():
        checked[label] = [] if isinstance(names, str) else list(names)
        strings = all(isinstance(item, str) for item in (label, *checked[label]))
        if isinstance(names, str) or not strings or not label:
            raise InputError(f"the name list {label!r} needs a label and a list of strings")
    return checked


class AlwaysTag:
    """A listed name matches in any case, but one with a capital does not match a word in lower
    case where the sentence uses capitals: "Apple" is found in "APPLE", and not in "An apple".
    """

    def __init__(self, lists: Mapping[str, Sequence[str]], labels: Sequence[str]) -> None:
        # Lower-case entries go first, since they match more and the first of equals counts.
        entries = sorted(
            (name != name.lower(), index, labels.index(label) + 1, name)
            for index, (label, names) in enumerate(lists.items())
            for name in names
        )
        self._has_capital = np.array([entry[0] for entry in entries], np.bool_)
        self._classes = np.array([entry[2] for entry in entries], np.int32)
        self._phrases = phrases_of([entry[3] for entry in entries], np.arange(len(entries)) + 1)

    def apply(
        self, tokens: Tokens, names: Indices, confidences: Doubles | None
    ) -> tuple[Indices, Doubles | None]:
        """Put the listed names among ``names``, in place of any that they overlap."""
        listed = self._matches(tokens)
        before = np.searchsorted(listed[:, STOP], names[:, FIRST], side="right")
        kept = before == np.searchsorted(listed[:, FIRST], names[:, STOP])
        merged = np.concatenate([names[kept], listed])
        order = np.argsort(merged[:, FIRST])
        if confidences is not None:
            confidences = np.append(confidences[kept], np.ones(len(listed)))[order]
        return merged[order], confidences

    def _matches(self, tokens: Tokens) -> Indices:
        ids, _, words = vocabulary(tokens)
        folded: Keys = words.folded_keys[ids]
        bounds = tokens.sentence_bounds[tokens.document_bounds]
        firsts, stops, values = match_all(self._phrases, folded, bounds).T
        capitals = bounds_of(words.form_keys[ids] != folded)
        cased = tokens.sentence_case[owners_of(tokens.sentence_bounds)[firsts]] & ch.UPPER != 0
        miscased = self._has_capital[values - 1] & cased & (capitals[stops] == capitals[firsts])
        glued = np.append(tokens.glued, False)
        documents = np.searchsorted(bounds, firsts, side="right") - 1
        rows = np.column_stack([documents, firsts, stops, self._classes[values - 1]])
        return np.asarray(rows[~(miscased | glued[firsts] | glued[stops])], np.int32)
