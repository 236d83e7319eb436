"""One word: its spelling inside a model, and Bikel's word feature."""

import numpy as np

from identifinder.kernels.jit import inlined, subroutine
from identifinder.kernels.tables import EMPTY_KEY, mix
from identifinder.support.arrays import Codes
from identifinder.text import characters as ch

WORD_FEATURES = (
    "twoDigitNum",
    "fourDigitNum",
    "containsDigitAndAlpha",
    "containsDigitAndDash",
    "containsDigitAndSlash",
    "containsDigitAndComma",
    "containsDigitAndPeriod",
    "otherNum",
    "allCaps",
    "capPeriod",
    "firstWord",
    "initCap",
    "lowerCase",
    "other",
)
(
    TWO_DIGIT_NUM,
    FOUR_DIGIT_NUM,
    CONTAINS_DIGIT_AND_ALPHA,
    CONTAINS_DIGIT_AND_DASH,
    CONTAINS_DIGIT_AND_SLASH,
    CONTAINS_DIGIT_AND_COMMA,
    CONTAINS_DIGIT_AND_PERIOD,
    OTHER_NUM,
    ALL_CAPS,
    CAP_PERIOD,
    FIRST_WORD,
    INIT_CAP,
    LOWER_CASE,
    OTHER,
) = range(len(WORD_FEATURES))

# A model tells words apart by their first characters only.
LONGEST_WORD = 64
# Rows of a spelling buffer.
FORM, FOLDED = range(2)

_COMPOSITIONS = ch.COMPOSITIONS


def spelling_buffer(size: int = LONGEST_WORD) -> Codes:
    return np.zeros((2, size), np.uint32)


@subroutine
def spell(codes: Codes, table: Codes, start: int, end: int, spelling: Codes) -> int:
    """Write a token's form and its case-folded form, as far as they fit; return their length.

    However the text was typed, a word has one spelling: quotes and hyphens are plain, accents
    are composed, and invisible characters are left out.
    """
    length = 0
    for position in range(start, end):
        code = codes[position]
        kind = table[code, ch.KIND]
        if length and kind & ch.MARK and (kind & ch.INVISIBLE or _compose(spelling, length, code)):
            continue
        if length == spelling.shape[1]:
            break
        spelling[FORM, length] = table[code, ch.PLAIN]
        spelling[FOLDED, length] = table[code, ch.FOLDED]
        length += 1
    return length


@inlined
def _compose(spelling: Codes, length: int, mark: int) -> bool:
    if 0x300 <= mark < 0x370:
        for row in range(len(_COMPOSITIONS)):
            if (
                _COMPOSITIONS[row, 0] == spelling[FORM, length - 1]
                and _COMPOSITIONS[row, 1] == mark
            ):
                spelling[FORM, length - 1] = _COMPOSITIONS[row, 2]
                spelling[FOLDED, length - 1] = _COMPOSITIONS[row, 3]
                return True
    return False


@subroutine
def word_feature(codes: Codes, table: Codes, start: int, end: int) -> int:
    """The first feature that fits a token inside a sentence. FIRST_WORD is the caller's to give.

    Words of a script without case count as lower case, which keeps them apart from punctuation.
    """
    kinds = length = digits = 0
    separator = OTHER_NUM
    for position in range(start, end):
        kind = table[codes[position], ch.KIND]
        plain = table[codes[position], ch.PLAIN]
        kinds |= kind
        length += not kind & ch.MARK
        digits += kind & ch.DIGIT != 0
        separator = min(separator, _separator_feature(plain))
    if digits:
        if digits == length and (length == 2 or length == 4):
            return TWO_DIGIT_NUM if length == 2 else FOUR_DIGIT_NUM
        return CONTAINS_DIGIT_AND_ALPHA if kinds & ch.LETTER else separator
    initial = table[codes[start], ch.KIND]
    if initial & ch.UPPER:
        if length == 2 and codes[end - 1] == ord("."):
            return CAP_PERIOD
        return INIT_CAP if kinds & ch.LOWER else ALL_CAPS
    return LOWER_CASE if initial & (ch.LETTER | ch.IDEOGRAPH) else OTHER


@inlined
def _separator_feature(code: int) -> int:
    if code == ord("-"):
        return CONTAINS_DIGIT_AND_DASH
    if code == ord("/"):
        return CONTAINS_DIGIT_AND_SLASH
    if code == ord(","):
        return CONTAINS_DIGIT_AND_COMMA
    return CONTAINS_DIGIT_AND_PERIOD if code == ord(".") else OTHER_NUM


@inlined
def word_key(spelling: Codes, row: int, start: int, end: int) -> np.uint64:
    """The key of part of the FORM or FOLDED row of a spelling."""
    key = EMPTY_KEY
    for position in range(start, end):
        key = mix(key, spelling[row, position])
    return key
