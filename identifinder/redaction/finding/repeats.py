"""What is hidden once is hidden everywhere in its record."""

import numpy as np

from identifinder.kernels.jit import inlined, kernel, subroutine
from identifinder.kernels.packing import pack
from identifinder.kernels.tables import (
    EMPTY_KEY,
    MISSING,
    empty_table,
    find,
    key_of,
    mix,
    slot_of,
)
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import (
    ADDRESS,
    DATE,
    EMAIL,
    LOCATION,
    ORGANIZATION,
    OTHER,
    PERSON,
    UNCLAIMED,
)
from identifinder.redaction.finding.names import claim_name
from identifinder.redaction.finding.terms import is_known_eponym
from identifinder.redaction.finding.words import (
    AT,
    COMMA,
    FIRST,
    KIND,
    LABEL,
    NEW_TEXT,
    SLASH,
    STOP,
    STOP_WORD,
    Claims,
    Words,
    claim,
    has,
    is_measure,
    length,
    plain_letter,
)
from identifinder.support.arrays import Array, Indices, Keys, signed
from identifinder.text import characters as ch

# The bits of a table's row, above which stands a label's number. With none set, the words only
# begin something hidden.
_BEGINNING, _WHOLE, _IN_LOWER_CASE, _OF_A_PERSON, _LABEL = 0, 1, 2, 4, 8
_LONGEST, _LONGEST_WORD = 200, 60  # in words, and in letters
_NOT_ALONE = role.FUNCTION | role.PARTICLE | role.TITLE | role.DIGITS
_KNOWN = role.COMMON | role.PROPER | role.NO_NAME
_NO_PERSON = _NOT_ALONE | role.COMMON | role.NO_NAME | role.SPELLED_MARK | role.DOMAIN


def claim_repeats(
    words: Words, spans: Indices, records: Indices, claims: Claims, only: Array | None
) -> Array:
    """Claim other copies of ``spans``, which are in order. ``records`` bounds each one's words.

    A surname takes the rest of its name along. Returns whether one did, for each record. Given
    that as ``only``, a second call looks at those records alone, and widens nothing.
    """
    sizes = 2 * (spans[:, STOP_WORD] - spans[:, FIRST]) + 1
    entries = np.append(0, np.cumsum(sizes))[np.searchsorted(spans[:, FIRST], records)]
    table = empty_table(int(np.diff(entries).max(initial=0)))
    wanted = np.ones(len(records) - 1, np.bool_) if only is None else only.copy()
    _claim_repeats(pack(words), spans, records, entries, table, pack(claims), wanted, only is None)
    return wanted


@kernel
def _claim_repeats(
    words: Words,
    spans: Indices,
    records: Indices,
    entries: Indices,
    room: Keys,
    claims: Claims,
    wanted: Array,
    widen: bool,
) -> None:
    span = 0
    for record in range(len(records) - 1):
        first_span = span
        while span < len(spans) and spans[span, FIRST] < records[record + 1]:
            span += 1
        is_wanted, wanted[record] = wanted[record] and span > first_span, False
        if not is_wanted:
            continue
        slots = 2
        while slots < 2 * (entries[record + 1] - entries[record]):
            slots *= 2
        table = room[:slots]
        for slot in range(slots):
            table[slot, 1] = 0
        for noted in range(first_span, span):
            _note(words, spans, noted, table)
        word = signed(records[record])
        while word < records[record + 1]:
            stop, row = _longest_match(words, word, words.keys[word], table)
            if stop > word and _is_a_copy(words, claims, word, stop, row):
                if widen and row & _OF_A_PERSON and claims.kinds[word] == UNCLAIMED:
                    had = claims.kinds[word - 1], claims.kinds[stop]
                    claim_name(words, claims, word, stop, row // _LABEL, PERSON)
                    wanted[record] |= had != (claims.kinds[word - 1], claims.kinds[stop])
                else:
                    claim(claims, words, word, stop, row // _LABEL, OTHER)
                word = stop
            else:
                _claim_if_escaped(words, claims, word, table)
                if claims.kinds[word] == UNCLAIMED and not has(words, word, _KNOWN):
                    _claim_if_inside(words, claims, word, table)
                word += 1


@inlined
def _note(words: Words, spans: Indices, span: int, table: Keys) -> None:
    """Enter a span's words, the same run together, and each word of a person's name."""
    first, stop, kind = spans[span, FIRST], spans[span, STOP_WORD], spans[span, KIND]
    row = _WHOLE | _LABEL * spans[span, LABEL] | _OF_A_PERSON * (kind == PERSON)
    row |= _IN_LOWER_CASE * (not has(words, first, role.CAPITAL))
    key = together = EMPTY_KEY
    in_mailbox = kind == EMAIL  # maria.sandoval@example.com gives away a name
    for word in range(first, min(stop, first + _LONGEST)):
        key = mix(key, words.keys[word])
        _enter(table, key, _BEGINNING)
        for position in range(words.starts[word], words.ends[word]):
            together = mix(together, plain_letter(words, position))
        in_mailbox &= word == first or not words.gaps[word] & AT
        is_name = kind == PERSON and length(words, word) > 1 and not has(words, word, _NOT_ALONE)
        is_postcode = kind == ADDRESS and has(words, word, role.DIGITS) and length(words, word) > 4
        if is_name or is_postcode:
            _enter(table, key_of(words.keys[word]), row)
        elif in_mailbox and length(words, word) > 2 and not has(words, word, _NO_PERSON):
            _enter(table, key_of(words.keys[word]), _WHOLE | _LABEL * PERSON)
    if stop - first > 1 or (stop > first and length(words, first) > 1):
        _enter(table, key, row)
        if kind != DATE and words.ends[stop - 1] - words.starts[first] > 6:
            _enter(table, key_of(together), row)


@inlined
def _enter(table: Keys, key: np.uint64, row: int) -> None:
    slot = slot_of(table, key)
    held = max(signed(table[slot, 1]) - 1, _BEGINNING)
    if held == _BEGINNING or row & _OF_A_PERSON > held & _OF_A_PERSON:
        table[slot, 0], table[slot, 1] = key, row + 1


@inlined
def _longest_match(words: Words, first: int, opening: np.uint64, table: Keys) -> tuple[int, int]:
    """``opening`` is the key of the first word, or of the part of it that counts."""
    key, stop, best = EMPTY_KEY, first, _BEGINNING
    for word in range(first, first + _LONGEST):
        key = mix(key, words.keys[word] if word > first else opening)
        row = find(table, key)
        if row == MISSING or (word > first and words.gaps[word] & NEW_TEXT):
            break
        if row != _BEGINNING:
            stop, best = word + 1, row
    return stop, best


@subroutine
def _claim_if_inside(words: Words, claims: Claims, word: int, table: Keys) -> None:
    """A word that holds a hidden name or number: "msandoval", "AnnNotes", "15550123456"."""
    start, is_number = signed(words.starts[word]), has(words, word, role.DIGITS)
    end = min(signed(words.ends[word]), start + _LONGEST_WORD)
    for first in range(start, end - 2):
        opens, key = first == start or _is_hump(words, first), EMPTY_KEY
        for stop in range(first + 1, end + 1):
            key = mix(key, plain_letter(words, stop - 1))
            is_part = opens and stop - first > 2 and (stop == end or _is_hump(words, stop))
            if stop - first < length(words, word) and (is_part or stop - first > 4 + 2 * is_number):
                row = find(table, key_of(key))
                if row > _BEGINNING and (is_number or is_part or row & _OF_A_PERSON != 0):
                    claim(claims, words, word, word + 1, row // _LABEL, OTHER)
                    return


@inlined
def _is_hump(words: Words, position: int) -> bool:
    before = words.characters[words.codes[position - 1], ch.KIND]
    return bool(before & ch.LOWER and words.characters[words.codes[position], ch.KIND] & ch.UPPER)


@inlined
def _claim_if_escaped(words: Words, claims: Claims, word: int, table: Keys) -> None:
    """In a log or in JSON, a copy may follow the letter of an escaped line break or tab."""
    start, key = words.starts[word], EMPTY_KEY
    if words.codes[max(start - 1, 0)] == ord("\\") and length(words, word) > 1:
        for position in range(start + 1, words.ends[word]):
            key = mix(key, plain_letter(words, position))
        stop, row = _longest_match(words, word, key, table)
        if stop > word:
            claim(claims, words, word, stop, row // _LABEL, OTHER)
            claims.rows[claims.used[0] - 1, 0] += 1


@inlined
def _is_a_copy(words: Words, claims: Claims, first: int, stop: int, row: int) -> bool:
    """Not "will" for "Will", "92 kg" for an age of 92, or Parkinson's disease for Ms Parkinson."""
    is_new = False
    for word in range(first, stop):
        # A person's name stays one, even where the model took it for a firm or a place.
        is_mistaken = row & _OF_A_PERSON != 0 and claims.kinds[word] in (ORGANIZATION, LOCATION)
        is_new |= is_mistaken or claims.kinds[word] == UNCLAIMED
    if not is_new or stop > first + 1:
        return is_new
    if has(words, first, role.DIGITS):
        before, following = words.gaps[first], words.gaps[stop]
        is_part = has(words, first - 1, role.DIGITS) and before in (STOP, COMMA, SLASH)
        is_part |= has(words, stop, role.DIGITS) and following == SLASH
        return length(words, first) > 4 or not (is_part or is_measure(words, first))
    if has(words, first, role.FUNCTION) and not row & _OF_A_PERSON:  # "In" is not Indiana's "IN"
        return has(words, first, role.ALL_CAPITALS)
    if has(words, first, role.COMMON) and not has(words, first, role.CAPITAL):
        return bool(row & _IN_LOWER_CASE)
    return not is_known_eponym(words, first)
