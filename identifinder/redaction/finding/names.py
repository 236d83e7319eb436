"""Names and dates: the model's, made whole and cleared of eponyms, and those that a cue gives."""

from identifinder.kernels.jit import inlined, kernel, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import (
    DATE,
    LOCATION,
    ORGANIZATION,
    PERSON,
    UNCLAIMED,
)
from identifinder.redaction.finding.words import (
    AMPERSAND,
    APOSTROPHE,
    BLANK_LINE,
    BRACKET,
    COLON,
    COMMA,
    HYPHEN,
    LINE,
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
    value,
)
from identifinder.support.arrays import Indices, signed

# Columns of the spans that ``claim_spans`` is given.
FIRST, STOP_WORD, START, END, LABEL, KIND = range(6)

_HEAD = role.EPONYM_HEAD | role.SURE_HEAD
_CUE = role.TITLE | role.GREETING | role.NAME_CUE | role.PERSON_CUE
_FIELD = role.ID_CUE | role.PHONE_CUE | role.POSTCODE_CUE
_NOT_IN_NAME = role.FUNCTION | role.NO_NAME | role.DIGITS | role.WEEKDAY | role.TITLE
_INSTITUTION = role.INSTITUTION | role.VAGUE_INSTITUTION
_MOST_ADDED = 4


@kernel
def claim_spans(words: Words, spans: Indices, claims: Claims) -> None:
    """Claim spans just as they are."""
    for span in range(len(spans)):
        row = claims.count[0]
        claims.rows[row, 0], claims.rows[row, 1] = spans[span, START], spans[span, END]
        claims.rows[row, 2], claims.count[0] = spans[span, LABEL], row + 1
        for word in range(spans[span, FIRST], spans[span, STOP_WORD]):
            claims.kinds[word] = spans[span, KIND]


@kernel
def claim_entities(words: Words, spans: Indices, claims: Claims) -> None:
    """Claim the model's entities, less those that identify nobody."""
    for span in range(len(spans)):
        first, stop = signed(spans[span, FIRST]), signed(spans[span, STOP_WORD])
        kind = signed(spans[span, KIND])
        if first >= stop or (kind == DATE and not _is_on_the_calendar(words, first, stop)):
            continue
        start, end = spans[span, START], spans[span, END]
        if kind <= LOCATION:
            if _is_term(words, first, stop) or (
                stop == first + 1 and _is_plain(words, first, kind)
            ):
                continue
            if stop > first + 1 and kind == PERSON and has(words, first, role.TITLE):
                first, start = first + 1, end
            if stop > first + 1 and _is_stray(words, stop - 1):
                stop, end = stop - 1, start
            first = _name_start(words, claims, first, kind)
            stop = _name_stop(words, claims, stop, kind)
        _claim_name(words, claims, first, stop, signed(spans[span, LABEL]), kind)
        row = claims.count[0] - 1
        claims.rows[row, 0] = min(claims.rows[row, 0], start)
        claims.rows[row, 1] = max(claims.rows[row, 1], end)


@kernel
def claim_cued(words: Words, claims: Claims) -> None:
    """Claim people after "Dr." or "Hi", places of care, and the numbers around a month."""
    for word in range(PADDING, len(words.starts) - PADDING):
        if not has(words, word, _CUE | role.MONTH | _INSTITUTION | role.STRANGE):
            continue
        if has(words, word, role.MONTH):
            _claim_date(words, claims, word)
        elif has(words, word, _INSTITUTION):
            _claim_institution(words, claims, word)
        elif has(words, word, _CUE):
            _claim_person(words, claims, word)
        elif has(words, word, role.CAPITAL) and claims.kinds[word] == UNCLAIMED:
            _claim_stranger(words, claims, word)


@subroutine
def _claim_stranger(words: Words, claims: Claims, word: int) -> None:
    """A word that the lexicon lacks is a name, if its capital has no other reason."""
    if has(words, word, role.ALL_CAPITALS | role.NO_NAME) or length(words, word) < 3:
        return
    if words.gaps[word] == 0 or words.gaps[word + 1] == 0:
        return
    stop = _name_stop(words, claims, word + 1, PERSON)
    alone = words.gaps[stop] & (LINE | NEW_TEXT) and not words.gaps[stop] & (COLON | STOP)
    inside = after(words, word, SPACE) and not has(words, word - 1, role.DIGITS)
    if (inside or alone) and not _is_term(words, word, word + 1):
        _claim_name(words, claims, _name_start(words, claims, word, PERSON), stop, PERSON, PERSON)


@subroutine
def _claim_person(words: Words, claims: Claims, cue: int) -> None:
    name = _cued_name(words, cue)
    if name and claims.kinds[name] == UNCLAIMED:
        stop = _name_stop(words, claims, name + 1, PERSON)
        if not _is_term(words, name, stop) or has(words, cue, role.TITLE | role.NAME_CUE):
            _claim_name(words, claims, name, stop, PERSON, PERSON)


@subroutine
def _claim_name(words: Words, claims: Claims, first: int, stop: int, label: int, kind: int) -> None:
    if kind in (LOCATION, ORGANIZATION):
        stop += has(words, first, role.SAINT) and _is_possessive(words, stop)
        # As in "Mayo Clinic in Rochester".
        linked = has(words, stop - 1, role.INSTITUTION) and words.gaps[stop] == SPACE
        linked &= has(words, stop, role.PLACE_CUE | role.PARTICLE) and words.gaps[stop + 1] == SPACE
        linked &= has(words, stop + 1, role.CAPITAL) and has(words, stop + 1, role.PROPER)
        stop += 2 * (linked and not has(words, stop + 1, role.MONTH | _NOT_IN_NAME))
    # As in "Springfield (Illinois)".
    glossed = kind == LOCATION and words.gaps[stop] == SPACE | BRACKET
    glossed = glossed and words.codes[words.ends[stop]] == ord(")")
    glossed &= has(words, stop, role.CAPITAL | role.PROPER) and not has(words, stop, role.NO_NAME)
    claim(claims, words, first, stop + glossed, label, kind)
    if glossed:
        claim_mark(claims, words, ord(")"))
    elif kind == PERSON and _is_initial(words, stop - 1):
        claim_mark(claims, words, ord("."))


@subroutine
def is_known_eponym(words: Words, word: int) -> bool:
    """As "Parkinson" in "Parkinson's disease" and in "maladie de Parkinson"."""
    if not has(words, word, role.EPONYM) or has(words, word - 1, role.TITLE):
        return False
    head = word + 1
    while head < word + 4 and has(words, head, role.EPONYM) and after(words, head, SPACE | HYPHEN):
        head += 1
    head += _is_possessive(words, head)
    return _heads(words, head, _HEAD) or _is_headed(words, word, _HEAD)


@inlined
def _is_term(words: Words, first: int, stop: int) -> bool:
    """Whether a supposed name is an eponym, a drug or an abbreviation."""
    if has(words, first - 1, role.TITLE) and after(words, first, SPACE | STOP):
        return False
    listed = one_word = True
    for word in range(first, stop):
        listed &= (
            has(words, word, role.NO_NAME | role.DIGITS)
            or (word > first and (has(words, word, _HEAD) or length(words, word) == 1))
            or (length(words, word) <= 4 and _leads_digits(words, word))
            or is_known_eponym(words, word)
        )
        one_word &= word == first or after(words, word, HYPHEN)
    if listed or not one_word:
        return listed
    is_drug = has(words, stop, role.DIGITS) and after(words, stop, SPACE)
    is_drug &= has(words, stop + 1, role.UNIT)
    is_drug |= has(words, first - 1, role.DRUG_CUE) and words.gaps[first] == SPACE
    is_drug &= not has(words, first, role.PROPER)
    return (
        is_drug or _heads(words, stop, role.SURE_HEAD) or _is_headed(words, first, role.SURE_HEAD)
    )


@inlined
def _is_plain(words: Words, word: int, kind: int) -> bool:
    """Whether a name of one word is rather a common noun, a letter, a unit or a heading."""
    if has(words, word, role.TITLE) or (
        has(words, word, role.UNIT) and has(words, word - 1, role.DIGITS)
    ):
        return True
    if has(words, word, role.COMMON) and (
        has(words, word, role.PERSON_CUE) or not has(words, word, role.CAPITAL)
    ):
        return True
    if kind == PERSON or has(words, word - 1, role.PLACE_CUE) or words.gaps[word] & COMMA:
        return False
    is_heading = has(words, word, role.COMMON) and words.gaps[word + 1] & COLON != 0
    return is_heading or length(words, word) <= 1 + (kind == ORGANIZATION)


@inlined
def _is_stray(words: Words, word: int) -> bool:
    """Whether the last word of a name is rather the "MRN" or the "She" that follows it."""
    if has(words, word, role.FUNCTION) and length(words, word) > 1:
        return bool(words.gaps[word] == STOP | SPACE and _is_initial(words, word - 1))
    return has(words, word, _FIELD) and has(words, word, role.NO_NAME)


@inlined
def _leads_digits(words: Words, word: int) -> bool:
    """As in "CA-125" and "O2". If the whole is an identifier, its shape has claimed it."""
    joined = after(words, word + 1, HYPHEN) and has(words, word + 1, role.DIGITS)
    return joined and has(words, word, role.ALL_CAPITALS)


@inlined
def _heads(words: Words, word: int, heads: int) -> bool:
    return has(words, word, heads) and after(words, word, SPACE | HYPHEN | APOSTROPHE)


@inlined
def _is_headed(words: Words, word: int, heads: int) -> bool:
    linked = has(words, word - 1, role.PARTICLE) and after(words, word - 1, SPACE)
    return linked and after(words, word, SPACE) and has(words, word - 2, heads)


@inlined
def _is_possessive(words: Words, word: int) -> bool:
    return bool(words.gaps[word] == APOSTROPHE and length(words, word) == 1)


@inlined
def _is_initial(words: Words, word: int) -> bool:
    return length(words, word) == 1 and has(words, word, role.CAPITAL)


@inlined
def _has_stop(words: Words, word: int) -> bool:
    return bool(words.codes[words.ends[word]] == ord("."))


@inlined
def _opens_sentence(words: Words, word: int) -> bool:
    return not after(words, word, SPACE | COMMA | HYPHEN | AMPERSAND | SLASH)


@inlined
def _continues_name(words: Words, word: int) -> bool:
    """Whether what stands before a word can stand inside a name."""
    gap = words.gaps[word]
    if gap & STOP:
        sure = not has(words, word, role.COMMON) or _is_initial(words, word)
        return sure and _is_initial(words, word - 1) and after(words, word, SPACE | STOP)
    return bool(gap in (SPACE, HYPHEN) or (gap == APOSTROPHE and length(words, word) > 2))


@inlined
def _name_start(words: Words, claims: Claims, first: int, kind: int) -> int:
    for _ in range(_MOST_ADDED):
        word = first - 1
        if not (_continues_name(words, first) and has(words, word, role.CAPITAL)):
            break
        if _is_initial(words, word):
            fits = _has_stop(words, word) or words.gaps[first] == APOSTROPHE
            fits &= kind == PERSON and words.gaps[word] != 0
        else:
            fits = not has(words, word, _NOT_IN_NAME | role.COMMON | _CUE | _FIELD | role.MONTH)
        if not fits or claims.kinds[word] != UNCLAIMED:
            break
        first = word
    return first


@inlined
def _name_stop(words: Words, claims: Claims, stop: int, kind: int) -> int:
    for _ in range(_MOST_ADDED):
        word = stop
        while word < stop + 2 and has(words, word, role.PARTICLE) and words.gaps[word] == SPACE:
            word += 1
        if word > stop and (kind != PERSON or not has(words, word, role.CAPITAL)):
            word = stop
        is_label = words.gaps[word + 1] & COLON and has(words, word, role.COMMON | _FIELD)
        if not _continues_name(words, word) or is_label or claims.kinds[word] > LOCATION:
            break
        if length(words, word) == 1 and not has(words, stop - 1, role.CAPITAL):
            fits = kind == PERSON and not has(words, word + 1, role.COMMON | role.DIGITS)
            fits &= words.gaps[word + 1] == SPACE
        elif _is_initial(words, word):
            fits = kind == PERSON and (
                _has_stop(words, word) or not has(words, word, role.FUNCTION)
            )
        elif has(words, word, _NOT_IN_NAME | role.MONTH):
            fits = False
        elif has(words, word, role.CAPITAL):
            shouted = has(words, word, role.ALL_CAPITALS) and has(words, word, role.COMMON)
            fits = not shouted
        else:
            # In text without capitals, a word that is no ordinary one.
            fits = kind == PERSON and not has(words, stop - 1, role.CAPITAL)
            fits &= not has(words, word, role.COMMON) and length(words, word) > 2
        if not fits:
            break
        stop = word + 1
    return stop


@inlined
def _cued_name(words: Words, cue: int) -> int:
    """The word at which a name starts after a cue, or 0."""
    name, marks = cue + 1, SPACE
    if has(words, cue, role.TITLE):
        # "MS" and "ms" are as often a disease and a unit, and "doctor." ends a sentence.
        if has(words, cue - 1, role.DIGITS) or not has(words, cue, role.CAPITAL):
            sure = False
        else:
            sure = not has(words, cue, role.ALL_CAPITALS) or has(words, name, role.ALL_CAPITALS)
        marks |= STOP if length(words, cue) <= 4 else 0
    elif has(words, cue, role.NAME_CUE):
        name += has(words, name, role.COPULA) and after(words, name, SPACE | APOSTROPHE)
        sure = name > cue + 1 or words.gaps[name] & COLON != 0
        marks |= COLON
    elif has(words, cue, role.GREETING):
        ends_phrase = not after(words, name + 1, SPACE | APOSTROPHE | HYPHEN | COLON)
        sure = ends_phrase and words.gaps[name] == SPACE and not has(words, cue, role.FUNCTION)
        sure &= not has(words, name, _CUE | role.ALL_CAPITALS) and length(words, name) < 6
        marks |= COMMA | LINE | BLANK_LINE | HYPHEN
    else:
        sure = False
        marks |= COMMA | COLON
    if not after(words, name, marks) or words.gaps[name] == 0:
        return 0
    if _is_initial(words, name):
        return name if _has_stop(words, name) or (sure and has(words, cue, role.TITLE)) else 0
    if has(words, name, _NOT_IN_NAME | _CUE):
        return 0
    if has(words, name, role.CAPITAL):
        return name if sure or not has(words, name, role.COMMON) else 0
    surnamed = has(words, name + 1, role.PROPER) and words.gaps[name + 1] == SPACE
    unusual = has(words, name, role.PROPER)
    unusual |= sure and (surnamed or not has(words, name, role.COMMON))
    return name if unusual else 0


@subroutine
def _claim_institution(words: Words, claims: Claims, word: int) -> None:
    """As "Riverside Community Hospital", or "our Dallas clinic"."""
    if claims.kinds[word] != UNCLAIMED:
        return
    first, named = word, False
    while first > word - 5:
        before = first - 1 - _is_possessive(words, first - 1)
        if words.gaps[first] != SPACE or not has(words, before, role.CAPITAL):
            break
        if has(words, before, _NOT_IN_NAME) or claims.kinds[before] > LOCATION:
            break
        if has(words, before, role.COMMON) and _opens_sentence(words, before):
            break
        named |= claims.kinds[before] != UNCLAIMED or has(words, word, role.CAPITAL)
        first = before
    if has(words, word, role.VAGUE_INSTITUTION):
        named &= has(words, word, role.CAPITAL) and has(words, first - 1, role.PLACE_CUE | role.AND)
    if named:
        stop = _name_stop(words, claims, word + 1, ORGANIZATION)
        _claim_name(words, claims, first, stop, ORGANIZATION, ORGANIZATION)


@inlined
def _is_on_the_calendar(words: Words, first: int, stop: int) -> bool:
    """Unlike "yesterday", "three weeks" or "45 years old"."""
    numbered = lasting = False
    for word in range(first, stop):
        if has(words, word, role.MONTH | role.WEEKDAY):
            return True
        if has(words, word, role.DIGITS):
            if is_year(words, word) and not is_measure(words, word):
                return True
            numbered |= has(words, word + 1, role.ORDINAL) or words.gaps[word] == APOSTROPHE | SPACE
        lasting |= has(words, word, role.DURATION | role.UNIT)
    return numbered and not lasting


@inlined
def _is_day_or_year(words: Words, word: int) -> bool:
    if words.gaps[word + 1] == COLON or has(words, word + 1, role.DURATION | role.UNIT):
        return False
    return 1 <= value(words, word) <= 31 or is_year(words, word)


@subroutine
def _claim_date(words: Words, claims: Claims, month: int) -> None:
    inside = SPACE | HYPHEN | SLASH | STOP | COMMA | APOSTROPHE
    first, stop = month, month + 1
    day = month - 1 - (has(words, month - 1, role.FUNCTION) and length(words, month - 1) == 2)
    day -= has(words, day, role.ORDINAL) and words.gaps[day] == 0
    if _is_day_or_year(words, day) and after(words, month, inside & ~COMMA):
        linked = day == month - 1 or has(words, day + 1, role.ORDINAL | role.PARTICLE)
        first = day if linked else month
    for _ in range(2):
        word = stop + (has(words, stop, role.PARTICLE) and words.gaps[stop] == SPACE)
        short_year = length(words, word) == 2 and words.gaps[word] & (APOSTROPHE | HYPHEN | SLASH)
        is_number = _is_day_or_year(words, word) or (short_year and has(words, word, role.DIGITS))
        new_sentence = words.gaps[word] & STOP and (stop > month + 1 or length(words, month) > 4)
        if not is_number or new_sentence or not after(words, word, inside):
            break
        stop = word + 1 + (has(words, word + 1, role.ORDINAL) and words.gaps[word + 1] == 0)
    vague = has(words, month, role.VAGUE_MONTH) and not has(words, month, role.CAPITAL)
    if stop - first > 1 + (vague and not is_year(words, stop - 1) and first < month):
        claim(claims, words, first, stop, DATE, DATE)
