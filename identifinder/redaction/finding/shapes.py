"""Numbers, codes and web addresses that are known by their shape alone.

Each rule takes a text and the span that called for it, and gives what it finds there.
"""

import re
from functools import lru_cache

from identifinder.mentions.spelling import word_set
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import (
    BANK,
    CARD,
    DATE,
    EMAIL,
    ID,
    IP,
    LOCATION,
    PHONE,
    POSTCODE,
    URL,
)

Found = tuple[int, int, int]  # start, end and class

DASH = "\\-‐‑‒–"
YEAR = r"(?:1[89]|20)\d\d"
_DAY, _MONTH = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:1[0-2]|0?[1-9])"
_TIME = (
    r"(?:T|,?[ ](?:at[ ])?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:[ ]?[AaPp][Mm]|Z|[ ]?[+-]\d\d:?\d\d)?"
)
_OCTET, _HEX = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)", "[0-9A-Fa-f]"
_UNIT = rf"(?i:{'|'.join(role.UNITS.split())})\b"

SHAPE = re.compile(
    rf"""(?:
      (?P<date> (?: {YEAR}(?P<a>[-/.]){_MONTH}(?P=a){_DAY}
                  | {_DAY}(?P<b>[-/.]){_DAY}(?P=b){YEAR}
                  | {_DAY}(?P<c>[-/]){_DAY}(?P=c)\d\d
                  | {_DAY}-[A-Za-z]{{3}}-(?:\d\d){{1,2}} | 20[0-3]\d(?:0[1-9]|1[0-2])[0-3]\d
                  | {_DAY}(?i:{"|".join(role.MONTHS[-1].split())})(?:\d\d){{1,2}}
                  | [0-3]\d\.[01]\d\.\d\d | {_MONTH}[-/]{YEAR} | 0[1-9]/\d\d
                  | {_MONTH}/(?:[12][1-9]|3[01]|0[1-9])(?![ ]?{_UNIT})  # not 8/10, 5/5 or 1/2
                ) (?:{_TIME} | [{DASH}]\d\d?[/.][\d/.]{{0,7}}\d)? )
    | (?P<ip> {_OCTET}(?:\.{_OCTET}){{3}}(?:[:/]\d{{1,5}})?
            | (?:{_HEX}{{1,4}}:){{5,7}}{_HEX}{{1,4}}
            | (?:{_HEX}{{1,4}}:){{1,6}}(?::{_HEX}{{1,4}}){{1,6}}
            | (?:{_HEX}{{2}}-){{5}}{_HEX}{{2}} )
    | (?P<iban> [A-Za-z]{{2}}\d\d
                (?: [A-Za-z\d]{{11,30}} | (?:[ ][A-Z\d]{{4}}){{2,7}}(?:[ ][A-Z\d]{{1,3}})? ) )
    | (?P<id> \d{{3}}-\d\d-\d{{4}}
            | \d\d\d?\.\d{{3}}\.\d{{3}}[-/]\w[\w-]*
            | [A-Z]{{2}}\d\d[ ][A-Z]{{3}} )
    | (?P<place> \d\d?\.\d{{4,}},[ ]?-?\d{{1,3}}\.\d{{4,}} )
    | (?P<postcode> [A-Z]{{1,2}}\d[A-Z\d]?[ ]\d[A-Z]{{2}} | [A-Z]\d[A-Z][ ]\d[A-Z]\d
                  | \d{{5}}-\d{{3,4}} )
    | (?P<amount> \d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?
                | \d{{1,3}}(?:\.\d{{3}}){{1,2}}(?:,\d+)?
                | {YEAR}[{DASH}/](?:{YEAR}|\d\d) | \d{{1,6}}[.,]\d{{1,3}} | 0\.\d+ )
    | (?P<digits> (?:\+[ ]?)? (?:\(\+?\d{{1,5}}\)[ {DASH}.]?)? \d{{1,19}}
                  (?: (?:[ \xa0{DASH}./] | [ ]?\(\d{{1,4}}\)[ {DASH}]? | [ ][{DASH})][ ](?=\d{{3}}))
                      \d{{1,10}} ){{0,7}}
                  (?: [ ]?(?i:x|ext\.?[ ]?)\d{{1,6}} )? )
    ) (?![^\W_] | [{DASH}./:]\d)""",
    re.VERBOSE,
)
_KINDS = {"date": DATE, "ip": IP, "iban": BANK, "id": ID, "postcode": POSTCODE, "place": LOCATION}
_RUN = re.compile(rf"[^\W_]++(?:[{DASH}_./][^\W_]++)*+")
_UNITS = word_set(role.UNITS)
_AFTER_AMOUNT = re.compile(r"[ -]?(?:[%°€]|/(?:mm|[µu]?[lL])|x ?10|(?P<word>[^\W\d_]{1,9}\b))")
# Letters and digits together that identify nobody.
TERM = re.compile(
    rf"""(?:[\d.x/{DASH}]++(?:{_UNIT}|mm3|m2|s|th|st|nd|rd|h|[ap]m|yo|k|pk|minutes))+
         [a-z/{DASH}]*\d?                                             # 2x500mg, 1990s
    | (?:[\d./{DASH}]+[{DASH}/][a-z]++)+(?:[{DASH}][a-z]+)*           # 45-year-old
    | (?:[A-Za-z]+[{DASH}])+(?:\d\d?|{YEAR}s?)(?:[{DASH}][a-z]+)*     # COVID-19, mid-1990s
    | (?:[{DASH}/]?[012]?\d[hH](?:[0-5]\d)?(?:min)?)+                 # 14h30, 9h-12h30
    | \d+/(?:[µumd]?[lL]|mm3|hpf)                                     # 150000/uL
    | [\d.x/]+ | v?\d+(?:\.\d+)+\w?                                   # 3x4x10, v2.10.3
    | [cpy]*T\d[a-d]?N\d\w* | CYP\d\w+ | CHA2DS2\S* | CA-?125 | [A-Z]\d\d\.\d+""",
    re.VERBOSE,
)
_LONGEST_TERM = 30
_DOUBLED = str.maketrans("0123456789", "0246813579")  # the digit sums
_MORE_DIGITS = re.compile(r"[^\w\n]{1,3}\d| ?(?i:e?x)")
_NOT_DIGITS = re.compile(r"\D+")
_SPACE_AFTER_DASH = re.compile(rf"\d+[{DASH}.]\d+[{DASH}.]\d+(?= )")

_MAILBOX = re.compile(r"(?<![\w.%+'=-])[\w.%+'=-]+\Z")
_LOOSE_MAILBOX = re.compile(r"[\w.%+-]+ ?(?:@|[(\[]at[)\]]) ?\Z")
_LONGEST_MAILBOX = 64
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_SPELLED_MAIL = re.compile(
    r"(?i)\b[\w.]+(?: [(\[]?dot[)\]]? \w+)* ?(?:\bat\b|@|[(\[]at[)\]]) ?[\w-]+"
    r"(?: ?[(\[]?\bdot\b[)\]]? ?\w+)+"
)
_LINK = re.compile(
    r"""(?:(?:\w+://|(?i:www)\.)[^\s\0<>"]*|[\w-]+(?:\.[\w-]+)+(?:[/?:][^\s\0<>"]*)?)"""
    r"""(?<![.,;:!?')\]}*])"""
)


def number(text: str, start: int, end: int) -> Found | None:
    if end - start < 7 and text[start:end].isdigit() and not _MORE_DIGITS.match(text, end):
        is_long = _is_identifier(text[start:end]) and not is_measured(text, end)
        return (start, end, ID) if is_long else None
    opening = start
    while opening > max(start - 2, 0) and text[opening - 1] in "+(":
        opening -= 1
    match = (opening < start and SHAPE.match(text, opening)) or SHAPE.match(text, start)
    if match and match.lastgroup != "digits":
        kind = _KINDS.get(match.lastgroup or "")
        return None if kind is None else (*match.span(), kind)
    # The last groups may be another number, as in "555-0123 3 times".
    digits = (_SPACE_AFTER_DASH.match(match[0]) or match)[0] if match else ""
    while match and len(digits) >= 7:
        kind, stop = _kind_of_digits(digits), match.start() + len(digits)
        if kind is not None and (digits[0] in "+(" or not is_measured(text, stop)):
            return match.start(), stop, kind
        digits = digits.rpartition(" ")[0]
    run = _RUN.match(text, start)
    if run and _is_identifier(run[0][: 2 * _LONGEST_TERM]) and not is_measured(text, run.end()):
        return *run.span(), ID
    return None


def mail(text: str, start: int, end: int) -> Found | None:
    """An address, or with nothing before the @ a handle."""
    host = _HOST.match(text, start)
    if host is None or text[start - 1] != "@":
        return None
    if mailbox := _MAILBOX.search(text[max(start - 1 - _LONGEST_MAILBOX, 0) : start - 1]):
        return start - 1 - len(mailbox[0].lstrip("'.=-")), host.end(), EMAIL
    return None if text[start].isdigit() else (start - 1, host.end(), ID)


def spelled_mail(text: str, start: int, end: int) -> Found | None:
    """As "jo dot lee at example dot com"."""
    for match in _SPELLED_MAIL.finditer(text, max(start - 80, 0), end + 80):
        if match.start() < start < match.end():
            return *match.span(), EMAIL
    return None


def link(text: str, start: int, end: int) -> Found | None:
    """A web address, or the host of an e-mail address with spaces in it."""
    match = _LINK.match(text, start)
    if match is None or text.startswith("@", match.end()):
        return None
    mailbox = _LOOSE_MAILBOX.search(text, max(start - _LONGEST_MAILBOX, 0), start)
    return (mailbox.start(), match.end(), EMAIL) if mailbox else (*match.span(), URL)


def is_measured(text: str, end: int) -> bool:
    """Whether a unit follows the number that ends here."""
    match = _AFTER_AMOUNT.match(text, end)
    return match is not None and (not match["word"] or match["word"].lower() in _UNITS)


def passes_luhn(digits: str) -> bool:
    return sum(map(int, digits[::-2] + digits[-2::-2].translate(_DOUBLED))) % 10 == 0


def _kind_of_digits(written: str) -> int | None:
    """A check digit or a dialling plan only chooses the label: a mistyped number is hidden too."""
    groups = _NOT_DIGITS.sub(" ", written).split()
    digits = "".join(groups)
    if len(digits) < 7:
        return None
    if written[0] in "+(" or "x" in written.lower():
        return PHONE
    if 12 <= len(digits) <= 19 and len(groups[0]) >= 4 and passes_luhn(digits):
        return CARD
    if len(groups) == 1:
        return PHONE if 10 <= len(digits) <= 11 and _is_phone_number(digits) else ID
    if _is_arithmetic(written, groups):
        return None
    return PHONE if len(digits) <= 13 else CARD if len(groups[0]) == 4 else ID


def _is_arithmetic(written: str, groups: list[str]) -> bool:
    """A range, a quotient, thousands between spaces, or a row of years or of small numbers."""
    first, *rest = groups
    if len(rest) == 1 and len(first + rest[0]) < 9:
        is_round = written.endswith("00") and first.endswith("0")
        return is_round or "/" in written or "." in written or len(rest[0]) < 4
    return (
        (min(map(len, rest)) < 2 and first[0] != "0")
        or ({*map(len, rest)} == {3} and (len(first) == 1 or rest[-1] == "000"))
        or all(len(group) == 4 and group[:2] in ("19", "20") for group in groups)
        or ("." in written and (" " in written or "-" in written or "/" in written))
    )


def _is_phone_number(digits: str) -> bool:
    import phonenumbers

    try:
        parsed = phonenumbers.parse(digits, "GB" if digits[0] == "0" else "US")
    except phonenumbers.NumberParseException:
        return False
    return phonenumbers.is_valid_number(parsed)


@lru_cache(1 << 12)
def _is_identifier(run: str) -> bool:
    digits = sum(map(str.isdigit, run))
    if digits == len(run):
        return digits >= 5 and not run.endswith("000")
    if not any(map(str.isalpha, run)):
        return digits >= 6 and bool(re.search(r"\d{5}|\d-\d+-\d", run)) and "." not in run
    if len(run) < 5 or digits < (3 if len(run) < 7 else 2):
        return False
    return len(run) > _LONGEST_TERM or not TERM.fullmatch(run)
