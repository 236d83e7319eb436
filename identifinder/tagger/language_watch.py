"""Telling the user when a shipped model is given text that another was made for."""

from collections.abc import Sequence

from identifinder.document import Document
from identifinder.errors import warn
from identifinder.lexicon.languages import LANGUAGES, language_of

_ENOUGH_CHARACTERS = 5_000
# A little of many texts says more about a collection than much of its first.
_MOST_TEXTS, _LEAST_OF_EACH = 100, 200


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
        found = language_of(self._sample)
        read = sum(len(text) + 1 for text in self._sample)
        if found or read >= _ENOUGH_CHARACTERS:
            self._done, self._sample = True, []
        if found and found != self._language:
            warn(
                f"the text seems to be {LANGUAGES[found]}, and the model {self._language} is for "
                f"{LANGUAGES[self._language]}: use the model {found} (-m {found})"
            )
