"""Telling the user when a shipped model is given text in another language."""

from collections.abc import Sequence

from identifinder.document import Document
from identifinder.errors import warn
from identifinder.lexicon.languages import LANGUAGES, language_of, other_language

_ENOUGH_CHARACTERS = 5_000
# A little of many texts says more about a collection than much of its first.
_MOST_TEXTS, _LEAST_OF_EACH = 100, 200
# A shorter one counts as this long, since the whole sample is read again for each.
_SHORT_TEXT = 50


class LanguageWatch:
    """Reads the first texts that a model meets, until their language is plain or they are many."""

    def __init__(self, language: str) -> None:
        self._language, self._done = language, False
        self._sample: list[str] = []

    def __call__(self, texts: Sequence[str | Document]) -> None:
        if self._done or not texts:
            return
        room = max(_ENOUGH_CHARACTERS // len(texts), _LEAST_OF_EACH)
        self._sample += [(t if isinstance(t, str) else t.text)[:room] for t in texts[:_MOST_TEXTS]]
        sample = self._sample
        shipped = language_of(sample)
        found = LANGUAGES[shipped] if shipped else other_language(sample)
        if found or sum(max(len(text), _SHORT_TEXT) for text in sample) >= _ENOUGH_CHARACTERS:
            self._done, self._sample = True, []
        if found and shipped != self._language:
            advice = (
                f"use the model {shipped} (-m {shipped})"
                if shipped
                else "no shipped model fits, so train one on your own labels"
            )
            warn(
                f"the text seems to be {found}, and the model {self._language} is for "
                f"{LANGUAGES[self._language]}: {advice}"
            )
