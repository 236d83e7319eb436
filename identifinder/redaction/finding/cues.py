"""What is known only by the word before it: "MRN 4471", "password: …", "aged 92"."""

import re

from identifinder.mentions.spelling import word_set
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import (
    AGE,
    BANK,
    CARD,
    ID,
    LOCATION,
    PERSON,
    PHONE,
    POSTCODE,
)
from identifinder.redaction.finding.shapes import DASH, SHAPE, TERM, YEAR, Found, is_measured

_FILLER = (
    r"(?i:[ \t]*+(?:[:=#.°º(-]|[*•]++|(?:number|num|no|nr|n|id|code|is|was|in|with|of|at|on"
    r"|me|us|es|de|are|ist|lautet|est|é|ending)\b)){0,6}\s{0,3}"
)
_CODE = re.compile(
    rf"""{_FILLER} (?P<value>
        (?:[A-Z]{{1,4}}[ ](?=\d))?
        (?= (?:[^\W\d]|[{DASH}/]){{0,20}}\d | [A-Z]{{6}}\b )  # has a digit, or is six capitals
        [^\W_]++ (?:[{DASH}_./][^\W_]++){{0,12}}
        (?:[ ]\d++(?![\w/:-]|[.,]\d)){{0,5}}
        (?:(?<=\b\d{{4}})[ ][A-Z]{{2}}\b | (?<=[ ]\d\d[ ]\d\d)[ ][A-D]\b)? )""",
    re.VERBOSE,
)
_PHONE = re.compile(rf"{_FILLER}(?P<value>[+(]{{0,2}}\d(?:[ {DASH}.()/]{{0,2}}\d){{2,16}})")
# "Case 120", "in order of 1995" and "call at 10.30" name nothing.
_VAGUE = re.compile(rf"\d{{1,3}}|{YEAR}|[\d,]+000|\d{{1,3}}[.,/ {DASH}]\d{{1,3}}")
_SURE_FILLER = re.compile(r"(?i):|(?:number|no\.?|id|code)(?: is)?\s*\Z")
_SURE_CUES = word_set("id mrn pin cvv cvc otp ticket badge ending digits ext extension pager")
_KINDS = {
    **dict.fromkeys(["card", "ending", "digits", "cvv", "cvc", "tarjeta"], CARD),
    **dict.fromkeys(["routing", "sort", "bic", "swift", "cuenta", "konto"], BANK),
    **dict.fromkeys(["lat", "latitude", "lon", "lng", "longitude"], LOCATION),
}

_SECRET = re.compile(
    r"""(?i:[ ]?(?:name|id))?(?P<filler>[ ]?[:=][ ]?|[ ](?:is|es|ist|est)[ :]+|[ ])["'“]?"""
    r"""(?P<value>[^\s\0"”]{2,200}[^\s\0"'”.,;)])"""
)
_HOME_FOLDER = re.compile(r"(?i)[/\\](?:home|users)[/\\]+(\w[\w.-]*\w)")
_SPEAKER = re.compile(
    r"[\[(]?[\d/.,: T-]{4,24}(?:\s?[AaPp][Mm])?[\])]?(?: -)? "
    r"(<)?(?P<name>[^\W\d][\w.'-]{1,30}(?: [A-Z][\w'-]{0,30}){0,2})(?(1)>|: )"
)
_NO_SPEAKER = word_set(
    "agent customer client user assistant bot system support caller me you note info debug warn"
    " warning error fatal trace notice"
)
_MAIL_HEADER = re.compile(r"(?i)[> ]*(?:from|to|b?cc|sender|reply-to|von|an|de|para|à) ?:")
_DISPLAY_NAME = re.compile(r'[:>][,;]? *"?(?P<name>\w[^<>":@]{0,60}?)"? ?<[^\s<>]{1,65}\Z')
_LONGEST_STAMP, _LONGEST_HEADER = 24, 1000

_OLD = r"(?:\d+|ninety(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?|noventa(?: y \w+)?"
_OLD += r"|hundred(?: and \w+)?)"
_AGE_AND_UNIT = re.compile(
    rf"(?i)({_OLD})(?:[ -]?(?:(?:years?|yrs?)[ .-]*(?:old|of age)|y[/.]?o\b|yrs\b|años|anos|ans\b"
    r"|jahre\b|jährig)|(?:th|st|nd|rd) birthday|(?-i: ?M|(?<=9[0-5]) ?F)\b)"
)
_SOMEONE = word_set(f"he she i who man woman male female {role.WORDS[role.PERSON_CUE]}")
_BEFORE_AGE = re.compile(
    r"(?i)\b(?:(?:aged?|age (?:of|is)|edad|alter|âge|idade|turn(?:ed|s|ing)|in (?:his|her|their)"
    r"|(?P<who>\w++)(?: is| was| am|['’][sm])(?: now)?)[\s:=]+|(?P<name>\w++), )\Z"
)
_AGE = re.compile(
    rf"(?i)\b(?:aged?|age (?:of|is)|edad|alter|âge|idade|turn(?:ed|s|ing)|(?:s?he|I|who|{_SOMEONE})"
    r"(?: is| was| am|['’][sm])(?: now)?|in (?:his|her|their))[\s:=]+\Z"
    rf"|\b(?:(?-i:[A-Z][a-z]+)|{_SOMEONE}), \Z"
)
_AGE = re.compile(rf"(?i)(?:nineties|{_OLD})(?=s?\b)(?![.,/]\d)")


def identifier(text: str, start: int, end: int, kind: int = ID) -> Found | None:
    match = (_PHONE if kind == PHONE else _CODE).match(text, end)
    if match is None or is_measured(text, match.end()):
        return None
    value, cue, filler = match["value"], text[start:end], text[end : match.start("value")]
    is_marked = "#" in cue + filler or cue.isupper()
    is_sure = is_marked or kind == POSTCODE or cue.lower() in _SURE_CUES
    is_sure |= kind != PHONE and bool(_SURE_FILLER.search(filler))
    ends_sentence = filler.strip() == "." and len(cue) > 4
    if len(value) < 3 - is_marked or ends_sentence or (not is_sure and _VAGUE.fullmatch(value)):
        return None
    shape = SHAPE.match(text, match.start("value"))
    if shape and shape.lastgroup in ("date", "ip", "iban") and not value.isdigit():
        return None
    if value[0].isdigit() and value[-1].isalpha() and TERM.fullmatch(value[:30]):
        return None
    return *match.span("value"), _KINDS.get(cue.lower(), kind)


def phone(text: str, start: int, end: int) -> Found | None:
    return identifier(text, start, end, PHONE)


def postcode(text: str, start: int, end: int) -> Found | None:
    return identifier(text, start, end, POSTCODE)


def secret(text: str, start: int, end: int) -> Found | None:
    """A password or a user's name: after a colon anything, and otherwise no plain word."""
    if (cue := text[start:end].lower()) in ("home", "users"):
        folder = _HOME_FOLDER.match(text, max(start - 1, 0))
        return folder and (*folder.span(1), ID)
    if not (match := _SECRET.match(text, end)):
        return None
    value = match["value"]
    word = re.sub(r"[-'’/]|[?!:]+$", "", value)
    is_plain = word.isalpha() and (word.islower() or word.istitle())
    # "user:" also opens a turn of a dialogue.
    is_announced = match["filler"].strip() in (("=",) if cue == "user" else (":", "="))
    return (*match.span("value"), _KINDS.get(cue, ID)) if is_announced or not is_plain else None


def speaker(text: str, start: int, end: int) -> Found | None:
    """In a chat's log, after the time that opens a line. Called for the minutes."""
    match = _SPEAKER.match(text, _line_start(text, start, _LONGEST_STAMP))
    is_someone = match and match["name"].lower() not in _NO_SPEAKER
    return (*match.span("name"), PERSON) if match and is_someone else None


def display_name(text: str, start: int, end: int) -> Found | None:
    """In a mail's header, whatever stands before an address in angle brackets."""
    line = _line_start(text, start, _LONGEST_HEADER)
    match = _MAIL_HEADER.match(text, line) and _DISPLAY_NAME.search(text, line, start)
    return match and (*match.span("name"), PERSON)


def _line_start(text: str, place: int, reach: int) -> int:
    """Or the end of the text, if the line starts further back."""
    first = max(place - reach, 0)
    start = max(text.rfind("\n", first, place), text.rfind("\0", first, place)) + 1
    return start if start >= first else len(text)


def age(text: str, start: int, end: int) -> Found | None:
    """Called for numbers from 90 up."""
    if match := _AGE_AND_UNIT.match(text, start):
        return *match.span(1), AGE
    match = _AGE.match(text, start)
    cue = match and _BEFORE_AGE.search(text, max(start - 25, 0), start)
    if not (cue and match) or is_measured(text, match.end()):
        return None
    if name := cue["name"]:  # As in "Sandoval, 92, said".
        fits = text.startswith(",", match.end()) and (name.istitle() or name in _SOMEONE)
    else:
        fits = not cue["who"] or cue["who"].lower() in _SOMEONE
    return (*match.span(), AGE) if fits else None
