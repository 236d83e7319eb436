"""The compiled form of the token pattern in ``rules``: where a token that starts here ends.

``codes`` always ends in a space or zero, and every look ahead stops at one.
"""

import numpy as np

from identifinder.kernels.jit import inlined, subroutine, with_rows
from identifinder.support.arrays import Codes, signed
from identifinder.text import characters as ch
from identifinder.text import rules
from identifinder.text import word_lists as lists
from identifinder.text.word_lists import lists_of

FULL_STOP = ord(".")
END_OF_GIVEN = ord(rules.END_OF_GIVEN)
_JOINER_OF_EMOJI = 0x200D


@inlined
def kind_at(codes: Codes, table: Codes, position: int) -> int:
    # Unsigned, which spares numba's test for a negative index.
    return signed(with_rows(table, (ch.COLUMNS,))[codes[np.uint64(position)], ch.KIND])


@subroutine
def token_end(codes: Codes, table: Codes, start: int) -> int:
    kind = kind_at(codes, table, start)
    end = start + 1
    if kind & ch.ALPHANUMERIC:
        if _is_negation(codes, table, start):
            return start + 3
        elided = _elision_end(codes, table, start)
        if elided:
            return elided
        end = _word_end(codes, table, start)
        return _url_end(codes, table, start) or with_suffix(codes, table, start, end)
    if kind & ch.APOSTROPHE and _clitic_length(codes, table, start):
        return start + _clitic_length(codes, table, start)
    if (codes[start] == ord("@") or codes[start] == ord("#")) and kind_at(
        codes, table, end
    ) & ch.LETTER:
        return _word_end(codes, table, end)
    if kind & ch.FLAG_HALF and kind_at(codes, table, end) & ch.FLAG_HALF:
        end += 1
    while kind & ch.REPEATING and codes[end] == codes[start]:
        end += 1
    while kind_at(codes, table, end) & ch.MARK or (
        kind & kind_at(codes, table, end) & ch.PICTOGRAPH and codes[end - 1] == _JOINER_OF_EMOJI
    ):
        end += 1
    return end


@subroutine
def may_end_sentence(codes: Codes, table: Codes, start: int, end: int) -> bool:
    """Whether the token is an abbreviation such as "Inc.", which no name follows."""
    if codes[end - 1] != FULL_STOP:
        return False
    return lists_of(codes, table, start, end - 1) & lists.ABBREVIATION != 0


@inlined
def _elision_end(codes: Codes, table: Codes, start: int) -> int:
    """Zero if no elided word starts here."""
    end = _letters_end(codes, table, start)
    if not kind_at(codes, table, end) & ch.APOSTROPHE:
        return 0
    after = kind_at(codes, table, end + 1)
    surname = codes[start] == ord("D") and end == start + 1 and after & ch.UPPER != 0
    elides = after & (ch.VOWEL | ch.DIGIT) != 0 or codes[end + 1] == END_OF_GIVEN
    listed = elides and not surname and lists_of(codes, table, start, end) & lists.ELISION != 0
    return (end + 1) * listed


@subroutine
def _letters_end(codes: Codes, table: Codes, start: int) -> int:
    while kind_at(codes, table, start) & ch.LETTER:
        start += 1
    return start


@subroutine
def _word_end(codes: Codes, table: Codes, start: int) -> int:
    end = start + 1
    while True:
        kind = kind_at(codes, table, end)
        if kind & ch.SPACE:
            return end
        if kind & ch.WORD_CHARACTER:
            joins = not _is_negation(codes, table, end)
        else:
            before, after = kind_at(codes, table, end - 1), kind_at(codes, table, end + 1)
            if kind & ch.WORD_JOINER:
                joins = after & ch.ALPHANUMERIC != 0
            elif kind & ch.NUMBER_JOINER:
                joins = before & after & ch.DIGIT != 0
            elif codes[end] == FULL_STOP:
                joins = after & ch.ALPHANUMERIC != 0 and not _lacks_space(codes, table, end)
            elif kind & ch.APOSTROPHE and after & ch.LETTER and not before & ch.DIGIT:
                joins = _clitic_length(codes, table, end) == 0
            else:
                joins = False
        if not joins:
            return end
        end += 1


@subroutine
def with_suffix(codes: Codes, table: Codes, start: int, end: int) -> int:
    """The end of a word, with its full stop if it is an abbreviation, or its "++" or "#"."""
    if codes[end] == FULL_STOP:
        listed = lists_of(codes, table, start, end)
        if _lacks_space(codes, table, end):
            return end + (listed & lists.TITLE != 0)
        if kind_at(codes, table, end + 1) & ch.WORD_CHARACTER or codes[end + 1] == FULL_STOP:
            return end
        if listed & lists.KEEPS_STOP or _is_initials(codes, table, start, end):
            return end + 1
        revised = kind_at(codes, table, start) & ch.REVISED != 0
        return end + (revised and _keeps_stop_here(codes, table, start, end, listed))
    if end == start + 1 and kind_at(codes, table, start) & ch.LETTER:
        doubled_plus = codes[end] == ord("+") and codes[end + 1] == ord("+")
        length = 2 if doubled_plus else int(codes[end] == ord("#"))
        if not kind_at(codes, table, end + length) & ch.WORD_CHARACTER:
            return end + length
    return end


@inlined
def _keeps_stop_here(codes: Codes, table: Codes, start: int, end: int, listed: int) -> bool:
    """Whether this is "Hauptstr.", "No." before a number, or an ordinal."""
    last = codes[end - 1]
    if last >= ord("a") and last != ord("r") and not listed & lists.NUMBERING:
        return False
    digits = romans = latin = 0
    for position in range(start, end):
        code = signed(codes[position])
        digits += ord("0") <= code <= ord("9")
        romans += code == ord("I") or code == ord("V") or code == ord("X")
        latin += (code < 0x80 or 0xC0 <= code < 0xFF) and kind_at(
            codes, table, position
        ) & ch.LETTER != 0
    length, given = end - start, codes[end + 1] == END_OF_GIVEN
    street = latin == length >= 3 and codes[end - 3] | 0x20 == ord("s")
    if street and codes[end - 2] == ord("t") and codes[end - 1] == ord("r"):
        return True
    after = kind_at(codes, table, end + 2) if _is_gap(codes[end + 1]) else 0
    if listed & lists.NUMBERING:
        return bool(given or after & ch.DIGIT != 0)
    if romans == length and 2 <= length <= 5:
        return bool(given or after & ch.LOWER != 0)
    if digits < length or length > 3:
        return False
    return bool(given or (after & ch.ALPHANUMERIC != 0 and _is_ordinal(codes, table, start, end)))


@inlined
def _is_ordinal(codes: Codes, table: Codes, start: int, end: int) -> bool:
    following = lists_of(codes, table, end + 2, _letters_end(codes, table, end + 2))
    if following & lists.AFTER_ORDINAL:
        return True
    if start < 1 or not _is_gap(codes[start - 1]):
        return False
    first = start - 1
    while first > 0 and kind_at(codes, table, first - 1) & ch.LETTER:
        first -= 1
    after_i = first > 1 and _is_gap(codes[first - 1]) and codes[first - 2] | 0x20 == ord("i")
    if after_i and (first == 2 or not kind_at(codes, table, first - 3) & ch.LETTER):
        return False
    return lists_of(codes, table, first, start - 1) & lists.BEFORE_ORDINAL != 0


@inlined
def _is_gap(code: int) -> bool:
    return code == ord(" ") or code == 0xA0 or code == ord("\n")


@inlined
def _is_initials(codes: Codes, table: Codes, start: int, end: int) -> bool:
    marked = end == start + 2 and kind_at(codes, table, start + 1) & ch.MARK != 0
    if end == start + 1 or marked:
        return kind_at(codes, table, start) & ch.CASED != 0
    stops = letters = 0
    for position in range(start, end):
        if codes[position] == FULL_STOP:
            stops += 1
            letters = 0
        elif letters < 2 and kind_at(codes, table, position) & ch.LETTER:
            letters += 1
        else:
            return False
    return 1 <= stops <= 5


@inlined
def _url_end(codes: Codes, table: Codes, start: int) -> int:
    """Zero if no URL starts here."""
    opening = start
    while opening < start + 5 and kind_at(codes, table, opening) & ch.LETTER:
        opening += 1
    if codes[opening] == ord(":") and codes[opening + 1] == ord("/"):
        opening += 3
    elif codes[opening] == FULL_STOP:
        opening += 1
    else:
        return 0
    if not lists_of(codes, table, start, opening) & lists.URL_OPENING:
        return 0
    end = 0
    while not kind_at(codes, table, opening) & (ch.SPACE | ch.URL_STOP):
        opening += 1
        if not kind_at(codes, table, opening - 1) & ch.URL_TRAILER:
            end = opening
    return end


@inlined
def _lacks_space(codes: Codes, table: Codes, stop: int) -> bool:
    """Whether this full stop stands between two sentences, as in "left.Then"."""
    return (
        kind_at(codes, table, stop - 1) & ch.LOWER != 0
        and kind_at(codes, table, stop + 1) & ch.UPPER != 0
        and kind_at(codes, table, stop + 2) & ch.LOWER != 0
    )


@inlined
def _is_negation(codes: Codes, table: Codes, start: int) -> bool:
    return bool(
        codes[start] | 0x20 == ord("n")
        and kind_at(codes, table, start + 1) & ch.APOSTROPHE != 0
        and codes[start + 2] | 0x20 == ord("t")
        and kind_at(codes, table, start + 3) & ch.WORD_CHARACTER == 0
    )


@subroutine
def _clitic_length(codes: Codes, table: Codes, apostrophe: int) -> int:
    end = apostrophe + 1
    while end < apostrophe + 4 and kind_at(codes, table, end) & ch.WORD_CHARACTER:
        end += 1
    found = lists_of(codes, table, apostrophe + 1, end) & lists.CLITIC
    return end - apostrophe if found else 0
