"""How far an address reaches on either side of its sure part."""

from identifinder.kernels.jit import inlined, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.addresses.parts import (
    CALENDAR,
    CLOSES_STREET,
    IN_A_LINE,
    LONGEST_STREET,
    NAME,
    OF_A_DOOR,
    OPENS_STREET,
    PART,
    is_door,
    is_number,
)
from identifinder.redaction.finding.classes import (
    ADDRESS,
    DATE,
    ID,
    LOCATION,
    PERSON,
    PHONE,
    POSTCODE,
)
from identifinder.redaction.finding.words import (
    BLANK_LINE,
    BRACKET,
    COLON,
    COMMA,
    HYPHEN,
    LINE,
    MARGIN,
    NEW_TEXT,
    SPACE,
    STOP,
    Claims,
    Words,
    after,
    has,
    is_year,
    length,
)

_BETWEEN_LINES = IN_A_LINE | STOP | COMMA | LINE | MARGIN | BLANK_LINE
_LONGEST_REST = 24  # in words


@subroutine
def widened_left(words: Words, claims: Claims, first: int) -> int:
    for _ in range(LONGEST_STREET + 2):
        word = first - 1
        shortened = has(words, word, PART) and length(words, word) <= 4
        marks = IN_A_LINE | (STOP if shortened else 0)
        is_flat = has(words, first, role.DWELLING) and has(words, word, role.DIGITS)
        if is_flat or has(words, first, role.FORCES_POST):
            marks |= COMMA | LINE | MARGIN
        if not after(words, first, marks):
            break
        if has(words, word, role.DIGITS):
            fits = is_number(words, claims, word) and claims.kinds[word] != DATE
            fits |= is_year(words, word) and has(words, first, role.DIGITS)
        elif has(words, word, role.AND):
            fits = has(words, word - 1, NAME) and words.gaps[word] == SPACE
            fits &= claims.kinds[word - 1] != ADDRESS
        elif has(words, word, role.FUNCTION | role.ADDRESS_CUE | CALENDAR):
            fits = has(words, word, role.PARTICLE) and has(
                words, word - 1, role.CAPITAL | OPENS_STREET
            )
            fits |= shortened and words.gaps[first] & STOP != 0
        elif has(words, word, role.CAPITAL):
            opens = not after(words, word, SPACE) and has(words, word, role.COMMON)
            # A name before a house number is the addressee's, unless it has a number of its own.
            addressee = has(words, first, role.DIGITS) and claims.kinds[word] == PERSON
            addressee &= not (
                has(words, word - 1, role.DIGITS) or has(words, word - 2, role.DIGITS)
            )
            fits = (has(words, word, PART) or not opens) and not addressee
        else:
            fits = has(words, word, OPENS_STREET | role.STREET) or not has(words, word, role.COMMON)
            fits |= has(words, word, role.ADDRESS_FILLER) and has(words, first, role.DIGITS)
        if not fits:
            break
        first = word
    return first


@subroutine
def widened_right(words: Words, claims: Claims, stop: int) -> int:
    """Flat, town, region, postcode and country follow, on the same line or on the next ones."""
    for word in range(stop, stop + _LONGEST_REST):
        if not _may_go_on(words, claims, word):
            break
        is_minor = has(words, word, role.FUNCTION) or not has(words, word, role.CAPITAL)
        is_minor &= has(words, word, role.PARTICLE | role.ADDRESS_FILLER) and word < stop + 3
        if is_minor and not _is_door_letter(words, word):
            continue  # It counts only if more follows.
        if not _belongs(words, claims, word):
            break
        stop = word + 1
    return stop


@inlined
def _may_go_on(words: Words, claims: Claims, word: int) -> bool:
    """By what stands before the word, and by what has claimed it."""
    gap, kind = words.gaps[word], claims.kinds[word]
    bracket = BRACKET if LOCATION in (kind, claims.kinds[word - 1]) else 0
    if not after(words, word, _BETWEEN_LINES | bracket) or words.gaps[word + 1] & COLON:
        return False
    if kind in (LOCATION, POSTCODE):
        return True
    if gap & BLANK_LINE or (kind > DATE and kind != ID and (kind != PHONE or gap != SPACE)):
        return False
    shortened = has(words, word - 1, PART) and length(words, word - 1) <= 4
    ends_sentence = gap & (STOP | SPACE | COMMA) == STOP | SPACE and not shortened
    return not ends_sentence or has(words, word, role.DIGITS | role.DWELLING)


@inlined
def _belongs(words: Words, claims: Claims, word: int) -> bool:
    gap, capital = words.gaps[word], has(words, word, role.CAPITAL)
    if claims.kinds[word] in (LOCATION, POSTCODE) or gap == 0 or _is_door_letter(words, word):
        return True
    if has(words, word, role.DIGITS):
        fits = has(words, word - 1, OF_A_DOOR) and is_door(words, word)
        return fits or is_number(words, claims, word)
    if has(words, word, role.AND):
        crosses = has(words, word - 1, CLOSES_STREET) and has(words, word + 1, NAME)
        return crosses and claims.kinds[word + 1] != PERSON
    if has(words, word, role.FUNCTION | CALENDAR | role.PHONE_CUE | role.GREETING):
        return has(words, word, role.ALL_CAPITALS) and length(words, word) == 2  # a state
    if has(words, word, PART) or has(words, word - 1, role.STREET_FIRST):
        return True
    if has(words, word, role.COMMON):
        if not capital:
            return words.gaps[word + 1] & LINE != 0 and _leads_on(words, claims, word)
        return gap in (SPACE, HYPHEN) or _leads_on(words, claims, word)
    return capital or _leads_on(words, claims, word)


@inlined
def _is_door_letter(words: Words, word: int) -> bool:
    """As what ends "4 B" or "4 izq"."""
    ends = words.gaps[word + 1] != SPACE or has(words, word + 1, role.DIGITS | role.CAPITAL)
    is_short = length(words, word) == 1 or has(words, word, role.ADDRESS_FILLER)
    return is_short and ends and has(words, word - 1, OF_A_DOOR & ~role.ALL_CAPITALS)


@inlined
def _leads_on(words: Words, claims: Claims, word: int) -> bool:
    """Whether a postcode or a place follows soon, so that this word is within the address."""
    for later in range(word + 1, word + 4):
        if words.gaps[later] & (NEW_TEXT | STOP | COLON) or has(words, later, role.FUNCTION):
            break
        if has(words, later, role.DIGITS):
            return length(words, later) > 3 and is_number(words, claims, later)
        if claims.kinds[later] == LOCATION or has(words, later, role.DWELLING):
            return True
    return False
