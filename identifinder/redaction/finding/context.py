"""Names that the tagger may have missed, and that the words around them give away."""

from identifinder.kernels.jit import inlined, kernel
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import ID, LOCATION, ORGANIZATION, PERSON, UNCLAIMED
from identifinder.redaction.finding.dates import claim_after_cue, claim_around_month
from identifinder.redaction.finding.names import (
    NAME_CUES,
    NOT_IN_NAME,
    claim_name,
    has_stop,
    is_initial,
)
from identifinder.redaction.finding.terms import is_term
from identifinder.redaction.finding.words import (
    AMPERSAND,
    APOSTROPHE,
    BLANK_LINE,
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
    has,
    is_possessive,
    length,
)

_INSTITUTION = role.INSTITUTION | role.VAGUE_INSTITUTION
_SIGNS = role.CAPITAL | role.PERSONAL | role.MONTH | role.SPELLED_NUMBER | role.AND
_SIGNS |= _INSTITUTION | NAME_CUES
_FEWEST_SPELLED = 5


@kernel
def claim_by_context(words: Words, claims: Claims) -> None:
    for word in range(PADDING, len(words.starts) - PADDING):
        if has(words, word, role.DATE_CUE):
            claim_after_cue(words, claims, word)
        if not has(words, word, _SIGNS):
            continue
        if has(words, word, role.MONTH):
            claim_around_month(words, claims, word)
        elif has(words, word, NAME_CUES):
            _claim_person(words, claims, word)
        elif has(words, word, role.AND) and length(words, word) > 1:
            _claim_partnership(words, claims, word)
        elif has(words, word, _INSTITUTION) and claims.kinds[word] <= LOCATION:
            _claim_institution(words, claims, word)
        elif claims.kinds[word] != UNCLAIMED:
            continue
        elif has(words, word, role.SPELLED_NUMBER) or is_initial(words, word):
            _claim_spelled_out(words, claims, word)
        elif _is_state(words, claims, word):
            claim(claims, words, word, word + 1, LOCATION, LOCATION)
        elif has(words, word, NOT_IN_NAME):
            continue
        elif _is_personal(words, claims, word):
            claim_name(words, claims, word, word + 1, PERSON, PERSON)
        elif has(words, word, role.CAPITAL):
            _claim_capitalised(words, claims, word)


@inlined
def _claim_person(words: Words, claims: Claims, cue: int) -> None:
    """As after "Dr.", "my name is", "Hi" or "her son"."""
    name, marks, sure = cue + 1, SPACE, False
    if has(words, cue, role.TITLE):
        # "MS" and "ms" are as often a disease and a unit, and "doctor." ends a sentence.
        sure = has(words, cue, role.CAPITAL) and not has(words, cue - 1, role.DIGITS)
        sure &= not has(words, cue, role.ALL_CAPITALS) or has(words, name, role.ALL_CAPITALS)
        marks |= STOP if length(words, cue) <= 4 else 0
    elif has(words, cue, role.NAME_CUE):
        name += has(words, name, role.COPULA) and after(words, name, SPACE | APOSTROPHE)
        sure = name > cue + 1 or words.gaps[name] & COLON != 0
        marks |= COLON
    elif has(words, cue, role.GREETING):
        # As "Hi Will,", but not "Dear Customer," or "Thanks, Maybe we can".
        sure = words.gaps[name] == SPACE and not after(words, name + 1, SPACE | HYPHEN | COLON)
        sure &= not has(words, name, role.ALL_CAPITALS) and length(words, name) < 6
        marks |= COMMA | LINE | BLANK_LINE | HYPHEN
    else:
        marks |= COMMA | COLON
    if claims.kinds[name] != UNCLAIMED or words.gaps[name] == 0 or not after(words, name, marks):
        return
    is_announced = sure and has(words, cue, role.TITLE | role.NAME_CUE)
    if _may_open_name(words, name, sure) and (is_announced or not is_term(words, name, name + 1)):
        claim_name(words, claims, name, name + 1, PERSON, PERSON)


@inlined
def _may_open_name(words: Words, word: int, sure: bool) -> bool:
    if is_initial(words, word):
        return has_stop(words, word) or (sure and not has(words, word, role.FUNCTION))
    if has(words, word, NOT_IN_NAME | NAME_CUES):
        return False
    common = has(words, word, role.COMMON)
    if has(words, word, role.CAPITAL):
        return sure or not common
    surnamed = has(words, word + 1, role.PROPER) and words.gaps[word + 1] == SPACE
    return has(words, word, role.PROPER) or (sure and (surnamed or not common))


@inlined
def _is_personal(words: Words, claims: Claims, word: int) -> bool:
    """A known name, or the second in "Young, Grace RN" and "Drs. Cook and Black"."""
    gap, following = words.gaps[word], words.gaps[word + 1]
    if gap == 0 or following == 0 or length(words, word) < 3:
        return False
    if following == APOSTROPHE and words.codes[words.starts[word + 1]] == ord("t"):  # "don't"
        return False
    is_given = claims.kinds[word - 1] == PERSON and claims.kinds[word - 2] != PERSON
    is_given &= gap == COMMA | SPACE and not has(words, word - 2, role.GREETING)
    if following in (SPACE, APOSTROPHE):
        is_given &= has(words, word + 1, role.CAPITAL | role.DIGITS)
    is_paired = has(words, word - 1, role.AND) and claims.kinds[word - 2] == PERSON
    is_paired &= gap == SPACE and has(words, word - 3, role.TITLE)
    is_second = (is_given or is_paired) and has(words, word, role.CAPITAL)
    return (is_second or has(words, word, role.PERSONAL)) and not is_term(words, word, word + 1)


@inlined
def _is_state(words: Words, claims: Claims, word: int) -> bool:
    """As in "Portland, OR"."""
    follows = claims.kinds[word - 1] == LOCATION and words.gaps[word] == COMMA | SPACE
    stands_out = has(words, word, role.ALL_CAPITALS) and not has(words, word - 1, role.ALL_CAPITALS)
    return follows and stands_out and length(words, word) == 2 and words.gaps[word + 1] != 0


@inlined
def _claim_capitalised(words: Words, claims: Claims, word: int) -> None:
    """A place of work or of care, a speaker's own name, or a word that the lexicon lacks."""
    gap, following = words.gaps[word], words.gaps[word + 1]
    if gap == 0 or following == 0 or has(words, word, role.ALL_CAPITALS):
        return
    is_place = has(words, word - 2, role.INSTITUTION_CUE) and has(words, word - 1, role.FUNCTION)
    is_place = gap == SPACE and (is_place or has(words, word - 1, role.AT_WORD))
    inside = gap == SPACE and not has(words, word - 1, role.DIGITS)
    alone = following & (LINE | NEW_TEXT) != 0 and not following & (COLON | STOP)
    leads = following == SPACE and has(words, word + 1, role.CAPITAL)
    is_name = has(words, word, role.STRANGE) and length(words, word) > 2
    is_name &= inside or alone or leads
    is_own = has(words, word - 2, role.INTRODUCER) and has(words, word - 1, role.INTRODUCING)
    is_name |= is_own and gap == SPACE and words.gaps[word - 1] in (SPACE, APOSTROPHE)
    if (is_place or is_name) and not is_term(words, word, word + 1):
        kind = ORGANIZATION if is_place else PERSON
        claim_name(words, claims, word, word + 1, kind, kind)


@inlined
def _claim_institution(words: Words, claims: Claims, word: int) -> None:
    """As "Riverside Community Hospital", "our Dallas clinic" or "at Mass General"."""
    first, named = word, False
    while first > word - 5:
        before = first - 1 - is_possessive(words, first - 1)
        if words.gaps[first] != SPACE or not has(words, before, role.CAPITAL):
            break
        if has(words, before, NOT_IN_NAME) or claims.kinds[before] > LOCATION:
            break
        opens_sentence = not after(words, before, SPACE | COMMA | HYPHEN | AMPERSAND | SLASH)
        if opens_sentence and has(words, before, role.COMMON):
            break
        named |= claims.kinds[before] != UNCLAIMED or has(words, word, role.CAPITAL)
        first = before
    if has(words, word, role.VAGUE_INSTITUTION):
        named &= has(words, word, role.CAPITAL) and has(words, first - 1, role.PLACE_CUE | role.AND)
    if named and UNCLAIMED in (claims.kinds[first], claims.kinds[word]):
        claim_name(words, claims, first, word + 1, ORGANIZATION, ORGANIZATION)


@inlined
def _claim_partnership(words: Words, claims: Claims, link: int) -> None:
    """Three surnames are one firm in "at Baker, Lee and Hall" and "Baker, Lee and Hall is"."""
    fits = words.gaps[link - 1] == COMMA | SPACE and words.gaps[link + 1] == SPACE
    for word in (link - 2, link - 1, link + 1):
        fits &= PERSON <= claims.kinds[word] <= LOCATION
    is_one = has(words, link - 3, role.AT_WORD | role.ARTICLE) and words.gaps[link - 2] == SPACE
    is_one |= has(words, link + 2, role.COPULA) and after(words, link + 2, SPACE | APOSTROPHE)
    if fits and is_one:
        claim(claims, words, link - 2, link + 2, ORGANIZATION, ORGANIZATION)


@inlined
def _claim_spelled_out(words: Words, claims: Claims, first: int) -> None:
    """As a transcript has "five five five, one two" and "S-M-I-T-H"."""
    stop = first + 1
    if is_initial(words, first):
        while is_initial(words, stop) and words.gaps[stop] in (HYPHEN, SPACE):
            stop += 1
        if stop - first >= _FEWEST_SPELLED - 1:
            claim(claims, words, first, stop, PERSON, PERSON)
        return
    while has(words, stop, role.SPELLED_NUMBER) and after(words, stop, SPACE | COMMA | HYPHEN):
        stop += 1
    if stop - first >= _FEWEST_SPELLED:
        claim(claims, words, first, stop, ID, ID)
