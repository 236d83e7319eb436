"""What looks like a name and identifies nobody: eponyms, drugs, abbreviations, headings."""

from identifinder.kernels.jit import inlined, subroutine
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import ORGANIZATION, PERSON
from identifinder.redaction.finding.words import (
    APOSTROPHE,
    COLON,
    COMMA,
    HYPHEN,
    SPACE,
    STOP,
    Words,
    after,
    has,
    is_possessive,
    length,
)

_HEAD = role.EPONYM_HEAD | role.SURE_HEAD


@subroutine
def is_term(words: Words, first: int, stop: int) -> bool:
    """Whether a supposed name is an eponym, a drug or an abbreviation. After "Ms" none is."""
    if has(words, first - 1, role.TITLE) and after(words, first, SPACE | STOP):
        return False
    listed = one_word = True
    for word in range(first, stop):
        listed &= (
            has(words, word, role.NO_NAME | role.DIGITS)
            or (word > first and (has(words, word, _HEAD) or length(words, word) == 1))
            or _leads_digits(words, word)
            or is_known_eponym(words, word)
        )
        one_word &= word == first or after(words, word, HYPHEN)
    if listed or not one_word:
        return listed
    if _has_head_after(words, stop, role.SURE_HEAD):
        return True
    # A well-known name is spared these guesses: "gave John 20 mg", "la enfermedad de María".
    dosed = has(words, stop, role.DIGITS) and after(words, stop, SPACE)
    dosed &= has(words, stop + 1, role.UNIT)
    taken = has(words, first - 1, role.DRUG_CUE) and words.gaps[first] == SPACE
    likely = dosed or taken or _has_head_before(words, first, role.SURE_HEAD)
    return likely and not has(words, first, role.PROPER)


@inlined
def is_plain_word(words: Words, word: int, kind: int) -> bool:
    """Whether a name of one word is rather a common noun, a letter, a unit or a heading."""
    is_unit = has(words, word, role.UNIT) and has(words, word - 1, role.DIGITS)
    is_noun = has(words, word, role.PERSON_CUE) or not has(words, word, role.CAPITAL)
    if is_unit or has(words, word, role.TITLE) or (is_noun and has(words, word, role.COMMON)):
        return True
    if kind == PERSON or has(words, word - 1, role.PLACE_CUE) or words.gaps[word] & COMMA:
        return False
    is_heading = has(words, word, role.COMMON) and words.gaps[word + 1] & COLON != 0
    is_short = has(words, word, role.CAPITAL) and length(words, word) <= 1 + (kind == ORGANIZATION)
    return is_heading or is_short


@subroutine
def is_known_eponym(words: Words, word: int) -> bool:
    """As "Parkinson" in "Parkinson's disease" and in "maladie de Parkinson"."""
    if not has(words, word, role.EPONYM) or has(words, word - 1, role.TITLE):
        return False
    head = word + 1
    while head < word + 4 and has(words, head, role.EPONYM) and after(words, head, SPACE | HYPHEN):
        head += 1
    head += is_possessive(words, head)
    return _has_head_after(words, head, _HEAD) or _has_head_before(words, word, _HEAD)


@inlined
def _has_head_after(words: Words, stop: int, heads: int) -> bool:
    return has(words, stop, heads) and after(words, stop, SPACE | HYPHEN | APOSTROPHE)


@inlined
def _has_head_before(words: Words, first: int, heads: int) -> bool:
    linked = has(words, first - 1, role.PARTICLE) and after(words, first - 1, SPACE)
    return linked and after(words, first, SPACE) and has(words, first - 2, heads)


@inlined
def _leads_digits(words: Words, word: int) -> bool:
    """As in "CA-125" and "O2". If the whole is an identifier, its shape has claimed it."""
    joined = after(words, word + 1, HYPHEN) and has(words, word + 1, role.DIGITS)
    return joined and has(words, word, role.ALL_CAPITALS) and length(words, word) <= 4
