"""The words and numbers that addresses are made of."""

from identifinder.kernels.jit import inlined, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import DATE
from identifinder.redaction.finding.words import (
    APOSTROPHE,
    COLON,
    HASH,
    HYPHEN,
    SLASH,
    SPACE,
    Claims,
    Words,
    after,
    has,
    is_measure,
    length,
)

CLOSES_STREET = role.STREET | role.VAGUE_STREET | role.STREET_ENDING
OPENS_STREET = role.STREET_FIRST | role.VAGUE_STREET_FIRST
PART = CLOSES_STREET | OPENS_STREET | role.DWELLING | role.ADDRESS_FILLER | role.FORCES_POST
NAME = role.CAPITAL | role.PROPER | role.STRANGE  # also in text without capitals
OF_A_STREET = PART | NAME | role.DIGITS | role.PARTICLE | role.ORDINAL
OF_A_DOOR = role.DIGITS | role.ADDRESS_FILLER | role.ORDINAL | role.ALL_CAPITALS
CALENDAR = role.MONTH | role.WEEKDAY | role.DURATION
IN_A_LINE = SPACE | HYPHEN | APOSTROPHE | SLASH | HASH
LONGEST_STREET = 5  # in words


@subroutine
def is_number(words: Words, claims: Claims, word: int) -> bool:
    """Whether a word could be the number of a house, a flat or a postal district."""
    if not has(words, word, role.DIGITS) or length(words, word) > 6 or is_measure(words, word):
        return False
    if has(words, word + 1, CALENDAR) and after(words, word + 1, SPACE | HYPHEN):
        is_named = has(words, word + 1, role.CAPITAL) and has(words, word + 3, role.STREET)
        return is_named or has(words, word + 2, CLOSES_STREET)  # "9 Old Mill Road"
    if words.gaps[word] == COLON or words.gaps[word + 1] == COLON:
        return False
    return claims.kinds[word] != DATE or not has(words, word - 1, role.MONTH)


@inlined
def is_door(words: Words, word: int) -> bool:
    """Well inside an address, "8G" is a door and no weight, and "2,1" is no decimal."""
    spaced = words.gaps[word + 1] == SPACE and length(words, word + 1) > 1
    counts = spaced and has(words, word + 1, role.UNIT | CALENDAR)
    return length(words, word) < 4 and not counts and words.gaps[word + 1] != COLON
