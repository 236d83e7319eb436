"""Finding a language's dates, times, sums and percentages, with a model's names or without."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from identifinder.document import Document, Entity
from identifinder.kernels.jit import bound, specialised
from identifinder.kernels.packing import pack
from identifinder.kernels.tables import sieve_of, table_of
from identifinder.quantities import DATA, LABELS, Language
from identifinder.quantities.matching import END, LABEL, NONE, START, Automaton, find_matches
from identifinder.quantities.merging import SOURCE, Merger, merge
from identifinder.quantities.reading import Alphabet
from identifinder.support.arrays import Doubles, Indices, Keys
from identifinder.text.repair import in_text
from identifinder.text.scanner import Tokens, any_segmented, scan

# Far more room than the openers need: each false alarm is a word that is read for nothing.
_SIEVE_KEYS = (1 << 14) - 1
# For OTHER_RULE and SURE_RULE.
_CONFIDENCES = (0.95, 0.99)


def find(text: str, language: Language = "en") -> list[Entity]:
    """What the rules alone find in a text."""
    tokens = scan([text], repaired=True)
    matches = quantities_alone(language).matches(tokens)
    starts, ends = (in_text(tokens.edits, matches[:, edge]).tolist() for edge in (START, END))
    return [
        Entity(start, end, LABELS[label], text[start:end])
        for start, end, label in zip(starts, ends, matches[:, LABEL].tolist(), strict=True)
        if label != NONE
    ]


@cache
def quantities_alone(language: Language) -> "Quantities":
    return Quantities(language, LABELS)


class Quantities:
    """A language's rules, as part of a tagger that has these ``labels``."""

    def __init__(self, language: Language, labels: Sequence[str]) -> None:
        automaton = _automaton(language)
        self.labels = ("", *labels)
        classes = np.array([self.labels.index(label) for label in LABELS], np.int32)
        self.automaton, self.merger = pack(automaton), pack(Merger(automaton.alphabet, classes))

    def matches(self, tokens: Tokens) -> Indices:
        """``[match, (start, end, label, is sure)]``, with offsets into ``tokens.codes``."""
        return self._matches(pack(tokens), len(tokens.keys))

    def added(
        self, texts: Sequence[str | Document], tokens: Tokens, names: Indices, sure: Doubles | None
    ) -> tuple[Indices, Doubles | None]:
        """A search's names and their confidences, with the quantities among them.

        The rows have offsets into the codes in place of tokens, since a token may hold several.
        """
        packed = pack(tokens)
        matches = self._matches(packed, len(tokens.keys))
        if any_segmented(texts):
            matches = matches[_fit_what_is_given(texts, tokens, matches)]
        spans = np.empty((len(names) + len(matches), SOURCE + 1), np.int32)
        spans = spans[: merge(self.merger, packed, spans, names, matches)]
        if sure is not None:
            sure = np.append(sure, _CONFIDENCES)[spans[:, SOURCE]]
        return spans[:, :SOURCE], sure

    def _matches(self, packed: Tokens, token_count: int) -> Indices:
        # Room for the most that there could be would cost more to map than the search takes.
        count = token_count // 8 + 16
        while True:
            matches = np.empty((count + 1, 4), np.int32)
            count = find_matches(self.automaton, packed, matches)
            if count < len(matches):
                return matches[:count]


class ShortTexts:
    """One thread's ``Quantities`` for single texts, each tagged into the same arrays."""

    def __init__(self, quantities: Quantities, tokens: Tokens, names: Indices) -> None:
        self._labels, self._names, self._offsets = quantities.labels, names, tokens.offsets.data
        self._matches = np.empty((len(tokens.codes), 4), np.int32)
        self._spans = np.empty((len(tokens.codes), SOURCE + 1), np.int32)
        self._find = bound(find_matches, quantities.automaton, pack(tokens), self._matches)
        fixed = quantities.merger, pack(tokens), self._spans
        self._merge = partial(specialised(merge, *fixed, names, self._matches), *fixed)

    def entities(self, text: str, name_count: int) -> list[Entity] | None:
        """The names and the quantities, or None if no rule has anything to say."""
        self._offsets[1] = len(text) + 1
        if not (count := self._find()):
            return None
        count = self._merge(self._names[:name_count], self._matches[:count])
        return [
            Entity(start, end, self._labels[name_class], text[start:end])
            for _, start, end, name_class, _ in self._spans[:count].tolist()
        ]


@cache
def _automaton(language: Language) -> Automaton:
    with np.load(DATA / f"{language}.npz") as stored:
        characters = stored["characters"] ^ np.arange(0x10000, dtype=np.uint32)
        openers = _first_keys(stored["openers"].tobytes().decode())
        return Automaton(
            Alphabet(characters, table_of(stored["keys"], stored["rows"]), stored["classes"]),
            openers=sieve_of(np.resize(openers, max(len(openers), _SIEVE_KEYS))),
            **{name: stored[name] for name in ("gaps", "moves", "verdicts", "rules")},
        )


def _fit_what_is_given(
    texts: Sequence[str | Document], tokens: Tokens, matches: Indices
) -> Indices:
    """The matches that cut no token and cross no sentence's end that a document came with."""
    starts, ends = matches[:, START], matches[:, END]
    owners = np.searchsorted(tokens.offsets, starts, "right") - 1
    given = [
        (False, False) if isinstance(t, str) else (t.tokens is not None, t.sentences is not None)
        for t in texts
    ]
    has_tokens, has_sentences = np.array(given)[owners].T
    firsts = np.searchsorted(tokens.starts, starts, "right") - 1
    lasts = np.searchsorted(tokens.starts, ends) - 1
    glued = np.append(tokens.glued, False)
    cuts = (tokens.starts[firsts] != starts) | (tokens.ends[lasts] != ends)
    cuts |= glued[firsts] | glued[lasts + 1]
    sentences = np.searchsorted(tokens.sentence_bounds, [firsts, lasts], "right")
    unfit = has_tokens & cuts | has_sentences & (sentences[0] != sentences[1])
    return np.flatnonzero(~unfit | (matches[:, LABEL] == NONE)).astype(np.int32)


def _first_keys(words: str) -> Keys:
    """The scanner says what the words' tokens are, since some take a full stop in."""
    tokens = scan([f" {words} {words.replace(' ', '. 1 ')}. 1"])
    return tokens.keys.compress(tokens.codes[tokens.starts - 1] == ord(" "))
