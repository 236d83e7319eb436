"""Finding a lexicon: by name, by path, or by the words it has to cover."""

import os
from collections import Counter
from collections.abc import Mapping

from identifinder.errors import ModelError
from identifinder.lexicon.contents import KIND, Lexicon
from identifinder.lexicon.languages import language_of_words
from identifinder.lexicon.shipped import shipped_lexicon
from identifinder.support.container import naming, read_container, shipped
from identifinder.support.files import StrPath

_OF_A_LANGUAGE = ("en", "es")
MULTILINGUAL = "multilingual"
SHIPPED = (*_OF_A_LANGUAGE, MULTILINGUAL)

# The rare end of a vocabulary from the web holds the common words of every language.
_COMMON_WORDS = 30_000
_ENOUGH_COVERAGE = 0.5
_UNRIVALLED_COVERAGE = 0.7


def load_lexicon(name_or_path: StrPath) -> Lexicon:
    """Read a shipped lexicon, "en", "es" or "multilingual", or a file."""
    if name_or_path in SHIPPED:
        return shipped_lexicon(shipped(f"{name_or_path}.lex"))
    path = name_or_path
    if not os.path.exists(path):
        raise ModelError(
            f"{os.fspath(path)}: no such lexicon: give {', '.join(SHIPPED)} or the path of a "
            "file made by `identifinder lexicon`"
        )
    metadata, arrays = read_container(path, KIND)
    with naming(path, KIND):
        return Lexicon.from_arrays(metadata, arrays)


def fitting_lexicon(word_counts: Mapping[str, int]) -> Lexicon:
    """The shipped lexicon of the language of these lower-case words, or the multilingual one."""
    language = language_of_words(Counter({w: n for w, n in word_counts.items() if w.isalpha()}))
    if language:
        return load_lexicon(language if language in _OF_A_LANGUAGE else MULTILINGUAL)
    # Titles and search queries have too few function words to go by.
    lexicon = covering_lexicon(word_counts)
    if lexicon and coverage(lexicon, word_counts) > _UNRIVALLED_COVERAGE:
        return lexicon
    return load_lexicon(MULTILINGUAL)


def covering_lexicon(word_counts: Mapping[str, int]) -> Lexicon | None:
    """The shipped lexicon for the language of a text with these words, if there is one."""
    best, to_beat = None, _ENOUGH_COVERAGE
    for name in _OF_A_LANGUAGE:
        lexicon = load_lexicon(name)
        share = coverage(lexicon, word_counts)
        if share > to_beat:
            best, to_beat = lexicon, share
        if share > _UNRIVALLED_COVERAGE:
            break
    return best


def coverage(lexicon: Lexicon, word_counts: Mapping[str, int]) -> float:
    """The share of the words of a text that are among the lexicon's common words."""
    head = lexicon.words.split("\n", _COMMON_WORDS)[:_COMMON_WORDS]
    common = {word.lower() for word in head}
    counts = [(word.lower(), count) for word, count in word_counts.items() if _tells(word)]
    total = sum(count for _, count in counts)
    return sum(count for word, count in counts if word in common) / total if total else 0.0


def _tells(word: str) -> bool:
    """Whether a token shows its language. Short plain ones are in many by chance."""
    return len(word) > 3 and word.isalpha() if word.isascii() else word[0].isalpha()
