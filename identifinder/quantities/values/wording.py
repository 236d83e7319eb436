"""A quantity's text in one plain spelling, and its numbers in figures."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache

from identifinder.quantities import Language, atoms
from identifinder.quantities.words import words_of
from identifinder.text.repair import repaired

_LINKS = r"(?:[ -](?:(?:and|y|et|e|und)[ -])?)"


@lru_cache(1 << 14)
def plainly(text: str) -> str:
    """In lower case, with single spaces."""
    if not text.isascii() or "&" in text or "\n" in text:
        text = unicodedata.normalize("NFC", repaired(text))
        text = "".join(" " if unicodedata.category(c) == "Cf" else c for c in atoms.folded(text))
    return " ".join(text.lower().split())


def any_of(words: Iterable[str]) -> str:
    """A regular expression for the longest of these that is not part of a longer word."""
    longest_first = sorted({word.lower() for word in words}, key=lambda word: (-len(word), word))
    return rf"(?<![^\W\d])(?:{'|'.join(map(re.escape, longest_first))})(?![^\W\d])"


def in_figures(text: str, language: Language) -> str:
    """With each number that is spelled out, and can be read in one way only, in figures."""
    word, run = _number_words(language)

    def figures(match: re.Match[str]) -> str:
        number = _spelled(word.findall(match[0]), language)
        return match[0] if number is None else str(number)

    return run.sub(figures, text)


@cache
def _number_words(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    words = words_of(language)
    word = any_of([*words.numbers, *words.ordinals, *words.scales])
    # A scale may open a number if it needs no "one" before it, as "mil" does not.
    small_scales = (scale for scale, power in words.scales.items() if power <= 3)
    first = any_of([*words.numbers, *words.ordinals, *small_scales])
    return re.compile(word), re.compile(rf"(?<!\d)(?<!\d[ -]){first}(?:{_LINKS}{word})*")


def _spelled(parts: list[str], language: Language) -> int | None:
    words = words_of(language)
    total = group = 0
    for part in parts:
        if part not in words.scales:
            value = words.numbers.get(part, words.ordinals.get(part, 0))
            # "Two fifty" is a price or a time. French counts on from ten, sixty and eighty.
            tens = (20 if group % 100 in (60, 80) else 10) if language == "fr" else 10
            room = 1000 if not group else 100 if not group % 100 else tens * (not group % 10)
            if group and value >= room:
                return None
            group += value
        elif (scale := 10 ** words.scales[part]) == 100:
            group = (group or 1) * scale
        elif scale > total:
            total, group = (total + group or 1) * scale, 0
        else:
            total, group = total + (group or 1) * scale, 0
    return total + group


def written(number: Decimal) -> str:
    """With no exponent and no trailing zeros."""
    figures = f"{number:f}"
    return figures.rstrip("0").rstrip(".") if "." in figures else figures
