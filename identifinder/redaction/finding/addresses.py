"""Street addresses: a sure sign of one, and then the names and numbers on either side of it.

Each sign is a function of one word. It gives the stretch of words that is surely part of an
address, which is empty if the word is no such sign.
"""

from identifinder.kernels.jit import inlined, kernel, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import (
    ADDRESS,
    DATE,
    ID,
    LOCATION,
    ORGANIZATION,
    PERSON,
    PHONE,
    POSTCODE,
    UNCLAIMED,
)
from identifinder.redaction.finding.words import (
    AMPERSAND,
    APOSTROPHE,
    BLANK_LINE,
    BRACKET,
    COLON,
    COMMA,
    HASH,
    HYPHEN,
    LINE,
    MARGIN,
    NEW_TEXT,
    PADDING,
    SLASH,
    SPACE,
    STOP,
    Claims,
    Words,
    after,
    claim,
    claim_mark,
    has,
    is_measure,
    is_year,
    length,
)

_LAST = role.STREET | role.VAGUE_STREET | role.STREET_ENDING
_FIRST = role.STREET_FIRST | role.VAGUE_STREET_FIRST
_PART = _LAST | _FIRST | role.DWELLING | role.ADDRESS_FILLER | role.FORCES_POST
_SIGN = _PART & ~role.ADDRESS_FILLER | role.ADDRESS_CUE | role.DIGITS | role.CROSSING
_NAME = role.CAPITAL | role.PROPER | role.STRANGE  # also in text without capitals
_OF_A_STREET = _PART | _NAME | role.DIGITS | role.PARTICLE | role.ORDINAL
_OF_A_DOOR = role.DIGITS | role.ADDRESS_FILLER | role.ORDINAL | role.ALL_CAPITALS
_CALENDAR = role.MONTH | role.WEEKDAY | role.DURATION
_IN_A_LINE = SPACE | HYPHEN | APOSTROPHE | SLASH | HASH
_BETWEEN_LINES = _IN_A_LINE | STOP | COMMA | LINE | MARGIN | BLANK_LINE
# In words.
_LONGEST_STREET, _LONGEST_REST = 5, 24

Stretch = tuple[int, int]


@kernel
def claim_addresses(words: Words, claims: Claims) -> None:
    free = PADDING
    for word in range(PADDING, len(words.starts) - PADDING):
        if word < free or not has(words, word, _SIGN):
            continue
        first, stop = _sure_part(words, claims, word)
        if first < stop:
            first = max(_widened_left(words, claims, first), free)
            free = _widened_right(words, claims, stop)
            claim(claims, words, first, free, ADDRESS, ADDRESS)
            if has(words, free - 1, _LAST) and length(words, free - 1) <= 3:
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
    for word in range(address - 1, address - 1 - _LONGEST_STREET, -1):
        is_label = has(words, word, role.ADDRESS_CUE | role.GREETING | role.FUNCTION)
        if is_label or not has(words, word, role.CAPITAL) or claims.kinds[word] != UNCLAIMED:
            return
        if words.gaps[word] & (LINE | NEW_TEXT):
            claim(claims, words, word, address, ORGANIZATION, ORGANIZATION)
            return


@inlined
def _sure_part(words: Words, claims: Claims, word: int) -> Stretch:
    first = stop = word
    if has(words, word, role.DIGITS):
        first, stop = _before_postcode(words, claims, word)
        if first == stop:
            first, stop = _numbered_twice(words, claims, word)
        return (first, stop) if first < stop else _numbered_name(words, claims, word)
    if has(words, word, role.FORCES_POST) and length(words, word + 1) == 2:
        return word, word + 3 * _is_number(words, claims, word + 2)
    if has(words, word, role.CROSSING):
        return _crossing(words, word)
    if has(words, word, role.ADDRESS_CUE):
        return _after_cue(words, claims, word)
    if has(words, word, role.DWELLING) and _is_numbered(words, claims, word):
        # As "box 3 of 5" or "a flat 20".
        plain = has(words, word, role.VAGUE_DWELLING) and not has(words, word, role.CAPITAL)
        return word, word + 2 * (not plain or has(words, word - 1, _OF_A_DOOR))
    if has(words, word, _LAST) and words.gaps[word] != 0:
        first, stop = _street_word_last(words, claims, word)
    if first == stop and has(words, word, _FIRST) and words.gaps[word] not in (0, SLASH):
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
        compound or (named and (sure or not capital)) or (sure and has(words, word - 1, _NAME))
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
    named = has(words, name, _NAME) and not has(words, name, role.NO_NAME)
    named &= after(words, word + 1, SPACE | STOP | SLASH)
    named &= length(words, word) > 1 or words.gaps[word + 1] & SLASH != 0
    follows_number = _is_number(words, claims, word - 1) and after(words, word, SPACE | COMMA)
    if sure + named + (number > 0 or follows_number) < 2:
        return word, word
    return word - follows_number, max(name, number) + 1


@inlined
def _numbered_twice(words: Words, claims: Claims, word: int) -> Stretch:
    """As "5366 Pivovarská 276"."""
    if words.gaps[word + 1] != SPACE or length(words, word) < 3 or is_year(words, word):
        return word, word
    is_acronym = has(words, word + 1, role.ALL_CAPITALS) and length(words, word + 1) < 5
    if is_acronym or has(words, word + 1, role.NO_NAME | _CALENDAR | role.FUNCTION):
        return word, word
    number = _number_after(words, claims, word + 1, False)
    fits = number and words.gaps[number] == SPACE and _is_number(words, claims, word)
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
    counts = words.gaps[stop] == SPACE and not has(words, stop, role.FUNCTION | _OF_A_STREET)
    goes_on = not words.gaps[stop] & (SPACE | NEW_TEXT) and has(words, stop, role.DIGITS)
    fits = stop - first > 1 and has(words, first - 1, role.PLACE_CUE) and not (counts or goes_on)
    fits &= first < number or length(words, number) > 1
    return (first, stop) if fits and _is_number(words, claims, number) else (number, number)


@inlined
def _before_postcode(words: Words, claims: Claims, code: int) -> Stretch:
    """As "Ramón Puga, 52, 3 A, 32005 Ourense"."""
    if length(words, code) != 5 or not has(words, code + 1, role.CAPITAL):
        return code, code
    first = code
    while first > code - 7 and after(words, first, _IN_A_LINE | STOP | COMMA):
        if length(words, first - 1) > 3 or not has(words, first - 1, _OF_A_DOOR):
            break
        first -= 1
    numbered = has(words, first, role.DIGITS) or words.gaps[first + 1] & SLASH != 0
    named = has(words, first - 1, role.CAPITAL) and after(words, first, SPACE | COMMA)
    return (first - 1, code + 1) if first < code and numbered and named else (code, code)


@inlined
def _crossing(words: Words, corner: int) -> Stretch:
    """As "the corner of Fifth and Main", which is a place as exact as a house."""
    if has(words, corner + 1, role.FUNCTION) and words.gaps[corner + 2] == SPACE:
        for word in range(corner + 3, corner + 4 + _LONGEST_STREET):
            if not after(words, word, _IN_A_LINE | STOP | AMPERSAND):
                break
            if has(words, word - 1, role.AND) or words.gaps[word] & AMPERSAND:
                has_article = has(words, corner - 1, role.FUNCTION) and words.gaps[corner] == SPACE
                return corner - has_article, word + 1
            if has(words, word - 1, role.COMMON) and not has(words, word - 1, _OF_A_STREET):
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
    if _is_number(words, claims, first):
        named = has(words, first + 1, role.CAPITAL) or not has(words, first + 1, role.COMMON)
        return first, first + 2 * (named and words.gaps[first + 1] == SPACE)
    number = _number_after(words, claims, first, words.gaps[first] & COLON != 0)
    return first, max(number + 1, first)


@inlined
def _is_postcode(words: Words, claims: Claims, word: int) -> bool:
    """Four to six digits beside a place."""
    if length(words, word) < 4 or not _is_number(words, claims, word):
        return False
    if is_year(words, word) or claims.kinds[word] not in (UNCLAIMED, ID):
        return False
    follows = claims.kinds[word - 1] == LOCATION and after(words, word, SPACE | COMMA)
    return follows or (claims.kinds[word + 1] == LOCATION and words.gaps[word + 1] == SPACE)


@subroutine
def _is_number(words: Words, claims: Claims, word: int) -> bool:
    """Whether a word could be the number of a house, a flat or a postal district."""
    if not has(words, word, role.DIGITS) or length(words, word) > 6 or is_measure(words, word):
        return False
    if has(words, word + 1, _CALENDAR) and after(words, word + 1, SPACE | HYPHEN):
        is_named = has(words, word + 1, role.CAPITAL) and has(words, word + 3, role.STREET)
        return is_named or has(words, word + 2, _LAST)  # "9 Old Mill Road"
    if words.gaps[word] == COLON or words.gaps[word + 1] == COLON:
        return False
    return claims.kinds[word] != DATE or not has(words, word - 1, role.MONTH)


@inlined
def _is_numbered(words: Words, claims: Claims, word: int) -> bool:
    return after(words, word + 1, SPACE | STOP | HASH) and _is_number(words, claims, word + 1)


@inlined
def _is_door(words: Words, word: int) -> bool:
    """Well inside an address, "8G" is a door and no weight, and "2,1" is no decimal."""
    spaced = words.gaps[word + 1] == SPACE and length(words, word + 1) > 1
    counts = spaced and has(words, word + 1, role.UNIT | _CALENDAR)
    return length(words, word) < 4 and not counts and words.gaps[word + 1] != COLON


@inlined
def _is_named(claims: Claims, word: int) -> bool:
    return bool(PERSON <= claims.kinds[word] <= LOCATION)


@inlined
def _number_before(words: Words, claims: Claims, street: int) -> int:
    """The house number before a street's name, or 0. "2 blocks down the road" has none."""
    for word in range(street - 1, street - _LONGEST_STREET - 1, -1):
        shortened = words.gaps[word + 1] & STOP and length(words, word) <= 2
        if not after(words, word + 1, _IN_A_LINE | (STOP if shortened else 0)):
            break
        if has(words, word, role.DIGITS) and not has(words, word + 1, role.ORDINAL):
            return word if _is_number(words, claims, word) else 0
        if has(words, word, role.FUNCTION) and not has(words, word, role.CAPITAL | role.PARTICLE):
            break
        if has(words, word, role.DIGITS) and not has(words, word - 1, role.DIGITS | _PART):
            return word
    return 0


@subroutine
def _number_after(words: Words, claims: Claims, name: int, any_case: bool) -> int:
    """The house number after the name of a street, or 0."""
    for word in range(name, name + _LONGEST_STREET + 3):
        marks = _IN_A_LINE | (STOP if length(words, word - 1) <= 4 else 0)
        if has(words, word, role.DIGITS):
            fits = _is_number(words, claims, word) and not is_year(words, word)
            fits |= any_case and _is_door(words, word)
            return word if fits and word > name and after(words, word, marks | COMMA) else 0
        if words.gaps[word] & NEW_TEXT or (word > name and not after(words, word, marks)):
            break
        is_plain = not has(words, word, _OF_A_STREET | role.AND)
        if is_plain and (not any_case or has(words, word, role.FUNCTION)):
            break
    return 0


@subroutine
def _widened_left(words: Words, claims: Claims, first: int) -> int:
    for _ in range(_LONGEST_STREET + 2):
        word = first - 1
        shortened = has(words, word, _PART) and length(words, word) <= 4
        marks = _IN_A_LINE | (STOP if shortened else 0)
        is_flat = has(words, first, role.DWELLING) and has(words, word, role.DIGITS)
        if is_flat or has(words, first, role.FORCES_POST):
            marks |= COMMA | LINE | MARGIN
        if not after(words, first, marks):
            break
        if has(words, word, role.DIGITS):
            fits = _is_number(words, claims, word) and claims.kinds[word] != DATE
            fits |= is_year(words, word) and has(words, first, role.DIGITS)
        elif has(words, word, role.AND):
            fits = has(words, word - 1, _NAME) and words.gaps[word] == SPACE
            fits &= claims.kinds[word - 1] != ADDRESS
        elif has(words, word, role.FUNCTION | role.ADDRESS_CUE | _CALENDAR):
            fits = has(words, word, role.PARTICLE) and has(words, word - 1, role.CAPITAL | _FIRST)
            fits |= shortened and words.gaps[first] & STOP != 0
        elif has(words, word, role.CAPITAL):
            opens = not after(words, word, SPACE) and has(words, word, role.COMMON)
            # A name before a house number is the addressee's, unless it has a number of its own.
            addressee = has(words, first, role.DIGITS) and claims.kinds[word] == PERSON
            addressee &= not (
                has(words, word - 1, role.DIGITS) or has(words, word - 2, role.DIGITS)
            )
            fits = (has(words, word, _PART) or not opens) and not addressee
        else:
            fits = has(words, word, _FIRST | role.STREET) or not has(words, word, role.COMMON)
            fits |= has(words, word, role.ADDRESS_FILLER) and has(words, first, role.DIGITS)
        if not fits:
            break
        first = word
    return first


@subroutine
def _widened_right(words: Words, claims: Claims, stop: int) -> int:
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
    shortened = has(words, word - 1, _PART) and length(words, word - 1) <= 4
    ends_sentence = gap & (STOP | SPACE | COMMA) == STOP | SPACE and not shortened
    return not ends_sentence or has(words, word, role.DIGITS | role.DWELLING)


@inlined
def _belongs(words: Words, claims: Claims, word: int) -> bool:
    gap, capital = words.gaps[word], has(words, word, role.CAPITAL)
    if claims.kinds[word] in (LOCATION, POSTCODE) or gap == 0 or _is_door_letter(words, word):
        return True
    if has(words, word, role.DIGITS):
        is_door = has(words, word - 1, _OF_A_DOOR) and _is_door(words, word)
        return is_door or _is_number(words, claims, word)
    if has(words, word, role.AND):
        crosses = has(words, word - 1, _LAST) and has(words, word + 1, _NAME)
        return crosses and claims.kinds[word + 1] != PERSON
    if has(words, word, role.FUNCTION | _CALENDAR | role.PHONE_CUE | role.GREETING):
        return has(words, word, role.ALL_CAPITALS) and length(words, word) == 2  # a state
    if has(words, word, _PART) or has(words, word - 1, role.STREET_FIRST):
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
    return is_short and ends and has(words, word - 1, _OF_A_DOOR & ~role.ALL_CAPITALS)


@inlined
def _leads_on(words: Words, claims: Claims, word: int) -> bool:
    """Whether a postcode or a place follows soon, so that this word is within the address."""
    for later in range(word + 1, word + 4):
        if words.gaps[later] & (NEW_TEXT | STOP | COLON) or has(words, later, role.FUNCTION):
            break
        if has(words, later, role.DIGITS):
            return length(words, later) > 3 and _is_number(words, claims, later)
        if claims.kinds[later] == LOCATION or has(words, later, role.DWELLING):
            return True
    return False
