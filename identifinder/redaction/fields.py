"""Which fields of a row are searched, and what their names say."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from identifinder.errors import InputError, warn
from identifinder.formats.columns.table_shape import plain_name
from identifinder.formats.io.findings import quoted
from identifinder.formats.records.json_fields import TEXT_NAMES
from identifinder.redaction.finding import classes
from identifinder.redaction.finding.finder import COPIES_ONLY, SEARCHED

Path = tuple[str, ...]  # the keys that lead to a value, whatever lists lie between them

TOKEN_LISTS = frozenset(["tokens", "words", "tokenized_text"])
_TEXTS = frozenset([*TEXT_NAMES, *TOKEN_LISTS, "note", "notes", ""])
# A field with such a name holds nothing but its class, whatever its value looks like.
_TELLING_NAMES = {
    r"(first|last|middle|full|given|family|sur|nick|maiden|patient|customer|contact)_?name|name"
    r"|patient|nombre|apellidos?|vorname|nachname|nom|prénom|nome|sobrenome": classes.PERSON,
    r"(.*_)?(tele)?(phone|mobile|fax|tel)(_?(number|no))?|tel[eé]fon[oe]?": classes.PHONE,
    r"(.*_)?e_?mail(_?address)?|correo": classes.EMAIL,
    r"((home|street|postal|billing|shipping)_?)?(address|street)(_?(line)?_?\d)?": classes.ADDRESS,
    r"zip(_?code)?|post(al)?_?code|plz": classes.POSTCODE,
    r"city|town|ciudad|ville|cidade": classes.LOCATION,
    r"dob|birth_?(date|day)|date_?of_?birth": classes.DATE,
    r"mrn|ssn|nhs(_?number)?|passport(_?number)?|user_?name|password"
    r"|(patient|customer|member|account|employee)_?(id|number|no)": classes.ID,
    r"iban": classes.BANK,
    r"(credit_?)?card_?(number|no)|credit_?card": classes.CARD,
    r"(.*_)?ip(_?address)?": classes.IP,
    r"age|edad|alter|idade": classes.AGE,
    r"(.*_)?(name|subject|title|summary|description|comments?|notes?|text|message|body)"
    r"|customer|client|contact|author|sender|recipient|speaker|from|to|cc": SEARCHED,
}
_MOST_NAMED = 40


class Fields:
    """The user's choice of columns or keys. With none, their names and contents decide.

    Attributes:
        passed_over: The fields so far that only lose copies of what is hidden elsewhere.
    """

    def __init__(self, chosen: Sequence[str] = ()) -> None:
        self.chosen = [chosen] if isinstance(chosen, str) else list(chosen)
        self.passed_over: dict[str, None] = {}
        self._unmet = set(self.chosen) - {"*"}
        self.is_searched = lru_cache(1 << 12)(self._is_searched)

    def way(self, path: Path, is_searched: bool) -> int:
        """Unless the user has chosen, a field with a telling name is searched in any case."""
        told = _way_by_name(path[-1] if path else "")
        if is_searched:
            return SEARCHED if told == COPIES_ONLY else told
        return COPIES_ONLY if self.chosen else told

    def is_whole(self, path: Path) -> bool:
        """Whether all of a field is a secret. pandas makes floats of such numbers as postcodes."""
        return self.way(path, self.is_searched(path)) >= 0

    def ways(self, names: Sequence[str], prose: Sequence[int] = ()) -> list[int]:
        """For the columns of a table. ``prose`` are those that read like text.

        A table that has none of the chosen columns is treated as if there were no choice.
        """
        numbered = {str(number) for number in range(1, len(names) + 1)} - set(names)
        self._unmet -= numbered
        searched = [
            self.is_searched((name,)) or str(number) in numbered.intersection(self.chosen)
            for number, name in enumerate(names, 1)
        ]
        if not (self.chosen and any(searched)):
            likely = [plain_name(name) in _TEXTS or n in prose for n, name in enumerate(names)]
            searched = likely if any(likely) else [True] * len(names)
        ways = [self.way((name,), each) for name, each in zip(names, searched, strict=True)]
        for number, (name, way) in enumerate(zip(names, ways, strict=True), 1):
            if way == COPIES_ONLY:
                self.pass_over(name or f"column {number}")
        return ways

    def likeliest_text(self) -> str | None:
        names = [name for name in self.chosen if name != "*"]
        return min(names, key=lambda name: plain_name(name) not in _TEXTS, default=None)

    def pass_over(self, name: str) -> None:
        if len(self.passed_over) <= _MOST_NAMED:
            self.passed_over[name] = None

    def check_met(self, names: Iterable[str] = (), but: str | None = None) -> None:
        """A slip in a column's name must not leave that column readable."""
        if unmet := sorted(self._unmet - {but}):
            there = f"; there are {listed(names)}" if names else ""
            raise InputError(f"there is no column or key {listed(unmet)}{there}")

    def warn(self, unread: Sequence[str] = ()) -> None:
        if unread:
            warn(f"not looked at, since they hold no strings: {listed(unread)}")
        if self.passed_over:
            warn(
                f"not searched, and only cleared of copies of hidden text: "
                f"{listed(self.passed_over)}; choose what is searched with --columns"
            )

    def _is_searched(self, path: Path) -> bool:
        if not self.chosen:
            return plain_name(path[-1] if path else "") in _TEXTS or path == ("data",)
        spellings = {*path, *(".".join(path[:stop]) for stop in range(2, len(path) + 1))}
        plain = set(map(plain_name, spellings))
        met = {
            name for name in self.chosen if name in spellings or plain_name(name) in plain - {""}
        }
        self._unmet -= met
        return bool(met) or "*" in self.chosen


def listed(names: Iterable[str]) -> str:
    shown = [quoted(name, 30) for name in names]
    return ", ".join(shown[:_MOST_NAMED]) + " and more" * (len(shown) > _MOST_NAMED)


@lru_cache(1 << 10)
def _way_by_name(name: str) -> int:
    plain = plain_name(name)
    fitting = (kind for pattern, kind in _TELLING_NAMES.items() if re.fullmatch(pattern, plain))
    return next(fitting, COPIES_ONLY)
