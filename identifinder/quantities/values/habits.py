"""How a document writes its quantities, as far as its unambiguous ones show."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from identifinder.quantities import DateOrder, Language
from identifinder.quantities.values.currencies import currency_in

DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)$")
MERIDIEM = re.compile(r"(?<![a-z])([ap])\.? ?m\b\.?")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_GROUPED = re.compile(r"\d([.,])\d{3}[.,]\d")
_FULL_CLOCK = re.compile(r"(?:0\d|1[3-9]|2\d):")


@dataclass
class Habits:
    """``quantities`` has the label and the plain text of each of a document's."""

    quantities: Iterable[tuple[str, str]]
    language: Language
    date_order: DateOrder | None

    def order_with(self, separator: str) -> DateOrder | None:
        """Only English leaves it open, but a document may go against its language."""
        shown = {order for mark, order in self._orders if mark == separator}
        shown.update(() if self.language == "en" else ["dmy"])
        return self.date_order or (shown.pop() if len(shown) == 1 else None)

    @cached_property
    def years(self) -> dict[str, str | None]:
        """The year that two digits stand for, if the document has just one such in full."""
        years: dict[str, str | None] = {}
        for year in {year for text in self._texts("DATE") for year in _YEAR.findall(text)}:
            years[year[2:]] = None if year[2:] in years else year
        return years

    @cached_property
    def thousands_marks(self) -> set[str]:
        return {mark for text in self._texts("MONEY") for mark in _GROUPED.findall(text)}

    @cached_property
    def currencies(self) -> set[str]:
        """Those that the document names beyond doubt."""
        found = (currency_in(text, self.language) for text in set(self._texts("MONEY")))
        return {currency.code for currency in found if currency.is_exact}

    @cached_property
    def has_meridiems(self) -> bool:
        return any(map(MERIDIEM.search, self._texts("TIME")))

    @cached_property
    def has_full_clocks(self) -> bool:
        return any(map(_FULL_CLOCK.match, self._texts("TIME")))

    @cached_property
    def _orders(self) -> set[tuple[str, DateOrder]]:
        return {
            (match[2], "dmy" if int(match[1]) > 12 else "mdy")
            for match in map(DAY_AND_MONTH.search, self._texts("DATE"))
            if match and (int(match[1]) > 12) != (int(match[3]) > 12)
        }

    def _texts(self, label: str) -> list[str]:
        return [text for own, text in self.quantities if own == label]
