"""Trying the rules of ``shapes`` and ``cues``, which are regular expressions, in few places.

Run over all of a text, they would take many times as long as the tagger. So a kernel lists the
places at which one could match.
"""

import numpy as np

from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.packing import pack
from identifinder.redaction.finding import cues, shapes
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.words import (
    AT,
    COLON,
    COMMA,
    CURRENCY,
    JOINERS,
    NEW_TEXT,
    PADDING,
    SLASH,
    SPACE,
    STOP,
    Words,
    after,
    has,
    length,
    value,
)
from identifinder.support.arrays import Indices

_RULES = (
    *(shapes.number, shapes.mail, shapes.spelled_mail, shapes.link),
    *(cues.identifier, cues.phone, cues.postcode),
    *(cues.secret, cues.age, cues.speaker, cues.display_name),
)
_NUMBER, _AT, _DOT, _WEB, _ID_CUE, _PHONE_CUE, _POSTCODE_CUE = range(7)
_SECRET_CUE, _AGE, _CLOCK, _SENDER = range(7, len(_RULES))
_CUES = role.ID_CUE | role.PHONE_CUE | role.POSTCODE_CUE
_SIGNS = role.DIGITS | role.WEB | role.DOMAIN | role.SECRET_CUE | role.OLD_AGE | role.SPELLED_MARK
_MOST_A_WORD = 7
# In words.
_CUE_REACH, _RUN_REACH = 6, 40


def find_patterns(text: str, words: Words) -> list[shapes.Found]:
    anchors = np.empty((_MOST_A_WORD * len(words.starts), 3), np.int32)
    found = []
    free = 0
    columns = anchors[: _find_anchors(pack(words), anchors)].T.tolist()
    for rule, start, end in zip(*columns, strict=True):
        if end > free and (span := _RULES[rule](text, start, end)):
            found.append(span)
            # A cue may take less than a shape would, so the shape is still tried.
            if rule <= _WEB:
                free = max(free, span[1])
    return found


@kernel
def _find_anchors(words: Words, anchors: Indices) -> int:
    """Fill rows of a rule and the span that calls for it, and return their number."""
    count = tried = 0
    for word in range(PADDING, len(words.starts) - PADDING):
        start, end = words.starts[word], words.ends[word]
        if words.gaps[word] & AT:
            count = _anchor(anchors, count, _SENDER, start, end)
            count = _anchor(anchors, count, _AT, start, end)
        if not has(words, word, _SIGNS | _CUES):
            continue
        if has(words, word, role.OLD_AGE) or 90 <= value(words, word) <= 120:
            count = _anchor(anchors, count, _AGE, start, end)
        if has(words, word, role.DIGITS):
            if words.codes[max(start - 1, 0)] == ord("#") and length(words, word) > 2:
                count = _anchor(anchors, count, _ID_CUE, start - 1, start)
            if word >= tried and not _is_plain_number(words, word):
                first, tried = _run_start(words, word, JOINERS), _run_stop(words, word)
                end = words.ends[tried - 1]
                # Colons may join an IPv6 address, or only a label to its value.
                wide = _run_start(words, word, JOINERS | COLON)
                if wide < first:
                    count = _anchor(anchors, count, _NUMBER, words.starts[wide], end)
                count = _anchor(anchors, count, _NUMBER, words.starts[first], end)
            if words.gaps[word] == COLON and words.gaps[word + 1] & SPACE:
                count = _anchor(anchors, count, _CLOCK, start, words.ends[word + 2])
        elif has(words, word, role.WEB):
            count = _anchor(anchors, count, _WEB, start, end)
        elif has(words, word, role.DOMAIN) and words.gaps[word] == STOP:
            is_sentence = has(words, word, role.CAPITAL) and not has(words, word, role.ALL_CAPITALS)
            if not is_sentence and (length(words, word - 1) > 1 or words.gaps[word + 1] == SLASH):
                count = _anchor(
                    anchors, count, _WEB, words.starts[_run_start(words, word, JOINERS)], end
                )
        elif has(words, word, role.SPELLED_MARK):
            count = _anchor(anchors, count, _DOT, start, end)
        elif has(words, word, role.SECRET_CUE):
            count = _anchor(anchors, count, _SECRET_CUE, start, end)
        elif has(words, word, _CUES) and _has_code_soon(words, word):
            rule = _PHONE_CUE if has(words, word, role.PHONE_CUE) else _ID_CUE
            rule = _POSTCODE_CUE if has(words, word, role.POSTCODE_CUE) else rule
            count = _anchor(anchors, count, rule, start, end)
    return count


@inlined
def _anchor(anchors: Indices, count: int, rule: int, start: int, end: int) -> int:
    anchors[count, 0], anchors[count, 1], anchors[count, 2] = rule, start, end
    return count + 1


@inlined
def _is_plain_number(words: Words, word: int) -> bool:
    """A sum of money, or a few digits with no others near."""
    if words.gaps[word] & CURRENCY:
        return True
    if length(words, word) > 4 or after(words, word, JOINERS | COLON):
        return False
    if after(words, word + 1, JOINERS | COLON):
        return has(words, word + 1, role.ORDINAL | role.UNIT | role.DURATION) and not (
            after(words, word + 2, JOINERS) and has(words, word + 2, role.DIGITS)
        )
    return not has(words, word + 1, role.DIGITS) or words.gaps[word + 1] & COMMA != 0


@inlined
def _run_start(words: Words, word: int, joiners: int) -> int:
    """Of the words that are joined to this one with no space."""
    first = word
    while first > word - _RUN_REACH and after(words, first, joiners):
        first -= 1
    return first


@inlined
def _run_stop(words: Words, word: int) -> int:
    stop = word + 1
    while after(words, stop, JOINERS):
        stop += 1
    return stop


@inlined
def _has_code_soon(words: Words, cue: int) -> bool:
    for word in range(cue + 1, cue + _CUE_REACH + 1):
        if words.gaps[word] & NEW_TEXT:
            break
        is_code = has(words, word, role.STRANGE) and has(words, word, role.ALL_CAPITALS)
        if is_code or has(words, word, role.DIGITS):
            return True
    return False
