"""Character tables for compiled code, taken from the classes in ``rules``."""

import unicodedata

import numpy as np

from identifinder.kernels.jit import kernel
from identifinder.support.arrays import Codes, Mask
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
}
# Typographic variants that are spelled as one character inside the model.
_PLAIN = {"'": "‘’‚\u02bc", '"': "“”„«»", "-": "‐‑‒–−"}

# Columns of the table.
COLUMNS = 3
KIND, PLAIN, FOLDED = range(COLUMNS)

_ASCII = 128
_STRIDE = 64
_TABLE = np.zeros((0x110000, COLUMNS), np.uint32)
_filled = np.zeros(len(_TABLE), np.bool_)


def encode(text: str) -> Codes:
    """The code points of ``text``, and a final zero at which scanning stops."""
    # NumPy's strings are UTF-32, and it widens many times faster than the codec.
    return np.array([text], f"U{len(text) + 1}").view(np.uint32)


def decode(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def table_for(text: str, codes: Codes) -> Codes:
    """``[code point, (KIND, PLAIN, FOLDED)]``, filled at least for the characters of ``text``.

    Characters are filled in when first met: all of Unicode would take longer than loading a model.
    """
    if not _filled[0]:
        _fill(np.arange(_ASCII, dtype=np.uint32))
    if not text.isascii() and _any_unfilled(codes, _filled):
        _fill(np.array(list(set(codes[~_filled[codes]].tolist())), np.uint32))
    return _TABLE


@kernel
def _any_unfilled(codes: Codes, filled: Mask) -> bool:
    for start in range(0, len(codes), _STRIDE):
        stretch, bits = codes[start : start + _STRIDE], np.uint32(0)
        for position in range(np.uint64(len(stretch))):
            bits |= stretch[position]
        for position in range(len(stretch) if bits >= _ASCII else 0):
            if not filled[stretch[position]]:
                return True
    return False


def _fill(codes: Codes) -> None:
    text = "".join(map(chr, codes.tolist()))
    rows = np.zeros((len(codes), COLUMNS), np.uint32)
    for kind, pattern in _PATTERNS.items():
        for match in rules.compiled(f"{pattern}+").finditer(text):
            rows[match.start() : match.end(), KIND] |= kind
    plain = text.translate({ord(c): same for same, variants in _PLAIN.items() for c in variants})
    rows[:, PLAIN] = [ord(character) for character in plain]
    rows[:, FOLDED] = [ord(_folded(character)) for character in plain]
    _TABLE[codes] = rows
    _filled[codes] = True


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
