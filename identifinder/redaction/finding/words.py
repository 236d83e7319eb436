"""A batch of texts as words with roles, and the spans that the rules claim in it.

A word here is a run of letters or a run of digits, so that "Sandoval" is found in
"maria_sandoval84" and "500" in "500mg". The tagger's tokens keep such things whole.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.packing import pack
from identifinder.kernels.tables import EMPTY_KEY, empty_table, find, key_of, keys_of, mix, table_of
from identifinder.lexicon import Lexicon
from identifinder.redaction.finding import vocabulary as role
from identifinder.redaction.finding.classes import UNCLAIMED
from identifinder.support.arrays import Array, Codes, Counts, Indices, Keys, bounds_of, signed
from identifinder.text import characters as ch
from identifinder.text import rules
from identifinder.text.repair import NO_EDITS, repair

# What can stand between two words. A line break is also a SPACE.
(
    SPACE,
    LINE,
    BLANK_LINE,
    COMMA,
    COLON,
    STOP,
    HYPHEN,
    SLASH,
    APOSTROPHE,
    UNDERSCORE,
    AT,
    HASH,
    AMPERSAND,
    CURRENCY,
    PERCENT,
    BRACKET,
    MARGIN,
    OTHER_MARK,
    NEW_TEXT,
) = (1 << bit for bit in range(19))
JOINERS = STOP | HYPHEN | SLASH | UNDERSCORE
# Empty words around each text, so that a rule can look this far and never see another text.
PADDING = 4
# The columns of a table of spans: words, then places in the codes, a label's number and a class.
FIRST, STOP_WORD, START, END, LABEL, KIND = range(6)

_MARKS = {
    " \xa0": SPACE,
    "\n": SPACE | LINE,
    "\t|": SPACE | OTHER_MARK,
    ",": COMMA,
    ":=": COLON,
    ".": STOP,
    "-": HYPHEN,
    "/": SLASH,
    "'": APOSTROPHE,
    "_": UNDERSCORE,
    "@": AT,
    "#": HASH,
    "&": AMPERSAND,
    "$£¥": CURRENCY,
    "%°": PERCENT,
    "()": BRACKET,
}
_LATIN = 0x250
_GAPS = np.full(_LATIN, OTHER_MARK, np.int32)
for _characters, _bits in _MARKS.items():
    _GAPS[[ord(character) for character in _characters]] = _bits
_UNACCENTED = np.array(
    [ord(unicodedata.normalize("NFD", chr(code))[0]) for code in range(_LATIN)], np.uint32
)
_LEXICON_WORDS = 150_000
_SELDOM_CAPITAL, _MOSTLY_CAPITAL = (1, 2, 3), (6, 7)
_OF_A_PERSON = 5  # the name profile of words such as John
_BYTE, _LOW_BYTE = np.uint64(8), np.uint64(0xFF)


class Words(NamedTuple):
    codes: Codes  # the texts, with a zero between them
    characters: Codes  # see characters.table_for
    starts: Indices  # [word] in codes
    ends: Indices
    keys: Keys  # [word] the same in any case, with or without accents
    roles: Counts  # [word] bits of vocabulary
    gaps: Indices  # [word] bits for what stands before it


class Roles(NamedTuple):
    """Hash tables whose rows are bits of vocabulary."""

    words: Keys
    endings: Keys
    unlisted: int  # the bits of any other word


class Claims(NamedTuple):
    """The spans found so far."""

    rows: Indices  # [span, (start, end, label)] in codes
    used: Counts  # [1] how many of the rows
    kinds: Array  # [word] the class that last claimed it, or UNCLAIMED


@lru_cache(2)
def roles_for(lexicon: Lexicon | None) -> Roles:
    nothing = Roles(empty_table(0), empty_table(0), 0)
    keys, roles, unlisted = [], [], 0
    for bit, listed in role.WORDS.items():
        keys.append(words_in(listed, nothing).keys[PADDING:-PADDING])
        roles.append(np.full(len(keys[-1]), bit | role.COMMON * (bit == role.FUNCTION)))
    if lexicon and "capitalisation" in lexicon.trait_names:
        listed = lexicon.words[: 10 * _LEXICON_WORDS]
        words = words_in(listed, nothing)
        breaks = np.flatnonzero(words.codes == ord("\n"))
        whole = np.flatnonzero((words.gaps[:-1] == SPACE | LINE) & (words.gaps[1:] == SPACE | LINE))
        # Of words that differ only in case or accents, the most frequent counts.
        whole = whole[np.unique(words.keys[whole], return_index=True)[1]]
        entries = np.searchsorted(breaks, words.starts[whole])
        traits = dict(zip(lexicon.trait_names, lexicon.traits[entries].T, strict=True))
        grades, personal = traits["capitalisation"], traits.get("name_profile") == _OF_A_PERSON
        keys.append(words.keys[whole])
        common, proper = np.isin(grades, _SELDOM_CAPITAL), np.isin(grades, _MOSTLY_CAPITAL)
        roles.append(role.COMMON * common | (role.PROPER | role.PERSONAL * personal) * proper)
        # A capital says little in German, and a small lexicon lacks ordinary words.
        unlisted = role.STRANGE * (len(whole) > _LEXICON_WORDS / 3 and lexicon.name != "de")
    distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
    united = np.zeros(len(distinct), np.int64)
    np.bitwise_or.at(united, places, np.concatenate(roles))
    endings = {
        int.from_bytes(bytes(_UNACCENTED[list(map(ord, ending))][-8:].tolist())): bit
        for bit, listed in role.ENDINGS.items()
        for ending in listed.split()
    }
    ending_keys = keys_of(np.array(list(endings), np.uint64))
    ending_table = table_of(ending_keys, np.array([*endings.values()]))
    return Roles(table_of(distinct, united), ending_table, unlisted)


def words_in(text: str, roles: Roles) -> Words:
    codes = ch.encode(text)
    size = len(codes) + (text.count("\0") + 2) * PADDING
    columns = [np.empty(size, kind) for kind in ("i4", "i4", "u8", "i8", "i4")]
    characters = ch.table_for(text, codes)
    count = _fill_words(pack(Words(codes, characters, *columns)), pack(roles))
    return Words(codes, characters, *(column[:count] for column in columns))


def repaired(text: str, offsets: Indices) -> tuple[str, Indices]:
    """The text as it was meant, in which "Jos&eacute;" is a copy of "José", and its edits."""
    codes, table = ch.encode(text), ch.table_of_version(rules.VERSION)
    if not (suspects := ch.survey(codes, table)):
        return text, NO_EDITS
    codes, edits = repair([text], codes, table, suspects, offsets)
    return ch.decode(codes[:-1]), edits


def joined(texts: Sequence[str]) -> tuple[str, Indices]:
    """One text for a batch, and where each part starts."""
    return "\0".join(texts), bounds_of(np.fromiter(map(len, texts), np.int32, len(texts)) + 1)


def span_table(words: Words, spans: Indices, kinds: Indices) -> Indices:
    """For rows of a start, an end and a label's number. ``kinds`` has each label's class."""
    table = np.empty((len(spans), 6), np.int32)
    table[:, START:KIND] = spans
    table[:, FIRST] = np.searchsorted(words.ends, table[:, START], "right")
    table[:, STOP_WORD] = np.searchsorted(words.starts, table[:, END])
    table[:, KIND] = kinds[table[:, LABEL]]
    return table


def no_claims(words: Words, spare: int) -> Claims:
    """Room for ``spare`` spans, and for three rules to make a claim at every word."""
    rows = np.empty((spare + 3 * len(words.starts), 3), np.int32)
    return Claims(rows, np.zeros(1, np.int64), np.full(len(words.starts), UNCLAIMED, np.int8))


@inlined
def has(words: Words, word: int, roles: int) -> bool:
    return bool(words.roles[word] & roles != 0)


@inlined
def after(words: Words, word: int, marks: int) -> bool:
    """Whether nothing but such marks stands between a word and the one before it."""
    return bool(words.gaps[word] & ~marks == 0)


@inlined
def length(words: Words, word: int) -> int:
    return signed(words.ends[word] - words.starts[word])


@inlined
def value(words: Words, word: int) -> int:
    """The number that a word of up to four ASCII digits is, or -1."""
    if not has(words, word, role.DIGITS) or length(words, word) > 4:
        return -1
    total = 0
    for position in range(words.starts[word], words.ends[word]):
        total = 10 * total + signed(words.codes[position]) - ord("0")
    return total


@inlined
def is_possessive(words: Words, word: int) -> bool:
    return bool(words.gaps[word] == APOSTROPHE and length(words, word) == 1)


@inlined
def is_year(words: Words, word: int) -> bool:
    return 1900 <= value(words, word) < 2100


@inlined
def is_measure(words: Words, word: int) -> bool:
    """Whether a number has a unit or a currency, or is part of a decimal."""
    following = words.gaps[word + 1]
    return bool(
        (has(words, word + 1, role.UNIT) and after(words, word + 1, SPACE | HYPHEN | SLASH))
        or following & PERCENT
        or words.gaps[word] & CURRENCY
        or (following in (STOP, COMMA) and has(words, word + 1, role.DIGITS))
    )


@inlined
def claim(claims: Claims, words: Words, first: int, stop: int, label: int, kind: int) -> None:
    row = claims.used[0]
    claims.rows[row, 0], claims.rows[row, 1] = words.starts[first], words.ends[stop - 1]
    claims.rows[row, 2], claims.used[0] = label, row + 1
    for word in range(first, stop):
        claims.kinds[word] = kind


@kernel
def claim_spans(spans: Indices, claims: Claims) -> None:
    """Claim spans just as they are."""
    for span in range(len(spans)):
        row = claims.used[0]
        claims.rows[row, 0], claims.rows[row, 1] = spans[span, START], spans[span, END]
        claims.rows[row, 2], claims.used[0] = spans[span, LABEL], row + 1
        for word in range(spans[span, FIRST], spans[span, STOP_WORD]):
            claims.kinds[word] = spans[span, KIND]


@inlined
def claim_mark(claims: Claims, words: Words, mark: int) -> None:
    """Add this character to the latest claim, if it comes next."""
    row = claims.used[0] - 1
    claims.rows[row, 1] += words.codes[claims.rows[row, 1]] == mark


@inlined
def plain_letter(words: Words, position: int) -> int:
    code = words.characters[words.codes[position], ch.FOLDED]
    return signed(_UNACCENTED[code] if code < _LATIN else code)


@kernel
def _fill_words(words: Words, roles: Roles) -> int:
    codes, table = words.codes, words.characters
    size, count, position, gap = len(codes) - 1, _pad(words, 0, 0), 0, NEW_TEXT
    while position <= size:
        kind = table[codes[position], ch.KIND]
        if codes[position] == 0:
            first, count = count, _pad(words, count, position)
            words.gaps[first] |= gap
            position, gap = position + 1, NEW_TEXT
            continue
        if not kind & (ch.ALPHANUMERIC | ch.IDEOGRAPH):
            gap = _widened(gap, words, position)
            position += 1
            continue
        start, key, tail, inner = position, EMPTY_KEY, np.uint64(0), 0
        bits = role.DIGITS if kind & ch.DIGIT else role.CAPITAL * (kind & ch.UPPER != 0)
        continuing = kind & ch.ALPHANUMERIC | ch.MARK
        while position == start or kind & continuing:
            if position == start or not kind & ch.MARK:
                letter = plain_letter(words, position)
                key, tail = mix(key, letter), tail << _BYTE | np.uint64(letter) & _LOW_BYTE
            inner |= kind * (position > start)
            position += 1
            kind = table[codes[position], ch.KIND]
        listed = find(roles.words, key)
        bits |= listed if listed >= 0 else roles.unlisted * (bits != role.DIGITS)
        if bits & role.CAPITAL and not inner & ch.LOWER:
            bits |= role.ALL_CAPITALS
        if bits & role.ABBREVIATION and inner & ch.UPPER:
            bits |= role.NO_NAME
        if not bits & (role.COMMON | role.DIGITS):
            for letters in range(3, min(position - start - 2, 9)):
                ending = tail & ~np.uint64(0) >> np.uint64(64 - 8 * letters)
                # Bohemia is no disease.
                unfit = role.NO_NAME * (bits & role.PROPER != 0)
                bits |= max(find(roles.endings, key_of(ending)), 0) & ~unfit
        words.starts[count], words.ends[count], words.keys[count] = start, position, key
        words.roles[count], words.gaps[count] = bits, gap
        count, gap = count + 1, 0
    return count


@inlined
def _widened(gap: int, words: Words, position: int) -> int:
    code = words.characters[words.codes[position], ch.PLAIN]
    kind = words.characters[code, ch.KIND]
    if code == ord(" "):
        return gap | SPACE
    if code == ord("\r") and words.codes[position + 1] == ord("\n"):
        return gap
    if kind & ch.LINE_BREAK:
        return gap | SPACE | (BLANK_LINE if gap & LINE else LINE)
    if code >= _LATIN:
        return gap | (SPACE if kind & ch.SPACE else CURRENCY if code >> 5 == 0x105 else OTHER_MARK)
    # What opens a line, such as the ">" of a quoted mail, does not end an address.
    return gap | (MARGIN if gap & LINE and _GAPS[code] == OTHER_MARK else signed(_GAPS[code]))


@inlined
def _pad(words: Words, first: int, position: int) -> int:
    for word in range(first, first + PADDING):
        words.starts[word] = words.ends[word] = position
        words.keys[word], words.roles[word], words.gaps[word] = EMPTY_KEY, 0, NEW_TEXT
    return first + PADDING
