"""What the rules read: runs of letters, runs of digits and single symbols, with the gaps between.

These are finer than tokens, since one token can hold a date and a time.
"""

import unicodedata
from functools import cache
from itertools import groupby

# Kinds of character. Those from SPACE on make up gaps.
LOWER, UPPER, DIGIT, SYMBOL, SPACE, LINE_END, BARRIER = range(7)
# A wall is a tab, a blank line, the end of a short line, or the space between two columns.
GLUED, SPACED, WALL = GAPS = range(3)
# A line this long, or one before a small letter, was wrapped: its end is only a space.
LONG_LINE = 40
COLUMN_SPACES = 3
SMALL, CAPITALISED, CAPITALS, MIXED = CASES = range(4)

# Numbers up to this many digits are told apart by value, and longer ones by length.
VALUED_DIGITS = 4
LONGEST_NUMBER = 10

_PLAIN = {variant: same for same, some in (("'", "‘’ʼ"), ("-", "‐‑‒–−")) for variant in some}


@cache
def kind_of(character: str) -> int:
    category = unicodedata.category(character)
    if character > "\uffff":
        return SYMBOL
    if category in ("Lu", "Lt"):
        return UPPER
    if category in ("Ll", "Lm", "Mn") and character != "ʼ":
        return LOWER
    if "0" <= character <= "9":
        return DIGIT
    if character == "\n":
        return LINE_END
    if category in ("Zs", "Cf") or character == "\r":
        return SPACE
    return BARRIER if category in ("Cc", "Zl", "Zp") else SYMBOL


def folded(text: str) -> str:
    """In lower case, with one apostrophe and one hyphen, and of the same length."""
    return "".join(_PLAIN.get(character, character).lower()[0] for character in text)


def case_of(atom: str) -> int:
    capitals = sum(kind_of(character) == UPPER for character in atom)
    if not capitals:
        return SMALL
    if capitals == len(atom):
        return CAPITALS
    return CAPITALISED if capitals == 1 and kind_of(atom[0]) == UPPER else MIXED


def split(text: str) -> list[str]:
    """The atoms and the gaps of a text, which together are all of it."""
    pieces: list[str] = []
    for kind, run in groupby(text, key=lambda c: min(max(kind_of(c), UPPER), SPACE)):
        piece = "".join(run)
        pieces.extend(piece if kind == SYMBOL else [piece])
    return pieces
