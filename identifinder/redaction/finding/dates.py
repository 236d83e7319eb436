"""Dates: which of the tagger's say when something happened, and how far each reaches."""

from identifinder.kernels.jit import inlined, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import DATE
from identifinder.redaction.finding.words import (
    APOSTROPHE,
    COLON,
    COMMA,
    HYPHEN,
    SLASH,
    SPACE,
    STOP,
    Claims,
    Words,
    after,
    claim,
    has,
    is_measure,
    is_year,
    length,
    value,
)

_INSIDE = SPACE | HYPHEN | SLASH | STOP | COMMA | APOSTROPHE


@inlined
def is_on_the_calendar(words: Words, first: int, stop: int) -> bool:
    """Unlike "yesterday", "three weeks" or "45 years old"."""
    numbered = lasting = False
    for word in range(first, stop):
        is_verb = has(words, word, role.VAGUE_MONTH) and not has(words, word, role.CAPITAL)
        is_verb &= not has(words, word - 1, role.FUNCTION | role.BEFORE_MONTH | role.DIGITS)
        if has(words, word, role.MONTH | role.WEEKDAY) and not is_verb:
            return True
        if is_year(words, word) and not is_measure(words, word):
            return True
        is_marked = has(words, word + 1, role.ORDINAL) or words.gaps[word] == APOSTROPHE | SPACE
        numbered |= has(words, word, role.DIGITS) and is_marked
        lasting |= has(words, word, role.DURATION | role.UNIT)
    return numbered and not lasting


@subroutine
def claim_around_month(words: Words, claims: Claims, month: int) -> None:
    """The tagger may have found only a part of the date, or be one that knows no dates."""
    first, stop = _start(words, month), _stop(words, month)
    # "3 may" needs a year to be a date, but not "may 3".
    vague = has(words, month, role.VAGUE_MONTH) and not has(words, month, role.CAPITAL)
    needed = 2 + (vague and first < month and not is_year(words, stop - 1))
    if stop - first >= needed:
        claim(claims, words, first, stop, DATE, DATE)


@inlined
def claim_after_cue(words: Words, claims: Claims, cue: int) -> None:
    """As "seen 3/5" and "on the 14th", which without the cue could be a score and a rank."""
    day = cue + 1 + has(words, cue + 1, role.ARTICLE)
    if not (1 <= value(words, day) <= 31 and after(words, cue + 1, SPACE | COLON)):
        return
    is_pair = words.gaps[day + 1] == SLASH and 1 <= value(words, day + 1) <= 31
    is_ordinal = words.gaps[day + 1] == 0 and has(words, day + 1, role.ORDINAL)
    counts = words.gaps[day + 2] == SPACE and not has(words, day + 2, role.FUNCTION)
    if (is_pair and not is_measure(words, day + 1)) or (is_ordinal and not counts):
        claim(claims, words, day, day + 2, DATE, DATE)


@inlined
def _start(words: Words, month: int) -> int:
    if has(words, month - 1, role.BEFORE_MONTH) and words.gaps[month] in (SPACE, HYPHEN):
        return month - 1
    day = month - 1 - (has(words, month - 1, role.PARTICLE) and words.gaps[month - 1] == SPACE)
    if has(words, day, role.FUNCTION) and has(words, day - 1, role.ORDINAL):  # "5th of June"
        day -= length(words, day) == 2 and words.gaps[day] == SPACE
    day -= has(words, day, role.ORDINAL) and words.gaps[day] == 0
    return day if _is_day_or_year(words, day) and after(words, month, _INSIDE & ~COMMA) else month


@inlined
def _stop(words: Words, month: int) -> int:
    stop = month + 1
    for _ in range(2):
        word = stop + (has(words, stop, role.PARTICLE) and words.gaps[stop] == SPACE)
        short_year = length(words, word) == 2 and words.gaps[word] & (APOSTROPHE | HYPHEN | SLASH)
        follows_day = word == month + 1 and 1 <= value(words, month - 1) <= 31 < value(words, word)
        short_year = short_year or (
            follows_day and length(words, word) == 2 and not is_measure(words, word)
        )
        is_number = _is_day_or_year(words, word) or (short_year and has(words, word, role.DIGITS))
        new_sentence = words.gaps[word] & STOP and (stop > month + 1 or length(words, month) > 4)
        if not is_number or new_sentence or not after(words, word, _INSIDE):
            break
        stop = word + 1 + (has(words, word + 1, role.ORDINAL) and words.gaps[word + 1] == 0)
    spelled = stop  # as "nineteen eighty two"
    while has(words, spelled, role.SPELLED_NUMBER) and words.gaps[spelled] in (SPACE, HYPHEN):
        spelled += 1
    return spelled if spelled > stop + 1 else stop


@inlined
def _is_day_or_year(words: Words, word: int) -> bool:
    is_amount = has(words, word + 1, role.DURATION | role.UNIT) and after(words, word + 1, _INSIDE)
    if words.gaps[word + 1] == COLON or is_amount:
        return False
    return 1 <= value(words, word) <= 31 or is_year(words, word)
