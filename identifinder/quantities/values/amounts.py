"""The values of sums and percentages."""

import re
from decimal import Context, Decimal
from functools import cache

from identifinder.quantities import Language
from identifinder.quantities.values.currencies import code_of, currency_in
from identifinder.quantities.values.habits import Habits
from identifinder.quantities.values.wording import any_of, in_figures, written
from identifinder.quantities.words import words_of

_PERCENT = re.compile(
    r"[ -]?(?:%|per[ -]?cent|pct|por ?c(?:iento|ento|ien)|por 100|prozent|v\. ?h\.|pour[ -]?cents?"
    r"|p\. 100)$"
)
_FIGURE = r"\d+(?:[.,]\d+|[' ]\d{3}(?!\d))*|\.\d+"
_ONE = re.compile(r"^a (?=[a-z])")
_HALF = re.compile(r"^(?:half a|medio|meio|un demi|einer? halben?)[ -]")
_AND_A_HALF = re.compile(r"(?<=\d) and a half\b")
_POINT = re.compile(r"(?<=\d) (?:point|coma|komma|virgule|vírgula) (?=\d\d?\b)")
_FRACTION = re.compile(r"(\d+) ([1-9])/(2|4|5|8|10|16)")
# Wide enough to round nothing that fits in an entity.
_EXACT = Context(prec=400)


def percentage(text: str, habits: Habits) -> str | None:
    amount, count = _PERCENT.subn("", text)
    return _amount(amount, habits, is_small=True) if count else None


def money(text: str, habits: Habits) -> str | None:
    currency = currency_in(text, habits.language)
    code = code_of(currency, habits.currencies, habits.language)
    amount = _amount(currency.amount, habits, is_small=False)
    return f"{amount} {code}" if code and amount else None


def _amount(text: str, habits: Habits, is_small: bool) -> str | None:
    pattern, powers = _pattern(habits.language)
    if fraction := _FRACTION.fullmatch(text):
        return written(int(fraction[1]) + Decimal(fraction[2]) / int(fraction[3]))
    text = in_figures(_HALF.sub("0.5 ", _ONE.sub("one ", text)), habits.language)
    if not (match := pattern.fullmatch(_AND_A_HALF.sub(".5", _POINT.sub(".", text)))):
        return None
    scales = [scale for scale in match.group("scale", "more") if scale]
    figure = _plain_figure(match["figure"], habits, is_small or bool(scales))
    if figure is None:
        return None
    number = Decimal(figure).scaleb(sum(powers[scale] for scale in scales), _EXACT)
    return "-" * bool(match["minus"] and number) + written(number)


@cache
def _pattern(language: Language) -> tuple[re.Pattern[str], dict[str, int]]:
    words = words_of(language)
    powers = {word.lower(): power for word, power in (words.scales | words.short_scales).items()}
    scale = any_of(powers)
    pattern = re.compile(
        rf"(?P<minus>- ?)?(?P<figure>{_FIGURE})(?:[.,]--?)?"
        rf"(?:[ -]?(?P<scale>{scale})(?: (?P<more>{scale}))?)?(?: ?-| de| d'| of)?"
    )
    return pattern, powers


def _plain_figure(figure: str, habits: Habits, may_have_decimals: bool) -> str | None:
    """With a decimal point and no other mark."""
    whole, *groups = re.split("[.,]", figure.replace(" ", "").replace("'", ""))
    marks = re.findall("[.,]", figure)
    if len(marks) == 1 and len(groups[0]) == 3 and re.fullmatch(r"[1-9]\d?\d?", whole):
        has_decimals = _is_decimal(marks[0], habits, may_have_decimals)
        if has_decimals is None:
            return None
    else:
        has_decimals = bool(marks) and marks.count(marks[-1]) == 1
    decimals = groups.pop() if has_decimals else ""
    if groups and (len(groups[-1]) != 3 or len(set(marks[: len(groups)])) > 1):
        return None
    return f"{whole or 0}{''.join(groups)}.{decimals}"


def _is_decimal(mark: str, habits: Habits, may_have_decimals: bool) -> bool | None:
    """Whether "1.200" or "1,200" is near one or near a thousand; None if it could be either."""
    shown = habits.thousands_marks
    if len(shown) > 1:
        return None
    if mark in shown or (not shown and mark != words_of(habits.language).decimal):
        return False
    # A price with three decimals is more likely foreign. Much of Latin America groups by commas.
    return True if may_have_decimals and (shown or habits.language != "es") else None
