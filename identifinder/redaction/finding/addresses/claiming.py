"""Claiming addresses, the firm on the line above one, and postcodes that stand alone."""

from identifinder.kernels.jit import inlined, kernel
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.addresses.parts import (
    CLOSES_STREET,
    LONGEST_STREET,
    PART,
    is_number,
)
from identifinder.redaction.finding.addresses.signs import sure_part
from identifinder.redaction.finding.addresses.widening import widened_left, widened_right
from identifinder.redaction.finding.classes import (
    ADDRESS,
    ID,
    LOCATION,
    ORGANIZATION,
    POSTCODE,
    UNCLAIMED,
)
from identifinder.redaction.finding.words import (
    BRACKET,
    COMMA,
    LINE,
    MARGIN,
    NEW_TEXT,
    PADDING,
    SPACE,
    Claims,
    Words,
    after,
    claim,
    claim_mark,
    has,
    is_year,
    length,
)

_SIGN = PART & ~role.ADDRESS_FILLER | role.ADDRESS_CUE | role.DIGITS | role.CROSSING


@kernel
def claim_addresses(words: Words, claims: Claims) -> None:
    free = PADDING
    for word in range(PADDING, len(words.starts) - PADDING):
        if word < free or not has(words, word, _SIGN):
            continue
        first, stop = sure_part(words, claims, word)
        if first < stop:
            first = max(widened_left(words, claims, first), free)
            free = widened_right(words, claims, stop)
            claim(claims, words, first, free, ADDRESS, ADDRESS)
            if has(words, free - 1, CLOSES_STREET) and length(words, free - 1) <= 3:
                claim_mark(claims, words, ord("."))
            elif words.gaps[free - 1] & BRACKET:
                claim_mark(claims, words, ord(")"))
            _claim_addressee(words, claims, first)
        elif _is_postcode(words, claims, word):
            claim(claims, words, word, word + 1, POSTCODE, POSTCODE)


@inlined
def _claim_addressee(words: Words, claims: Claims, address: int) -> None:
    """A line of capitalised words just above an address, which is most likely a firm."""
    if not words.gaps[address] & LINE or not after(words, address, SPACE | LINE | MARGIN):
        return
    for word in range(address - 1, address - 1 - LONGEST_STREET, -1):
        is_label = has(words, word, role.ADDRESS_CUE | role.GREETING | role.FUNCTION)
        if is_label or not has(words, word, role.CAPITAL) or claims.kinds[word] != UNCLAIMED:
            return
        if words.gaps[word] & (LINE | NEW_TEXT):
            claim(claims, words, word, address, ORGANIZATION, ORGANIZATION)
            return


@inlined
def _is_postcode(words: Words, claims: Claims, word: int) -> bool:
    """Four to six digits beside a place."""
    if length(words, word) < 4 or not is_number(words, claims, word):
        return False
    if is_year(words, word) or claims.kinds[word] not in (UNCLAIMED, ID):
        return False
    follows = claims.kinds[word - 1] == LOCATION and after(words, word, SPACE | COMMA)
    return follows or (claims.kinds[word + 1] == LOCATION and words.gaps[word + 1] == SPACE)
