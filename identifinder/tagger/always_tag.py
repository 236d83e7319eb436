"""Lists of names that a user wants found, or left alone, whatever the model thinks."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from identifinder.errors import InputError
from identifinder.support.arrays import Indices, Keys, bounds_of, owners_of
from identifinder.text import characters as ch
from identifinder.text.case import recase_text
from identifinder.text.phrases import Phrases, match_all, phrases_of, with_and_without_stop
from identifinder.text.scanner import Tokens, text_spans
from identifinder.text.vocabulary import vocabulary

NameLists = Mapping[str, Iterable[str]]
# A document's place in its batch, a span of its text, and a label's number.
Row = tuple[int, int, int, int]


def checked_lists(lists: NameLists) -> dict[str, list[str]]:
    checked = {}
    for label, names in lists.items():
        checked[label] = [] if isinstance(names, str) else list(names)
        strings = all(isinstance(item, str) for item in (label, *checked[label]))
        if isinstance(names, str) or not strings or not label:
            raise InputError(f"the name list {label!r} needs a label and a list of strings")
    return checked


class NameList:
    """A listed name matches in any case, but one with a capital does not match a word in lower
    case where the sentence uses capitals: "Apple" is found in "APPLE", and not in "An apple".

    Args:
        entries: Names, each with its label's number.
        case: The case into which the model puts its text, if it does.
        version: Of the scanner's rules.
    """

    def __init__(self, entries: Sequence[tuple[str, int]], case: str | None, version: int) -> None:
        if case:
            entries = [(recase_text(name, case), label) for name, label in entries]
        self._small, self._capitalised = (
            _phrases(
                [entry for entry in entries if (entry[0] == entry[0].lower()) == small], version
            )
            for small in (True, False)
        )

    def find(self, tokens: Tokens) -> list[Row]:
        """The leftmost and longest matches, in order."""
        ids, _, words = vocabulary(tokens)
        folded: Keys = words.folded_keys[ids]
        bounds = _paragraph_bounds(tokens)
        capitalised = match_all(self._capitalised, folded, bounds)
        firsts, stops, _ = capitalised.T
        capitals = bounds_of(words.form_keys[ids] != folded)
        caseless = tokens.sentence_case[owners_of(tokens.sentence_bounds)[firsts]] & ch.UPPER == 0
        capitalised = capitalised[caseless | (capitals[stops] > capitals[firsts])]
        glued, kept, free = np.append(tokens.glued, False), [], 0
        matches = [*capitalised.tolist(), *match_all(self._small, folded, bounds).tolist()]
        for first, stop, value in sorted(matches, key=lambda match: (match[0], -match[1])):
            if first >= free and not (glued[first] or glued[stop]):
                kept.append((first, stop, value))
                free = stop
        firsts, stops, values = np.array(kept, np.int32).reshape(-1, 3).T
        documents = np.searchsorted(tokens.offsets, tokens.starts[firsts], "right") - 1
        spans = text_spans(tokens, documents, tokens.starts[firsts], tokens.ends[stops - 1])
        columns = documents, *spans, values - 1
        return list(zip(*(column.tolist() for column in columns), strict=True))


def _paragraph_bounds(tokens: Tokens) -> Indices:
    """A listed name may hold a full stop, so only a blank line or a text's end cuts it off."""
    joined = ch.decode(tokens.codes)
    firsts = tokens.sentence_bounds[1:-1]
    gaps = zip(tokens.ends[firsts - 1].tolist(), tokens.starts[firsts].tolist(), strict=True)
    blank = [len(f"{joined[start:end]}.".splitlines()) > 2 for start, end in gaps]
    return np.union1d(firsts[np.array(blank, bool)], tokens.sentence_bounds[tokens.document_bounds])


def _phrases(entries: Sequence[tuple[str, int]], version: int) -> Phrases:
    names, sources = with_and_without_stop([name for name, _ in entries], version)
    return phrases_of(names, np.array([label + 1 for _, label in entries])[sources], version)
