"""A language's words that have a value: months, numbers, scales and currencies."""

import json
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from identifinder.quantities import DATA, Language

Meaning = TypeVar("Meaning")


@dataclass(frozen=True)
class Words:
    """In the rules, ``$months`` stands for any word in ``months``, and so on."""

    decimal: str
    months: dict[str, int]
    short_months: dict[str, int]
    weekdays: list[str]
    short_weekdays: list[str]
    days_and_parts: list[str]  # "Montagabend"
    numbers: dict[str, int]
    ordinals: dict[str, int]
    numerals: list[str]
    nth_numerals: list[str]  # "XIXe"
    scales: dict[str, int]  # powers of ten
    short_scales: dict[str, int]
    codes: list[str]
    doubtful_codes: list[str]
    # Each of these gives a currency's code, as words.toml explains.
    signs: dict[str, str]
    dollars: dict[str, str]  # by what stands beside the "$"
    abbreviations: dict[str, str]
    short_abbreviations: list[str]  # without the full stop, which may end the sentence
    currencies: dict[str, str]
    currency_names: dict[str, str]  # in full, so that they name one currency
    shared_currencies: list[list[str]]


@cache
def words_of(language: Language) -> Words:
    cldr, ours = _tables()
    common, own, local = ours["common"], ours[language], cldr[language]
    doubtful = common["doubtful_codes"].split()
    months = local["months"] | _meanings(own.get("months", {}), int)
    short_months = local["short_months"] | _meanings(own.get("short_months", {}), int)
    weekdays = [*local["weekdays"], *own.get("weekdays", "").split()]
    short_weekdays = [*local["short_weekdays"], *own.get("short_weekdays", "").split()]
    abbreviations = _meanings(common["abbreviations"], str) | _meanings(own["abbreviations"], str)
    return Words(
        decimal=own["decimal"],
        months=_unaccented(months),
        short_months={
            word + stop: number
            for word, number in _unaccented(short_months).items()
            for stop in ("", ".")
            if word not in _unaccented(months)
        },
        weekdays=list(_unaccented(dict.fromkeys(weekdays))),
        short_weekdays=[word + stop for word in short_weekdays for stop in ("", ".")],
        days_and_parts=[
            day + part for day in weekdays for part in own.get("parts_of_day", "").split()
        ],
        numbers=_unaccented(_counted(own["numbers"])),
        ordinals=_counted(own["ordinals"]),
        numerals=common["numerals"].split(),
        nth_numerals=[
            n + end
            for n in f"{common['numerals']} {common['numerals'].lower()}".split()
            for end in own.get("nth", [])
        ],
        scales=_unaccented(_meanings(own["scales"], int)),
        short_scales=_meanings(own["short_scales"], int),
        codes=[code for code in cldr["codes"] if code not in doubtful],
        doubtful_codes=doubtful,
        signs=cldr["signs"] | common["signs"] | {"$": own["dollar"]},
        dollars=_meanings(common["dollars"], str),
        abbreviations=abbreviations,
        short_abbreviations=[word for word in abbreviations if not word.endswith(".")],
        currencies=_unaccented(_meanings(own["currencies"], str)),
        currency_names=local["currencies"],
        shared_currencies=[codes.split() for codes in common["shared_currencies"]],
    )


@cache
def _tables() -> tuple[Any, Any]:
    ours = tomllib.loads((DATA / "words.toml").read_text("utf-8"))
    return json.loads((DATA / "cldr.json").read_bytes()), ours


def _meanings(table: dict[str, str], read: Any) -> dict[str, Any]:
    return {w.replace("_", " "): read(key) for key, words in table.items() for w in words.split()}


def _counted(words: str) -> dict[str, int]:
    """Each word is one more than the last, unless a figure comes before it."""
    values, value = {}, 0
    for word in words.split():
        if word.isdigit():
            value = int(word)
        else:
            values.update(dict.fromkeys(word.split("/"), value))
            value += 1
    return values


def _unaccented(words: dict[str, Meaning]) -> dict[str, Meaning]:
    """With each word also as a keyboard without accents types it."""
    bare = {
        "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        ): value
        for word, value in words.items()
    }
    return bare | words
