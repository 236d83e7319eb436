"""The tagger's entities, each made whole, less those that identify nobody."""

from identifinder.kernels.jit import inlined, kernel, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import DATE, EMAIL, LOCATION, PERSON, UNCLAIMED, URL
from identifinder.redaction.finding.dates import is_on_the_calendar
from identifinder.redaction.finding.terms import is_plain_word, is_term
from identifinder.redaction.finding.words import (
    APOSTROPHE,
    BRACKET,
    COLON,
    COMMA,
    END,
    FIRST,
    HYPHEN,
    KIND,
    LABEL,
    LINE,
    SPACE,
    START,
    STOP,
    STOP_WORD,
    Claims,
    Words,
    after,
    claim,
    claim_mark,
    has,
    is_possessive,
    length,
)
from identifinder.support.arrays import Indices, signed

NAME_CUES = role.TITLE | role.GREETING | role.NAME_CUE | role.PERSON_CUE
NOT_IN_NAME = role.FUNCTION | role.NO_NAME | role.DIGITS | role.WEEKDAY | role.TITLE
_FIELD = role.ID_CUE | role.PHONE_CUE | role.POSTCODE_CUE
_MOST_ADDED = 4  # words at either end


@kernel
def claim_entities(words: Words, claims: Claims, spans: Indices) -> None:
    for span in range(len(spans)):
        first, stop = signed(spans[span, FIRST]), signed(spans[span, STOP_WORD])
        start, end, kind = spans[span, START], spans[span, END], signed(spans[span, KIND])
        label = signed(spans[span, LABEL])
        if first >= stop or (kind == DATE and not is_on_the_calendar(words, first, stop)):
            continue
        if claims.kinds[first] == claims.kinds[stop - 1] and claims.kinds[first] in (EMAIL, URL):
            continue
        if kind > LOCATION:
            claim(claims, words, first, stop, label, kind)
        elif is_term(words, first, stop) or (
            stop == first + 1 and is_plain_word(words, first, kind)
        ):
            continue
        else:
            if stop > first + 1 and kind == PERSON and has(words, first, role.TITLE):
                first, start = first + 1, end
            if stop > first + 1 and _is_stray(words, stop - 1):
                stop, end = stop - 1, start
            claim_name(words, claims, first, stop, label, kind)
        # The entity may begin or end with a mark, as "Acme Inc." does.
        row = claims.used[0] - 1
        claims.rows[row, 0] = min(claims.rows[row, 0], start)
        claims.rows[row, 1] = max(claims.rows[row, 1], end)


@subroutine
def claim_name(words: Words, claims: Claims, first: int, stop: int, label: int, kind: int) -> None:
    """Claim the whole name of which these words are a part."""
    first, stop = _name_start(words, claims, first, kind), _name_stop(words, claims, stop, kind)
    if kind != PERSON:
        owns = has(words, first, role.SAINT) or has(words, stop - 1, role.SAINT)
        stop += owns and is_possessive(words, stop)
        # As in "Mayo Clinic in Rochester".
        linked = has(words, stop - 1, role.INSTITUTION) and words.gaps[stop] == SPACE
        linked &= has(words, stop, role.PLACE_CUE | role.PARTICLE) and words.gaps[stop + 1] == SPACE
        linked &= has(words, stop + 1, role.CAPITAL) and has(words, stop + 1, role.PROPER)
        stop += 2 * (linked and not has(words, stop + 1, role.MONTH | NOT_IN_NAME))
    # As in "Springfield (Illinois)".
    glossed = kind == LOCATION and words.gaps[stop] == SPACE | BRACKET
    glossed = glossed and words.codes[words.ends[stop]] == ord(")")
    glossed &= has(words, stop, role.CAPITAL | role.PROPER) and not has(words, stop, role.NO_NAME)
    claim(claims, words, first, stop + glossed, label, kind)
    if glossed:
        claim_mark(claims, words, ord(")"))
    elif kind == PERSON and is_initial(words, stop - 1):
        claim_mark(claims, words, ord("."))


@inlined
def is_initial(words: Words, word: int) -> bool:
    return length(words, word) == 1 and has(words, word, role.CAPITAL)


@inlined
def has_stop(words: Words, word: int) -> bool:
    return bool(words.codes[words.ends[word]] == ord("."))


@inlined
def _is_stray(words: Words, word: int) -> bool:
    """Whether the last word of a name is rather a "MRN", "She" or "City:" that follows it."""
    if words.gaps[word] & LINE and words.gaps[word + 1] & COLON:
        return not has(words, word, role.PROPER | role.STRANGE)
    if has(words, word, role.FUNCTION) and length(words, word) > 1:
        return bool(words.gaps[word] == STOP | SPACE and is_initial(words, word - 1))
    return has(words, word, _FIELD | role.DATE_CUE) and has(words, word, role.NO_NAME)


@inlined
def _continues_name(words: Words, word: int) -> bool:
    """Whether what stands before a word can stand inside a name."""
    gap = words.gaps[word]
    if gap & STOP:
        sure = not has(words, word, role.COMMON) or is_initial(words, word)
        return sure and is_initial(words, word - 1) and after(words, word, SPACE | STOP)
    return bool(gap in (SPACE, HYPHEN) or (gap == APOSTROPHE and length(words, word) > 2))


@inlined
def _name_start(words: Words, claims: Claims, first: int, kind: int) -> int:
    for _ in range(_MOST_ADDED):
        word = first - 1
        if not (_continues_name(words, first) and has(words, word, role.CAPITAL)):
            break
        if is_initial(words, word):
            fits = has_stop(words, word) or words.gaps[first] == APOSTROPHE
            fits &= kind == PERSON and words.gaps[word] != 0
        elif has(words, word - 1, role.AT_WORD) and words.gaps[word] == SPACE:  # "at MD Anderson"
            fits = not has(words, word, role.FUNCTION | role.TITLE)
        elif has(words, word, role.PARTICLE):  # "La Coruña", "Van Dyke"
            fits = after(words, word, SPACE | COLON | COMMA)
        else:
            fits = not has(words, word, NOT_IN_NAME | role.COMMON | NAME_CUES | _FIELD | role.MONTH)
        if not fits or claims.kinds[word] != UNCLAIMED:
            break
        first = word
    return first


@inlined
def _name_stop(words: Words, claims: Claims, stop: int, kind: int) -> int:
    for _ in range(_MOST_ADDED):
        word = stop
        while word < stop + 2 and has(words, word, role.PARTICLE) and _continues_name(words, word):
            word += 1
        if kind != PERSON or not has(words, word, role.CAPITAL):
            word = stop
        is_label = words.gaps[word + 1] & COLON and has(words, word, role.COMMON | _FIELD)
        if not _continues_name(words, word) or is_label or claims.kinds[word] > LOCATION:
            break
        if has(words, word, role.CAPITAL):
            fits = _continues_capitals(words, word, kind)
        else:
            fits = kind == PERSON and _continues_small_letters(words, word)
        if not fits:
            break
        stop = word + 1
    return stop


@inlined
def _continues_capitals(words: Words, word: int, kind: int) -> bool:
    if is_initial(words, word):
        return kind == PERSON and (has_stop(words, word) or not has(words, word, role.FUNCTION))
    shouted = has(words, word, role.ALL_CAPITALS) and has(words, word, role.COMMON)
    return not (shouted or has(words, word, NOT_IN_NAME | role.MONTH))


@inlined
def _continues_small_letters(words: Words, word: int) -> bool:
    """In text without capitals, an unusual word, or an initial before one."""
    if has(words, word - 1, role.CAPITAL) or has(words, word, role.AND | role.DIGITS):
        return False
    word += length(words, word) == 1 and words.gaps[word + 1] == SPACE
    unfit = NOT_IN_NAME | role.COMMON | role.MONTH | role.ABBREVIATION
    return length(words, word) > 2 and not has(words, word, unfit)
