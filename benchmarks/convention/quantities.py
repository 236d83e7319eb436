"""Map a teacher's dates, times, sums and percentages to the MUC convention.

The teacher's classes are wider than MUC's: its DATE holds "last year" and "three weeks", its
MONEY "more than $5". The patterns here say which part of such a span is the expression. Those
that can mean nothing else, such as "5 p.m.", count even where the teacher missed them.
"""

import re
from collections.abc import Iterator, Sequence

from benchmarks.convention.mentions import Mention

_SPELLED = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven"
    "|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
)
_NTH = (
    r"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[- ])?(?:first|second|third|fourth|fifth|sixth|seventh"
    r"|eighth|ninth|tenth|eleventh|twelfth|[a-z]+teenth|twentieth))"
)
_FIGURE = r"(?:\d+(?:[.,]\d+)*|\.\d+)(?:-\d+(?:[.,]\d+)*| \d/\d)?"
_SCALE = r"(?:[ -]?(?:(?:m|b|tr)illions?|thousand|crores?|lakhs?|bn|mn|mil|mm|[mbk])\b)"
_NUMBER = (
    rf"(?:{_FIGURE}|(?:(?:half )?a (?=\w+illion|hundred|thousand))?(?:{_SPELLED}|\w+illion)"
    rf"(?:[ -](?:and )?(?:{_SPELLED}))*){_SCALE}?"
)

_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_MONTH = (
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
)
_DAY = r"(?:[0-3]?\d(?:-[0-3]?\d)?(?:st|nd|rd|th)?(?![\w%]|[:.,]\d| ?[ap]\.?m\b))"
_YEAR = r"(?:(?:1\d|20)\d\d(?:[-/]\d{1,4})?(?![\w%]|[:.,]\d{3}))"
_ERA = r"(?-i:B\.C\.(?:E\.)?|A\.D\.|BCE?|AD|CE)"
_DAY_OF_MONTH = rf"(?:{_MONTH} (?:the )?{_DAY}|(?:{_DAY} |{_NTH} of ){_MONTH})"
_CALENDAR_DAY = rf"(?:(?:{_WEEKDAY},? (?:the )?)?{_DAY_OF_MONTH}(?:,? {_YEAR})?)"
_PLAIN_DATE = (
    rf"{_CALENDAR_DAY}|{_MONTH}(?:,| of)? {_YEAR}|{_WEEKDAY}(?: the {_NTH})?"
    r"|(?:(?<=last )|(?<=next )|(?<=this ))(?:spring|summer|autumn|fall|winter)"
    r"|\d\d?[/-]\d\d?[/-](?:19|20)?\d\d|(?:19|20)\d\d-\d\d-\d\d"
)
_DATE = (
    rf"{_PLAIN_DATE}|{_MONTH}|{_NTH}[ -]century(?: {_ERA})?|\d+ {_ERA}|{_ERA} \d+"
    rf"|(?:spring|summer|autumn|fall|winter|(?:{_NTH}|last)[ -]quarter)(?:(?: of)? {_YEAR})?"
    r"|(?:\d\d|['’]|(?<=the ))\d0['’]?s"
    rf"|(?:fiscal (?:year )?|FY ?){_YEAR}|FY ?\d\d|{_YEAR}|\d\d?/\d\d?"
    r"|(?:Christmas|New Year['’]?s)(?: Day| Eve)?|Easter|Thanksgiving|Halloween|Ramadan"
    r"|(?-i:(?:(?:St\. )?[A-Z][a-z]+(?:['’]s)? )(?<!The )Day)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ties"
)

_ZONE = r"(?:(?-i:UTC|GMT|[A-Z]{1,2}[SDE]T|[ECP]T)|(?:local|eastern|pacific|central) time)"
_CLOCK = r"[0-2]?\d(?:[:.][0-5]\d){1,2}"
_PLAIN_TIME = (
    rf"(?:{_CLOCK}(?:-{_CLOCK})?|1?\d(?:-1?\d)?) ?(?:[ap]\.m\b\.?|[ap]m)(?: {_ZONE})?"
    rf"|(?:{_CLOCK}|\d{{4}}) ?{_ZONE}|(?:1?\d|{_SPELLED}) o['’\"] ?clock"
)
_TIME = (
    rf"{_PLAIN_TIME}|[0-2]?\d:[0-5]\d(?::\d\d)?|(?:12 )?(?:noon|midday|midnight)(?: {_ZONE})?"
    rf"|(?:half|quarter)[ -](?:past|to) (?:1?\d|{_SPELLED})|dawn|dusk|sunrise|sunset|sundown"
)

_SIGN = r"(?:(?-i:[A-Z]{1,3} ?(?=\$)(?<!\w\w\w )(?<![^S] ))?[$£€¥₹])"
_CODE = r"(?-i:USD|EUR|GBP|AUD|CAD|NZD|CHF|JPY|INR|SEK|NOK|RMB|Rs\.?)"
_NATION = r"(?:(?-i:U\.S\.|US|New Zealand|[A-Z][a-z]+(?:an|ish|ese|ss)) )?"
_PLAIN_MONEY = (
    rf"(?:{_SIGN}|{_CODE}) ?{_FIGURE}{_SCALE}?(?: (?:dollars|{_CODE}))?|{_FIGURE}[$€](?!\d)"
    rf"|{_NUMBER}[ -]{_NATION}(?:dollars?|euros?|cents?|bucks|yen|yuan|rupees|pesos|{_CODE})"
)
_MONEY = (
    rf"{_PLAIN_MONEY}|{_NUMBER}[ -]{_NATION}(?:pounds?(?: sterling)?|pence|francs|marks|won|baht"
    r"|r[o]?ubles|kron[eo]r|lir[ae]|dinars|rand|shillings|guineas|zlotys?|ringgit|rupiah|reais)"
    r"|(?:(?:tens|hundreds) of )?(?:\w+illions|thousands|hundreds) of (?:dollars|euros|pounds)"
)
_PERCENT = rf"{_NUMBER}[ -]?(?:%|per ?cent\b|pct\b)"


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?<!\w)(?!(?<=\d[.,:/-])\d)(?:{pattern})(?!\w|(?<=\d)[.:/-]\d)", re.IGNORECASE
    )


_PLAIN = {
    "MONEY": _whole(_PLAIN_MONEY),
    "PERCENT": _whole(_PERCENT),
    "TIME": _whole(_PLAIN_TIME),
    "DATE": _whole(_PLAIN_DATE),
}
_IN_TIMEX = {"TIME": _whole(_TIME), "DATE": _whole(_DATE)}
_WITHIN = {
    "DATE": _IN_TIMEX,
    "TIME": _IN_TIMEX,
    "MONEY": {"MONEY": _whole(_MONEY)},
    "EVENT": {"DATE": _whole(_YEAR)},
    "LAW": {"DATE": _whole(_YEAR)},
}
# Searching near these alone is ten times quicker than searching everywhere.
_HINT = re.compile(
    r"\d+|day\b|(?:last|next|this) [safw]|dollar|euros|bucks|per ?cent|clock", re.IGNORECASE
)
_REACH = 40
_MAYBE = re.compile(r"\b(?:(?:1[5-9]|20)\d\d|\d\d?:\d\d|noon|midnight|sun(?:set|rise|down))\b")
_FIGURES = re.compile(rf"{_FIGURE}{_SCALE}?")
_VERB = re.compile(r"(?:\d+ )?(?:may|march|mar)\b")


def quantities(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """The dates, times, sums and percentages of a text, given an OntoNotes teacher's mentions."""
    found = set(_plain(text))
    for start, end, teacher_label in mentions:
        for label, pattern in _WITHIN.get(teacher_label, {}).items():
            found.update(
                (*match.span(), label)
                for match in pattern.finditer(text, start, end + _REACH)
                if match.start() < end
            )
    kept: list[Mention] = []
    for mention in sorted(found, key=lambda m: (m[0], -m[1], m[2] == "DATE")):
        if not kept or kept[-1][1] <= mention[0]:
            kept.append(mention)
    return kept


def _plain(text: str) -> Iterator[Mention]:
    stretches: list[list[int]] = []
    for hint in _HINT.finditer(text):
        if stretches and hint.start() - _REACH <= stretches[-1][1]:
            stretches[-1][1] = hint.end() + _REACH
        else:
            stretches.append([max(0, hint.start() - _REACH), hint.end() + _REACH])
    for start, end in stretches:
        for label, pattern in _PLAIN.items():
            for match in pattern.finditer(text, start, end):
                if not _VERB.match(match[0]):
                    yield *match.span(), label


def doubtful(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    """Where an expression may lie that the teacher or the patterns missed."""
    yield from (match.span() for match in _MAYBE.finditer(text))
    for start, end, label in mentions:
        if label in ("MONEY", "PERCENT", "TIME") and _FIGURES.fullmatch(text, start, end):
            yield start, end
