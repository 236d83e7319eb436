"""Which currency a sum is in."""

import re
from collections.abc import Set
from functools import cache, lru_cache
from typing import NamedTuple

from identifinder.quantities import Language
from identifinder.quantities.values.wording import any_of
from identifinder.quantities.words import words_of


class Currency(NamedTuple):
    code: str  # as words.toml explains
    is_exact: bool  # and not a name or a sign that several share
    amount: str  # the rest of the sum


@lru_cache(1 << 14)
def currency_in(text: str, language: Language) -> Currency:
    """A sum may name it twice, as "$5 CAD" does."""
    pattern, meanings = _spellings(language)
    found = {meanings[spelling] for spelling in pattern.findall(text)}
    likeliest = {meaning for meaning in found if meaning[1]} or found
    code, is_exact = likeliest.pop() if len(likeliest) == 1 else ("", False)
    return Currency(code, is_exact, " ".join(pattern.sub(" ", text).split()))


def code_of(currency: Currency, named: Set[str], language: Language) -> str | None:
    """A shared name has its usual meaning, unless the document has ``named`` another of them."""
    usual = currency.code.lstrip("?")
    sharing = [codes for codes in words_of(language).shared_currencies if usual in codes]
    if currency.is_exact or not sharing:
        return usual or None
    candidates = {*named}.intersection(sharing[0]) | ({usual} & {currency.code})
    return candidates.pop() if len(candidates) == 1 else None


@cache
def _spellings(language: Language) -> tuple[re.Pattern[str], dict[str, tuple[str, bool]]]:
    words = words_of(language)
    exact = {code: code for code in (*words.codes, *words.doubtful_codes)} | words.currency_names
    for mark, code in words.dollars.items():
        exact |= dict.fromkeys([f"{mark}$", f"{mark} $", f"${mark}", f"$ {mark}"], code)
    shared = words.abbreviations | words.currencies | words.signs
    meanings = {spelling.lower(): (code, False) for spelling, code in shared.items()}
    meanings |= {spelling.lower(): (code, True) for spelling, code in exact.items()}
    # A sign may follow a scale with no space, as in "5 M€".
    signs = "".join(map(re.escape, words.signs))
    return re.compile(f"{any_of(meanings)}|[{signs}]"), meanings
