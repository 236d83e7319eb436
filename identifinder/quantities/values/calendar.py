"""The values of dates and times, in ISO 8601."""

import datetime
import re
from functools import cache, lru_cache

from identifinder.quantities import Language
from identifinder.quantities.values.habits import DAY_AND_MONTH, MERIDIEM, Habits
from identifinder.quantities.values.wording import any_of, in_figures
from identifinder.quantities.words import words_of

_FILLERS = re.compile(
    r"\b(?:the|of|del año|del?|de[mnr]|dia)\b"
    r"|(?<=\d)(?<!\d{3})(?<![2-9]0(?=er)) ?\.?(?:st|nd|rd|th|er|ᵉʳ|ro|[oº°])(?![a-z])"
)
_YEAR, _DAY, _MONTH = r"(?P<year>[12]\d{3})", r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
_NAME = r"<(?P<month>\d\d?)>"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = [
    re.compile(form)
    for form in (
        rf"{_YEAR}(?:[-/.]{_MONTH}[-/.]{_DAY})?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR}[-/]{_NAME}[-/]{_DAY}",
        rf"{_MONTH}/{_YEAR}",
        rf"{_DAY}[ ./-]*{_NAME}(?:[ ,.'/-]*{_ANY_YEAR})?",
        rf"{_NAME}[ ,/-]*{_YEAR}",
        rf"{_NAME} '(?P<year>\d\d)",
        rf"{_NAME} ?{_DAY}(?:[ ,']+{_ANY_YEAR})?",
        rf"{_NAME}[-/]{_DAY}[-/]{_ANY_YEAR}",
    )
]
_YEAR_AND_MONTH = re.compile(r"(\d\d(\d\d))-(\d\d)")
_WITHOUT_YEAR = re.compile(r"(\d\d?)([./])(\d\d?)\.?()")
_LEAP_YEAR = 2000

_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?: ?(?:[:.,'h]|uhr|heures?)? ?(?P<minute>\d\d)(?:[:m]?(?P<second>\d\d))?)?"
    r"(?:(?<=:\d\d:\d\d)[.,]\d+)?(?P<rest>(?![\d:]).*)"
)
_ZONE = re.compile(
    r"(?:(?:(?:utc|gmt) ?)?[-+]\d[\d:]*|\b(?:utc|gmt|z|[a-z]{1,3}[sde]t|[ecp]t|mes?z|msk"
    r"|hkt|sgt|brt)|\b(?:[a-z]+ ){1,2}time|\b(?:hora|heure|horário) (?:local|pen|esp|de [pbl]).*"
    r"|ortszeit)$"
)
_HOURS = re.compile(r"^ ?(?:h|hs|hrs|hours|horas?|heures?|uhr|min|mn|m|s)\b")
_SHARP = re.compile(r"o' ?clock|en punto")
_NAMED_HOURS = {
    **dict.fromkeys(["noon", "midday", "mediodía", "mediodia", "midi", "meio-dia"], "12:00"),
    **dict.fromkeys(["midnight", "medianoche", "mitternacht", "minuit", "meia-noite"], "00:00"),
}
_PAST = re.compile(r"(?:y|et|e) (?:(media|demie?|meia)|(cuarto|quart)|(\d\d?)(?: minutos)?)\b")
_PARTS_OF_DAY = {
    "a": "in the morning, de la mañana, de la madrugada, morgens, früh, vormittags, am morgen, "
    "am vormittag, du matin, da manhã, da madrugada",
    "p": "in the afternoon, de la tarde, nachmittags, am nachmittag, de l'après-midi, da tarde",
    "noon": "del mediodía, mittags",
    "night": "in the evening, at night, de la noche, abends, nachts, am abend, du soir, da noite",
}
_HALVES = {words: half for half, listed in _PARTS_OF_DAY.items() for words in listed.split(", ")}
# From this hour up to twelve, noon or midnight is still to come.
_FIRST_HOUR_BEFORE = 5
_FIRST_WAKING_HOUR = 7


def date(text: str, habits: Habits) -> str | None:
    text = _bare(text, habits.language)
    if match := DAY_AND_MONTH.fullmatch(text) or _WITHOUT_YEAR.fullmatch(text):
        first, separator, second, year = match.groups()
        order = habits.order_with(separator)
        if max(int(first), int(second)) > 12 or int(first) == int(second):
            order = "dmy" if int(first) > 12 else "mdy"
        day, month = (first, second) if order == "dmy" else (second, first)
        return order and _iso(habits, year, month, day)
    if match := _YEAR_AND_MONTH.fullmatch(text):
        # "2001-02" is as likely two years.
        return _iso(habits, match[1], match[3]) if match[3] <= match[2] else None
    match = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    return match and _iso(habits, **match.groupdict())


@lru_cache(1 << 12)
def _bare(text: str, language: Language) -> str:
    """Only the figures and marks of a date, with a month's name as its number in angle brackets."""
    weekday, month_name, months = _calendar_words(language)
    # The Spanish "mar" is Tuesday before a whole date, and otherwise March.
    if (match := weekday.match(text)) and (
        match[1] not in months or month_name.search(text, match.end()) or "/" in text
    ):
        text = text[match.end() :]
    text = month_name.sub(lambda name: f"<{months[name[0]]}>", text)
    return " ".join(_FILLERS.sub(" ", in_figures(text, language)).split())


@cache
def _calendar_words(language: Language) -> tuple[re.Pattern[str], re.Pattern[str], dict[str, int]]:
    own, english = words_of(language), words_of("en")
    months = {"may": 5} | english.short_months | own.short_months | own.months
    days = [*own.weekdays, *own.short_weekdays, *english.short_weekdays]
    days += [day.removesuffix("-feira") for day in own.weekdays]
    return re.compile(f"({any_of(days)})[ ,]*"), re.compile(any_of(months)), months


def _iso(
    habits: Habits, year: str | None = None, month: str | None = None, day: str | None = None
) -> str | None:
    if year and len(year) == 2 and not (year := habits.years.get(year)):
        return None
    try:
        full = datetime.date(int(year or _LEAP_YEAR), int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        return None
    return full[: 10 if day else 7 if month else 4] if year else f"-{full[4:]}"


def time(text: str, habits: Habits) -> str | None:
    """The time on the writer's clock: a zone is left out, as a spreadsheet has none."""
    if named := _NAMED_HOURS.get(_ZONE.sub("", text).removeprefix("12").strip()):
        return named
    figures = re.sub(r"^(\d)(\d\d) ?(?=[ap])", r"\1:\2", in_figures(text, habits.language))
    if not (match := _CLOCK.fullmatch(figures)):
        return None
    minute, second, rest = match.group("minute", "second", "rest")
    # After a time without seconds, a hyphen and figures are the end of a range.
    rest, zones = (rest, 0) if rest[:1] == "-" and not second else _ZONE.subn("", rest)
    rest, says_hours = _HOURS.subn("", rest)
    rest = _SHARP.sub("", rest).strip()
    if not minute and (past := _PAST.match(rest)):
        minute, rest = "30" if past[1] else "15" if past[2] else past[3], rest[past.end() :].strip()
    is_full = second or zones or says_hours or _is_full_clock(match["hour"], minute, habits)
    hour = int(match["hour"])
    if rest:
        hour = _hour_in(rest, hour)
    elif not is_full or (hour <= 12 and not text[0].isdigit()):
        return None
    clock = hour, int(minute or 0), int(second or 0)
    if not (0, 0, 0) <= clock <= (24, 0, 0) or max(clock) > 59:
        return None
    return ":".join(f"{part:02}" for part in clock[: 3 if second else 2])


def _hour_in(part_of_day: str, hour: int) -> int:
    """Counted from midnight; -1 if the words are no part of the day, or do not fit the hour."""
    meridiem = MERIDIEM.fullmatch(part_of_day)
    half = meridiem[1] if meridiem else _HALVES.get(part_of_day)
    if half in ("noon", "night"):
        is_before = _FIRST_HOUR_BEFORE <= hour < 12
        half = "p" if hour > 12 or is_before == (half == "night") else "a"
    return hour % 12 + 12 * (half == "p") if half and hour <= (23 if half == "p" else 12) else -1


def _is_full_clock(hour: str, minute: str | None, habits: Habits) -> bool:
    """Whether an hour counts from midnight. English and Spanish often leave "p.m." unsaid."""
    if hour[0] == "0" or int(hour) > 12 or habits.language not in ("en", "es"):
        return True
    is_likely = len(hour) == 2 or (int(hour) >= _FIRST_WAKING_HOUR and habits.has_full_clocks)
    return bool(minute) and not habits.has_meridiems and is_likely
