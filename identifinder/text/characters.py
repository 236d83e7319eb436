"""Character tables for compiled code, taken from the classes in ``rules``."""

import ctypes
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from identifinder.kernels.blocks import BLOCK, between, block_at
from identifinder.kernels.jit import inlined, kernel, trailing_zeros
from identifinder.support.arrays import Allocator, Codes, Indices, address_of, fresh
from identifinder.text import rules

SPACE = 1 << 0
MARK = 1 << 1
LETTER = 1 << 2
DIGIT = 1 << 3
UPPER = 1 << 4
LOWER = 1 << 5
PICTOGRAPH = 1 << 6
FLAG_HALF = 1 << 7
APOSTROPHE = 1 << 8
WORD_JOINER = 1 << 9
NUMBER_JOINER = 1 << 10
REPEATING = 1 << 11
URL_STOP = 1 << 12
URL_TRAILER = 1 << 13
SENTENCE_END = 1 << 14
CLOSER = 1 << 15
LINE_BREAK = 1 << 16
INVISIBLE = 1 << 17
IDEOGRAPH = 1 << 18
VOWEL = 1 << 19
# Every character that a table knows has the first, and from version 2 of the rules the second.
KNOWN = 1 << 20
REVISED = 1 << 21

ALPHANUMERIC = LETTER | DIGIT
WORD_CHARACTER = LETTER | DIGIT | MARK
CASED = UPPER | LOWER

_PATTERNS = {
    SPACE: rules.SPACE,
    MARK: rules.MARK,
    LETTER: rules.LETTER,
    DIGIT: rules.DIGIT,
    UPPER: rules.UPPER,
    LOWER: rules.LOWER,
    PICTOGRAPH: rules.PICTOGRAPH,
    FLAG_HALF: rules.FLAG_HALF,
    APOSTROPHE: rules.APOSTROPHE,
    WORD_JOINER: rules.WORD_JOINER,
    NUMBER_JOINER: rules.NUMBER_JOINER,
    REPEATING: rules.REPEATING,
    URL_STOP: rules.URL_STOP,
    URL_TRAILER: rules.URL_TRAILER,
    SENTENCE_END: rules.SENTENCE_END,
    CLOSER: rules.CLOSER,
    LINE_BREAK: rules.LINE_BREAK,
    INVISIBLE: r"[\p{Cf}\p{Variation_Selector}]",
    IDEOGRAPH: rules.IDEOGRAPH,
    VOWEL: rules.VOWEL,
}
# Typographic variants that are spelled as one character inside the model.
_PLAIN = {"'": "‘’‚\u02bc", '"': "“”„«»", "-": "‐‑‒–−"}

# Columns of the table.
COLUMNS = 3
KIND, PLAIN, FOLDED = range(COLUMNS)

_ASCII = "".join(map(chr, range(128)))
# Texts of this length on average are copied one by one, and shorter ones joined first.
_LONG_TEXT = 1000
_ALL_BUT_LAST = (1 << (BLOCK - 1)) - 1
# Python's own widening, straight into an array: the codec and NumPy both copy once more.
_as_code_points = ctypes.PYFUNCTYPE(
    ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int
)(("PyUnicode_AsUCS4", ctypes.pythonapi))


def encode(text: str) -> Codes:
    """The code points of ``text``, and a final zero at which scanning stops."""
    return encode_all([text])


def encode_all(texts: Sequence[str], allocate: Allocator = fresh) -> Codes:
    """As ``encode`` for each text in turn."""
    length = max(sum(map(len, texts)) + len(texts), 1)
    codes = allocate("codes", length, np.uint32)
    address = address_of(codes)
    for text in texts if length > _LONG_TEXT * max(len(texts), 1) else ["\0".join(texts)]:
        _as_code_points(text, address, len(text) + 1, True)
        address += codes.itemsize * (len(text) + 1)
    return codes


def decode(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def table_for(text: str, codes: Codes) -> Codes:
    """``[code point, (KIND, PLAIN, FOLDED)]``, filled at least for the characters of ``text``.

    Characters are filled in when first met: all of Unicode would take longer than loading a model.
    """
    table = table_of_version(rules.VERSION)
    if not text.isascii():
        survey(codes, table)
    return table


def survey(codes: Codes, table: Codes, allocate: Allocator = fresh) -> list[int]:
    """Fill ``table`` in for ``codes``, and list the places where damage may start."""
    places = allocate("unusual", len(codes), np.int32)
    noted = places[: note_unusual(codes, table, len(codes) - 1, places)]
    if len(noted) and (new := table[codes[noted], KIND] == 0).any():
        learn(table, decode(np.array(list(set(codes[noted[new]].tolist())), np.uint32)))
        noted = places[: note_unusual(codes, table, len(codes) - 1, places)]
    return list(noted.data)


@kernel
def note_unusual(codes: Codes, table: Codes, length: int, places: Indices) -> int:
    """List the characters that are new to the table or may be damage, and count them."""
    count = 0
    for first in range(0, length, BLOCK - 1):
        block = block_at(codes, first)
        hyphens = between(block, ord("-"), ord("-")) & between(block, 1, ord(" ")) >> 1
        found = hyphens | between(block, ord("&"), ord("&")) | between(block, 0x80, 0xFF)
        found &= _ALL_BUT_LAST >> max(first + BLOCK - 1 - length, 0)
        while found:
            place = places[count] = first + trailing_zeros(found)
            count += table[codes[place], KIND] == 0 or _is_suspect(codes, place)
            found &= found - 1
    return count


@inlined
def _is_suspect(codes: Codes, place: int) -> bool:
    """A quick test that passes all that ``repair`` mends, and little else."""
    code, after = codes[place], codes[place + 1]
    if code == ord("&"):
        return bool(after > ord(" "))
    if code == ord("-") or code == 0xAD or code == 0x2010:
        return bool(0 < after < ord(" ") or (after == ord(" ") and codes[place + 2] <= ord(" ")))
    misread = 0x80 <= after < 0xC0 or 0x152 <= after <= 0x2DC or 0x2013 <= after <= 0x2122
    return bool(0xFB00 <= code <= 0xFFE6 or (0xC2 <= code <= 0xF0 and misread))


@cache
def table_of_version(version: int) -> Codes:
    table = np.zeros((0x110000, COLUMNS), np.uint32)
    table[0, KIND] = REVISED * (version > 1)
    _fill(table, _ASCII)
    return table


def learn(table: Codes, text: str) -> None:
    if new := [character for character in set(text) if not table[ord(character), KIND]]:
        _fill(table, "".join(new))


def _fill(table: Codes, text: str) -> None:
    kinds = np.full(len(text), KNOWN | table[0, KIND] & REVISED, np.uint32)
    for kind, pattern in _PATTERNS.items():
        for match in rules.compiled(f"{pattern}+").finditer(text):
            kinds[match.start() : match.end()] |= kind
    plain = text.translate({ord(c): same for same, variants in _PLAIN.items() for c in variants})
    codes = encode(text)[:-1]
    table[codes, PLAIN] = encode(plain)[:-1]
    table[codes, FOLDED] = [ord(_folded(character)) for character in plain]
    # Last, since another thread takes it to mean that the row is ready.
    table[codes, KIND] = kinds


def _folded(character: str) -> str:
    folded = character.casefold()
    return folded if len(folded) == 1 else character.lower()[0]


def _compositions() -> Codes:
    """Rows of (letter, mark, the two as one letter, that folded), in order of the first two."""
    rows = []
    for code in (*range(0xC0, 0x500), *range(0x1E00, 0x1F00)):
        parts = unicodedata.decomposition(chr(code)).split()
        if len(parts) == 2 and not parts[0].startswith("<"):
            rows.append((int(parts[0], 16), int(parts[1], 16), code, ord(_folded(chr(code)))))
    return np.array(sorted(rows), np.uint32)


COMPOSITIONS = _compositions()
