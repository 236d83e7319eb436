"""Months, weekdays and currencies from the Unicode CLDR, through Babel."""

import json
import re
from datetime import date
from typing import Any

from identifinder.errors import require
from identifinder.quantities import DATA, LANGUAGES

# The euro's forerunners are still in the archives.
_FIRST_DAY, _LAST_DAY = date(1998, 1, 1), date(2026, 1, 1)
_PLAIN_WORDS = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+)+")


def write_table() -> None:
    core = require("babel.core", "test", "Reading CLDR")
    numbers = require("babel.numbers", "test", "Reading CLDR")

    def used_since(day: date) -> list[str]:
        territories = core.get_global("territory_currencies")
        used = (numbers.get_territory_currencies(each, day, _LAST_DAY) for each in territories)
        return sorted({code for codes in used for code in codes})

    symbols = core.Locale("en").currency_symbols
    codes = used_since(_FIRST_DAY)
    table = {
        "source": f"Unicode CLDR {core.get_cldr_version()}, under the Unicode License v3",
        "codes": codes,
        "signs": {symbols[code]: code for code in codes if len(symbols.get(code, code)) == 1},
    }
    for language in LANGUAGES:
        locale = core.Locale(language)
        names = {
            numbers.get_currency_name(code, count, locale).lower(): code
            for code in used_since(_LAST_DAY)
            for count in (1, 2)
        }
        table[language] = {
            "months": _names(locale.months, "wide"),
            "short_months": _names(locale.months, "abbreviated"),
            "weekdays": list(_names(locale.days, "wide")),
            "short_weekdays": list(_names(locale.days, "abbreviated")),
            # A name of one word, such as "real", may be any other word too: words.toml picks those.
            "currencies": {n: code for n, code in names.items() if _PLAIN_WORDS.fullmatch(n)},
        }
    lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in table.items())
    (DATA / "cldr.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def _names(calendar: Any, width: str) -> dict[str, int]:
    return {
        name.lower().rstrip("."): number
        for context in ("format", "stand-alone")
        for number, name in sorted(calendar[context][width].items())
    }
