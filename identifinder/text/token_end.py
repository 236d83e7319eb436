"""The compiled form of the token pattern in ``rules``: where a token that starts here ends.

``codes`` always ends in a space or zero, and every look ahead stops at one.
"""

from collections.abc import Iterable

import numpy as np

from identifinder.kernels.jit import inlined, subroutine, with_rows
from identifinder.support.arrays import Codes, Keys, signed
from identifinder.text import characters as ch
from identifinder.text import rules

FULL_STOP = ord(".")
_JOINER_OF_EMOJI = 0x200D
_LONGEST_PACKED = 8


def _packed(words: Iterable[str]) -> Keys:
    """Short Latin-1 words as one integer each."""
    return np.array([int.from_bytes(word.encode("latin-1")) for word in words], np.uint64)


_URL_OPENINGS = _packed(rules.URL_OPENINGS)
_CLITICS = _packed(rules.CLITICS)
_TITLES = _packed(rules.TITLES)
_ABBREVIATIONS = _packed(rules.ABBREVIATIONS)
_CAPITALISED_ABBREVIATIONS = _packed(rules.CAPITALISED_ABBREVIATIONS)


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
        end = _word_end(codes, table, start)
        return _url_end(codes, table, start) or _with_suffix(codes, table, start, end)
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
    return bool(codes[end - 1] == FULL_STOP) and _among(
        _ABBREVIATIONS, _pack(codes, table, start, end - 1, ch.UPPER)
    )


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


@inlined
def _with_suffix(codes: Codes, table: Codes, start: int, end: int) -> int:
    """The end of a word, with its full stop if it is an abbreviation, or its "++" or "#"."""
    if codes[end] == FULL_STOP:
        word = _pack(codes, table, start, end, ch.UPPER)
        if _lacks_space(codes, table, end):
            return end + _among(_TITLES, word)
        if kind_at(codes, table, end + 1) & ch.WORD_CHARACTER or codes[end + 1] == FULL_STOP:
            return end
        return end + (
            _is_initials(codes, table, start, end)
            or _among(_TITLES, word)
            or _among(_ABBREVIATIONS, word)
            or _among(_CAPITALISED_ABBREVIATIONS, _pack(codes, table, start, end, 0))
        )
    if end == start + 1 and kind_at(codes, table, start) & ch.LETTER:
        doubled_plus = codes[end] == ord("+") and codes[end + 1] == ord("+")
        length = 2 if doubled_plus else int(codes[end] == ord("#"))
        if not kind_at(codes, table, end + length) & ch.WORD_CHARACTER:
            return end + length
    return end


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
    if not _among(_URL_OPENINGS, _pack(codes, table, start, opening, ch.UPPER)):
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
    found = _among(_CLITICS, _pack(codes, table, apostrophe + 1, end, ch.UPPER))
    return end - apostrophe if found else 0


@subroutine
def _pack(codes: Codes, table: Codes, start: int, end: int, lowered: int) -> np.uint64:
    """As ``_packed``, lower-casing the kinds in ``lowered``. Zero for any other word."""
    word = np.uint64(0)
    if end - start > _LONGEST_PACKED:
        return word
    for position in range(start, end):
        if codes[position] > 0xFF:
            return np.uint64(0)
        lower = 0x20 if kind_at(codes, table, position) & lowered else 0
        word = (word << np.uint64(8)) | np.uint64(codes[position] | lower)
    return word


@inlined
def _among(words: Keys, word: np.uint64) -> bool:
    found = False
    for index in range(len(words)):
        found |= words[index] == word
    return found
