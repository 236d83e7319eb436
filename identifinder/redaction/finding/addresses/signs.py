"""The sure signs of an address.

Each sign is a function of one word. It gives the stretch of words that is surely part of an
address, which is empty if the word is no such sign.
"""

from identifinder.kernels.jit import inlined, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.addresses.parts import (
    CALENDAR,
    CLOSES_STREET,
    IN_A_LINE,
    LONGEST_STREET,
    NAME,
    OF_A_DOOR,
    OF_A_STREET,
    OPENS_STREET,
    PART,
    is_door,
    is_number,
)
from identifinder.redaction.finding.classes import DATE, ID, LOCATION, PERSON, PHONE
from identifinder.redaction.finding.words import (
    AMPERSAND,
    BLANK_LINE,
    COLON,
    COMMA,
    HASH,
    LINE,
    MARGIN,
    NEW_TEXT,
    SLASH,
    SPACE,
    STOP,
    Claims,
    Words,
    after,
    has,
    is_year,
    length,
)

Stretch = tuple[int, int]


@inlined
def sure_part(words: Words, claims: Claims, word: int) -> Stretch:
    first = stop = word
    if has(words, word, role.DIGITS):
        first, stop = _before_postcode(words, claims, word)
        if first == stop:
            first, stop = _numbered_twice(words, claims, word)
        return (first, stop) if first < stop else _numbered_name(words, claims, word)
    if has(words, word, role.FORCES_POST) and length(words, word + 1) == 2:
        return word, word + 3 * is_number(words, claims, word + 2)
    if has(words, word, role.CROSSING):
        return _crossing(words, word)
    if has(words, word, role.ADDRESS_CUE):
        return _after_cue(words, claims, word)
    if has(words, word, role.DWELLING) and _is_numbered(words, claims, word):
        # As "box 3 of 5" or "a flat 20".
        plain = has(words, word, role.VAGUE_DWELLING) and not has(words, word, role.CAPITAL)
        return word, word + 2 * (not plain or has(words, word - 1, OF_A_DOOR))
    if has(words, word, CLOSES_STREET) and words.gaps[word] != 0:
        first, stop = _street_word_last(words, claims, word)
    if first == stop and has(words, word, OPENS_STREET) and words.gaps[word] not in (0, SLASH):
        first, stop = _street_word_first(words, claims, word)
    return first, stop


@inlined
def _street_word_last(words: Words, claims: Claims, word: int) -> Stretch:
    """As "12 Elm Street", "Hauptstraße 5" or "Elm Street"."""
    sure, capital = has(words, word, role.STREET), has(words, word, role.CAPITAL)
    compound = has(words, word, role.STREET_ENDING)
    named = has(words, word - 1, role.CAPITAL) and not has(words, word - 1, role.FUNCTION)
    named &= words.gaps[word] == SPACE
    number = _number_before(words, claims, word)
    if number and (sure or length(words, word) == 2 or not is_year(words, number)):
        has_name = number < word - 1 and (sure or capital == named)
        if has_name or (compound and capital):
            return number, word + 1
    numbered = _is_numbered(words, claims, word) and not is_year(words, word + 1)
    if numbered and (
        compound or (named and (sure or not capital)) or (sure and has(words, word - 1, NAME))
    ):
        return word, word + 2
    return (word - 1, word + 1) if sure and capital and named else (word, word)


@inlined
def _street_word_first(words: Words, claims: Claims, word: int) -> Stretch:
    """As "12 rue de la Paix" or "C/ Mayor, 5"."""
    sure = has(words, word, role.STREET_FIRST)
    number = _number_after(words, claims, word + 1, sure)
    name = word + 1 + has(words, word + 1, role.PARTICLE)
    name += has(words, name, role.PARTICLE)
    named = has(words, name, NAME) and not has(words, name, role.NO_NAME)
    named &= after(words, word + 1, SPACE | STOP | SLASH)
    named &= length(words, word) > 1 or words.gaps[word + 1] & SLASH != 0
    follows_number = is_number(words, claims, word - 1) and after(words, word, SPACE | COMMA)
    if sure + named + (number > 0 or follows_number) < 2:
        return word, word
    return word - follows_number, max(name, number) + 1


@inlined
def _numbered_twice(words: Words, claims: Claims, word: int) -> Stretch:
    """As "5366 Pivovarská 276"."""
    if words.gaps[word + 1] != SPACE or length(words, word) < 3 or is_year(words, word):
        return word, word
    is_acronym = has(words, word + 1, role.ALL_CAPITALS) and length(words, word + 1) < 5
    if is_acronym or has(words, word + 1, role.NO_NAME | CALENDAR | role.FUNCTION):
        return word, word
    number = _number_after(words, claims, word + 1, False)
    fits = number and words.gaps[number] == SPACE and is_number(words, claims, word)
    return word, number + 1 if fits else word


@inlined
def _numbered_name(words: Words, claims: Claims, number: int) -> Stretch:
    """As "at 214 Pavlou Drandaki" or "on Hoge Wei 32", where the model found a name."""
    if is_year(words, number) or words.gaps[number] != SPACE or claims.kinds[number] == DATE:
        return number, number
    first, stop = number, number + 1
    while first > number - 4 and _is_named(claims, first - 1) and words.gaps[first] == SPACE:
        first -= 1
    while first == number and _is_named(claims, stop) and words.gaps[stop] == SPACE:
        stop += 1
    counts = words.gaps[stop] == SPACE and not has(words, stop, role.FUNCTION | OF_A_STREET)
    goes_on = not words.gaps[stop] & (SPACE | NEW_TEXT) and has(words, stop, role.DIGITS)
    fits = stop - first > 1 and has(words, first - 1, role.PLACE_CUE) and not (counts or goes_on)
    fits &= first < number or length(words, number) > 1
    return (first, stop) if fits and is_number(words, claims, number) else (number, number)


@inlined
def _before_postcode(words: Words, claims: Claims, code: int) -> Stretch:
    """As "Ramón Puga, 52, 3 A, 32005 Ourense"."""
    if length(words, code) != 5 or not has(words, code + 1, role.CAPITAL):
        return code, code
    first = code
    while first > code - 7 and after(words, first, IN_A_LINE | STOP | COMMA):
        if length(words, first - 1) > 3 or not has(words, first - 1, OF_A_DOOR):
            break
        first -= 1
    numbered = has(words, first, role.DIGITS) or words.gaps[first + 1] & SLASH != 0
    named = has(words, first - 1, role.CAPITAL) and after(words, first, SPACE | COMMA)
    return (first - 1, code + 1) if first < code and numbered and named else (code, code)


@inlined
def _crossing(words: Words, corner: int) -> Stretch:
    """As "the corner of Fifth and Main", which is a place as exact as a house."""
    if has(words, corner + 1, role.FUNCTION) and words.gaps[corner + 2] == SPACE:
        for word in range(corner + 3, corner + 4 + LONGEST_STREET):
            if not after(words, word, IN_A_LINE | STOP | AMPERSAND):
                break
            if has(words, word - 1, role.AND) or words.gaps[word] & AMPERSAND:
                has_article = has(words, corner - 1, role.FUNCTION) and words.gaps[corner] == SPACE
                return corner - has_article, word + 1
            if has(words, word - 1, role.COMMON) and not has(words, word - 1, OF_A_STREET):
                break
    return corner, corner


@inlined
def _after_cue(words: Words, claims: Claims, cue: int) -> Stretch:
    """What follows "lives at" or "Address:", if it has a name and a number."""
    first = cue + 1
    while first < cue + 4 and has(words, first, role.FUNCTION) and words.gaps[first] == SPACE:
        first += 1
    if not after(words, first, SPACE | COLON | LINE | BLANK_LINE | MARGIN):
        return cue, cue
    if claims.kinds[first] > DATE and claims.kinds[first] not in (ID, PHONE):
        return cue, cue
    if is_number(words, claims, first):
        named = has(words, first + 1, role.CAPITAL) or not has(words, first + 1, role.COMMON)
        return first, first + 2 * (named and words.gaps[first + 1] == SPACE)
    number = _number_after(words, claims, first, words.gaps[first] & COLON != 0)
    return first, max(number + 1, first)


@inlined
def _is_numbered(words: Words, claims: Claims, word: int) -> bool:
    return after(words, word + 1, SPACE | STOP | HASH) and is_number(words, claims, word + 1)


@inlined
def _is_named(claims: Claims, word: int) -> bool:
    return bool(PERSON <= claims.kinds[word] <= LOCATION)


@inlined
def _number_before(words: Words, claims: Claims, street: int) -> int:
    """The house number before a street's name, or 0. "2 blocks down the road" has none."""
    for word in range(street - 1, street - LONGEST_STREET - 1, -1):
        shortened = words.gaps[word + 1] & STOP and length(words, word) <= 2
        if not after(words, word + 1, IN_A_LINE | (STOP if shortened else 0)):
            break
        if has(words, word, role.DIGITS) and not has(words, word + 1, role.ORDINAL):
            return word if is_number(words, claims, word) else 0
        if has(words, word, role.FUNCTION) and not has(words, word, role.CAPITAL | role.PARTICLE):
            break
        if has(words, word, role.DIGITS) and not has(words, word - 1, role.DIGITS | PART):
            return word
    return 0


@subroutine
def _number_after(words: Words, claims: Claims, name: int, any_case: bool) -> int:
    """The house number after the name of a street, or 0."""
    for word in range(name, name + LONGEST_STREET + 3):
        marks = IN_A_LINE | (STOP if length(words, word - 1) <= 4 else 0)
        if has(words, word, role.DIGITS):
            fits = is_number(words, claims, word) and not is_year(words, word)
            fits |= any_case and is_door(words, word)
            return word if fits and word > name and after(words, word, marks | COMMA) else 0
        if words.gaps[word] & NEW_TEXT or (word > name and not after(words, word, marks)):
            break
        is_plain = not has(words, word, OF_A_STREET | role.AND)
        if is_plain and (not any_case or has(words, word, role.FUNCTION)):
            break
    return 0
