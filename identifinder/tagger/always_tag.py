"""Names that a user wants found whatever the model thinks."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from identifinder.decoding.search import FIRST, STOP
from identifinder.errors import InputError
from identifinder.support.arrays import Doubles, Indices, Keys, bounds_of, owners_of
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases, match_all, phrases_of, with_and_without_stop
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
        entries = [
            (name, labels.index(label) + 1) for label, names in lists.items() for name in names
        ]
        self._small, self._capitalised = (
            _phrases([entry for entry in entries if (entry[0] == entry[0].lower()) == small])
            for small in (True, False)
        )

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
        capitalised = match_all(self._capitalised, folded, bounds)
        firsts, stops, _ = capitalised.T
        capitals = bounds_of(words.form_keys[ids] != folded)
        caseless = tokens.sentence_case[owners_of(tokens.sentence_bounds)[firsts]] & ch.UPPER == 0
        capitalised = capitalised[caseless | (capitals[stops] > capitals[firsts])]
        glued, rows, free = np.append(tokens.glued, False), [], 0
        matches = [*capitalised.tolist(), *match_all(self._small, folded, bounds).tolist()]
        for first, stop, name_class in sorted(matches, key=lambda match: (match[0], -match[1])):
            if first >= free and not (glued[first] or glued[stop]):
                rows.append((bisect_right(bounds, first) - 1, first, stop, name_class))
                free = stop
        return np.array(rows, np.int32).reshape(-1, 4)


def _phrases(entries: Sequence[tuple[str, int]]) -> Phrases:
    names, sources = with_and_without_stop([name for name, _ in entries])
    return phrases_of(names, np.array([name_class for _, name_class in entries])[sources])
